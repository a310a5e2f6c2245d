"""Judges an author's name: whether it passes for the channel's, or is one that the owner blocked."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise, product, takewhile
from typing import NamedTuple

from replyguard_server.words.blocked_words import BlockedWords
from replyguard_server.words.letters import LETTER_SHAPES, Letters

# From so many letters on, a name is rarely shared, rarely met inside another, and known despite a typo.
LONG = 10
# A title of one word may be anybody's first name. Only one channel has a handle.
LONG_HANDLE = 6
# A changed letter more often makes someone else's name: Marta Bakes, Marta Baker.
VERY_LONG = 13

_FANS = (
    "fan fans* fanof* fanclub* fanpage* fanacc* fanart* fanatic* fandom* fanboy* fangirl* stan ilove* parod* "
    "unofficial* clips edits tribute* fã fãs фан фанат* ファン 切り抜き 粉丝 粉絲 팬"
)
_LURES = "*giveaway* *telegram* *whatsapp* tg dm"
_CLAIMS = "official oficial officiel the real thereal verified admin support team 公式 官方 공식 официальный"
_FAN_WORDS, _LURE_WORDS, _CLAIM_WORDS = (BlockedWords(words.split()) for words in (_FANS, _LURES, _CLAIMS))
_TAGLINE = re.compile(r"\s[-|\u2013\u2014]\s.*")
# In the type that YouTube sets names in, these pass for each other, as do I and l.
_HALVES = {"m": "rn", "w": "vv"}


class _Stroke(NamedTuple):
    """A letter, or half of an m or a w, and the word of the name that it is in."""

    readings: frozenset[str]
    word: int
    span: tuple[int, int]


def is_impersonator(
    name: str | None, author_id: str | None, *, channel_id: str | None, channel_names: tuple[str, ...]
) -> bool:
    """Whether another account goes by the channel's title or handle, disguised or with something added."""
    if not name or author_id is None or channel_id is None or author_id == channel_id:
        return False
    return _passes_for(name, channel_names)


class BlockedNames:
    """An entry is a whole @handle, or words to find in a name, as blocked words are found in a comment."""

    def __init__(self, entries: Iterable[str]) -> None:
        typed = set(entries)
        handles = {entry for entry in typed if entry.startswith("@") and "*" not in entry}
        self._handles, self._words = BlockedWords(handles), BlockedWords(typed - handles)

    def matches(self, name: str) -> bool:
        is_handle = self._handles.find(name) == [(0, len(name))]
        return is_handle or bool(self._words.find(name) or self._words.find(_hyphenated(name)))


@lru_cache(maxsize=20_000)
def _passes_for(name: str, channel_names: tuple[str, ...]) -> bool:
    own_names = [own for own in _own_names(channel_names) if _has_letters_of(own, name)]
    found = [place for own in own_names for place in _places(own, _strokes(name))]
    # The longest match first: a word of the channel's own name, even "fan", was not added.
    for start, end, is_telling in sorted(found, key=lambda place: place[0] - place[1]):
        added = _hyphenated(f"{name[:start]} {name[end:]}")
        if _FAN_WORDS.find(added) and not _LURE_WORDS.find(added):
            return False
        if is_telling or _only_claims(added):
            return True
    return False


@lru_cache(maxsize=256)
def _own_names(channel_names: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys([*channel_names, *(_TAGLINE.sub("", own) for own in channel_names)]))


def _has_letters_of(channel_name: str, name: str) -> bool:
    """Rules out most names quickly: a typo loses one letter at most. Outside ASCII, characters combine."""
    if not name.isascii():
        return True
    readings = set().union(*map(_readings_of, name))
    return len({one.readings for one in _strokes(channel_name) if readings.isdisjoint(one.readings)}) <= 1


@cache
def _readings_of(character: str) -> set[str]:
    # After a space, since an opening @ stands for no letter.
    return set().union(*(stroke.readings for stroke in _strokes(f" {character}")))


