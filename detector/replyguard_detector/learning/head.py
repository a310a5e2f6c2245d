"""A logistic regression on top of the model's score. Without evidence it leaves the score as it is."""

from typing import NamedTuple

import numpy as np

from replyguard_detector.learning.features import Features

FEWEST_EXAMPLES = 20
# How far each part is expected to move a score, in log-odds: the standard deviation of its weights' prior.
_BIAS, _TRAIT, _HIDDEN = 1.2, 1.3, 1.5
# Smaller shifts are noise, and would only flip borderline comments back and forth.
_NOISE = 0.1
# Together, the ordinary comments weigh as much as this many examples.
_ORDINARY_WEIGHT = 20


class Head(NamedTuple):
    weights: np.ndarray
    centre: np.ndarray
    # The lowest and the highest shift, in log-odds.
    limits: np.ndarray

    def scores(self, comments: Features) -> np.ndarray:
        """A threat's score never falls."""
        shifts = _inputs(comments, self.centre) @ self.weights
        shifts = np.clip(shifts - np.clip(shifts, -_NOISE, _NOISE), *self.limits)
        is_moved = np.where(comments.threats, shifts > 0, shifts != 0)
        moved = _sigmoid(_log_odds(comments.scores) + shifts)
        bounded = np.where(shifts > 0, np.maximum(moved, comments.scores), np.minimum(moved, comments.scores))
        return np.where(is_moved, bounded, comments.scores)


def fit_head(examples: Features, abusive: np.ndarray, ordinary: Features | None = None) -> Head:
    """`ordinary` comments keep the model's own score as their label.

    Examples that all come from a review queue say nothing of those, so without them the head would guess.
    """
    ordinary = examples[:0] if ordinary is None else ordinary
    hidden = np.vstack([examples.hidden[examples.has_text], ordinary.hidden])
    centre = hidden.sum(0) / max(len(hidden), 1)
    spread = np.sqrt(((hidden - centre) ** 2).sum() / max(len(hidden), 1))
    prior = np.r_[_BIAS, [_TRAIT] * examples.traits.shape[1], [_HIDDEN / max(spread, 1)] * len(centre)]
    weights = _regress(
        np.vstack([_inputs(examples, centre), _inputs(ordinary, centre)]) * prior,
        _log_odds(np.r_[examples.scores, ordinary.scores]),
        np.r_[abusive, ordinary.scores],
        np.r_[np.ones(len(examples)), np.full(len(ordinary), _ORDINARY_WEIGHT / max(len(ordinary), 1))],
    )
    # Some people only ever keep, or only ever remove. One kind of decision says little without the other.
    limits = np.array([-2 - abusive.sum(), 1 + (~abusive).sum() / 2])
    return Head(weights * prior, centre, limits)


def _inputs(comments: Features, centre: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(comments)), comments.traits, np.nan_to_num(comments.hidden - centre)])


def _regress(inputs: np.ndarray, offsets: np.ndarray, labels: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The likeliest weights under a standard normal prior, by Newton's method."""

    def loss(weights: np.ndarray) -> float:
        log_odds = offsets + inputs @ weights
        return float(counts @ (np.logaddexp(0, log_odds) - labels * log_odds) + weights @ weights / 2)

    weights = np.zeros(inputs.shape[1])
    for _ in range(50):
        found = _sigmoid(offsets + inputs @ weights)
        curvature = (inputs.T * (counts * found * (1 - found))) @ inputs + np.eye(len(weights))
        step = np.linalg.solve(curvature, inputs.T @ (counts * (found - labels)) + weights)
        if np.abs(step).max() < 1e-3:
            break
        # A full step overshoots where the model was sure and wrong.
        while loss(weights - step) > loss(weights):
            step /= 2
        weights -= step
    return weights


def _log_odds(scores: np.ndarray) -> np.ndarray:
    """Bounded, so that examples can overturn even the model's surest verdicts."""
    bounded = np.clip(scores, 0.01, 0.99)
    return np.asarray(np.log(bounded / (1 - bounded)))


def _sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
