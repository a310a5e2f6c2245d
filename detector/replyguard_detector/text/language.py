"""Tells when a comment is clearly not English. In doubt it says nothing, and the comment is scored."""

import re
from collections.abc import Collection

import pycld2

from replyguard_detector.text.general_words import GENERAL_WORDS

# Slang and names pass for Hmong or Manx, so a guess from little text is believed only for these.
_WIDELY_WRITTEN = frozenset(
    [
        "cs",
        "da",
        "de",
        "es",
        "fi",
        "fr",
        "hr",
        "hu",
        "id",
        "it",
        "ms",
        "nl",
        "no",
        "pl",
        "pt",
        "ro",
        "sk",
        "sq",
        "sr",
        "sv",
        "sw",
        "tl",
        "tr",
        "vi",
    ]
)
_WORD = re.compile(r"[^\W\d_]+")
_EMOJI_NAME = re.compile(r" :[a-z]+")
_NOT_PROSE = re.compile(r"https?://\S+|@\S+")
# Two different letters in a row: faces drawn with letters, such as the shrug, rarely have them.
_OTHER_SCRIPT = re.compile(
    r"(?=[^\W\d_])([^\x00-\u036f\u1d00-\u1fff])(?!\1)[^\x00-\u036f\u2000-\u303f\uff00-\uffff]"
)
_MODERN_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "un": "und"}


def is_unchecked(language: str | None, score: float) -> bool:
    """An English model's score for foreign text counts only where it is plainly abusive."""
    return language is not None and score < 0.9


def foreign_language(text: str, plain: str, vocabulary: Collection[str] = ()) -> str | None:
    """The code of the language, given the text and its normalised form. `vocabulary` is English words."""
    words = _WORD.findall(plain if text.isascii() else _EMOJI_NAME.sub(" ", plain))
    english = [word for word in words if word in GENERAL_WORDS or (len(word) > 3 and word in vocabulary)]
    english_letters, letters = len("".join(english)), len("".join(words))
    if english_letters >= 0.75 * letters:
        return None
    foreign_letters = sum(len(word) for word in words if not word.isascii())
    if foreign_letters > 0.4 * letters and _OTHER_SCRIPT.search(plain):
        code = _identify(" ".join(word for word in plain.split() if not word.isascii()), best_effort=True)
        return "und" if code == "en" or code.startswith("xx") else code
    everyday = sum(len(word) > 2 for word in english if word in GENERAL_WORDS)
    if len(set(words)) < 3 or everyday > 0.3 * len(words):
        return None
    prose = _NOT_PROSE.sub(" ", text)
    code = _identify(prose, best_effort=False)
    if code not in ("en", "und") and (code in _WIDELY_WRITTEN or (len(set(words)) >= 6 and not everyday)):
        return code
    if code == "und" and not everyday and english_letters < 0.5 * letters:
        code = _identify(prose, best_effort=True)
        return code if code in _WIDELY_WRITTEN else None
    return None


def _identify(text: str, *, best_effort: bool) -> str:
    # The library refuses control characters and lone surrogates; a database stores those as U+FFFD.
    printable = " ".join(word for word in text.split() if word.isprintable() and "\ufffd" not in word)
    code: str = pycld2.detect(printable, isPlainText=True, bestEffort=best_effort)[2][0][1]
    return _MODERN_CODES.get(code, code)
