"""Topic: kernels on words, on runs of four characters and on sentence vectors, stacked."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.ours.base_models import kernel_ridge, tf_idf_kernel
from replyguard_research.paper.ours.encodings import Encoded
from replyguard_research.paper.rows import Row


class TopicStack:
    def __init__(self, dataset: Dataset, threads: Sequence[Sequence[Encoded]], context: str) -> None:
        self.labels = dataset.labels["topic"]
        texts, parts = dataset.comments, [slice(1)]
        if context == "replies":
            texts = [
                " ".join([comment, *replies]) for comment, replies in zip(texts, dataset.replies, strict=True)
            ]
            parts += [slice(1, None), slice(None)]
        counters = [CountVectorizer(), CountVectorizer(analyzer="char_wb", ngram_range=(4, 4))]
        self.counts = [counter.fit_transform(texts).astype(np.float32) for counter in counters]
        self.kernels = [
            rbf_kernel(normalize([_meaning(thread[part]) for thread in threads]), gamma=1).astype(np.float32)
            for part in parts
        ]

    def scores(self, row: Row, fold: Fold) -> np.ndarray:
        known = np.unique(self.labels[fold.train])
        scores = np.zeros((len(fold.comments), len(CLASSES[row.task])))
        scores[:, known] = self._probabilities(fold) if len(known) > 1 else 1
        return scores

    def _probabilities(self, fold: Fold) -> np.ndarray:
        kernels = self.kernels + [tf_idf_kernel(counts, fold.train) for counts in self.counts]
        evidence = np.hstack([kernel_ridge(kernel, self.labels, fold.train) for kernel in kernels])
        stack = LogisticRegression(C=10, max_iter=1000).fit(evidence[fold.train], self.labels[fold.train])
        return np.asarray(stack.predict_proba(evidence[fold.comments]))


def _meaning(texts: Sequence[Encoded]) -> np.ndarray:
    """Longer texts say more."""
    weights = np.sqrt([len(text.states) for text in texts])
    return np.asarray(np.average([text.meaning for text in texts], axis=0, weights=weights))
