"""Rewrites a comment as plain lower-case words, and can say where each of them came from."""

import html
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from replyguard_detector.text.letters import LOOK_ALIKES, name_emoji, plain_letter
from replyguard_detector.text.spelling import Speller

Span = tuple[int, int]
Rewrite = tuple[re.Pattern[str], Callable[[re.Match[str]], str]]

TARGETS = Path(__file__).with_name("targets.txt").read_text(encoding="utf-8").split()

_OVERRIDDEN = re.compile("\u202e([^\u202c\u202d\u202e\n]*)\u202c?")
_SYMBOLS = re.compile(
    "[\u203c-\u3299\U0001f000-\U0001faff][\u200d\u203c-\u3299\ufe0f\U0001f000-\U0001faff]{0,40}"
)
_FLAG_LETTERS = re.compile("[\U0001f1e6-\U0001f1ff]{3,}")
_UNUSUAL = re.compile(r"[^ -~]")
_FOREIGN_WORD = re.compile(r"(?<!\w)(?=[a-zA-Z\d]*[\u0370-\u058f])\w+")
_MARKUP = re.compile(r"&#?\w{2,8};|<br ?/?>")
_LINK = re.compile(r"(?:https?://|\bwww\.)[!-~]+", re.IGNORECASE)
_CAPITALS = re.compile(r"[^\W\da-z_]+")
_MENTION = re.compile(r"(?<![\w*@$!])@@?\w[\w.-]{0,29}")
_LETTER = r"[a-z\d@$!](?![\w@$]|'[a-z])"
_SPACED = re.compile(
    rf"(?<![\w@$*'!]){_LETTER}(?P<gap> {{1,3}}| ?[-._*/,~|+] ?){_LETTER}(?:(?P=gap){_LETTER})+"
)
_WORD = re.compile(r"[\w@$*€£¢¡](?:[\w@$*#%€£¢¡]|[-.!|+?&^~/']{1,3}(?=[\w@$*]))+")
_REPEATED_MARK = re.compile(r"([^\w\s])\1{2,}|\s{2,}")


class Normaliser:
    """See Speller for the two word lists. `spelling_only` leaves links, handles and emoji as they are."""

    def __init__(
        self, vocabulary: Collection[str], targets: Iterable[str] = TARGETS, *, spelling_only: bool = False
    ) -> None:
        speller = self._speller = Speller(targets, vocabulary)
        self._unicode_rewrites: list[Rewrite] = [
            (_OVERRIDDEN, lambda match: max(match[1][::-1], match[1], key=self._known_letters)),
            (_FLAG_LETTERS, lambda match: self._if_known(match[0], "".join(map(plain_letter, match[0])))),
            (_SYMBOLS, lambda match: name_emoji(match[0])),
            (_UNUSUAL, lambda match: plain_letter(match[0])),
            (_FOREIGN_WORD, self._latinise),
        ]
        self._ascii_rewrites: list[Rewrite] = [(_UNUSUAL, lambda match: plain_letter(match[0]))]
        self._word_rewrites: list[Rewrite] = [
            (_LINK, lambda match: "link"),
            (_CAPITALS, lambda match: match[0].lower()),
            (_SPACED, self._join),
            (_MENTION, self._drop_name),
            (_WORD, lambda match: speller.respell(match[0])),
            (_REPEATED_MARK, lambda match: match[1] * 2 if match[1] else " "),
        ]
        if spelling_only:
            for rewrites in (self._unicode_rewrites, self._word_rewrites):
                rewrites[:] = [
                    rewrite for rewrite in rewrites if rewrite[0] not in (_LINK, _MENTION, _SYMBOLS)
                ]

    def __call__(self, text: str) -> str:
        for pattern, replace in self._rewrites(text):
            text = pattern.sub(replace, text)
        return text

    def trace(self, text: str) -> tuple[str, list[Span]]:
        """The normalised text, and for each of its characters the span of the original behind it."""
        origins = [(index, index + 1) for index in range(len(text))]
        for pattern, replace in self._rewrites(text):
            pieces, moved, done = [], [], 0
            for match in pattern.finditer(text):
                if (new := replace(match)) == match[0]:
                    continue
                start, end = match.span()
                pieces += [text[done:start], new]
                moved += origins[done:start]
                if new == match[0].lower() and len(new) == end - start:
                    moved += origins[start:end]
                else:
                    moved += [(origins[start][0], origins[end - 1][1])] * len(new)
                done = end
            text, origins = "".join(pieces) + text[done:], moved + origins[done:]
        return text, origins

    def _rewrites(self, text: str) -> list[Rewrite]:
        letters = self._ascii_rewrites if text.isascii() and "&" not in text else self._unicode_rewrites
        return [(_MARKUP, _unescape), *letters, *self._word_rewrites]

    def _known_letters(self, text: str) -> int:
        return sum(len(word) for word in re.findall(r"\w+", text.lower()) if self._speller.knows(word))

    def _if_known(self, typed: str, decoded: str) -> str:
        return decoded if self._speller.knows(decoded) else typed

    def _latinise(self, match: re.Match[str]) -> str:
        """Swap look-alike letters in a word that is partly Latin, or that stands among Latin words."""
        word, latin = match[0], match[0].translate(LOOK_ALIKES)
        if not latin.isascii():
            return word
        if re.search("[a-zA-Z]", word):
            return latin
        around = match.string[max(0, match.start() - 30) : match.end() + 30]
        disguised = around.translate(LOOK_ALIKES).isascii() and re.search("[a-zA-Z]", around)
        return self._if_known(word, latin) if disguised else word

    def _join(self, match: re.Match[str]) -> str:
        letters = match[0][:: len(match["gap"]) + 1]
        if sum(map(str.isalpha, letters)) < 2:
            return match[0]
        word = letters.rstrip("!")
        return self._speller.split(word) + letters[len(word) :]

    def _drop_name(self, match: re.Match[str]) -> str:
        """A handle is not the writer's wording, but "@sshole" is no handle."""
        word = match[0].rstrip(".-")
        return match[0] if self._speller.knows(self._speller.respell(word)) else "@"


def _unescape(match: re.Match[str]) -> str:
    return " " if match[0].startswith("<") else html.unescape(match[0])
