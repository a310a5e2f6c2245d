"""An owner's own list of words and phrases, found through the disguises that the detector knows."""

import json
import re
from collections.abc import Iterable
from functools import cache

from replyguard_detector.model import find_folder
from replyguard_detector.text.letters import plain_letter
from replyguard_detector.text.normaliser import Normaliser, Span

# A word, or a symbol that can be part of one (c++, $$$, an emoji). Other punctuation only parts words.
_TOKEN = re.compile(r"[^\W_]+|[+#$%]|[^\w\x00-\u206f]")


@cache
def _english_words() -> list[str]:
    """A real word is no disguise: blocking "diner" must not block "dinner"."""
    return list(json.loads((find_folder(None) / "tokenizer.json").read_bytes())["model"]["vocab"])


class BlockedWords:
    def __init__(self, words: Iterable[str]) -> None:
        typed = list(words)
        # An owner's own spelling, such as "n00b" or "www", is a word to find and not one to correct.
        letters = "".join(map(plain_letter, " ".join(typed))).lower()
        targets = sorted(set(_TOKEN.findall(letters)))
        self._normalise = Normaliser(_english_words() if typed else (), targets, spelling_only=True)
        self._phrases: dict[int, set[tuple[str, ...]]] = {}
        for entry in typed:
            if phrase := tuple(_TOKEN.findall(self._normalise(entry))):
                self._phrases.setdefault(len(phrase), set()).add(phrase)

    def find(self, text: str) -> list[Span]:
        """Where whole blocked words or phrases stand, as [start, end) in the original text."""
        if not self._phrases or not self._matches(self._normalise(text)):
            return []
        plain, origins = self._normalise.trace(text)
        return sorted({(origins[start][0], origins[end - 1][1]) for start, end in self._matches(plain)})

    def _matches(self, plain: str) -> list[Span]:
        tokens = list(_TOKEN.finditer(plain))
        words = tuple(token[0] for token in tokens)
        return [
            (tokens[first].start(), tokens[first + length - 1].end())
            for length, phrases in self._phrases.items()
            for first in range(len(words) - length + 1)
            if words[first : first + length] in phrases
        ]
