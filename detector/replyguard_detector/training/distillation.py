"""Lets the exported encoder teach the screener."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from tqdm import tqdm

from replyguard_detector.cascade.networks import LOWER, UPPER, Network
from replyguard_detector.outputs import COLUMNS, TOPICS
from replyguard_detector.text.tokens import Tokens


def ask_encoder(folder: Path, ids: Iterable[list[int]], tokens: Tokens) -> np.ndarray:
    """A row for each text: the logits of all outputs, then that of the early layers."""
    lower, upper = Network(folder / LOWER), Network(folder / UPPER)

    def ask(row: list[int]) -> np.ndarray:
        states, early = lower(np.array(tokens.framed(row), np.int64))
        return np.append(upper(states)[0], early)

    rows = list(ids)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.array(list(tqdm(pool.map(ask, rows), total=len(rows), mininterval=5, unit="text")))


def taught(examples: pd.DataFrame, answers: np.ndarray) -> pd.DataFrame:
    """Soft targets: the encoder's answers, drawn towards the labels where there are any."""
    logits = answers[:, : len(COLUMNS)]
    shares = expit(logits)
    shares[:, TOPICS] = softmax(logits[:, TOPICS], axis=1)
    labels = examples.reindex(columns=COLUMNS).to_numpy(float)
    targets = np.where(np.isnan(labels), shares, 0.6 * shares + 0.4 * labels)
    return examples.assign(**dict(zip(COLUMNS, targets.T, strict=True)))
