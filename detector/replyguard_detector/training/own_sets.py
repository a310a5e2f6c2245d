"""The project's own examples: model-written cases, and model-made labels for real YouTube comments."""

import csv
from pathlib import Path

import pandas as pd

from replyguard_detector.training.corpora import key_of, read_set
from replyguard_detector.verdict import Kind, Topic

OWN_DATA = Path(__file__).with_name("data")


def read_own(pattern: str) -> pd.DataFrame:
    return pd.concat(
        pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False, dtype=str).assign(
            file=file.stem
        )
        for file in sorted(OWN_DATA.glob(pattern))
    ).reset_index(drop=True)


def with_texts(labels: pd.DataFrame, data: Path) -> pd.DataFrame:
    """Real comments are not ours to ship, so labels name them by key and the data folder has the text."""
    texts = {
        key_of(text): text
        for name in labels.source.unique()
        for text in read_set(data, f"youtube/{name}").text
    }
    return labels.assign(text=labels.key.map(texts)).dropna(subset="text")


def own_examples(data: Path) -> pd.DataFrame:
    """Both sorts, with `validation` true for those kept back to tune on."""
    written = read_own("written/*.tsv").assign(source="written")
    labelled = with_texts(read_own("labels/*.tsv").drop_duplicates("key", keep="last"), data)
    examples = pd.concat([written, labelled]).drop_duplicates("text").reset_index(drop=True)
    examples["abusive"] = examples.abusive.astype(float)
    for kind in Kind:
        examples[kind.value] = examples.kinds.str.contains(kind.value).astype(float)
    for topic in Topic:
        examples[topic.value] = (examples.topic == topic.value).astype(float)
    return examples.assign(validation=examples.text.map(lambda text: int(key_of(text), 16) % 16 in (1, 2)))
