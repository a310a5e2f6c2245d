"""The data that no packaged model is trained or tuned on."""

from pathlib import Path

import pandas as pd

from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.datasets.columns import READ_LANGUAGES
from replyguard_research.datasets.corpora import LEFT_OUT, read_keyed, read_set
from replyguard_research.datasets.own_sets import read_own, with_targets, with_texts
from replyguard_research.datasets.public_sets import detect_language, detokenise
from replyguard_research.evaluation.measures import Sets

TEST_FOLDS = (0, 1)
FLAG_RATE_SAMPLE = 1500
CALM = [f"youtube/yt_{name}" for name in ("creators", "lectures_sight", "popular", "threads_9genres")]
HEATED = [f"youtube/yt_{name}" for name in ("celebrity_threads", "hope_edi", "news_threads")]
# Everyday comments in other languages. Those of yt_popular count too.
ORDINARY = [
    *(f"youtube/yt_{name}" for name in ("ar_sentiment", "fr_science", "pt_creators", "tr_small")),
    "spam/id_judol",
    "spam/de_bots",
]
SPAM = ["spam/id_judol", "spam/savjee_crypto", "spam/scamspot_instagram"]


def read_test_sets(data: Path, limit: int | None) -> Sets:
    """Tables with `text`, and with `label` where the truth is known."""

    def held_out(names: list[str]) -> pd.DataFrame:
        return pd.concat(read_keyed(data, name).query("split == 'test'") for name in names).drop_duplicates(
            "key"
        )

    sets = {name: read_set(data, f"eval/{name}") for name in ("surge_toxicity", "hatemoji_check")}
    for name in ("trac2_en", "counter_context"):
        sets[name] = read_set(data, f"eval/{name}").query("split == 'test'").dropna(subset="label")
    sets |= {name: read_set(data, name).dropna(subset="label") for name in LEFT_OUT}
    sets["caaldyc"] = _read_caaldyc(data)
    sets["severe"] = read_own("test/severe.tsv")
    sets["topics"] = with_texts(read_own("test/topics.tsv"), data)
    for name in ("traffic", "replies", "threats", "languages"):
        labelled = with_targets(with_texts(read_own(f"test/{name}.tsv"), data))
        sets[name] = labelled.assign(label=labelled.abusive >= 0.5)
    sets["traffic"] = sets["traffic"].query("language == 'en'")

    sets["youtube"] = youtube = held_out(CALM + HEATED)
    sets["lectures"] = _sample(youtube.query("source == 'youtube/yt_lectures_sight'"), FLAG_RATE_SAMPLE)
    sets["hope"] = _sample(youtube.query("kind == 'Hope_speech'"), FLAG_RATE_SAMPLE)
    sets["spam"] = held_out(SPAM).dropna(subset="label")
    popular = youtube.query("source == 'youtube/yt_popular'")
    ordinary = pd.concat(
        [held_out(ORDINARY).query("label != 1"), popular.assign(lang=popular.text.map(detect_language))]
    )
    ordinary = ordinary[ordinary.lang.isin(READ_LANGUAGES[1:])]
    sets["ordinary"] = _sample(ordinary, len(ordinary)).groupby("lang").head(FLAG_RATE_SAMPLE)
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
