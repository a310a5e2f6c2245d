"""TF-IDF of word unigrams, and the paper's scikit-learn classifiers."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES, SEED
from replyguard_research.paper.classifiers.adaboost import RealAdaBoost
from replyguard_research.paper.classifiers.perceptron import QuickMLP
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.rows import Row

ESTIMATORS: dict[str, Callable[[], Any]] = {
    "lr": LogisticRegression,
    "mlp": partial(QuickMLP, random_state=SEED),
    "adaboost": RealAdaBoost,
    "rf": partial(RandomForestClassifier, random_state=SEED),
    "svm": partial(SVC, kernel="precomputed", class_weight="balanced"),
    "nb": GaussianNB,
    "dt": partial(DecisionTreeClassifier, random_state=SEED),
}
VOTERS = ["lr", "rf", "nb"]


class Ngrams:
    def __init__(self, dataset: Dataset, jobs: int = 1) -> None:
        self.dataset, self.jobs = dataset, jobs
        # scikit-learn's default tokeniser, which the paper used, skips single letters.
        self.words = np.array([word for word in dataset.vocabulary if len(word) > 1])
        counter = CountVectorizer(analyzer=iter, vocabulary=self.words, dtype=np.float32)
        self.comment_counts = counter.transform(dataset.comment_words)
        self.reply_counts = counter.transform(chain(*replies) for replies in dataset.reply_words)

    def counts(self, context: str, comments: np.ndarray, replies: np.ndarray) -> Any:
        """Adding the replies' counts is the same as concatenating the texts."""
        counts = self.comment_counts[comments]
        return counts + self.reply_counts[replies] if context == "replies" else counts

    def features(self, context: str, fold: Fold) -> tuple[Any, Any]:
        """TF-IDF of the training threads and of the test cases, fitted on the training threads alone."""
        train = self.counts(context, fold.train, fold.train)
        seen, tf_idf = fit_tf_idf(train)
        asked = self.counts(context, fold.comments, fold.replies)
        return tf_idf.transform(train[:, seen]), tf_idf.transform(asked[:, seen])

    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        labels = self.dataset.labels[row.task]
        yield from Parallel(self.jobs, return_as="generator")(
            delayed(fit_and_score)(
                row.classifier, row.task, labels[fold.train], *self.features(row.context, fold)
            )
            for fold in folds
        )


def fit_tf_idf(counts: Any) -> tuple[np.ndarray, Any]:
    """The columns of the words that occur, and their weighting."""
    seen = np.flatnonzero(counts.getnnz(axis=0))
    return seen, TfidfTransformer().fit(counts[:, seen])


def fit_and_score(classifier: str, task: str, labels: np.ndarray, train: Any, asked: Any) -> np.ndarray:
    if classifier == "nb":
        train, asked = train.toarray(), asked.toarray()
    elif classifier == "svm":
        train, asked = _rbf_kernels(train, asked)
    if task == "abuse":
        abusive = _score_one_class(classifier, labels == 1, train, asked)
        return np.column_stack([1 - abusive, abusive])
    topics = range(len(CLASSES[task]))
    scores = [_score_one_class(classifier, labels == topic, train, asked) for topic in topics]
    return _last_wins_ties(np.column_stack(scores))


def _last_wins_ties(scores: np.ndarray) -> np.ndarray:
    """As one-versus-rest did in the scikit-learn of 2021: a thread that no topic claims is "other"."""
    winners = np.arange(len(scores)), -1 - scores[:, ::-1].argmax(1)
    scores[winners] = np.nextafter(scores[winners], np.inf)
    return scores


def fit_estimator(classifier: str, features: Any, is_member: np.ndarray) -> Any:
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # The paper kept the defaults.
        return ESTIMATORS[classifier]().fit(features, is_member.astype(int))


def _score_one_class(classifier: str, is_member: np.ndarray, train: Any, asked: Any) -> np.ndarray:
    """One class against the rest. Above one half means yes."""
    if is_member.all() or not is_member.any():
        return np.full(asked.shape[0], float(is_member.any()))
    estimator = fit_estimator(classifier, train, is_member)
    scores = (
        0.5 + estimator.decision_function(asked)
        if classifier == "svm"
        else estimator.predict_proba(asked)[:, 1]
    )
    return np.asarray(scores, float)


def _rbf_kernels(train: Any, asked: Any) -> tuple[np.ndarray, np.ndarray]:
    """SVC's default kernel as one matrix product, which is many times quicker than libsvm's own."""
    variance = train.power(2).mean() - train.mean() ** 2
    gamma = 1 / (train.shape[1] * float(variance)) if variance else 1.0
    return rbf_kernel(train, gamma=gamma), rbf_kernel(asked, train, gamma=gamma)
