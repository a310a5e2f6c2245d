"""Measures a model on someone's own labelled comments, or adapts the packaged one to them."""

from collections.abc import Mapping
from pathlib import Path

import click
import numpy as np

from replyguard.console import open_comments, progress_bar
from replyguard_detector import DEFAULT_SENSITIVITY, THRESHOLDS, Comment, Detector
from replyguard_detector.files.comment_file import BATCH_COMMENTS
from replyguard_detector.learning.adapted import adapt
from replyguard_detector.learning.labels import Labelled, read_labels


def read_labelled(file: str, text_column: str | None, encoding: str | None, label_column: str) -> Labelled:
    with open_comments(file, text_column, encoding) as comments:
        labelled = read_labels(comments, label_column)
    click.echo(
        f"Comments: {labelled.abusive.sum():,} abusive, {(~labelled.abusive).sum():,} clean, "
        f"{labelled.unlabelled:,} left out for having no label.",
        err=True,
    )
    return labelled


def evaluate_on(labelled: Labelled, model: str | None) -> str:
    """Each comment is judged by its own words, as `abusive` is."""
    detector, scores = Detector(model), []
    with progress_bar(total=len(labelled.texts)) as progress:
        for start in range(0, len(labelled.texts), BATCH_COMMENTS):
            verdicts = detector.score(list(map(Comment, labelled.texts[start : start + BATCH_COMMENTS])))
            scores += [verdict.own_score for verdict in verdicts]
            progress.update(len(verdicts))
    if unchecked := scores.count(None):
        click.echo(f"Unchecked, and so counted as not flagged: {unchecked:,}.", err=True)
    known = np.array([score or 0 for score in scores])
    flags = {str(level): known >= threshold for level, threshold in THRESHOLDS.items()}
    return _table("Sensitivity", flags, labelled.abusive)


def train_on(labelled: Labelled, out: Path) -> str:
    both = adapt(labelled.texts, labelled.abusive, out)
    before, after = (scores >= THRESHOLDS[DEFAULT_SENSITIVITY] for scores in both)
    if (after != labelled.abusive).sum() >= (before != labelled.abusive).sum():
        click.echo("The adapted model does no better than the packaged one. Label more comments.", err=True)
    click.echo(f"To use the adapted model, set REPLYGUARD_MODEL={out}", err=True)
    return _table("Held out", {"before": before, "after": after}, labelled.abusive)


def _table(heading: str, flags: Mapping[str, np.ndarray], abusive: np.ndarray) -> str:
    """In Markdown, and aligned so that it reads at a terminal too."""
    rows = [[heading, "Precision", "Recall", "F1", "Accuracy", "False flags", "Misses"]]
    for name, flagged in flags.items():
        caught, false, missed = (
            (flagged & abusive).sum(),
            (flagged & ~abusive).sum(),
            (~flagged & abusive).sum(),
        )
        shares = [
            (caught, caught + false),
            (caught, caught + missed),
            (2 * caught, 2 * caught + false + missed),
            (len(abusive) - false - missed, len(abusive)),
        ]
        rows.append(
            [
                name,
                *(f"{part / whole:.1%}" if whole else "-" for part, whole in shares),
                f"{false:,}",
                f"{missed:,}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, [":".rjust(width, "-") for width in widths])
    return "\n".join(f"| {' | '.join(map(str.rjust, row, widths))} |" for row in rows)
