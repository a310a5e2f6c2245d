"""Reads the data folder, and keeps test data away from training."""

import hashlib
import re
from pathlib import Path

import pandas as pd

from replyguard_detector.errors import ReplyguardError


def read_set(data: Path, name: str) -> pd.DataFrame:
    """One public set, such as "train/cad". An unknown label is NaN."""
    return read_table(data / f"{name}.csv.gz")


def read_table(file: Path) -> pd.DataFrame:
    if not file.is_file():
        raise ReplyguardError(f"{file} is missing. Give a data folder laid out as docs/model.md describes.")
    return pd.read_csv(file, keep_default_na=False, na_values={"label": [""]}, dtype={"text": str})


def key_of(text: str) -> str:
    """Names a real comment, so that labels can be kept without its text."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_held_out(text: str) -> bool:
    """A quarter of all YouTube comments is never trained or tuned on."""
    return int(key_of(text), 16) % 4 == 0


def read_youtube(data: Path, name: str, *, held_out: bool) -> pd.DataFrame:
    comments = read_set(data, f"youtube/{name}")
    return comments[comments.text.map(is_held_out) == held_out]


def fingerprint(text: str) -> str:
    """Equal for copies of a text that differ in case, spacing, punctuation or handles."""
    return re.sub(r"@\w+|[\s!-/:-@\[-`{-~]", "", text.lower())


def reserved_fingerprints(data: Path) -> set[str]:
    texts = [read_table(file).text for file in sorted((data / "eval").glob("*.csv.gz"))]
    texts.append(read_table(data / "caaldyc/set1_abusive.csv").comment)
    texts.append(read_table(data / "caaldyc/set1_nonabusive.csv").comment)
    return {fingerprint(text) for column in texts for text in column}
