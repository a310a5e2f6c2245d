"""Lets a larger network teach a smaller one: the teacher the encoder, and the encoder the screener."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from tqdm import tqdm

from replyguard_detector.cascade.networks import LOWER, UPPER, Network
from replyguard_detector.outputs import ABUSE, COLUMNS, TOPICS
from replyguard_detector.text.tokens import Tokens

# The share of the browsed comments that the teacher is asked about.
ASKED = 0.3


def ask_encoder(folder: Path, ids: Iterable[list[int]], tokens: Tokens) -> np.ndarray:
    """A row for each text: the logits of all outputs, then that of the early layers."""
    lower, upper = Network(folder / LOWER), Network(folder / UPPER)

    def ask(row: list[int]) -> np.ndarray:
        states, early = lower(np.array(tokens.framed(row), np.int64))
        return np.append(upper(states)[0], early)

    rows = list(ids)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.array(list(tqdm(pool.map(ask, rows), total=len(rows), mininterval=5, unit="text")))


def doubtful(examples: pd.DataFrame, answers: np.ndarray) -> pd.DataFrame:
    """Mostly texts that the encoder is unsure of, and a few plain ones."""
    scores = expit(answers[:, ABUSE])
    order = np.random.default_rng(0).exponential(size=len(examples)) / (0.003 + scores * (1 - scores))
    return examples[order <= np.quantile(order, ASKED)]


def taught(examples: pd.DataFrame, answers: np.ndarray) -> pd.DataFrame:
    """Soft targets: the larger network's answers, drawn towards the labels where there are any."""
    logits = answers[:, : len(COLUMNS)]
    shares = expit(logits)
    shares[:, TOPICS] = softmax(logits[:, TOPICS], axis=1)
    labels = examples.reindex(columns=COLUMNS).to_numpy(float)
    targets = np.where(np.isnan(labels), shares, 0.6 * shares + 0.4 * labels)
    return examples.assign(**dict(zip(COLUMNS, targets.T, strict=True)))