def _only_claims(added: str) -> bool:
    """Whether nothing that was added to a common name tells a namesake from the channel."""
    claims = [*_CLAIM_WORDS.find(added), *_LURE_WORDS.find(added)]
    rest = [
        character
        for index, character in enumerate(added)
        if character.isalnum() and not any(start <= index < end for start, end in claims)
    ]
    return not rest or (bool(claims) and all(map(str.isdigit, rest)))


def _places(channel_name: str, name: list[_Stroke]) -> Iterator[tuple[int, int, bool]]:
    """Where the channel's name stands in another, and whether that is too much to be chance."""
    own = _strokes(channel_name)
    if not own:
        return
    length = len({stroke.span for stroke in own})
    is_rare = own[0].word != own[-1].word or (channel_name.startswith("@") and length >= LONG_HANDLE)
    starts = [index for index, stroke in enumerate(name) if not index or stroke.word != name[index - 1].word]
    ends = [*starts[1:], len(name)]
    for start in range(len(name) - len(own) + 1):
        end = start + len(own)
        if _shared(own, name[start:end]) == len(own):
            is_whole = start in starts and end in ends
            yield name[start].span[0], name[end - 1].span[1], length >= LONG or (is_whole and is_rare)
    if length >= LONG:
        for start, end in product(starts, ends):
            if abs(end - start - len(own)) <= 3 and _is_typo(own, name[start:end], length >= VERY_LONG):
                yield name[start].span[0], name[end - 1].span[1], True


def _is_typo(own: list[_Stroke], typed: list[_Stroke], may_change_letter: bool) -> bool:
    """Whether letters are doubled, and at most one is added, left out or swapped with the next."""
    own, typed = _undoubled(own), _undoubled(typed)
    start = _shared(own, typed)
    end = _shared(own[start:][::-1], typed[start:][::-1])
    lost, added = own[start : len(own) - end], typed[start : len(typed) - end]
    if len(lost) == len(added) == 2:
        return _shared(lost, added[::-1]) == 2
    if len(lost) == len(added) == 1:
        return may_change_letter and start > 0
    return len(lost) + len(added) <= 1


def _undoubled(strokes: list[_Stroke]) -> list[_Stroke]:
    return [next(run) for _, run in groupby(strokes, key=lambda stroke: stroke.readings)]


def _shared(one: list[_Stroke], other: list[_Stroke]) -> int:
    """How many strokes look alike from the start on."""
    pairs = zip(one, other, strict=False)
    return len(list(takewhile(lambda pair: pair[0].readings & pair[1].readings, pairs)))


@lru_cache(maxsize=256)
def _strokes(name: str) -> list[_Stroke]:
    letters = Letters(name)
    word_starts = _word_starts(name, letters)
    strokes, word = [], 0
    for (written, bare, stands_for, shape), span in zip(letters.letters, letters.spans, strict=True):
        word += span[0] in word_starts
        if shape not in LETTER_SHAPES and (not stands_for or (written, span[0]) == ("@", 0)):
            continue
        readings = frozenset("l" if reading == "i" else reading for reading in (bare, *stands_for))
        halves = next((halves for letter, halves in _HALVES.items() if letter in readings), None)
        strokes += [_Stroke(part, word, span) for part in (map(frozenset, halves) if halves else [readings])]
    return strokes


def _word_starts(name: str, letters: Letters) -> set[int]:
    """A handle has no spaces, so a capital, a digit or a change of script starts a word too."""
    kinds = ["a" if shape in "cxm" else "u" if shape == "n" else shape for shape in letters.shape]
    places = zip(kinds, (start for start, _ in letters.spans), strict=True)
    return {
        start
        for (kind_before, before), (kind, start) in pairwise(places)
        if kind != kind_before or kind == "u" or (name[before].islower() and name[start].isupper())
    }


def _hyphenated(name: str) -> str:
    """Blocked words read a hyphen both ways, so "whatsapp" and "me" are found in "Whats-App-Me"."""
    starts = sorted(_word_starts(name, Letters(name)))
    return "-".join(name[start:end] for start, end in pairwise([0, *starts, len(name)]))
