"""The paper's six networks, with the settings of its Tables 6 and 7."""

from dataclasses import dataclass
from typing import Any

import keras
from keras import layers
from keras_self_attention import SeqSelfAttention

from replyguard_research.datasets.caaldyc_setup import CLASSES

LEARNING_RATE = 0.0001
DROPOUT = 0.2


@dataclass(frozen=True)
class Schedule:
    epochs: int
    good_enough: float  # The validation loss at which training stops early.


def schedule_of(task: str, classifier: str) -> Schedule:
    if classifier.startswith("lstm"):
        return Schedule(35, 0.1)
    return Schedule(100, 0.1 if task == "abuse" else 0.25)


def build_network(task: str, classifier: str, shape: tuple[int, ...]) -> Any:
    """A compiled network that gives a score for each class."""
    abuse = task == "abuse"
    family, _, addition = classifier.partition("-")
    activation = "tanh" if abuse else "elu"
    if family == "cnn":
        l2 = keras.regularizers.L2
        penalties = {"kernel_regularizer": l2(0.001), "bias_regularizer": l2(0.0001)}
        reader = layers.Conv1D(4, 1, activation=activation, **penalties)
        dense = [layers.Dense(width, activation, **penalties) for width in (16, 32)]
    else:
        reader, dense = layers.LSTM(4, return_sequences=True), [layers.Dense(8, activation)]
    stack = [keras.Input(shape), reader, layers.Dropout(DROPOUT)]
    if addition == "maxpool":
        stack.append(layers.MaxPooling1D(pool_size=1, strides=1, padding="valid"))
    elif addition == "attention":
        stack.append(SeqSelfAttention(attention_activation="sigmoid"))
    output = layers.Dense(len(CLASSES[task]), "sigmoid" if abuse else "softmax")
    network = keras.Sequential([*stack, *dense, layers.Flatten(), output])
    optimiser = keras.optimizers.Adam if abuse else keras.optimizers.RMSprop
    network.compile(optimiser(LEARNING_RATE), "mean_squared_error" if abuse else "categorical_crossentropy")
    return network
