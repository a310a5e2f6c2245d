"""The small models whose predictions are stacked.

Each is fitted on the threads `train`, and predicts for every thread. A training thread's prediction comes
from a fit that left it out, so the stack sees each model as it behaves on new text."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.linalg
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from replyguard_research.datasets.caaldyc_setup import SEED
from replyguard_research.paper.classifiers.ngrams import fit_tf_idf

INNER_FOLDS = 5
RIDGE = 0.3


def kernel_ridge(kernel: np.ndarray, labels: np.ndarray, train: np.ndarray) -> np.ndarray:
    """A column for each class. Leaving one thread out has a closed form."""
    targets = (labels[train, None] == np.unique(labels[train])).astype(np.float32)
    targets -= targets.mean(0)
    inverse = scipy.linalg.inv(kernel[np.ix_(train, train)] + RIDGE * np.eye(len(train), dtype=np.float32))
    weights = inverse @ targets
    predictions: np.ndarray = kernel[:, train] @ weights
    predictions[train] = targets - weights / inverse.diagonal()[:, None]
    return predictions


def tf_idf_kernel(counts: Any, train: np.ndarray) -> np.ndarray:
    seen, tf_idf = fit_tf_idf(counts[train])
    features = tf_idf.set_params(sublinear_tf=True).transform(counts[:, seen])
    return np.asarray((features @ features.T).toarray())


def word_list(presence: Any, labels: np.ndarray, train: np.ndarray) -> np.ndarray:
    """A logistic regression that keeps only a few words."""
    model = LogisticRegression(C=3, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=SEED)
    parts = _inner_training_sets(len(labels), train)
    predictions = [model.fit(presence[part], labels[part]).decision_function(presence) for part in parts.T]
    return _held_out(np.column_stack(predictions), parts)


class WorstToken:
    """One bad word makes a text abusive: its odds are the sum of its tokens' odds."""

    def __init__(self, texts: Sequence[Tensor]) -> None:
        self.owners = torch.repeat_interleave(torch.tensor([len(text) for text in texts]))
        self.tokens = torch.cat(list(texts))
        self.tokens.sub_(self.tokens.mean(0)).div_(self.tokens.std())

    def __call__(self, labels: np.ndarray, train: np.ndarray) -> np.ndarray:
        parts = _inner_training_sets(len(labels), train)
        # The inner fits run side by side, since reading the tokens is most of the cost.
        weights = torch.zeros(self.tokens.shape[1], INNER_FOLDS, requires_grad=True)
        bias = torch.full([INNER_FOLDS], -3.0, requires_grad=True)
        optimiser = torch.optim.LBFGS([weights, bias], max_iter=30, line_search_fn="strong_wolfe")
        counted = torch.tensor(parts)
        targets = torch.tensor(labels).float()[:, None].expand(counted.shape)[counted]

        def logits() -> Tensor:
            odds = (self.tokens @ weights + bias).clamp(max=30).exp()
            return torch.full(counted.shape, 1e-6).index_add(0, self.owners, odds).log()

        def loss() -> Tensor:
            optimiser.zero_grad()
            total = INNER_FOLDS * binary_cross_entropy_with_logits(logits()[counted], targets)
            total += 0.03 * weights.square().sum()
            total.backward()
            return total

        optimiser.step(loss)
        return _held_out(logits().detach().numpy(), parts)


def _inner_training_sets(threads: int, train: np.ndarray) -> np.ndarray:
    """Whether each thread is trained on in each inner fold."""
    parts = np.zeros((threads, INNER_FOLDS), bool)
    parts[train] = np.arange(len(train))[:, None] % INNER_FOLDS != np.arange(INNER_FOLDS)
    return parts


def _held_out(predictions: np.ndarray, parts: np.ndarray) -> np.ndarray:
    return np.asarray(np.average(predictions, axis=1, weights=~parts))
