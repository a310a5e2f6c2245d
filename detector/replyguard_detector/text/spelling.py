"""Undoes disguised spellings: leetspeak, masks, stretched and spaced letters."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby, islice, product

LONGEST_WORD = 24
_LEET = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g"}
_LEET |= {"@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "€": "e", "£": "el", "¢": "c", "¡": "i"}
_MASK = re.compile(r"[*#%@$!_?&^.-]")
_SEPARATOR = re.compile(r"[-._*~/']")
_STRETCH = re.compile(r"(.)\1{2,}")
# Letters with none doubled, or the likes of 10s, 1st and $5, which are amounts and not leetspeak.
_UNDISGUISED = re.compile(
    r"(?:([^\W\d_])(?!\1))+|\$?\d[\d.]*(?:s|st|nd|rd|th|k|m|b|x|p|am|pm)?|[a-z][1-9]|\W+"
)
# Real words that are a target with one letter doubled.
_REAL = frozenset({"assess", "looser", "loosers", "rapped", "rapping", "shiite", "shiites"})
_SHORT_WORD = re.compile(r"[aiu]|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fnr]|u[prs]")


def _squeeze(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


class Speller:
    """Respells a word only when the result is a known one, so ordinary text passes unchanged.

    `targets` are the words that people have reason to hide, likeliest first. Only they are guessed
    from masks and doubled letters. `vocabulary` holds all other real words.
    """

    def __init__(self, targets: Iterable[str], vocabulary: Collection[str] = ()) -> None:
        self._targets = dict.fromkeys(targets)
        self._known = {*vocabulary, *self._targets}
        self._by_squeezed = {_squeeze(word): word for word in reversed(self._targets)}
        self._by_length: dict[int, list[str]] = {}
        for word in self._targets:
            self._by_length.setdefault(len(word), []).append(word)
        self.respell = lru_cache(maxsize=50_000)(self._respell)

    def knows(self, word: str) -> bool:
        return word in self._known

    def _respell(self, word: str) -> str:
        if word in self._known or _UNDISGUISED.fullmatch(word):
            return word
        shortened = _STRETCH.sub(r"\1\1", word)
        if len(shortened) > 2 * LONGEST_WORD:
            return shortened
        return self._decode(word) or self._unmask(word) or self._respell_parts(word, shortened)

    def _decode(self, word: str) -> str | None:
        for reading in islice(product(*(_LEET.get(letter, letter) for letter in word)), 16):
            plain = "".join(reading)
            if found := self._unstretch(plain):
                return found
            if (joined := _SEPARATOR.sub("", plain)) in self._targets and "'" not in plain[-3:]:
                return joined
        return None

    def _unstretch(self, word: str) -> str | None:
        if word in self._known:
            return word
        runs = [(letter, len(list(run))) for letter, run in groupby(word)]
        choices = [(letter, letter * 2) if count > 2 else (letter * count,) for letter, count in runs]
        known = [found for found in map("".join, islice(product(*choices), 32)) if found in self._known]
        if known:
            return max(known, key=lambda found: (found in self._targets, len(found)))
        target = self._by_squeezed.get(_squeeze(word))
        # One doubled letter often turns a short word into a different one.
        return target if target and len(word) > max(len(target), 4) and word not in _REAL else None

    def _unmask(self, word: str) -> str | None:
        shown = _MASK.sub("", word)
        if not shown or shown == word or (len(shown) == 1 and "**" not in word[1:]):
            return None
        # Stops, hyphens and asterisks around a word are punctuation far more often than masks.
        if re.search(r"[.?-]", word) and not re.fullmatch(r"[a-z]+-+[a-z]+", word):
            return None
        if word[0] == "*" and self.knows(shown):
            return None
        pattern = re.compile(
            "".join("." if _MASK.match(c) else f"[{re.escape(_LEET.get(c, c))}]" for c in word)
        )
        return next(filter(pattern.fullmatch, self._by_length.get(len(word), ())), None)

    def _respell_parts(self, word: str, shortened: str) -> str:
        parts = re.split(r"([-._~/'?]+|^[*!]+|\*+$)", word)
        if len(parts) == 1:
            return shortened
        return "".join(part if index % 2 else self.respell(part) for index, part in enumerate(parts))

    def split(self, letters: str) -> str:
        """Put the word breaks back into letters that were typed with a gap after each."""
        if self.knows(whole := self.respell(letters)):
            return whole
        best: list[tuple[float, int]] = [(0, 0)]
        plain = "".join(_LEET.get(letter, letter)[0] for letter in letters)
        for end in range(1, len(plain) + 1):
            starts = range(max(0, end - LONGEST_WORD), end)
            best.append(min((best[start][0] + self._cost(plain[start:end]), start) for start in starts))
        words, end = [], len(plain)
        while end:
            start = best[end][1]
            words.append(plain[start:end] if self.knows(plain[start:end]) else letters[start:end])
            end = start
        return " ".join(reversed(words))

    def _cost(self, word: str) -> float:
        if word in self._targets:
            return 0.9
        if word in self._known:
            return 1 if len(word) > 2 or _SHORT_WORD.fullmatch(word) else 2
        return 2 + len(word)
