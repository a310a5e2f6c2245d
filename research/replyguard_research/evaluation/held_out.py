"""The data that no packaged model is trained or tuned on."""

from pathlib import Path

import pandas as pd

from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.datasets.corpora import read_set, read_youtube
from replyguard_research.datasets.own_sets import read_own, with_texts
from replyguard_research.datasets.public_sets import detokenise

TEST_FOLDS = (0, 1)
FLAG_RATE_SAMPLE = 1500


def read_test_sets(data: Path, limit: int | None) -> dict[str, pd.DataFrame]:
    """Tables with `text`, and with `label` where the truth is known."""
    sets = {name: read_set(data, f"eval/{name}") for name in ("surge_toxicity", "hatemoji_check")}
    for name in ("trac2_en", "counter_context"):
        sets[name] = read_set(data, f"eval/{name}").query("split == 'test'").dropna(subset="label")
    lectures = read_youtube(data, "yt_lectures_sight", held_out=True)
    hope = read_youtube(data, "yt_hope_edi", held_out=True).query("kind == 'Hope_speech'")
    sets["lectures"], sets["hope"] = (_sample(table, FLAG_RATE_SAMPLE) for table in (lectures, hope))
    sets["caaldyc"] = _read_caaldyc(data)
    sets["severe"] = read_own("heldout/severe.tsv").assign(label=1)
    sets["topics"] = with_texts(read_own("heldout/topics.tsv"), data)
    traffic = with_texts(read_own("heldout/traffic.tsv"), data)
    sets["traffic"] = traffic.assign(label=traffic.abusive.astype(int))
    return {name: _sample(table, limit or len(table)) for name, table in sets.items()}


def _read_caaldyc(data: Path) -> pd.DataFrame:
    dataset = read_dataset(data / "caaldyc")
    threads = {
        "text": dataset.comments,
        "replies": [[detokenise(reply) for reply in replies] for replies in dataset.replies],
        "title": dataset.videos,
        "label": dataset.labels["abuse"],
        "topic": [CLASSES["topic"][index] for index in dataset.labels["topic"]],
    }
    return pd.DataFrame(threads)[pd.Series(dataset.folds).isin(TEST_FOLDS)]


def _sample(table: pd.DataFrame, size: int) -> pd.DataFrame:
    return table.sample(min(size, len(table)), random_state=0).reset_index(drop=True)
