"""An owner's own list of words and phrases, found through the disguises that the detector knows."""

import json
import re
from collections.abc import Iterable
from functools import cache

from replyguard_detector.model import find_folder
from replyguard_detector.text.normaliser import Normaliser, Span

# A word, or a symbol that can be part of one (c++, $$$, an emoji). Other punctuation only parts words.
_TOKEN = re.compile(r"[^\W_]+|[+#$%]|[^\w\x00-\u206f]")


@cache
def _english_words() -> list[str]:
    """A real word is no disguise: blocking "diner" must not block "dinner"."""
    return list(json.loads((find_folder(None) / "tokenizer.json").read_bytes())["model"]["vocab"])


class BlockedWords:
    def __init__(self, words: Iterable[str]) -> None:
        plain = Normaliser(vocabulary=(), targets=(), spelling_only=True)
        phrases = {tuple(_TOKEN.findall(plain(word))) for word in words} - {()}
        self._phrases: dict[int, set[tuple[str, ...]]] = {}
        for phrase in phrases:
            self._phrases.setdefault(len(phrase), set()).add(phrase)
        targets = sorted({word for phrase in phrases for word in phrase})
        self._normalise = Normaliser(_english_words() if phrases else (), targets, spelling_only=True)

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
