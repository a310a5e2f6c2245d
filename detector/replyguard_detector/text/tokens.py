"""From a comment to the token ids that both networks read."""

from pathlib import Path

from tokenizers import Tokenizer

from replyguard_detector.text.normaliser import Normaliser

# The longest run of tokens that the networks are trained on, and so the most they are shown at once.
WINDOW = 80


class Tokens:
    def __init__(self, file: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(file))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # A typed "[SEP]" is text like any other.
        self.vocabulary: dict[str, int] = self.tokenizer.get_vocab()
        self.normalise = Normaliser([word for word in self.vocabulary if word.isalpha()])
        self.start, self.end = self.vocabulary["[CLS]"], self.vocabulary["[SEP]"]

    def ids(self, normalised: list[str]) -> list[list[int]]:
        return [
            encoding.ids
            for encoding in self.tokenizer.encode_batch_fast(normalised, add_special_tokens=False)
        ]

    def framed(self, ids: list[int]) -> list[int]:
        return [self.start, *ids[:WINDOW], self.end]
