"""Runs the exported encoders, so that they are calibrated as they will be served."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from replyguard_detector.runtime import Network
from replyguard_research.datasets.columns import COLUMNS
from replyguard_research.training.preparation import cached

ENCODERS = ["english", "multilingual"]  # In the order of the screener's routes.


def encoder_of(examples: pd.DataFrame) -> np.ndarray:
    return np.where(examples.language == "en", *ENCODERS)


def run_encoders(work: Path, examples: pd.DataFrame) -> np.ndarray:
    """For each example, the logits of its encoder's early layers and of its last."""
    logits = np.zeros((len(examples), 2, len(COLUMNS)), np.float32)
    for name in ENCODERS:
        rows = encoder_of(examples) == name
        logits[rows] = run_encoder(work / f"{name}.onnx", examples.ids[rows].tolist())
    return logits


def run_encoder(file: Path, texts: list[list[int]]) -> np.ndarray:
    """The graph must be uncalibrated. Its answers are kept beside it, since they take minutes."""
    network = Network(file)

    def run(ids: list[int]) -> np.ndarray:
        logits, evidence = np.zeros((1, len(COLUMNS)), np.float32), np.zeros((1, len(ids)), np.float32)
        outputs = network(ids=np.array([ids], np.int64), logits=logits, evidence=evidence)
        return np.concatenate([outputs["early"], outputs["last"]])

    def run_all() -> np.ndarray:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = tqdm(pool.map(run, texts), file.stem, len(texts), mininterval=20, unit="text")
            return np.reshape(list(results), (len(texts), 2, len(COLUMNS)))

    digest = hashlib.sha256(file.read_bytes() + repr(texts).encode()).hexdigest()[:12]
    return cached(file.with_name(f"answers-{digest}.pickle"), run_all)
