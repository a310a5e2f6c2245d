"""Runs every measurement and lays the figures out as one Markdown table."""

import json
import math
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from replyguard_detector.detector import Detector
from replyguard_detector.model import MANIFEST, find_folder
from replyguard_detector.verdict import Comment
from replyguard_research.evaluation.baselines import Scorer
from replyguard_research.evaluation.held_out import read_test_sets
from replyguard_research.evaluation.in_threads import thread_figures
from replyguard_research.evaluation.in_traffic import traffic_figures
from replyguard_research.evaluation.own_words import (
    RANKED_SETS,
    THRESHOLD,
    Figures,
    Sets,
    own_word_figures,
    percent,
)


def evaluate(
    data: Path,
    model: str | None,
    baselines: dict[str, Scorer],
    limit: int | None,
    report: Callable[[str], None],
) -> str:
    detector = Detector(model)
    sets = read_test_sets(data, limit)
    report("Measuring Replyguard")
    ours = {
        **dict(own_word_figures(sets, _own_scores(detector))),
        **dict(thread_figures(sets, detector)),
        **dict(traffic_figures(sets, _own_scores(detector), detector.hold_threshold)),
        **dict(_gate_costs(sets, detector, find_folder(model))),
    }
    columns = {"Replyguard": ours}
    for name, scorer in baselines.items():
        report(f"Measuring {name}")
        columns[name] = dict(own_word_figures(sets, scorer))
    rows = [[measure, *(_cell(column.get(measure)) for column in columns.values())] for measure in ours]
    header = [["Measure (%)", *columns], ["---", *["---:"] * len(columns)]]
    return "\n".join(f"| {' | '.join(row)} |" for row in header + rows)


def _own_scores(detector: Detector) -> Scorer:
    def score(texts: Sequence[str]) -> np.ndarray:
        # An unchecked comment is not flagged, so it counts as a miss where it was abusive.
        return np.array([verdict.own_score or 0 for verdict in detector.score(list(map(Comment, texts)))])

    return score


def _gate_costs(sets: Sets, detector: Detector, folder: Path) -> Figures:
    """The recall that a cascade gives up for its speed, against a copy with its gates open."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] != "cascade":
        return
    manifest["tuning"] = {key: value for key, value in manifest["tuning"].items() if not key.endswith("gate")}
    with TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        (Path(copy) / MANIFEST).write_text(json.dumps(manifest))
        ungated = Detector(copy)
    for name in (*RANKED_SETS, "caaldyc", "severe", "traffic"):
        abuse = sets[name].query("label == 1").text.tolist()
        recalls = [percent(_own_scores(each)(abuse) >= THRESHOLD) for each in (ungated, detector)]
        yield f"Recall lost to the gates, {name}", recalls[0] - recalls[1]


def _cell(figure: float | None) -> str:
    return "" if figure is None or math.isnan(figure) else f"{figure:.1f}"
