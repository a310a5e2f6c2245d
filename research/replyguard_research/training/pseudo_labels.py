"""Labels for the rows that we have not labelled, from the encoders' answers."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from replyguard_research.datasets.columns import COLUMNS, READ_LANGUAGES, SCORES, TARGETS, TOPICS, places
from replyguard_research.training.answers import run_encoders
from replyguard_research.training.training_data import TrainingData

_MOST_OF_ONE_SET = 80_000


def with_pseudo_labels(source: TrainingData, work: Path) -> pd.DataFrame:
    rows = source.unlabelled.sample(frac=source.share, random_state=0)
    read = rows[rows.language.isin([*READ_LANGUAGES, ""])].groupby("source").head(_MOST_OF_ONE_SET)
    logits = run_encoders(work, read)[:, -1]
    choices = [softmax(logits[:, places(names)], 1) for names in (TARGETS, TOPICS)]
    answers = pd.DataFrame(np.hstack([expit(logits[:, places(SCORES)]), *choices]), read.index, COLUMNS)
    answers["spam"] = read.spam.fillna(answers.spam)

    # One YouTube comment in a thousand is severe, and the rounds of labelling took out nearly all of those.
    answers.loc[read.source.str.startswith("youtube/"), ["threat", "sexual"]] = 0
    return read.assign(**answers)
