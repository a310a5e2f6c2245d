"""What the screener is trained on. It is cheap, so it reads nearly everything, and learns languages."""

import random

import numpy as np
import pandas as pd

from replyguard_research.datasets.columns import LANGUAGES, READ_LANGUAGES, SCORES
from replyguard_research.training.answers import ENCODERS
from replyguard_research.training.preparation import WINDOW
from replyguard_research.training.training_data import TrainingData

_EACH_OTHER_LANGUAGE = 600
# Their rude words are often those of a language that the model reads.
_RELATED = ["az", "bg", "bn", "ca", "mr", "ne", "tl", "uk"]


def screener_pass(source: TrainingData, taught: pd.DataFrame, seed: int) -> pd.DataFrame:
    public = source.public().sample(frac=source.share, random_state=seed)
    written = source.prepared.with_ids(source.written())
    own = [source.own_pass(encoder, seed + 10 * copy) for encoder in ENCODERS for copy in range(2)]
    own += [source.last_pass(encoder, seed + 20) for encoder in ENCODERS]
    examples = pd.concat(
        [taught.assign(weight=0.7), *own, _other_languages(source, pd.concat([public, written]), seed)],
        ignore_index=True,
    )

    is_wording, codes = (
        source.prepared.vocabulary.is_wording(),
        {code: place for place, code in enumerate(LANGUAGES)},
    )
    examples["token_languages"] = [
        np.where(is_wording[ids], codes.get(language, -1), -1)
        for ids, language in zip(examples.ids, examples.language, strict=True)
    ]
    some = examples[examples.language.isin(LANGUAGES)].sample(frac=1, random_state=seed)
    balanced = some.groupby("language").head(3000).sample(frac=1, random_state=seed)
    return pd.concat([examples, _openings(balanced, seed), _mixed(balanced, some)], ignore_index=True)


def _other_languages(source: TrainingData, rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The model cannot judge these, so it must not flag them."""
    rows = rows[(rows.ids.map(len) > 4) | (rows.source == "written")]
    rows = rows[rows.language.isin(LANGUAGES) & ~rows.language.isin(READ_LANGUAGES)].groupby("language")
    count = int(_EACH_OTHER_LANGUAGE * source.share) + 1
    rows = pd.concat([rows.head(5 * count), rows.sample(count, replace=True, random_state=seed)])
    return rows.assign(**dict.fromkeys(SCORES, np.where(rows.language.isin(_RELATED), np.nan, 0)), weight=0.5)


def _openings(examples: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Real comments are often shorter than those whose language a conventional detector could tell."""
    chance = random.Random(seed)
    ends = [chance.randint(3, 7) for _ in range(len(examples))]
    cut = {
        name: [row[:end] for row, end in zip(examples[name], ends, strict=True)]
        for name in ("ids", "token_languages")
    }
    return pd.DataFrame(cut)


def _mixed(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Two comments as one, in either order, so that each token's own language is learnt."""
    first, second = (rows[rows.ids.map(len) <= WINDOW // 2] for rows in (first, second))
    pairs = list(zip(first.itertuples(), second.itertuples(), strict=False))
    pairs = [pair[::-1] if place % 2 else pair for place, pair in enumerate(pairs)]
    scores = np.maximum(*(rows[SCORES].to_numpy(float)[: len(pairs)] for rows in (first, second)))
    return pd.DataFrame(scores, columns=SCORES).assign(
        ids=[one.ids + other.ids for one, other in pairs],
        token_languages=[
            np.concatenate([one.token_languages, other.token_languages]) for one, other in pairs
        ],
        weight=0.4,
    )
