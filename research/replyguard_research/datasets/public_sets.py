"""Maps the public sets, which each define abuse in their own way, to abuse aimed at someone."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pycld2

from replyguard_research.datasets.columns import LANGUAGES
from replyguard_research.datasets.corpora import fingerprint, read_keyed, reserved_fingerprints

# How many examples of each set one pass of an encoder gets. The screener reads them all.
ENGLISH_QUOTAS = {
    "train/cad": 3500,
    "train/civil_toxic_marco": 400,
    "train/civil_toxic_spans": 1600,
    "train/convabuse": 400,
    "train/davidson": 600,
    "train/dynahate_devtest": 800,
    "train/dynahate_rest": 3500,
    "train/edos": 1200,
    "train/fox_news": 300,
    "train/gab_hate_part": 800,
    "train/goemotions": 1000,
    "train/hatemoji_build": 3000,
    "train/hatexplain": 1000,
    "train/jigsaw_wiki_sample": 1800,
    "train/measuring_hate": 3000,
    "train/olid": 1800,
    "train/sbic_devtest": 1000,
    "train/stormfront": 500,
    "train/toxigen_annotated": 1000,
    "train/wiki_context": 500,
    "youtube/yt_creators": 1200,
    "youtube/yt_hope_edi": 600,
    "youtube/yt_lectures_sight": 300,
    "youtube/yt_news_threads": 1500,
}
MULTILINGUAL_QUOTAS = {
    "languages/ar_mlma": 600,
    "languages/ar_osact4": 2200,
    "languages/ar_osact5": 2600,
    "languages/de_gahd": 2400,
    "languages/de_germeval2018": 3000,
    "languages/es_offendes": 5000,
    "languages/fr_jigsaw_translated": 700,
    "languages/fr_mlma": 500,
    "languages/hi_macd": 4000,
    "languages/hinglish_comma": 2500,
    "languages/id_ibrohim": 4000,
    "languages/it_jigsaw": 700,
    "languages/multi_textdetox_toxic": 1000,
    "languages/pt_fortuna": 900,
    "languages/pt_toldbr": 3200,
    "languages/ru_2ch_pikabu": 4000,
    "languages/ru_detox_pairs": 800,
    "languages/tr_offenseval": 4500,
    "languages/ur_ruhsold": 2500,
    "spam/id_judol": 1800,
    "youtube/yt_ar_sentiment": 400,
    "youtube/yt_fr_science": 600,
    "youtube/yt_popular": 3000,
    "youtube/yt_pt_creators": 900,
}
SPAM_SETS = ["spam/de_bots", "spam/id_judol", "spam/savjee_crypto", "spam/scamspot_instagram"]
# Read for their unlabelled comments, or only to learn to tell their language.
OTHER_SETS = [
    *(f"youtube/yt_{name}" for name in ("celebrity_threads", "threads_9genres", "es_peru", "tr_small")),
    "youtube/yt_ko_celebrity_chef",
    *(f"languages/{name}" for name in ("bn_comma", "ja_toxic_subset", "tl_election_hate", "zh_cold")),
]
SETS = sorted({*ENGLISH_QUOTAS, *MULTILINGUAL_QUOTAS, *SPAM_SETS, *OTHER_SETS})
HATE_ONLY = [
    *(f"train/{name}" for name in ("dynahate_devtest", "dynahate_rest", "hatemoji_build", "stormfront")),
    *(f"train/{name}" for name in ("edos", "gab_hate_part", "measuring_hate", "toxigen_annotated")),
    *(f"languages/{name}" for name in ("de_gahd", "pt_fortuna")),
]
_MANY_LANGUAGES = ("youtube/yt_popular", "youtube/yt_celebrity_threads")
_CODES = {"iw": "he", "zh-Hant": "zh", "ms": "id", "nn": "no", "sr": "hr", "bs": "hr", "sk": "cs"}
# Shorter texts are stock phrases, which are no leak of a test row.
_LONGEST_STOCK_PHRASE = 20


def read_public_sets(data: Path) -> pd.DataFrame:
    """The training and validation rows of every set. NaN marks what a set does not say."""
    columns = ["text", "key", "source", "split", "parent_text", "lang", "abusive", "spam", "identity_attack"]
    rows = pd.concat(_map_labels(name, read_keyed(data, name)).reindex(columns=columns) for name in SETS)
    prints = rows.text.map(fingerprint)
    tested = prints[(rows.split == "test") & (prints.str.len() > _LONGEST_STOCK_PHRASE)]
    rows = rows[(rows.split != "test") & ~prints.isin(reserved_fingerprints(data) | set(tested))]
    rows = rows.drop_duplicates("key").reset_index(drop=True)
    # YouTube's comments stay as the model will meet them, quotation marks and all.
    rows["text"] = rows.text.where(rows.source.str.startswith("youtube/"), rows.text.map(detokenise))
    rows["language"] = list(map(_language, rows.text, rows.source, rows.pop("lang").fillna("en")))
    return rows


def detokenise(text: str) -> str:
    """Remove the marks of a set's own preprocessing, which would give its source away."""
    marks = r"<(?:repeat|elong|allcaps|hashtag|user|url|number|smile|LF)>|\[linebreak\]|\|LBR\||\bRT @\w+:"
    text = re.sub(marks + r"|\[?\b(?:USER|URL|RT)\b\]?|@url|\\x\w\w|\\n", " ", text)
    text = re.sub(r" (n't|'s|'re|'m|'ll|'ve|'d)\b", r"\1", text)
    return text.replace("[NAME]", "Alex").replace("[RELIGION]", "Christian").strip(' \n":=')


