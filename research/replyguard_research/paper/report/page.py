"""All tables and figures as one HTML file that needs no network."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Template
from plotly.offline import get_plotlyjs

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.predictions import Predictions
from replyguard_research.paper.report import charts
from replyguard_research.paper.report.abusive_words import abusive_words
from replyguard_research.paper.report.measures import EXTRA_FIGURES, FIGURES, results_table
from replyguard_research.paper.report.statistics import dataset_tables
from replyguard_research.paper.rows import Row

TITLES = {
    ("abuse", "comment"): "Table 8. Abuse from the comment",
    ("abuse", "replies"): "Table 9. Abuse with replies",
    ("topic", "comment"): "Table 10. Topic from the comment",
    ("topic", "replies"): "Table 11. Topic with replies",
}
PAPERS_BEST = [Row("abuse", "adaboost", "replies"), Row("topic", "mlp", "replies")]


def render_report(
    results: Mapping[Row, Predictions], dataset: Dataset, lexicon: Mapping[str, float] | None
) -> str:
    table = results_table(results, dataset)
    whole = {row: predictions for row, predictions in results.items() if not row.within}
    tasks = {
        task: _task_section(task, rows, whole, dataset)
        for task, rows in table[table.within.isna()].groupby("task")
    }
    within = (
        table.dropna(subset="within").sort_values("within", kind="stable").rename(columns={"within": "topic"})
    )
    page: Template = Template(files(__package__).joinpath("page.html").read_text("utf-8"), autoescape=True)
    return page.render(
        plotly=get_plotlyjs(),
        threads=len(dataset.comments),
        folds=len(set(dataset.folds)),
        statistics=dataset_tables(dataset),
        tasks=tasks,
        within=within[["topic", "classifier", *FIGURES]],
        words=abusive_words(dataset, lexicon),
        from_lexicon=lexicon is not None,
    )


def _task_section(
    task: str, table: pd.DataFrame, results: Mapping[Row, Predictions], dataset: Dataset
) -> dict[str, Any]:
    labels = dataset.labels[task]
    results = {row: predictions for row, predictions in results.items() if row.task == task}
    best = table.loc[table.f1.idxmax()]
    compared = dict.fromkeys([*PAPERS_BEST, Row(task, best.classifier, best.context)])
    section = {
        "tables": {
            TITLES[task, context]: rows[["classifier", *FIGURES, *EXTRA_FIGURES[task]]]
            for context, rows in table.groupby("context")
        },
        "f1": charts.f1_comparison(table),
        "confusions": [charts.confusion(row, results[row], labels) for row in compared if row in results],
    }
    if task == "abuse":
        section |= {
            "roc": charts.roc_curves(results, labels),
            "swap": charts.swap_test(table[table.context == "replies"]),
        }
    return section
