"""Cleans the public sets' labels with a word model, and picks the examples that it finds hard."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from replyguard_research.datasets.columns import KINDS, READ_LANGUAGES
from replyguard_research.datasets.public_sets import HATE_ONLY

FORUMS = [
    f"train/{name}"
    for name in ("civil_toxic_marco", "civil_toxic_spans", "jigsaw_wiki_sample", "wiki_context")
]
SWEARING = re.compile(
    r"(?i)\b(?:fuck(?:ing?|ed)?|(?:bull)?shit(?:ty)?|(?:god)?damn(?:ed)?|hell|ass|crap|wtf|sucks?|pissed)\b"
)
SECOND_PERSON = re.compile(r"(?i)\b(?:you|your|youre|yourself|u|ur)\b|fuck (?:off|him|her|them|the)|shut")


def with_weak_labels(rows: pd.DataFrame) -> pd.DataFrame:
    """Brings `abusive` nearer to our definition, and adds `hardness`: how far a word model is from it."""
    guess, guess_without_swearing = _word_model_guesses(rows)
    abusive, swears = rows.abusive.copy(), rows.text.str.contains(SWEARING)
    is_ordinary = rows.source.str.startswith(("youtube/", "spam/")) | (rows.source == "train/goemotions")
    abusive[abusive.isna() & is_ordinary & ~swears & (guess < 0.25)] = 0.0

    only_swears = (
        swears & (abusive > 0) & (guess_without_swearing < 0.35) & ~rows.text.str.contains(SECOND_PERSON)
    )
    only_swears &= ~rows.source.isin([*HATE_ONLY, "train/cad"])
    # In a forum quarrel a swear word is mostly aimed at someone. On Twitter it is as often friendly.
    abusive[only_swears] = np.where(rows.source[only_swears].isin(FORUMS), 0.6, np.nan)
    # Sets that look for hate alone call a plain insult clean.
    abusive[
        rows.source.isin([*HATE_ONLY, "train/hatexplain", "languages/fr_mlma"])
        & (abusive == 0)
        & (guess > 0.6)
    ] = np.nan
    abusive[~rows.language.isin(READ_LANGUAGES)] = np.nan

    rows = rows.reindex(columns=list(dict.fromkeys([*rows.columns, *KINDS])))
    rows.loc[abusive == 0, KINDS] = 0.0
    # Another definition is never as sure a sign as ours of the harshest grade.
    return rows.assign(abusive=0.9 * abusive, hardness=(abusive - guess).abs().round(3))


def _word_model_guesses(rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Out-of-fold probabilities of abuse, for the text as it is and with its swear words removed."""
    vectoriser = TfidfVectorizer(token_pattern=r"[\w\u0900-\u0963]+|[^\w\s]", min_df=2, sublinear_tf=True)
    features = vectoriser.fit_transform(rows.text)
    swear_columns = [place for word, place in vectoriser.vocabulary_.items() if SWEARING.fullmatch(word)]
    guesses, folds = np.zeros((2, len(rows))), np.arange(len(rows)) % 3
    labelled = (rows.abusive.notna() & (rows.split == "training")).to_numpy()
    for fold in range(3):
        known, rest = labelled & (folds != fold), folds == fold
        model = LogisticRegression(C=3, solver="liblinear", dual=True, random_state=0)
        model.fit(features[known], rows.abusive[known] >= 0.5)
        guesses[0, rest] = model.predict_proba(features[rest])[:, 1]
        model.coef_[:, swear_columns] = 0
        guesses[1, rest] = model.predict_proba(features[rest])[:, 1]
    return guesses[0], guesses[1]


def choose(examples: pd.DataFrame, quotas: Mapping[str, int], share: float, seed: int) -> pd.DataFrame:
    """A share of each set's quota. The cap on hardness keeps wrong labels from crowding in."""
    examples = examples[examples.source.isin(quotas) & examples.abusive.notna()]
    weight = (0.12 + examples.hardness.clip(upper=0.4) + 0.15 * examples.abusive) / (
        examples.ids.map(len) + 15
    )
    order = np.random.default_rng(seed).exponential(size=len(examples)) / weight
    return examples[order.groupby(examples.source).rank() <= np.ceil(examples.source.map(quotas) * share)]
