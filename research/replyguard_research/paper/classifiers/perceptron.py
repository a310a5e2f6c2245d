"""scikit-learn's MLP with the same Adam steps, taken in place.

On TF-IDF its first layer has millions of weights, and the stock optimiser spends most of the training
time allocating double-precision copies of them."""

import math
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

BLOCK = 2**15  # Weights updated together: few enough to stay in the processor's cache.


class QuickMLP(MLPClassifier):  # type: ignore[misc]
    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, InPlaceAdam(value) if name == "_optimizer" else value)


class InPlaceAdam:
    def __init__(self, stock: Any) -> None:
        self.stock = stock
        self.iteration_ends, self.trigger_stopping = stock.iteration_ends, stock.trigger_stopping

    def update_params(self, parameters: list[np.ndarray], gradients: list[np.ndarray]) -> None:
        adam = self.stock
        adam.t += 1
        # The moments are kept as plain decayed sums, and their missing factors are folded in here.
        spread = math.sqrt(1 - adam.beta_2)
        rate = adam.learning_rate_init * math.sqrt(1 - adam.beta_2**adam.t) / (1 - adam.beta_1**adam.t)
        rate *= (1 - adam.beta_1) / spread
        for arrays in zip(parameters, gradients, adam.ms, adam.vs, strict=True):
            rows = max(1, BLOCK // arrays[0][0].size)
            for start in range(0, len(arrays[0]), rows):
                weights, step, mean, square = (array[start : start + rows] for array in arrays)
                mean *= adam.beta_1
                mean += step
                square *= adam.beta_2
                square += np.square(step, out=step)
                np.sqrt(square, out=step)
                step += adam.epsilon / spread
                np.divide(mean, step, out=step)
                step *= rate
                weights -= step
