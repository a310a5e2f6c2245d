"""The project's own examples: model-written cases, and model-made labels for real YouTube comments."""

import csv
from pathlib import Path

import pandas as pd

from replyguard_detector.verdict import Kind, Topic
from replyguard_research.datasets.corpora import key_of, read_set

OWN_DATA = Path(__file__).parents[1] / "data"


def read_own(pattern: str) -> pd.DataFrame:
    files = sorted(OWN_DATA.glob(pattern))
    tables = [
        pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype=str)
        for file in files
    ]
    return pd.concat(tables, ignore_index=True)


def with_texts(labels: pd.DataFrame, data: Path) -> pd.DataFrame:
    """Real comments are not ours to ship, so labels name them by key and the data folder has the text."""
    sets = (read_set(data, f"youtube/{name}") for name in labels.source.unique())
    texts = {key_of(text): text for comments in sets for text in comments.text}
    return labels.assign(text=labels.key.map(texts)).dropna(subset="text")


def with_targets(examples: pd.DataFrame) -> pd.DataFrame:
    """Spread `kinds` and `topic` over a column for each output."""
    kinds = {kind.value: examples.kinds.str.contains(kind.value).astype(float) for kind in Kind}
    topics = {topic.value: (examples.topic == topic.value).astype(float) for topic in Topic}
    return examples.assign(abusive=examples.abusive.astype(float), **kinds, **topics)


def written_cases() -> pd.DataFrame:
    """The model-written cases, with `validation` true for those kept back to tune on."""
    written = read_own("written/*.tsv")
    # Neighbouring rows often differ by one word, so they are kept back in blocks.
    written = written.assign(source="written", validation=written.index // 10 % 12 == 0)
    return written.drop_duplicates("text")


def own_examples(data: Path) -> pd.DataFrame:
    """Written and labelled examples, with `validation` true for those kept back to tune on."""
    labelled = with_texts(read_own("labels/*.tsv").drop_duplicates("key", keep="last"), data)
    labelled["validation"] = [int(key, 16) % 16 in (1, 2) for key in labelled.key]
    examples = pd.concat([written_cases(), labelled]).drop_duplicates("text").reset_index(drop=True)
    return with_targets(examples.astype({"validation": bool}))
