"""Abuse: what the comment says and what its replies say are judged apart, and then stacked."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.folds import Fold, swap_donors
from replyguard_research.paper.ours.base_models import WorstToken, kernel_ridge, word_list
from replyguard_research.paper.ours.encodings import Encoded
from replyguard_research.paper.ours.tuning import tuned_logits
from replyguard_research.paper.rows import Row
from replyguard_research.training.networks.encoder import Encoder

BOUNDS = np.arange(0, 4, 0.05)  # In log-odds.
# The aim is 12% on new threads, and the training threads only estimate that rate.
MOST_FLAGGED_IN_SWAP = 0.11


class AbuseStack:
    def __init__(
        self,
        dataset: Dataset,
        encoder: Encoder,
        threads: Sequence[Sequence[Encoded]],
        general: Sequence[Sequence[Encoded]],
    ) -> None:
        self.labels, self.encoder = dataset.labels["abuse"], encoder
        self.comment_states = [thread[0].states for thread in threads]
        self.comment_kernel = rbf_kernel(np.stack([thread[0].meaning for thread in threads]), gamma=1)
        self.untuned_logits = np.array([thread[0].logit for thread in threads])
        self.reply_summaries = np.array([_summary(replies) for _, *replies in threads])
        words = CountVectorizer(binary=True).fit_transform(
            [*dataset.comments, *map(" ".join, dataset.replies)]
        )
        self.comment_words, self.reply_words = words[: len(threads)], words[len(threads) :]
        self.comment_tokens = WorstToken([thread[0].states[1:-1] for thread in general])
        self.reply_tokens = WorstToken(
            [torch.cat([reply.states[1:-1] for reply in replies]) for _, *replies in general]
        )
        self._evidence: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}

    def scores(self, row: Row, fold: Fold) -> np.ndarray:
        train = fold.train
        own, replies = self.evidence(train)
        own_logits = _stack(own[train], self.labels[train]).decision_function(own)
        logits = own_logits[fold.comments]
        if row.context == "replies":
            joint = _stack(np.c_[own, replies][train], self.labels[train])

            def context_shifts(comments: np.ndarray, donors: np.ndarray) -> np.ndarray:
                return np.asarray(
                    joint.decision_function(np.c_[own[comments], replies[donors]]) - own_logits[comments]
                )

            bound = np.inf
            if row.classifier == "ours-bounded":
                clean = self.labels[train] == 0
                attacked = context_shifts(train, swap_donors(train, self.labels))
                bound = widest_safe_bound(own_logits[train][clean], attacked[clean])
            logits = logits + context_shifts(fold.comments, fold.replies).clip(-bound, bound)
        return np.asarray(expit(np.outer(logits, [-1, 1])))

    def evidence(self, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The base models' predictions for each comment and for its replies. Three rows share them."""
        if (key := train.tobytes()) not in self._evidence:
            own = np.c_[
                self.untuned_logits,
                tuned_logits(self.encoder, self.comment_states, self.labels, train),
                kernel_ridge(self.comment_kernel, self.labels, train)[:, -1],
                self.comment_tokens(self.labels, train),
                word_list(self.comment_words, self.labels, train),
            ]
            replies = np.c_[
                self.reply_summaries,
                self.reply_tokens(self.labels, train),
                word_list(self.reply_words, self.labels, train),
            ]
            self._evidence[key] = own, replies
        return self._evidence[key]


def widest_safe_bound(own_logits: np.ndarray, context_shifts: np.ndarray) -> float:
    """Given clean comments under hostile replies, the most that replies may move a logit."""
    flagged = (own_logits[:, None] + context_shifts[:, None].clip(-BOUNDS, BOUNDS) > 0).mean(0)
    return float(BOUNDS[flagged <= MOST_FLAGGED_IN_SWAP].max(initial=0))


def _summary(replies: Sequence[Encoded]) -> list[float]:
    logits = [reply.logit for reply in replies]
    tokens = sum(len(reply.states) for reply in replies)
    return [max(logits), sum(logits) / len(logits), np.log(len(replies)), np.log(tokens)]


def _stack(evidence: np.ndarray, labels: np.ndarray) -> LogisticRegression:
    return LogisticRegression(C=10, max_iter=1000).fit(evidence, labels)
