"""What a model must offer the detector, and how a model folder is opened."""

import importlib
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from replyguard_detector.errors import ReplyguardError
from replyguard_detector.verdict import DEFAULT_SENSITIVITY, THRESHOLDS, Kind, Target, Topic

if TYPE_CHECKING:
    from replyguard_detector.portable.screening import Screener

PACKAGED = Path(__file__).with_name("models")
MANIFEST = "model.json"
# A manifest's "format" names the module whose load(folder, manifest) returns the Model.
FORMATS = {
    "portable": "replyguard_detector.portable.model",
    "adapted": "replyguard_detector.learning.adapted",
    "paper": "replyguard_detector.paper.model",
}

# The most that a thread can move a score, in log-odds.
CONTEXT_BOUND = 0.6


def sigmoid(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def logit(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return math.log(probability / (1 - probability))


# No thread and no sensitivity can bring a lower score to review, so it needs no kinds or spans.
LOWEST_REVIEWABLE = sigmoid(logit(min(THRESHOLDS.values())) - CONTEXT_BOUND) - 0.001


@dataclass(slots=True)
class Prediction:
    """A model's output for one text, without its thread."""

    text: str
    score: float
    topics: Mapping[Topic, float]  # Probabilities.
    names_subject: bool = True  # False for the likes of "you are so wrong", which fit under any video.
    language: str | None = None
    is_unread: bool = False  # Much of the text is in a language that the model cannot judge.
    scores: Mapping[str, float] | None = None  # For each of SCORE_NAMES.
    target: Target | None = None
    kinds: Sequence[Kind] = ()
    spans: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True, slots=True)
class InThread:
    """A reply with the one comment that it answers, or a top comment with its replies."""

    own: Prediction
    context: Sequence[Prediction]
    is_reply: bool


class Model(Protocol):
    """Both methods may be called from several threads at once."""

    @property
    def screener(self) -> "Screener":
        """It tells the language, and gives the wording that learning works on."""

    @property
    def languages(self) -> Sequence[str]:
        """The codes of the languages that it reads."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """One prediction for each text, with kinds, target and spans from LOWEST_REVIEWABLE up."""

    def context_shifts(self, comments: Sequence[InThread]) -> list[float]:
        """The log-odds that each comment's context adds. The detector limits them to CONTEXT_BOUND."""


def find_folder(model: str | Path | None) -> Path:
    return PACKAGED / (model or "default") if model in (None, "", "paper") else Path(str(model)).expanduser()


def read_manifest(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / MANIFEST).read_bytes()))


def open_model(folder: Path) -> tuple[Model, float]:
    """The model in a folder, and its threshold for automatic holds."""
    remedy = "Give a folder written by `replyguard train`, or unset REPLYGUARD_MODEL."
    if not (folder / MANIFEST).is_file():
        raise ReplyguardError(f"{folder} holds no {MANIFEST}, so it is not a model folder. {remedy}")
    try:
        manifest = read_manifest(folder)
        if manifest["format"] == "cascade":
            raise ReplyguardError(
                f"{folder} holds a model in the format of Replyguard 0.1. Unset REPLYGUARD_MODEL, or train "
                f"its successor with `replyguard train --english {folder} --data DATA --out NEW`."
            )
        model: Model = importlib.import_module(FORMATS[manifest["format"]]).load(folder, manifest)
        # A fault in the manifest must stop the start, not the first abusive comment.
        first, second = model.predict(["You are an idiot", "Eres un idiota de mierda"])
        model.context_shifts([InThread(first, [second], is_reply=True)])
        if not THRESHOLDS[DEFAULT_SENSITIVITY] <= manifest["hold_threshold"] <= 1:
            raise ValueError("hold_threshold must be from 0.5 to 1")
        return model, float(manifest["hold_threshold"])
    except ReplyguardError:
        raise
    except Exception as error:  # ONNX Runtime and tokenizers raise bare Exceptions for a damaged file.
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise ReplyguardError(f"The model in {folder} cannot be loaded: {cause}. {remedy}") from error
