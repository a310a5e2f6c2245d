"""The paper's preprocessing: lower case, no contractions, stop words, URLs, emoji, digits or punctuation."""

import re
from collections.abc import Collection, Iterator

Span = tuple[int, int]

# The dataset's replies come tokenised ("do n't", "https : //host/page ? v=1"), hence the spaces.
_URL = r"(?:https? ?: ?//|www\.)\S+(?: [?&] \S+=\S*)*"
_LETTER = r"[^\W\d_]"
_APOSTROPHE = " ?['\N{RIGHT SINGLE QUOTATION MARK}] ?"
_ENDING = rf"(?: ?n{_APOSTROPHE}(?P<negation>t)|{_APOSTROPHE}(?P<verb>s|re|ve|ll|d|m))"
# A star inside a word masks a letter, so it does not end the word.
_TOKEN = re.compile(rf"{_URL}|(?P<stem>{_LETTER}(?:{_LETTER}|\*)*?){_ENDING}?(?!{_LETTER}|\*)", re.IGNORECASE)

_NEGATED_STEMS = {"ca": "can", "wo": "will", "ai": "is", "sha": "shall"}
_VERBS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}


def located_words(text: str, stop_words: Collection[str]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each word that is kept, with the span of `text` that it came from."""
    for token in _TOKEN.finditer(text):
        for word in _spelt_out(token):
            if word not in stop_words:
                yield word, token.span()


def words_of(text: str, stop_words: Collection[str]) -> list[str]:
    return [word for word, _ in located_words(text, stop_words)]


def _spelt_out(token: re.Match[str]) -> tuple[str, ...]:
    if not token["stem"]:
        return ()
    stem = token["stem"].lower().replace("*", "")
    if token["negation"]:
        return _NEGATED_STEMS.get(stem, stem), "not"
    return (stem, _VERBS[token["verb"].casefold()]) if token["verb"] else (stem,)
