"""Reads a text as letters, each with the plain letters that it may stand for.

The extension's content/letters.js does the same, from the same letters.json:

- `cluster` is a character with its marks, `ignored` what changes no word, and `same` two ways to write one
  letter. Marks that spell, such as Devanagari's vowels, stay.
- `standIns` lists, for each letter, what people write in its place.
- `shapes` gives each letter a one-character class, the first that fits: a Latin, c Cyrillic or Greek,
  u a script in which words run on and n its marks, x and m any other letter and mark, 0 a digit, and the
  rest spaces and punctuation. Any other symbol is $.
- `patterns` find stretches in the string of those classes.
"""

import json
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib.resources import files
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

_TABLE = json.loads((files("replyguard_extension") / "browser/letters.json").read_bytes())
_CLUSTER = regex.compile(_TABLE["cluster"])
_IGNORED = regex.compile(_TABLE["ignored"])
_SAME = str.maketrans(_TABLE["same"])
_SHAPES = {shape: regex.compile(pattern) for shape, pattern in _TABLE["shapes"]}
_ACCENT = regex.compile("[\u0300-\u036f]")
_FLAG = regex.compile(r"\p{Regional_Indicator}{2}")
PATTERNS = {name: regex.compile(pattern) for name, pattern in _TABLE["patterns"].items()}
LETTER_SHAPES = frozenset("acx0mun")

Span = tuple[int, int]


class Letter(NamedTuple):
    written: str
    unaccented: str
    stands_for: tuple[str, ...]
    shape: str


class Letters:
    def __init__(self, text: str) -> None:
        # No ASCII character joins another, and searching for clusters would take half the time.
        self._clusters: Sequence[str] = text if text.isascii() else _CLUSTER.findall(text)
        self.letters: list[Letter] = list(chain.from_iterable(map(_fold, self._clusters)))
        self.shape = "".join(map(attrgetter("shape"), self.letters))

    @cached_property
    def spans(self) -> list[Span]:
        """Where each letter stands in the text."""
        spans = pairwise(accumulate(map(len, self._clusters), initial=0))
        return [span for span, cluster in zip(spans, self._clusters, strict=True) for _ in _fold(cluster)]

    def places(self, pattern: str) -> set[int]:
        """The indexes of the letters that the named pattern covers."""
        return {index for match in PATTERNS[pattern].finditer(self.shape) for index in range(*match.span())}


@lru_cache(maxsize=20_000)
def _fold(cluster: str) -> tuple[Letter, ...]:
    if _FLAG.match(cluster):
        return (Letter(cluster, cluster, (), "$"),)
    plain = _IGNORED.sub("", unicodedata.normalize("NFKC", cluster.lower().translate(_SAME)).lower())
    # A few ligatures stand for whole phrases, which would let a short comment grow manyfold.
    return tuple(map(_letter, plain if len(plain) <= len(cluster) + 3 else cluster))


def _letter(character: str) -> Letter:
    shape = next((shape for shape, pattern in _SHAPES.items() if pattern.match(character)), "$")
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", character)))
    stands_for = tuple(letter for letter, stand_ins in _TABLE["standIns"].items() if bare in stand_ins)
    return Letter(character, bare, stands_for, shape)
