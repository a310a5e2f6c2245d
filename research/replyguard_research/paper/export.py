"""Trains a winner of the paper on every thread, and writes the model folder that the detector serves."""

import json
from collections import Counter
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.isotonic import IsotonicRegression

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.model import MANIFEST
from replyguard_detector.paper.served_network import abusive_share
from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.paper.benchmark import Benchmark
from replyguard_research.paper.classifiers.adaboost import log_odds
from replyguard_research.paper.classifiers.glove import Glove
from replyguard_research.paper.classifiers.ngrams import Ngrams, fit_estimator, fit_tf_idf
from replyguard_research.paper.rows import CONTEXTS, Row

# With this many words, the topic MLP takes about 2 MB.
MOST_WORDS = 8000
HOLD_THRESHOLD = 0.97


def save_model(benchmark: Benchmark, classifier: str, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise ReplyguardError(f"{folder} is not empty. Give a new folder for the model.")
    if len(set(benchmark.dataset.labels["topic"])) < len(CLASSES["topic"]):
        raise ReplyguardError("The data lacks a topic. A model needs threads of all three.")
    folder.mkdir(parents=True, exist_ok=True)
    ngrams = Ngrams(_without_rare_words(benchmark.dataset))
    stop_words = []  # The n-gram models need none, since they ignore every word that they do not know.
    if classifier == "adaboost":
        benchmark = replace(benchmark, dataset=ngrams.dataset)
        for context in CONTEXTS:
            np.savez_compressed(folder / f"{context}.npz", **stump_arrays(ngrams, context))
    elif benchmark.glove:
        _save_networks(benchmark.glove, classifier, folder)
        stop_words = sorted(benchmark.dataset.stop_words)
    np.savez_compressed(folder / "topics.npz", **perceptron_arrays(ngrams))
    held_out = benchmark.run([Row("abuse", classifier, context) for context in CONTEXTS])
    labels = benchmark.dataset.labels["abuse"]
    manifest = {
        "format": "paper",
        "classifier": classifier,
        "hold_threshold": HOLD_THRESHOLD,
        "stop_words": stop_words,
        "calibrations": {
            row.context: _calibration(abusive_share(predictions.plain), labels)
            for row, predictions in held_out.items()
        },
    }
    (folder / MANIFEST).write_text(json.dumps(manifest) + "\n", "utf-8")


def _without_rare_words(dataset: Dataset) -> Dataset:
    """Words of a single thread, many of them commenters' names, stay out of the model's vocabulary."""
    threads = zip(dataset.comment_words, dataset.reply_words, strict=True)
    counts = Counter(word for comment, replies in threads for word in dict.fromkeys(chain(comment, *replies)))
    kept = {word for word, count in counts.most_common(MOST_WORDS) if count > 1}
    return replace(dataset, stop_words=dataset.stop_words | (counts.keys() - kept))


def _all_features(ngrams: Ngrams, context: str) -> tuple[Any, dict[str, Any]]:
    threads = np.arange(len(ngrams.dataset.comments))
    counts = ngrams.counts(context, threads, threads)
    seen, tf_idf = fit_tf_idf(counts)
    return tf_idf.transform(counts[:, seen]), {
        "words": np.array(ngrams.words[seen].tolist()),
        "idf": tf_idf.idf_,
    }


def stump_arrays(ngrams: Ngrams, context: str) -> dict[str, Any]:
    features, vocabulary = _all_features(ngrams, context)
    trees = [
        stump.tree_ for stump in fit_estimator("adaboost", features, ngrams.dataset.labels["abuse"]).stumps
    ]
    # A stump's last two nodes are its leaves, below and above its threshold.
    leaves = np.array([log_odds(tree.value[-2:, 0]) for tree in trees]) / len(trees)
    stumps = [
        (tree.feature[0], tree.threshold[0], above - below)
        for tree, (below, above) in zip(trees, leaves, strict=True)
    ]
    return vocabulary | {"base": leaves[:, 0].sum(), "stumps": np.array(stumps)}


def perceptron_arrays(ngrams: Ngrams) -> dict[str, Any]:
    features, vocabulary = _all_features(ngrams, "replies")
    topics = ngrams.dataset.labels["topic"]
    perceptrons = [fit_estimator("mlp", features, topics == topic) for topic in range(len(CLASSES["topic"]))]
    hidden = np.hstack([perceptron.coefs_[0] for perceptron in perceptrons])
    scale = np.abs(hidden).max(0).clip(1e-12) / 127
    return vocabulary | {
        "hidden": np.round(hidden / scale).astype(np.int8),
        "hidden_scale": scale,
        "hidden_bias": np.hstack([perceptron.intercepts_[0] for perceptron in perceptrons]),
        "output": np.stack([perceptron.coefs_[1][:, 0] for perceptron in perceptrons]),
        "bias": np.hstack([perceptron.intercepts_[1] for perceptron in perceptrons]),
    }


def _save_networks(glove: Glove, classifier: str, folder: Path) -> None:
    from replyguard_research.paper.classifiers.networks import Trainer

    for context in CONTEXTS:
        trainer = Trainer(Row("abuse", classifier, context), glove)
        trainer.fit(np.arange(len(glove.dataset.comments)))
        trainer.save_onnx(folder / f"{context}.onnx")
    vectors = glove.with_common_words()
    np.savez(folder / "vectors.npz", words=vectors.words, table=vectors.table.astype(np.float16))


def _calibration(scores: np.ndarray, labels: np.ndarray) -> dict[str, list[float]]:
    """Raw scores crowd around one half. Each side of it is fitted apart, so that no verdict changes."""
    points = {0.5: 0.5}
    for side, (least, most) in [(scores < 0.5, (0.01, 0.49)), (scores > 0.5, (0.51, 0.99))]:
        if side.any():
            steps = IsotonicRegression(y_min=least, y_max=most).fit(scores[side], labels[side])
            points |= dict(
                zip(steps.X_thresholds_.tolist(), steps.y_thresholds_.round(4).tolist(), strict=True)
            )
    return {"scores": sorted(points), "shares": [points[score] for score in sorted(points)]}
