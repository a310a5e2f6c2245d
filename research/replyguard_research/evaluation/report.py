"""Runs every measurement and lays the figures out as one Markdown table."""

import math
from collections.abc import Callable
from pathlib import Path

from replyguard_detector.detector import Detector
from replyguard_research.evaluation.baselines import Scorer
from replyguard_research.evaluation.held_out import read_test_sets
from replyguard_research.evaluation.languages import language_figures
from replyguard_research.evaluation.measures import THRESHOLD, with_verdicts
from replyguard_research.evaluation.public_sets import NEEDED_SETS, public_figures
from replyguard_research.evaluation.threads import thread_figures
from replyguard_research.evaluation.traffic import flag_figures, severe_figures, spam_figures, traffic_figures


def evaluate(
    data: Path,
    model: str | None,
    baselines: dict[str, Scorer],
    limit: int | None,
    report: Callable[[str], None],
) -> str:
    detector = Detector(model)
    report("Measuring Replyguard")
    sets = {name: with_verdicts(table, detector) for name, table in read_test_sets(data, limit).items()}
    ours = [
        *public_figures(sets),
        *traffic_figures(sets),
        *flag_figures(sets),
        *severe_figures(sets, detector),
        *thread_figures(sets, detector),
        *language_figures(sets),
        *spam_figures(sets),
    ]
    columns = {"Replyguard": dict(ours)}
    for name, scorer in baselines.items():
        report(f"Measuring {name}")
        scores = {needed: scorer(sets[needed].text.tolist()) for needed in NEEDED_SETS}
        theirs = {
            needed: sets[needed].assign(score=some, toxicity=some, flagged=some >= THRESHOLD)
            for needed, some in scores.items()
        }
        columns[name] = dict(public_figures(theirs))
    rows = [[measure, *(_cell(column.get(measure)) for column in columns.values())] for measure, _ in ours]
    header = [["Measure (%)", *columns], ["---", *["---:"] * len(columns)]]
    return "\n".join(f"| {' | '.join(row)} |" for row in header + rows)


def _cell(figure: float | None) -> str:
    if figure is None or math.isnan(figure):
        return ""
    return str(figure) if isinstance(figure, int) else f"{figure:.1f}"
