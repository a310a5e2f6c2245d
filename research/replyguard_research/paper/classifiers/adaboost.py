"""AdaBoost as scikit-learn ran it by default until 1.6: SAMME.R (Zhu, Zou, Rosset and Hastie, 2009)."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from replyguard_research.datasets.caaldyc_setup import SEED

STUMPS = 50


class RealAdaBoost:
    """For two classes. Each stump adds its log odds, where today's SAMME casts a yes-or-no vote."""

    def fit(self, features: Any, labels: np.ndarray) -> Self:
        random = np.random.RandomState(SEED)
        columns, signs = features.tocsc(), 2.0 * labels - 1
        weights = np.full(len(labels), 1 / len(labels))
        self.stumps = []
        for _ in range(STUMPS):
            stump = DecisionTreeClassifier(max_depth=1, random_state=random)
            self.stumps.append(stump.fit(columns, labels, sample_weight=weights))
            odds = log_odds(stump.predict_proba(features))
            if np.all(signs * odds > 0):
                break
            weights *= np.exp(-signs * odds / 2)
            weights = np.maximum(weights / weights.sum(), np.finfo(float).eps)
        return self

    def decision_function(self, features: Any) -> np.ndarray:
        return np.asarray(np.mean([log_odds(stump.predict_proba(features)) for stump in self.stumps], axis=0))

    def predict_proba(self, features: Any) -> np.ndarray:
        return np.asarray(expit(np.outer(self.decision_function(features), [-1, 1])))


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    logs = np.log(np.maximum(probabilities, np.finfo(float).eps))
    return np.asarray(logs[:, 1] - logs[:, 0])
