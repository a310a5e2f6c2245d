"""Reads the data folder, and says which rows are for training, validation and testing."""

import hashlib
import re
from pathlib import Path

import pandas as pd

from replyguard_detector.errors import ReplyguardError

# Never trained or tuned on, so that they show how the model does on a source that it has not met.
LEFT_OUT = ["languages/ar_lhsab", "languages/pt_tupy", "languages/hinglish_trac2", "spam/uci_youtube_spam"]


def read_set(data: Path, name: str) -> pd.DataFrame:
    """One public set, such as "train/cad". An unknown label is NaN."""
    return read_table(data / f"{name}.csv.gz")


def read_table(file: Path) -> pd.DataFrame:
    if not file.is_file():
        raise ReplyguardError(
            f"{file} is missing. Give a data folder laid out as docs/training.md describes."
        )
    return pd.read_csv(file, keep_default_na=False, na_values={"label": [""]}, dtype={"text": str})


def key_of(text: str) -> str:
    """Names a real comment, so that labels can be kept without its text."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def split_of(key: str) -> str:
    """Of every set, a quarter is for testing and an eighth for validation."""
    number = int(key, 16)
    return "test" if number % 4 == 0 else "validation" if number % 16 in (1, 2) else "training"


def read_keyed(data: Path, name: str) -> pd.DataFrame:
    """A set's distinct texts, each with its `source`, `key` and `split`."""
    table = read_set(data, name).drop_duplicates("text")
    keys = table.text.map(key_of)
    return table.assign(source=name, key=keys, split=keys.map(split_of))


def fingerprint(text: str) -> str:
    """Equal for copies of a text that differ in case, spacing, punctuation or handles."""
    return re.sub(r"@\w+|[\s!-/:-@\[-`{-~]", "", text.lower())


def reserved_fingerprints(data: Path) -> set[str]:
    """Of the sets that are test data as a whole, and of CAALDYC, which is split by its folds."""
    texts = [read_table(file).text for file in sorted((data / "eval").glob("*.csv.gz"))]
    texts += [read_set(data, name).text for name in LEFT_OUT]
    texts.append(read_table(data / "caaldyc/set1_abusive.csv").comment)
    texts.append(read_table(data / "caaldyc/set1_nonabusive.csv").comment)
    return {fingerprint(text) for column in texts for text in column}
