"""Distils the teacher into the encoder, and the encoder into the screener."""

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

# The share of the unlabelled pool that the teacher labels.
TEACHER_LABELLED_SHARE = 0.3


def run_encoder(folder: Path, ids: Iterable[list[int]], tokens: Tokens) -> np.ndarray:
    """A row for each text: the logits of all outputs, then that of the early layers."""
    lower, upper = Network(folder / LOWER), Network(folder / UPPER)

    def compute(row: list[int]) -> np.ndarray:
        states, early = lower(np.array(tokens.framed(row), np.int64))
        return np.append(upper(states)[0], early)

    rows = list(ids)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.array(list(tqdm(pool.map(compute, rows), total=len(rows), mininterval=5, unit="text")))


def most_uncertain(examples: pd.DataFrame, outputs: np.ndarray) -> pd.DataFrame:
    """Mostly texts that the encoder is unsure of, and a few plain ones."""
    scores = expit(outputs[:, ABUSE])
    order = np.random.default_rng(0).exponential(size=len(examples)) / (0.003 + scores * (1 - scores))
    return examples[order <= np.quantile(order, TEACHER_LABELLED_SHARE)]


def with_soft_targets(examples: pd.DataFrame, outputs: np.ndarray) -> pd.DataFrame:
    """Soft targets: the larger network's outputs, drawn towards the labels where there are any."""
    logits = outputs[:, : len(COLUMNS)]
    shares = expit(logits)
    shares[:, TOPICS] = softmax(logits[:, TOPICS], axis=1)
    labels = examples.reindex(columns=COLUMNS).to_numpy(float)
    targets = np.where(np.isnan(labels), shares, 0.6 * shares + 0.4 * labels)
    return examples.assign(**dict(zip(COLUMNS, targets.T, strict=True)))
