"""Maps the public sets, which each define abuse in their own way, to abuse aimed at someone."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from replyguard_detector.outputs import COLUMNS
from replyguard_research.datasets.corpora import read_set, read_youtube

# How many examples of each set the first pass of the encoder gets.
QUOTAS = {
    "cad": 13000,
    "civil_toxic_marco": 2500,
    "civil_toxic_spans": 7500,
    "convabuse": 1500,
    "davidson": 4000,
    "dynahate_devtest": 7000,
    "fox_news": 1300,
    "goemotions": 6000,
    "hatemoji_build": 5900,
    "hatexplain": 7000,
    "jigsaw_wiki_sample": 7500,
    "olid": 9000,
    "sbic_devtest": 4500,
    "stormfront": 3500,
    "wiki_context": 2500,
}
# Unlabelled comments stand in as clean ones where a word model sees nothing in them.
YOUTUBE_QUOTAS = {"yt_news_threads": 5000, "yt_creators": 2500, "yt_hope_edi": 1500, "yt_popular": 1500}
HATE_ONLY = {"dynahate_devtest", "hatemoji_build", "stormfront"}
FORUMS = {"civil_toxic_marco", "civil_toxic_spans", "jigsaw_wiki_sample", "wiki_context"}
SECOND_PERSON = re.compile(
    r"\b(?:you|your|youre|yourself|u|ur)\b|fuck (?:off|him|her|them|the)|shut", re.IGNORECASE
)


def read_public_sets(data: Path) -> pd.DataFrame:
    """Text, source and a column for each output. NaN marks what a set does not say."""
    tables = [_map_labels(name, read_set(data, f"train/{name}")).assign(source=name) for name in QUOTAS]
    for name, quota in YOUTUBE_QUOTAS.items():
        comments = read_youtube(data, name, held_out=False)
        comments = comments.sample(min(len(comments), 3 * quota), random_state=0)
        if name == "yt_hope_edi":
            comments = comments[comments.kind != "not-English"]
        tables.append(comments.assign(source=name))
    examples = pd.concat([table.reindex(columns=["text", "source", *COLUMNS]) for table in tables])
    return examples.assign(text=examples.text.map(detokenise)).reset_index(drop=True)


def detokenise(text: str) -> str:
    """Remove the marks of a set's own preprocessing, which would give its source away."""
    text = re.sub(
        r"<(?:repeat|elong|allcaps|hashtag|user|url|number|smile)>|\[linebreak\]|\bRT @\w+:", " ", text
    )
    text = re.sub(r" (n't|'s|'re|'m|'ll|'ve|'d)\b", r"\1", text)
    return text.replace("[NAME]", "Alex").replace("[RELIGION]", "Christian").strip(' \n":=')


def _map_labels(name: str, table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(abusive=table.label)
    if name == "cad":
        table["insult"] = table.kind.str.contains("Person|Affiliation").astype(float)
        table["identity_attack"] = table.kind.str.contains("Identity").astype(float)
    elif name == "civil_toxic_spans":
        table = table[pd.to_numeric(table.score, errors="coerce").fillna(1) >= 0.5]
    elif name in ("convabuse", "sbic_devtest"):
        table["abusive"] = table.score
    elif name == "davidson":
        # Its "offensive" is any swearing, so only what is said to someone counts.
        aimed = table.text.str.contains(
            r"\b(?:you|u|ur|you're|your)(?: a| an| are| stupid| dumb| ugly| fucking)\b"
        )
        table = table[(table.kind != "offensive") | aimed]
    elif name == "goemotions":
        table["abusive"] = np.where(table.only_positive_emotion == 1, 0, np.nan)
        table = table[~table.kind.str.contains("anger|annoyance|disgust")]
    if name in HATE_ONLY:
        table["identity_attack"] = 1.0
        if "kind" in table:
            table["threat"] = (
                table.kind.str.startswith("threat").astype(float).where(table.kind != "notgiven")
            )
    return table
