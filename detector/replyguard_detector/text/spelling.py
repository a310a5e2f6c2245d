"""Undoes disguised spellings: leetspeak, masks, and stretched, spaced or run-together letters."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby, islice, product

from replyguard_detector.text.general_words import GENERAL_WORDS

LONGEST_WORD = 24
_LEET = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g"}
_LEET |= {"@": "a", "$": "s", "!": "il", "|": "il", "+": "t", "€": "e", "£": "el", "¢": "c", "¡": "i"}
_STAND_INS = str.maketrans("vqz", "ugs")
_MASK = re.compile(r"[*#%@$!_?&^.-]")
_SEPARATOR = re.compile(r"[-._*~/']")
_STRETCH = re.compile(r"(.)\1{2,}")
_DOUBLED = re.compile(r"(.)(?=\1)")
# The likes of 10s, 1st, $5 and f1 are not leetspeak.
_AMOUNT = re.compile(r"[$£€@]?\d[\d.]*(?:%|s|st|nd|rd|th|k|m|b|x|p|am|pm)?|[a-z][1-9]|\W+")
# Real words that have the outline of a target, and are too rare for the vocabulary.
_REAL = frozenset(
    {"assess", "dike", "looser", "loosers", "nasi", "rapped", "rapping", "shiite", "shiites", "spick"}
)
_AIMS = frozenset({"all", "her", "him", "off", "them", "u", "ur", "you", "your", "youre", "yourself"})
_SHORT_WORD = re.compile(r"[aiu]|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fnr]|u[prs]")


def _outline(word: str) -> str:
    """What stays of a word through doubled letters and stand-ins such as v for u."""
    return _DOUBLED.sub("", word.replace("ph", "f").replace("ck", "k").translate(_STAND_INS))


class Speller:
    """Respells a word only when the result is a known one, so ordinary text passes unchanged.

    `targets` are the words that people have reason to hide, likeliest first. Only they are guessed
    from masks and outlines. `vocabulary` holds all other real words.
    """

    def __init__(self, targets: Iterable[str], vocabulary: Collection[str] = ()) -> None:
        self._targets = dict.fromkeys(targets)
        self._known = {*vocabulary, *self._targets, *_REAL}
        self._by_outline = {_outline(word): word for word in reversed(self._targets)}
        self._by_length: dict[int, list[str]] = {}
        for word in self._targets:
            self._by_length.setdefault(len(word), []).append(word)
        self._holds_target = re.compile("|".join(map(re.escape, self._targets)) or "$^").search
        self._respell = lru_cache(maxsize=50_000)(self._find_spelling)

    def knows(self, word: str) -> bool:
        return word in self._known

    def respell(self, word: str) -> str:
        if word in self._known:
            return word
        if len(word) > LONGEST_WORD:
            word = _STRETCH.sub(r"\1\1\1", word)
        return self._respell(word) if len(word) <= 3 * LONGEST_WORD else word

    def split(self, letters: str) -> str:
        """Put the word breaks back into letters that were typed with a gap after each."""
        if self.knows(whole := self.respell(letters)):
            return whole
        plain = "".join(_LEET.get(letter, letter)[0] for letter in letters)
        return " ".join(plain[cut] if self.knows(plain[cut]) else letters[cut] for cut in self._cuts(plain))

    def _find_spelling(self, word: str) -> str:
        if _AMOUNT.fullmatch(word):
            return word
        if word.isalpha():
            return self._unstretch(word) or self._split_joined(word) or _STRETCH.sub(r"\1\1", word)
        return self._decode(word) or self._unmask(word) or self._respell_pieces(word)

    def _decode(self, word: str) -> str | None:
        for letters in islice(product(*(_LEET.get(letter, letter) for letter in word)), 16):
            plain = "".join(letters)
            found = self._unstretch(plain)
            # The vocabulary is full of short names, which would turn f16 and mi6 into words.
            if found and (len(found) > 4 or found in self._targets or found in GENERAL_WORDS):
                return found
            if (joined := _SEPARATOR.sub("", plain)) in self._targets and "'" not in plain[-3:]:
                return joined
        return None

    def _unstretch(self, word: str) -> str | None:
        if word in self._known:
            return word
        if _STRETCH.search(word):
            runs = [(letter, len(list(run))) for letter, run in groupby(word)]
            choices = [(letter, letter * 2) if count > 2 else (letter * count,) for letter, count in runs]
            if known := list(filter(self.knows, map("".join, islice(product(*choices), 32)))):
                return max(known, key=lambda found: (found in self._targets, len(found)))
        target = self._by_outline.get(_outline(word), "")
        if len(word) > 4 and word.replace("l", "i") in self._targets:
            return word.replace("l", "i")
        # Short words have too few outlines to tell apart: "cons" is no slur with a letter left out.
        return target if len(target) > 3 and len(word) >= min(len(target), 5) else None

    def _split_joined(self, word: str) -> str | None:
        """Split run-together words aimed at someone, such as "killyourself", but not "Scunthorpe"."""
        if len(word) < 6 or not self._holds_target(word):
            return None
        pieces = [word[cut] for cut in self._cuts(word)]
        everyday = all(self._cost(piece) < 1 for piece in pieces)
        return " ".join(pieces) if everyday and _AIMS.intersection(pieces) else None

    def _unmask(self, word: str) -> str | None:
        shown = _MASK.sub("", word)
        if not shown or shown == word or (len(shown) == 1 and "**" not in word[1:]):
            return None
        # Stops, hyphens and asterisks around a word are punctuation far more often than masks.
        if re.search(r"[.?-]", word) and not re.fullmatch(r"[a-z]+-+[a-z]+", word):
            return None
        if word[0] in "*_" and self.knows(shown):
            return None
        fits = (
            target
            for target in self._by_length.get(len(word), ())
            if all(
                real in _LEET.get(mark, mark) or _MASK.match(mark)
                for mark, real in zip(word, target, strict=True)
            )
        )
        return next(fits, None)

    def _respell_pieces(self, word: str) -> str:
        pieces = re.split(r"([-._~/'?]+|^[*!]+|\*+$)", word)
        if len(pieces) == 1:
            return _STRETCH.sub(r"\1\1", word)
        return "".join(piece if index % 2 else self.respell(piece) for index, piece in enumerate(pieces))

    def _cuts(self, letters: str) -> list[slice]:
        """The cheapest way to cut letters into words."""
        best: list[tuple[float, int]] = [(0, 0)]
        for end in range(1, len(letters) + 1):
            starts = range(max(0, end - LONGEST_WORD), end)
            best.append(min((best[start][0] + self._cost(letters[start:end]), start) for start in starts))
        cuts, end = [], len(letters)
        while end:
            cuts.append(slice(best[end][1], end))
            end = best[end][1]
        return cuts[::-1]

    def _cost(self, word: str) -> float:
        if word not in self._known:
            return 2 + len(word)
        if word in self._targets:
            return 0.8
        if len(word) < 3:
            return 0.9 if _SHORT_WORD.fullmatch(word) else 2
        return 0.9 if word in GENERAL_WORDS else 1
