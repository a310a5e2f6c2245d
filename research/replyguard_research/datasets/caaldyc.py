"""CAALDYC, read from the two files that its authors publish."""

import ast
import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.paper.preprocessing import words_of
from replyguard_research.datasets.caaldyc_setup import CLASSES, SEED

FILES = ["set1_abusive.csv", "set1_nonabusive.csv"]
STOP_WORDS_FILE = "nltk-stopwords-english.txt"
FOLDS = 10
# The files' names for the paper's topics.
TOPICS = {"political": "politics", "religion": "religion", "racism": "other"}


@dataclass(frozen=True)
class Dataset:
    """One entry for each thread in every field."""

    comments: list[str]
    replies: list[list[str]]
    videos: list[str]
    labels: dict[str, np.ndarray]  # By task, as positions in CLASSES.
    folds: np.ndarray
    stop_words: frozenset[str]

    @cached_property
    def comment_words(self) -> list[list[str]]:
        return [words_of(comment, self.stop_words) for comment in self.comments]

    @cached_property
    def reply_words(self) -> list[list[list[str]]]:
        return [[words_of(reply, self.stop_words) for reply in replies] for replies in self.replies]

    @cached_property
    def vocabulary(self) -> list[str]:
        texts = self.comment_words + [reply for replies in self.reply_words for reply in replies]
        return sorted({word for text in texts for word in text})

    @cached_property
    def fingerprint(self) -> str:
        numbers = [column.tolist() for column in (*self.labels.values(), self.folds)]
        content = [self.comments, self.replies, self.videos, numbers, sorted(self.stop_words)]
        return hashlib.sha256(ascii(content).encode()).hexdigest()


def read_dataset(folder: Path) -> Dataset:
    # Four threads stand in both files. They count as abusive.
    threads = pd.concat([_read_threads(folder / name) for name in FILES]).drop_duplicates("id")
    abusive = threads.find_abusive.to_numpy(int)
    if np.bincount(abusive, minlength=2).min() < FOLDS:
        raise ReplyguardError(f"{folder} is too small: it needs {FOLDS} abusive and {FOLDS} clean threads.")
    dataset = Dataset(
        comments=threads.comment.tolist(),
        replies=threads.replies.tolist(),
        videos=threads.title.tolist(),
        labels={"abuse": abusive, "topic": threads.topic.to_numpy(int)},
        folds=_folds(folder / "folds.csv", threads.id, abusive),
        stop_words=_stop_words(folder / STOP_WORDS_FILE),
    )
    if not any(dataset.comment_words):
        raise ReplyguardError(f"The comments in {folder} hold no words.")
    return dataset


def _read_table(file: Path, columns: list[str]) -> pd.DataFrame:
    try:
        return pd.read_csv(file, usecols=columns, dtype=str, keep_default_na=False)
    except ValueError as error:
        raise ReplyguardError(f"{file} is not as the benchmark expects: {str(error).strip()}") from None


def _read_threads(file: Path) -> pd.DataFrame:
    if not file.is_file():
        raise ReplyguardError(f"{file} is missing. docs/paper.md says where the dataset is published.")
    table = _read_table(file, ["id", "comment", "replies", "find_abusive", "topic", "title"])
    topics = {name: CLASSES["topic"].index(topic) for name, topic in TOPICS.items()}
    parsed = {
        "replies": (table.replies.map(_parse_replies), "a list of quoted texts"),
        "find_abusive": (table.find_abusive.str.strip().map({"0": 0, "1": 1}), "0 or 1"),
        "topic": (table.topic.str.strip().map(topics), f"one of {', '.join(TOPICS)}"),
    }
    for column, (values, expected) in parsed.items():
        if values.isna().any():
            raise ReplyguardError(
                f"{file}, thread {values.isna().argmax() + 1}: {column} must be {expected}."
            )
        table[column] = values
    return table


def _parse_replies(literal: str) -> list[str] | None:
    try:
        replies = ast.literal_eval(literal.strip() or "[]")
    except (ValueError, SyntaxError):
        return None
    return replies if isinstance(replies, list) and all(isinstance(reply, str) for reply in replies) else None


def _folds(file: Path, ids: pd.Series, abusive: np.ndarray) -> np.ndarray:
    if file.exists():
        listed = _read_table(file, ["id", "fold"]).drop_duplicates("id").set_index("id").fold
        given = pd.to_numeric(listed.reindex(ids), errors="coerce")
        if given.isna().any() or given.nunique() < 2:
            raise ReplyguardError(
                f"{file} must put every thread in one of two or more folds. Mend or delete it."
            )
        return np.asarray(given, int)
    folds = np.zeros(len(ids), int)
    for fold, (_, test) in enumerate(
        StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(ids, abusive)
    ):
        folds[test] = fold
    return folds


def _stop_words(file: Path) -> frozenset[str]:
    if file.exists():
        return frozenset(file.read_text(encoding="utf-8-sig", errors="replace").split())
    from nltk.corpus import stopwords

    try:
        return frozenset(stopwords.words("english"))
    except LookupError:
        raise ReplyguardError(
            "NLTK's stop words are missing. "
            f"Run `python -m nltk.downloader stopwords`, or save them as {file}."
        ) from None
