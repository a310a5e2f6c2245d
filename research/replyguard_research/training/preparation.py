"""The first stage of training: the vocabulary, and the public sets as token ids."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import pandas as pd
from tokenizers import Tokenizer

from replyguard_research.datasets.columns import READ_LANGUAGES
from replyguard_research.datasets.public_sets import read_public_sets
from replyguard_research.training.networks.base_models import BaseModel
from replyguard_research.training.selection import with_weak_labels
from replyguard_research.training.tokenizer.vocabulary import Vocabulary, build_vocabulary

WINDOW = 72  # The most tokens that a network is shown at once.
VOCABULARY = "vocabulary.pickle"
_TEXTS_FOR_VOCABULARY = 200_000  # Of each language.
T = TypeVar("T")


@dataclass
class Prepared:
    vocabulary: Vocabulary
    public: pd.DataFrame

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_str(self.vocabulary.file())

    def with_ids(self, examples: pd.DataFrame) -> pd.DataFrame:
        """Only the first window is trained on, so much longer texts go: their label may not be true of it."""
        texts = examples.text.tolist()
        ids = [
            encoding.ids
            for start in range(0, len(texts), 10_000)
            for encoding in self.tokenizer.encode_batch_fast(texts[start : start + 10_000])
        ]
        fits = [0 < len(row) <= 1.2 * WINDOW for row in ids]
        return examples.assign(ids=pd.Series([row[:WINDOW] for row in ids], examples.index, dtype=object))[
            fits
        ]


def prepare(data: Path, bases: dict[str, BaseModel], work: Path) -> Prepared:
    public = cached(work / "public.pickle", lambda: with_weak_labels(read_public_sets(data)))

    def learn_vocabulary() -> Vocabulary:
        rows = public[public.language.isin(READ_LANGUAGES) & (public.split == "training")]
        rows = rows.sample(frac=1, random_state=0).groupby("language").head(_TEXTS_FOR_VOCABULARY)
        texts = {language: some.text for language, some in rows.groupby("language")}
        return build_vocabulary(texts, bases["english"].tokenizer, bases["multilingual"].tokenizer)

    vocabulary = cached(work / VOCABULARY, learn_vocabulary)
    return Prepared(
        vocabulary, cached(work / "ids.pickle", lambda: Prepared(vocabulary, public).with_ids(public))
    )


def cached(file: Path, compute: Callable[[], T]) -> T:
    """Pickles are safe here: the work folder holds only what this run wrote."""
    if not file.exists():
        file.with_suffix(".draft").write_bytes(pickle.dumps(compute()))
        file.with_suffix(".draft").replace(file)
    result: T = pickle.loads(file.read_bytes())
    return result
