"""Undoes disguises made of single characters, and names emoji."""

import re
import unicodedata
from functools import lru_cache

import emoji

# Cyrillic, Greek and other letters that pass for Latin ones, in the case in which they do.
LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁԛԝһӏкмтпгьвниАВЕКМНОРСТУХІЈЅαβεηικνορτυχωγμϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհց",
    "aeopcyxijsdqwhlkmtnrbbhuabekmhopctyxijsabenikvoptuxwyucabezhikmnoptyxounhg",
)
_LATIN_VARIANT = re.compile(
    r"(?:LATIN (?:SMALL |CAPITAL )?LETTER (?:SMALL CAPITAL |DOTLESS |SCRIPT )?|LATIN SMALL CAPITAL LETTER "
    r"|.*(?:SQUARED|CIRCLED|PARENTHESIZED) LATIN (?:SMALL|CAPITAL) LETTER "
    r"|REGIONAL INDICATOR SYMBOL LETTER )([A-Z])(?: WITH .*)?"
)
# Blank letters and look-alikes whose Unicode names do not give them away.
_BY_HAND = dict.fromkeys("\u115f\u1160\u3164\uffa0\ufffd", "") | {
    **dict.fromkeys("\u2018\u2019\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    "\u2800": " ",
    "\u0251": "a",
    "\u0269": "i",
    "\u01eb": "o",
    "\u0493": "f",
}
_EMOJI_FILLER = re.compile(r"\b(?:face|with|of|the|skin|tone|button|medium|on|smiling(?=.*heart))\b|[\W_]")
_SHORT_EMOJI_NAMES = {
    "😂": "laughing",
    "🤣": "laughing",
    "🔪": "knife",
    "🔫": "gun",
    "💩": "shit",
    "😭": "crying",
}


@lru_cache(maxsize=8192)
def plain_letter(character: str) -> str:
    """The Latin letters behind a decorated one. Other scripts come back as they are."""
    if character in _BY_HAND:
        return _BY_HAND[character]
    category = unicodedata.category(character)
    if character.isspace():
        return " "
    if category in ("Cc", "Cf", "Cs", "Me") or _is_decoration(character):
        return ""
    if variant := _LATIN_VARIANT.fullmatch(unicodedata.name(character, "")):
        return variant[1].lower()
    compatible = unicodedata.normalize("NFKC", character)
    # A few ligatures stand for whole phrases, which would let a short comment grow manyfold.
    if compatible == character or len(compatible) > 3:
        return character
    return "".join(map(plain_letter, compatible))


def _is_decoration(character: str) -> bool:
    """Accents and strike-throughs that belong to no script, unlike Arabic or Hebrew vowel marks."""
    return unicodedata.name(character, "").startswith(("COMBINING", "VARIATION SELECTOR"))


@lru_cache(maxsize=4096)
def name_emoji(run: str) -> str:
    """Words for the emoji in a run of symbols, each said once. Other symbols stay."""
    parts = []
    for token in emoji.analyze(run, non_emoji=True):
        if isinstance(token.value, str) or "LATIN" in unicodedata.name(token.chars[0], ""):
            parts.append(token.chars)
            continue
        name = _SHORT_EMOJI_NAMES.get(token.chars) or emoji.demojize(token.chars).lower()
        words = " :" + " ".join(_EMOJI_FILLER.sub(" ", name.replace("_", " ")).split()) + " "
        if words not in parts[-4:]:
            parts.append(words)
    return "".join(parts)
