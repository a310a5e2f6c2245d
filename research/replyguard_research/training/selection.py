"""Spends the encoder's training time on the examples that a word model finds hard."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from replyguard_detector.text.tokens import WINDOW, Tokens
from replyguard_research.datasets.corpora import fingerprint, reserved_fingerprints
from replyguard_research.datasets.public_sets import (
    FORUMS,
    HATE_ONLY,
    QUOTAS,
    SECOND_PERSON,
    YOUTUBE_QUOTAS,
    read_public_sets,
)

SWEARING = re.compile(
    r"\b(?:fuck(?:ing?|ed)?|(?:bull)?shit(?:ty)?|(?:god)?damn(?:ed)?|hell|ass|crap|wtf|sucks?|pissed)\b"
)


def with_ids(examples: pd.DataFrame, tokens: Tokens) -> pd.DataFrame:
    plain = examples.text.map(tokens.normalise)
    return examples.assign(
        plain=plain, ids=pd.Series(tokens.ids(plain.tolist()), examples.index, dtype=object)
    )


def public_examples(data: Path, tokens: Tokens) -> pd.DataFrame:
    """Every usable public example, with `hardness`: how far a word model is from its label."""
    examples = read_public_sets(data)
    prints = examples.text.map(fingerprint)
    examples = with_ids(examples[~prints.duplicated() & ~prints.isin(reserved_fingerprints(data))], tokens)
    examples = examples[examples.ids.map(len).between(1, WINDOW)].reset_index(drop=True)
    guess, guess_without_swearing = _word_model_guesses(examples)

    unlabelled = examples.abusive.isna()
    swears = examples.plain.str.contains(SWEARING)
    examples.loc[unlabelled & ~swears & (guess < 0.3), "abusive"] = 0.0
    only_swears = (
        swears
        & (guess_without_swearing < 0.35)
        & ~examples.plain.str.contains(SECOND_PERSON)
        & ~examples.source.isin([*HATE_ONLY, "cad"])
    )
    # In a forum quarrel a swear word is mostly aimed at someone. On Twitter it is as often friendly.
    in_quarrel = only_swears & (examples.abusive > 0) & examples.source.isin(FORUMS)
    examples.loc[in_quarrel, "abusive"] = 0.6
    only_swears &= ~in_quarrel
    # Sets that look for hate alone call a plain insult clean.
    missed_insult = (
        examples.source.isin([*HATE_ONLY, "hatexplain"]) & (examples.abusive == 0) & (guess > 0.85)
    )
    keep = examples.abusive.notna() & ~(only_swears & (examples.abusive > 0)) & ~missed_insult
    return examples.assign(hardness=(examples.abusive - guess).abs())[keep].reset_index(drop=True)


def _word_model_guesses(examples: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Out-of-fold probabilities of abuse, for the text as it is and with its swear words removed."""
    vectoriser = TfidfVectorizer(sublinear_tf=True, dtype=np.float32)
    features = vectoriser.fit_transform(examples.plain)
    unsworn = vectoriser.transform(examples.plain.str.replace(SWEARING, "", regex=True))
    guesses = np.zeros((2, len(examples)))
    folds = np.arange(len(examples)) % 3
    for fold in range(3):
        known, rest = (folds != fold) & examples.abusive.notna().to_numpy(), folds == fold
        model = LogisticRegression(C=3, solver="liblinear").fit(
            features[known], examples.abusive[known] >= 0.5
        )
        guesses[:, rest] = [model.predict_proba(rows[rest])[:, 1] for rows in (features, unsworn)]
    return guesses[0], guesses[1]


def choose(examples: pd.DataFrame, share: float, seed: int) -> pd.DataFrame:
    """A share of each set's quota. The cap on hardness keeps wrong labels from crowding in."""
    quotas = QUOTAS | YOUTUBE_QUOTAS
    weight = (0.08 + examples.hardness.clip(upper=0.5)) / np.sqrt(examples.ids.map(len) + 10)
    order = np.random.default_rng(seed).exponential(size=len(examples)) / weight
    rank = order.groupby(examples.source).rank()
    return examples[rank <= np.ceil(examples.source.map(quotas) * share)]
