"""GloVe vectors, and the sequences of them that the networks read."""

import gzip
import hashlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.paper.sequences import WordVectors, average_in
from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.classifiers.ngrams import fit_and_score
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.rows import Row

COMMON_WORDS = 50_000


class Glove:
    def __init__(self, dataset: Dataset, file: Path) -> None:
        self.dataset, self.file = dataset, file
        self.vectors = read_vectors(file, set(dataset.vocabulary))

    def with_common_words(self) -> WordVectors:
        """For serving, which meets words that the dataset lacks."""
        return read_vectors(self.file, set(self.vectors.words), COMMON_WORDS)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(self.vectors.words).encode() + self.vectors.table.tobytes()).hexdigest()

    @cached_property
    def _comments(self) -> np.ndarray:
        return np.stack([self.vectors.sequence(words) for words in self.dataset.comment_words])

    @cached_property
    def _replies(self) -> np.ndarray:
        return np.stack([self.vectors.mean_sequence(replies) for replies in self.dataset.reply_words])

    def sequences(self, context: str, comments: np.ndarray, replies: np.ndarray) -> np.ndarray:
        own = self._comments[comments]
        return average_in(own, self._replies[replies]) if context == "replies" else own

    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        """Table 12's SVM, which reads the mean of a thread's vectors."""
        for fold in folds:
            train = csr_matrix(self.sequences(row.context, fold.train, fold.train).mean(1))
            asked = csr_matrix(self.sequences(row.context, fold.comments, fold.replies).mean(1))
            yield fit_and_score("svm", row.task, self.dataset.labels[row.task][fold.train], train, asked)


def read_vectors(file: Path, wanted: Collection[str], commonest: int = 0) -> WordVectors:
    """From a file in GloVe's text format, plain or gzipped, which lists the commonest words first."""
    advice = "Give the text file of GloVe vectors, such as glove.6B.300d.txt from the unzipped download."
    vectors: dict[str, np.ndarray] = {}
    opener = gzip.open if file.suffix == ".gz" else open
    try:
        with opener(file, "rt", encoding="utf-8-sig") as lines:
            for rank, line in enumerate(lines):
                word, _, values = line.partition(" ")
                useful = word in wanted or (rank < commonest and word.isalpha() and word.islower())
                # A few entries of the 840B set are phrases, such as "at name@domain.com".
                if useful and word not in vectors and not values[:1].isalpha():
                    vectors[word] = np.array(values.split(), np.float32)
    except (ValueError, EOFError, gzip.BadGzipFile):
        raise ReplyguardError(f"{file} is not lines of a word and its numbers. {advice}") from None
    if not vectors:
        raise ReplyguardError(f"{file} holds none of the dataset's words. {advice}")
    sizes = {len(vector) for vector in vectors.values()}
    if len(sizes) > 1 or 0 in sizes or not np.isfinite(list(vectors.values())).all():
        raise ReplyguardError(f"{file} has missing numbers, so it may be cut short. {advice}")
    return WordVectors(list(vectors), np.stack(list(vectors.values())))
