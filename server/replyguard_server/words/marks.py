"""What comments can share: a run of words, a name, a handle or a phone number, however it is disguised."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise

from replyguard_server.words.letters import Letters

Mark = tuple[str, ...]

# So many words in a row are rarely shared by chance.
PHRASE = 5
SHORTEST_NAME = 6
LONGEST_READ = 1500
# Without the country code, which comes and goes.
PHONE_DIGITS = 9

_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_ADDRESSEE = re.compile(r"^\s*@\S+")
_ADDRESS = re.compile(r"https?://(?:www\.)?(\S+)")
_SPACED_OUT = re.compile(r"(?<!\S)\w(?: \w){3,}(?!\S)")
_PHONE = re.compile(r"\d(?: ?\d){8,}")
_NAME = re.compile(r"(?<=[\w,] )[*\"']{0,2}[A-Z]\w+(?: [A-Z]\w+)*")
_TAG = re.compile(r"[@#$][A-Za-z]\w+|[A-Za-z]\w+_\w*")
_HANDLE = re.compile(r"[a-z]{4,}\d\w*")
_PUNCTUATION = str.maketrans({chr(code): " " for code in range(128) if not chr(code).isalnum()} | {"'": ""})


@cache
def _plain_character(character: str) -> str:
    if character.isdigit():
        return str(unicodedata.digit(character))
    plain = ""
    for _, bare, stands_for, shape in Letters(character).letters:
        if shape == "u":
            plain += f" {bare} "
        elif bare.isascii():
            plain += bare
        elif bare.isalpha() or character.isupper():
            plain += next(filter(str.isascii, stands_for), bare)
        else:
            plain += bare if shape in "mn" else " "
    return plain.upper() if character.isupper() else plain


def _plain(text: str) -> str:
    """With look-alike letters as Latin ones, and without emoji or the handle that a reply begins with."""
    plain = _NOT_ASCII.sub(lambda found: _plain_character(found[0]), text[:LONGEST_READ])
    # An address is one word, or all links to one site would share a phrase.
    plain = _ADDRESS.sub(lambda address: "".join(filter(str.isalnum, address[1])), plain)
    return _ADDRESSEE.sub("", plain)


def words_of(text: str) -> tuple[str, ...]:
    spaced = " ".join(_plain(text).lower().translate(_PUNCTUATION).split())
    spaced = _PHONE.sub(lambda number: f" {number[0].replace(' ', '')[-PHONE_DIGITS:]} ", spaced)
    return tuple(_SPACED_OUT.sub(_joined, spaced).split())


def _joined(letters: re.Match[str]) -> str:
    return letters[0].replace(" ", "") if letters[0].isascii() else letters[0]


def is_phone_number(word: str) -> bool:
    return len(word) == PHONE_DIGITS and word.isdigit() and not word.endswith("000")


def phrases_in(words: tuple[str, ...]) -> Iterator[Mark]:
    return zip(*(words[start:] for start in range(PHRASE)), strict=False)


def marks_in(words: tuple[str, ...]) -> Iterator[Mark]:
    """All that could be a name or a phrase, since a name is not always written as one."""
    return chain(zip(words), pairwise(words), phrases_in(words))


def is_contact(mark: Mark) -> bool:
    """A phone number or a word such as "trader24", which nobody writes by chance."""
    return len(mark) == 1 and (is_phone_number(mark[0]) or bool(_HANDLE.fullmatch(mark[0])))


def names_in(text: str, words: tuple[str, ...]) -> set[Mark]:
    """Contacts, and what has a capital in mid-sentence or is written as a tag."""
    plain = _plain(text)
    names: set[Mark] = set(filter(is_contact, zip(words)))
    capitalized = [] if plain.isupper() or plain.istitle() else _NAME.findall(plain)
    for name in map(words_of, chain(capitalized, (tag.lstrip("@") for tag in _TAG.findall(plain)))):
        names.update(pairwise(name), ((word,) for word in name if len(word) >= SHORTEST_NAME))
    return names
