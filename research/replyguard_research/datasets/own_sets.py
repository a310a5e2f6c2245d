"""The project's own examples: model-written cases, and model-made labels for real comments."""

import csv
from pathlib import Path

import pandas as pd

from replyguard_research.datasets.columns import KINDS, TARGETS, TOPICS
from replyguard_research.datasets.corpora import read_keyed

OWN_DATA = Path(__file__).parents[1] / "data"


def read_own(pattern: str) -> pd.DataFrame:
    tables = [
        pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype=str)
        for file in sorted(OWN_DATA.glob(pattern))
    ]
    return pd.concat(tables, ignore_index=True).fillna("")


def with_texts(labels: pd.DataFrame, data: Path) -> pd.DataFrame:
    """Real comments are not ours to ship, so labels name them by key and the data folder has the text."""
    sets = [
        read_keyed(data, name).reindex(columns=["source", "key", "text", "parent_text"])
        for name in labels.source.unique()
    ]
    return labels.merge(pd.concat(sets).fillna(""), on=["source", "key"])


def with_targets(examples: pd.DataFrame) -> pd.DataFrame:
    """A number for each output, or NaN where the example does not say."""
    labels = examples.reindex(
        columns=["abusive", "profanity", "spam", "in_thread", "kinds", "target", "topic"]
    )
    numbers = {name: pd.to_numeric(labels[name], errors="coerce") for name in labels.columns[:4]}
    for kind in KINDS:
        numbers[kind] = labels.kinds.fillna("").str.contains(kind) * numbers["abusive"]
    for group, names in (("target", TARGETS), ("topic", TOPICS)):
        numbers |= {
            name: (labels[group] == name).astype(float).where(labels[group].isin(names)) for name in names
        }
    return examples.assign(**numbers)


def written_cases(rounds: str = "round*") -> pd.DataFrame:
    return with_targets(read_own(f"{rounds}/written/*.tsv").drop_duplicates("text")).assign(source="written")
