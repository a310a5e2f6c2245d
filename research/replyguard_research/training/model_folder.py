"""The last stage of training: calibrates the networks, and writes them with their manifest."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from replyguard_detector import Comment, Detector
from replyguard_detector.model import MANIFEST
from replyguard_detector.portable.screening import SCREENER, TOKENIZER
from replyguard_detector.verdict import SPAM_THRESHOLD, THRESHOLDS
from replyguard_research.datasets.columns import COLUMNS, KINDS, LANGUAGES, READ_LANGUAGES
from replyguard_research.training.answers import encoder_of, run_encoders
from replyguard_research.training.calibration import (
    fit_context,
    fit_stage,
    hold_threshold,
    log_odds,
    with_gates,
)
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.export import export_encoder, export_screener
from replyguard_research.training.networks.fitting import predict
from replyguard_research.training.networks.screener import Screener
from replyguard_research.training.preparation import WINDOW
from replyguard_research.training.tokenizer.vocabulary import Vocabulary
from replyguard_research.training.training_data import TrainingData

# Trained on, but under an AUC of 85. Abuse that is found in them counts, and the rest is unchecked.
TOO_WEAK = ["de"]


def write_model(
    screener: Screener, encoders: dict[str, Encoder], examples: TrainingData, work: Path, folder: Path
) -> None:
    """`work` holds the encoders' uncalibrated graphs."""
    folder.mkdir(exist_ok=True)
    vocabulary, validation = examples.prepared.vocabulary, examples.validation()
    screened, encoded = predict(screener, validation.ids.tolist()), run_encoders(work, validation)
    last_odds = np.zeros_like(screened)
    for name, encoder in encoders.items():
        rows = encoder_of(validation) == name
        some, early_logits, last_logits = validation[rows], encoded[rows, 0], encoded[rows, 1]
        early = fit_stage(some, screened[rows], early_logits)
        last = fit_stage(some, screened[rows], last_logits, is_last=True)
        last_odds[rows] = log_odds(last, screened[rows], last_logits)
        early = with_gates(early, some, log_odds(early, screened[rows], early_logits), last_odds[rows])
        export_encoder(encoder, early, last, folder / f"{name}.onnx")
    first = fit_stage(validation, screened, nothing := np.zeros_like(screened))
    first = with_gates(first, validation, log_odds(first, screened, nothing), last_odds)
    export_screener(screener, vocabulary, first, folder / SCREENER)
    (folder / TOKENIZER).write_text(vocabulary.file(), encoding="utf-8")

    manifest = _manifest(vocabulary, [f"{name}.onnx" for name in encoders])
    (folder / MANIFEST).write_text(json.dumps(manifest))
    manifest["context"] = _fit_context(
        Detector(folder), validation.dropna(subset=["in_thread", "parent_text"])
    )
    manifest["hold_threshold"] = hold_threshold(validation, last_odds)
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in manifest.items())
    (folder / MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _manifest(vocabulary: Vocabulary, encoders: list[str]) -> dict[str, Any]:
    return {
        "format": "portable",
        "encoders": encoders,
        "columns": COLUMNS,
        "windows": {
            "size": WINDOW,
            "overlap": 10,
            "sentence_ends": [vocabulary.tokens.index(mark) for mark in ".!?"],
        },
        # Shares and counts are of a comment's tokens. One letter of another script is a smiley, not a word.
        "languages": {
            "codes": LANGUAGES,
            "read": [code for code in READ_LANGUAGES if code not in TOO_WEAK],
            "unread_share": 0.5,
            "unread_tokens": 1.5,
            "known_share": 0.55,
        },
        # For a loader that has none of this package's code.
        "thresholds": THRESHOLDS | {"spam": SPAM_THRESHOLD},
        # The severe kinds are far rarer on a channel than in the validation rows, and they head the queue.
        "kind_thresholds": dict.fromkeys(KINDS, 0.5) | {"threat": 0.65, "sexual": 0.8},
        "default_kinds": ["insult", "identity_attack"],
        "context": {"slope": 0, "intercept": 0},
        "hold_threshold": 1,
    }


def _fit_context(detector: Detector, replies: pd.DataFrame) -> dict[str, float]:
    own, parent = (
        np.array([verdict.own_score or 0 for verdict in detector.score(list(map(Comment, texts)))])
        for texts in (replies.text, replies.parent_text)
    )
    return fit_context(own, parent, replies.in_thread.to_numpy() == 1)
