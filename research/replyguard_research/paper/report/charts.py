"""The paper's Figures 1 to 5, and the swap test."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.metrics import auc, confusion_matrix, roc_curve

from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.paper.predictions import Predictions
from replyguard_research.paper.rows import Row

BLUE, ORANGE = "#2563a8", "#d9730d"
CONTEXT_LABELS = {"comment": "comment", "replies": "comment + replies"}
# Curves of the other classifiers start hidden.
FEATURED = ["adaboost", "svm", "cnn-attention", "ours"]


def f1_comparison(table: pd.DataFrame) -> go.Figure:
    figure = _figure(
        yaxis={"title": "F1 (%)", "range": [0, 100]}, barmode="group", scattermode="group", scattergap=0.2
    )
    for (context, rows), colour in zip(table.groupby("context"), [BLUE, ORANGE], strict=False):
        shared = {"x": rows.classifier, "offsetgroup": context}
        label = CONTEXT_LABELS[context]
        figure.add_bar(y=rows.f1, name=label, marker_color=colour, **shared)
        marker = {"symbol": "diamond", "size": 9, "color": "white", "line": {"color": colour, "width": 2}}
        figure.add_scatter(
            y=rows.paper_f1, name=f"the paper's, {label}", mode="markers", marker=marker, **shared
        )
    return figure


def swap_test(table: pd.DataFrame) -> go.Figure:
    figure = _figure(yaxis={"title": "Clean comments flagged (%)", "range": [0, 100]})
    figure.add_bar(
        x=table.classifier, y=table.clean_flagged, name="with their own replies", marker_color=BLUE
    )
    figure.add_bar(x=table.classifier, y=table.swap_flagged, name="with hostile replies", marker_color=ORANGE)
    return figure


def roc_curves(results: Mapping[Row, Predictions], labels: np.ndarray) -> go.Figure:
    figure = _figure(
        xaxis_title="False positive rate", yaxis_title="True positive rate", height=520, showlegend=True
    )
    figure.update_layout(legend={"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top"})
    featured = [row for row in results if row.classifier in FEATURED] or list(results)
    for row in dict.fromkeys([*featured, *results]):
        false, true, _ = roc_curve(labels, results[row].plain[:, 1])
        figure.add_scatter(
            x=false,
            y=true,
            name=f"{row.classifier}, {CONTEXT_LABELS[row.context]} (AUC {100 * auc(false, true):.1f})",
            mode="lines",
            line_dash="dot" if row.context == "comment" else "solid",
            visible=True if row in featured else "legendonly",
        )
    return figure


def confusion(row: Row, predictions: Predictions, labels: np.ndarray) -> go.Figure:
    classes = CLASSES[row.task]
    figure = _figure(
        title=f"{row.classifier}, {CONTEXT_LABELS[row.context]}",
        xaxis_title="Answer",
        yaxis={"title": "Label", "autorange": "reversed"},
        height=340,
    )
    counts = confusion_matrix(labels, predictions.plain.argmax(1), labels=range(len(classes)))
    return figure.add_heatmap(
        z=counts, x=classes, y=classes, texttemplate="%{z}", colorscale="Blues", showscale=False
    )


def _figure(**layout: object) -> go.Figure:
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    margin = {"l": 60, "r": 20, "t": 50, "b": 50}
    return go.Figure(
        layout={"template": "plotly_white", "height": 420, "legend": legend, "margin": margin, **layout}
    )
