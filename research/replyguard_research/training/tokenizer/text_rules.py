"""How a comment is cleaned and cut into words.

The patterns go into tokenizer.json, so they use only what Oniguruma and JavaScript read alike.
"""

import re
import sys
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

LETTERS = "a-z\u00df-\u00f6\u00f8-\u024f\u0430-\u052f"  # Latin and Cyrillic, which may share a word.
ARABIC, DEVANAGARI = "\u0620-\u064a\u0660-\u0669\u066e-\u06d3", "\u0900-\u0963\u0966-\u097f"
LINK_STARTS = ("http://", "https://")
LONGEST_WORD = 40

# Accents, strike-throughs, optional vowel marks, skin tones and all that is invisible.
_IGNORED = (
    r"[\p{Cf}\x00-\x08\x0e-\x1f\x7f-\x9f"
    "\u0300-\u036f\u0488\u0489\u0640\u064b-\u065f\u0670\u093c\u115f\u1160\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u20d0-\u20ff\u2800\ufe00-\ufe0f\ufe20-\ufe2f\ufffd\U0001f3fb-\U0001f3ff]+"
)
# Cyrillic and Greek letters, which count as Latin only beside a Latin one.
_LOOK_ALIKES = {
    "a": "\u0430\u03b1",
    "c": "\u0441",
    "d": "\u0501",
    "e": "\u0435\u03b5",
    "h": "\u04bb",
    "i": "\u0456\u03b9",
    "j": "\u0458",
    "k": "\u043a\u03ba",
    "m": "\u043c",
    "o": "\u043e\u03bf",
    "p": "\u0440\u03c1",
    "s": "\u0455",
    "t": "\u0442\u03c4",
    "u": "\u03c5",
    "v": "\u03bd",
    "x": "\u0445\u03c7",
    "y": "\u0443",
}
_STYLED = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|LATIN SMALL LETTER SCRIPT|NEGATIVE (?:SQUARED|CIRCLED) "
    r"LATIN CAPITAL LETTER) ([A-Z])"
)
_SINGLE, _MARKS = "[a-z0-9]", ".*_,/|~+\u00b7\u2022-"
_GAP, _DOTTED = f"[ {_MARKS}]", f"{_SINGLE}[{_MARKS}]{_SINGLE}"
_BEFORE, _AFTER = f"(?:^|[^{LETTERS}0-9'\u2019]){_SINGLE}", f"{_SINGLE}(?![{LETTERS}0-9'\u2019])"
_IN_WORD = f"[{LETTERS}0-9@$]"


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


@cache
def _letter_rules() -> list[dict[str, Any]]:
    """Small capitals and the like, which Unicode's own normalisation leaves alone."""
    styled: dict[str, str] = defaultdict(str, a="\u0251", f="\u0493", i="\u0269")
    for character in map(chr, range(sys.maxunicode)):
        if match := _STYLED.fullmatch(unicodedata.name(character, "")):
            styled[match[1].lower()] += character
    run = f"[{''.join(_LOOK_ALIKES.values())}]{{0,5}}"
    rules = []
    for letter, always in sorted(styled.items()):
        alike = _LOOK_ALIKES.get(letter)
        beside_latin = f"|[{alike}](?:(?={run}[a-z])|(?<=[a-z]{run}.))" if alike else ""
        rules.append(_replace(f"[{always}]{beside_latin}", letter))
    return rules


def normalizer() -> dict[str, Any]:
    steps = [
        {"type": "NFKD"},
        {"type": "Lowercase"},
        _replace(_IGNORED, ""),
        *_letter_rules(),
        # A link's host says more than its path, and a handle's name is not the writer's wording.
        _replace(r"/(?<=://[a-z0-9.-]{1,60}/)[!-~]*", " "),
        _replace(
            rf"@(?<![{LETTERS}0-9*$!]@)(?!ss(?:hole)?s?\b)@?[{LETTERS}0-9_][{LETTERS}0-9_.-]{{0,29}}", "@ "
        ),
        # Three or more single letters in a row are one word, but a space still parts "k.i.l.l y.o.u".
        _replace(
            f"{_GAP}(?={_AFTER})(?<={_BEFORE}.)(?<!{_DOTTED} )(?!(?<= ){_DOTTED})"
            f"(?:(?={_SINGLE}{_GAP}{_AFTER})|(?<={_BEFORE}{_GAP}{_SINGLE}.))",
            "",
        ),
        _replace(r"!(?=[a-z])(?<=\b(?:[b-df-hj-np-tv-z]{1,2}|id|stup|rac|terror)!)", "i"),
        # A stretched letter or mark is kept twice, and a repeated emoji once.
        _replace("([^0-9])(?=\\1\\1)|([\u2600-\u27bf\U0001f300-\U0001faff])(?=\\2)", ""),
    ]
    return {"type": "Sequence", "normalizers": steps}


def pre_tokenizer() -> dict[str, Any]:
    """A letter of a script that the model does not read is a word of its own."""
    words = [
        "https?://|&#?[a-z0-9]{2,8};|<br ?/?>",
        f"(?:[{LETTERS}0-9]|[@$](?=[a-z$]))(?:\\*{{0,2}}{_IN_WORD}){{0,{LONGEST_WORD - 1}}}(?:\\*\\*)?",
        f"[{ARABIC}]{{1,{LONGEST_WORD}}}|[{DEVANAGARI}]{{1,{LONGEST_WORD}}}",
        "[\U0001f1e6-\U0001f1ff]{2}",
        r"[^\s\p{M}]",
    ]
    return {"type": "Split", "pattern": {"Regex": "|".join(words)}, "behavior": "Removed", "invert": True}


def tokenizer_file(vocabulary: dict[str, int]) -> dict[str, Any]:
    """Several spellings may share an id."""
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": normalizer(),
        "pre_tokenizer": pre_tokenizer(),
        "post_processor": None,
        "decoder": None,
        "model": model | {"max_input_chars_per_word": 3 * LONGEST_WORD, "vocab": vocabulary},
    }