def detect_language(text: str) -> str:
    """A conventional detector's answer, to learn from. It is "un" for most short texts."""
    printable = " ".join(word for word in text.split() if word.isprintable())
    code: str = pycld2.detect(printable, isPlainText=True)[2][0][1]
    return _CODES.get(code, code)


def _language(text: str, source: str, of_set: str) -> str:
    """Empty where it is in doubt."""
    detected, of_set = detect_language(text), "hi" if of_set == "ur-Latn" else of_set.partition("-")[0]
    if source in _MANY_LANGUAGES:
        return detected if detected in LANGUAGES else ""
    # The detector knows no romanised Hindi or Bengali, and takes them for anything.
    is_stray = detected == "en" if of_set in ("hi", "bn") else detected in LANGUAGES
    return "" if is_stray and detected != of_set else of_set


def _map_labels(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Every row is kept, since our own labels may name it."""
    if name.startswith("youtube/"):
        return table
    if name.startswith("spam/"):
        # The bots' praise is like any fan's, so it teaches nothing.
        return table.assign(spam=table.label.mask(table.label.eq(1) & (name == "spam/de_bots")))
    abusive = table.label
    if name == "train/civil_toxic_spans":
        abusive = abusive.where(pd.to_numeric(table.score, errors="coerce").fillna(1) >= 0.5)
    elif name in ("train/convabuse", "train/sbic_devtest"):
        abusive = table.score
    elif name == "train/davidson":
        # Its "offensive" is any swearing, so only what is said to someone counts.
        aimed = r"\b(?:you|u|ur|you're|your)(?: a| an| are| stupid| dumb| ugly| fucking)\b"
        abusive = abusive.where((table.kind != "offensive") | table.text.str.contains(aimed))
    elif name == "train/goemotions":
        abusive = np.where(table.only_positive_emotion == 1, 0, np.nan)
    elif name in ("languages/ru_detox_pairs", "languages/multi_textdetox_toxic", "languages/hinglish_comma"):
        abusive = 0.7 * abusive  # These count mere swearing, or angry politics.
    if name in HATE_ONLY:
        table = table.assign(identity_attack=table.label)
    return table.assign(abusive=abusive)
