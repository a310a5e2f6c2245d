"""From predictions to the figures of the result tables, in percent."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, precision_recall_fscore_support

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.predictions import Predictions
from replyguard_research.paper.report.published import PAPER_F1
from replyguard_research.paper.rows import Row

NAMES = ["task", "classifier", "context"]
FIGURES = ["accuracy", "precision", "recall", "f1", "paper_f1"]
EXTRA_FIGURES = {
    "abuse": ["macro_f1", "clean_flagged", "swap_flagged", "swap_caught"],
    "topic": ["by_video_f1"],
}
COLUMNS = [*NAMES, *FIGURES, *EXTRA_FIGURES["abuse"], *EXTRA_FIGURES["topic"]]


def results_table(results: Mapping[Row, Predictions], dataset: Dataset) -> pd.DataFrame:
    """COLUMNS, and `within` for the rows of Table 12."""
    records = [
        vars(row)
        | {name: 100 * share for name, share in _measure(row.task, predictions, dataset).items()}
        | {"paper_f1": PAPER_F1.get(row, np.nan)}
        for row, predictions in results.items()
    ]
    return pd.DataFrame(records, columns=[*COLUMNS, "within"])


def as_text(table: pd.DataFrame, file_format: str) -> str:
    """The rows over the whole dataset, as "csv" or as a "table" for each task."""
    table = table[table.within.isna()]
    if file_format == "csv":
        return str(table[COLUMNS].to_csv(index=False, float_format="%.2f", lineterminator="\n"))
    return "\n".join(
        rows[[*NAMES, *FIGURES, *EXTRA_FIGURES[task]]].to_string(index=False, na_rep="", float_format="%.2f")
        + "\n"
        for task, rows in table.groupby("task")
    )


def _measure(task: str, predictions: Predictions, dataset: Dataset) -> dict[str, float]:
    labels = dataset.labels[task]
    threads = pd.DataFrame({"label": labels, "answer": predictions.plain.argmax(1), "fold": dataset.folds})
    folds = threads[_asked(predictions.plain)].groupby("fold")
    figures: dict[str, float] = dict(pd.DataFrame(_measure_fold(task, fold) for _, fold in folds).mean())
    if task == "abuse":
        figures["clean_flagged"] = _share_flagged(predictions.plain[labels == 0])
        figures["swap_flagged"] = _share_flagged(predictions.swapped[labels == 0])
        figures["swap_caught"] = _share_flagged(predictions.swapped[labels == 1])
    elif _asked(predictions.by_video).all():
        # Pooled, because a fold of a few videos may lack a topic.
        figures["by_video_f1"] = f1_score(labels, predictions.by_video.argmax(1), average="macro")
    return figures


def _measure_fold(task: str, fold: pd.DataFrame) -> dict[str, float]:
    precision, recall, f1, _ = precision_recall_fscore_support(
        fold.label, fold.answer, average="binary" if task == "abuse" else "macro", zero_division=0
    )
    return {
        "accuracy": (fold.label == fold.answer).mean(),
        "precision": precision,
        "recall": recall,
        "f1": f1,
        "macro_f1": f1_score(fold.label, fold.answer, average="macro"),
    }


def _asked(scores: np.ndarray) -> np.ndarray:
    return np.asarray(~np.isnan(scores[:, 0]))


def _share_flagged(scores: np.ndarray) -> float:
    return float(pd.Series(scores[_asked(scores)].argmax(1)).mean())
