"""The packaged model with a head that was fitted to someone's own labels."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.learning.features import Features, Traits
from replyguard_detector.learning.head import FEWEST_EXAMPLES, Head, fit_head
from replyguard_detector.learning.preferences import held_out_scores
from replyguard_detector.model import LOWEST_REVIEWABLE, MANIFEST, Prediction, find_folder, read_manifest
from replyguard_detector.portable.model import PortableModel
from replyguard_detector.portable.screening import Screener
from replyguard_detector.verdict import Kind

HEAD = "head.npz"


class AdaptedModel(PortableModel):
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        super().__init__(folder, manifest)
        with np.load(folder / HEAD) as arrays:
            self._head = Head(**arrays)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """What only the head finds has no target and no spans."""
        predictions = super().predict(texts)
        scores = self._head.scores(_features(predictions, self.screener))
        for prediction, score in zip(predictions, scores.tolist(), strict=True):
            if score >= LOWEST_REVIEWABLE > prediction.score and prediction.scores:
                prediction.kinds = self._kinds(dict(prediction.scores))
            prediction.score = score
        return predictions


def adapt(texts: Sequence[str], abusive: np.ndarray, out: Path) -> tuple[np.ndarray, np.ndarray]:
    """Write a model folder. Return each score before, and from a head that has not seen the text."""
    if len(texts) < FEWEST_EXAMPLES or abusive.all() or not abusive.any():
        raise ReplyguardError(
            f"The file has {abusive.sum():,} abusive and {(~abusive).sum():,} clean comments. "
            f"Training needs some of each, and {FEWEST_EXAMPLES} in all."
        )
    if out.exists() and any(out.iterdir()) and not (out / HEAD).exists():
        raise ReplyguardError(f"{out} holds other files. Give an empty or new folder.")
    packaged = find_folder(None)
    model = PortableModel(packaged, read_manifest(packaged))
    features = _features(model.predict(texts), model.screener)
    first_places: dict[str, int] = {}
    copies = np.array([first_places.setdefault(text, place) for place, text in enumerate(texts)])
    held_out = held_out_scores(features, lambda rows: fit_head(features[rows], abusive[rows]), copies)
    head = fit_head(features, abusive)

    # The head fits these weights only, so the folder gets its own copy, which no upgrade replaces.
    out.mkdir(parents=True, exist_ok=True)
    np.savez(out / HEAD, **head._asdict())
    for file in packaged.iterdir():
        if file.name != MANIFEST:
            shutil.copyfile(file, out / file.name)
    (out / MANIFEST).write_text(json.dumps(read_manifest(packaged) | {"format": "adapted"}))
    return features.scores, held_out


def _features(predictions: Sequence[Prediction], screener: Screener) -> Features:
    traits = [
        Traits(
            one.score,
            one.scores,
            one.target,
            max(one.topics, key=one.topics.__getitem__),
            Kind.THREAT in one.kinds,
        )
        for one in predictions
    ]
    return Features.of(traits, screener.wording([one.text for one in predictions]))


load = AdaptedModel
