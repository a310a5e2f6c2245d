"""Reads comments with their labels from any file of comments."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from replyguard_detector.files.columns import plain
from replyguard_detector.files.limits import FileError
from replyguard_detector.files.records import Record

_WORDS = {
    **dict.fromkeys(["true", "yes", "abusive", "toxic"], True),
    **dict.fromkeys(["false", "no", "clean", "notabusive", "nonabusive", "nottoxic", "nontoxic"], False),
}


class Labelled(NamedTuple):
    texts: list[str]
    abusive: np.ndarray
    # How many comments were left out for having no label.
    unlabelled: int


def read_labels(records: Iterable[Record], column: str) -> Labelled:
    texts, labels, unlabelled = [], [], 0
    for record in records:
        named = (value for name, value in record.fields.items() if plain(name) == plain(column))
        value = record.fields.get(column, next(named, None))
        if value is None or not str(value).strip():
            unlabelled += 1
        else:
            texts.append(record.text)
            labels.append(_is_abusive(str(value), record.place))
    if not texts:
        raise FileError(f"No comment has a {column!r}. Add that column, or name it with --label-column.")
    return Labelled(texts, np.array(labels), unlabelled)


def _is_abusive(label: str, place: str) -> bool:
    if plain(label) in _WORDS:
        return _WORDS[plain(label)]
    with suppress(ValueError):
        if 0 <= (share := float(label.replace(",", "."))) <= 1:
            return share >= 0.5
    raise FileError(f"{place}: The label is {label[:40]!r}. Write 1 for abusive and 0 for clean.")
