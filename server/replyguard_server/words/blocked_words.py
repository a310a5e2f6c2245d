"""Finds an owner's own words and phrases, in any script and through disguises.

The entries form a trie, which a comment walks once, keeping every node that some reading of it has reached.
The extension's content/blocked-words.js does the same, and tests/blocked_words.json holds both to it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from replyguard_server.words.letters import LETTER_SHAPES, PATTERNS, Letters, Span

# The shapes of letters in scripts that part their words, and those of marks.
_WORD_LETTER = frozenset("acx0m")
_WORD_START = re.compile(f"(?<![{''.join(_WORD_LETTER)}]).", re.DOTALL)
_MARK = frozenset("mn")
# Steps in the trie that take any number of characters, or none.
_GAP, _WILDCARD = "gap", "wildcard"
_LONGEST_SHORT_WORD = 3


class _Entry(NamedTuple):
    ends_word: bool
    is_number: bool
    is_short: bool


@dataclass(eq=False, slots=True)
class _Node:
    step: str = ""
    children: dict[str, "_Node"] = field(default_factory=dict)
    entries: set[_Entry] = field(default_factory=set)


class BlockedWords:
    def __init__(self, words: Iterable[str], allowed: Iterable[str] = ()) -> None:
        self._blocked, self._allowed = _Trie(words), _Trie(allowed)

    def find(self, text: str) -> list[Span]:
        """Where blocked words stand outside allowed phrases, as [start, end) in the original text."""
        comment = _Comment(text)
        found = list(self._blocked.find(comment))
        if not found:
            return []
        allowed = [0] * len(comment.shape)
        for start, end in _merged(self._allowed.find(comment)):
            allowed[start:end] = [end] * (end - start)
        spans = comment.spans
        return _merged((spans[start][0], spans[end - 1][1]) for start, end in found if allowed[start] < end)


class _Comment(Letters):
    """Most words are like no entry, so little of this is worked out before a match is under way."""

    @cached_property
    def masks(self) -> set[int]:
        return self.places("mask")

    @cached_property
    def spacing(self) -> set[int]:
        return self.places("spacing")

    @cached_property
    def fillers(self) -> set[int]:
        return self.spacing | self.places("filler")

    @cached_property
    def _plain_words(self) -> tuple[set[int], set[int]]:
        return self.places("shortWord"), self.places("foreignWord")

    def readings(self, index: int) -> tuple[str, ...]:
        written, bare, stands_for, _ = self.letters[index]
        if written == bare and not stands_for:
            return (written,)
        # Such a word is more often itself than a disguise: "año" is not "ano", nor is Russian read as Latin.
        short, foreign = self._plain_words
        return (written,) if index in short else (written, bare, *(() if index in foreign else stands_for))

    def is_stretched(self, index: int) -> bool:
        """Whether this repeats a letter that comes three times or more. Twice is spelling: "dinner"."""
        letter = self.letters[index]
        if not index or letter != self.letters[index - 1] or letter.shape not in "acxmun":
            return False
        return letter in self.letters[index + 1 : index + 2] or (
            index > 1 and letter == self.letters[index - 2]
        )

    def holds(self, entry: _Entry, start: int, end: int) -> bool:
        following = self.shape[end : end + 1]
        if following in _MARK or (entry.ends_word and following in _WORD_LETTER):
            return False
        if end - 1 in self.masks:
            return False
        # A short word turns up by chance inside a longer one that is spaced out: "c l a s s".
        spaced = entry.is_short and start + 1 < end and start + 1 in self.spacing
        if spaced and (entry.is_number or start - 1 in self.spacing or end in self.spacing):
            return False
        return entry.is_number or not PATTERNS["number"].match(self.shape[start:end])


class _Trie:
    def __init__(self, entries: Iterable[str]) -> None:
        self._word_start, self._anywhere = _Node(), _Node()
        for entry in entries:
            # A stray full stop in the list must not block nearly every comment.
            if entry.strip(" !?.,"):
                self._add(Letters(entry))

    def _add(self, entry: Letters) -> None:
        shape = entry.shape.strip()
        if not shape:
            return
        steps = _steps(entry)
        node = self._word_start if shape[0] in _WORD_LETTER or steps[0] == _WILDCARD else self._anywhere
        for step in steps:
            node = node.children.setdefault(step, _Node(step))
        node.entries.add(
            _Entry(
                ends_word=shape[-1] in _WORD_LETTER or steps[-1] == _WILDCARD,
                is_number=bool(PATTERNS["number"].match(shape)),
                is_short=len(steps) <= _LONGEST_SHORT_WORD and _GAP not in steps,
            )
        )

    def _starts(self, comment: _Comment) -> dict[int, list[_Node]]:
        """The letters at which some entry may begin, each with the roots of those entries."""
        starts: dict[int, list[_Node]] = {}
        word_starts = map(re.Match.start, _WORD_START.finditer(comment.shape))
        for root, indexes in [(self._anywhere, range(len(comment.shape))), (self._word_start, word_starts)]:
            firsts = root.children.keys()
            for index in indexes if firsts else ():
                written, bare, stands_for, _ = comment.letters[index]
                if not firsts.isdisjoint((_WILDCARD, written, bare, *stands_for)):
                    starts.setdefault(index, []).append(root)
        return starts

    def find(self, comment: _Comment) -> Iterator[Span]:
        """Every match, as indexes of letters."""
        # Each node reached, with where its match began.
        reached: dict[_Node, int] = {}
        starts = self._starts(comment)
        for index, shape in enumerate(comment.shape):
            if index in starts:
                for root in starts[index]:
                    _enter(reached, root, index)
            elif not reached:
                continue
            before, reached = reached, {}
            readings, stretched = comment.readings(index), comment.is_stretched(index)
            is_symbol = shape not in LETTER_SHAPES
            loop = _WILDCARD if shape in _WORD_LETTER else _GAP if is_symbol else None
            for node, start in before.items():
                # A mask, as in "f*ck", hides any letter but the first.
                is_masked = is_symbol and start < index and index in comment.masks
                for reading in node.children if is_masked else readings:
                    if (child := node.children.get(reading)) and reading not in (_GAP, _WILDCARD):
                        _enter(reached, child, start)
                if node.step == loop or (stretched and node.step in readings):
                    _enter(reached, node, start)
            for node, start in reached.items():
                if node.entries and any(comment.holds(entry, start, index + 1) for entry in node.entries):
                    yield start, index + 1
            if is_symbol and index in comment.fillers:
                for node, start in before.items():
                    if start < index and node.step != _WILDCARD:
                        reached.setdefault(node, start)


def _steps(entry: Letters) -> list[str]:
    """A step for each letter. Accents tell short words apart, and are often left out of long ones."""
    gaps, long_words = entry.places("gap"), entry.places("longWord")
    wildcards = entry.places("wildcard") if LETTER_SHAPES.intersection(entry.shape) else set()
    steps: list[str] = []
    for index, letter in enumerate(entry.letters):
        if index in wildcards:
            steps.append(_WILDCARD)
        elif index not in gaps:
            steps.append(letter.unaccented if index in long_words else letter.written)
        elif steps and steps[-1] != _GAP:
            steps.append(_GAP)
    return steps[:-1] if steps[-1] == _GAP else steps


def _enter(reached: dict[_Node, int], node: _Node, start: int) -> None:
    reached.setdefault(node, start)
    for step in (_GAP, _WILDCARD):
        if step in node.children:
            _enter(reached, node.children[step], start)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
