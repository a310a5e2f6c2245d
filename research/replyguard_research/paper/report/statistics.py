"""The dataset in figures: the paper's Tables 3 to 5."""

import numpy as np
import pandas as pd

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES


def dataset_tables(dataset: Dataset) -> dict[str, pd.DataFrame]:
    """By title. Words are counted as the paper does: between spaces, before preprocessing."""
    threads = pd.DataFrame(
        {
            "class": np.take(CLASSES["abuse"], dataset.labels["abuse"]),
            "topic": np.take(CLASSES["topic"], dataset.labels["topic"]),
            "words": [len(comment.split()) for comment in dataset.comments],
            "replies": [len(replies) for replies in dataset.replies],
            "reply_words": [len(" ".join(replies).split()) for replies in dataset.replies],
        }
    )
    comments = {
        "comments": ("words", "size"),
        "words": ("words", "sum"),
        "words_per_comment": ("words", "mean"),
    }
    by_class = threads.groupby("class").agg(
        **comments,
        replies=("replies", "sum"),
        replies_per_comment=("replies", "mean"),
        reply_words=("reply_words", "sum"),
        reply_words_per_comment=("reply_words", "mean"),
    )
    tables = {
        "Table 3. Comments and replies": by_class,
        "Table 4. Classes and topics": pd.crosstab(
            threads["class"], threads.topic, margins=True, margins_name="total"
        ),
        "Table 5. Words by topic": threads.groupby(["topic", "class"]).agg(**comments),
    }
    return {title: table.reset_index().rename_axis(columns=None) for title, table in tables.items()}
