from dataclasses import replace

import numpy as np
import pytest

from replyguard_research.paper.classifiers.glove import Glove
from replyguard_research.paper.folds import folds_for
from replyguard_research.paper.rows import Row


def predict(row, folds, dataset, vectors):
    from replyguard_research.paper.classifiers.networks import Networks

    return list(Networks(Glove(dataset, vectors)).predict(row, folds))


@pytest.mark.parametrize(
    "row",
    [
        Row("topic", "cnn", "comment"),
        Row("abuse", "cnn-maxpool", "replies"),
        Row("topic", "cnn-attention", "replies"),
        Row("abuse", "lstm", "comment"),
        Row("topic", "lstm-maxpool", "replies"),
        Row("abuse", "lstm-attention", "replies"),
    ],
    ids=lambda row: row.name,
)
def test_each_network_learns_the_sample(row, dataset, vectors):
    fold = folds_for(row, dataset)[0]
    # Repeats make up for the few steps that an epoch of the sample has.
    (scores,) = predict(row, [replace(fold, train=np.tile(fold.train, 3))], dataset, vectors)
    own = fold.comments == fold.replies
    assert (scores.argmax(1) == dataset.labels[row.task][fold.comments])[own].mean() > 0.8


def test_training_is_seeded_and_nothing_learnt_in_one_fold_reaches_the_next(dataset, vectors):
    row = Row("abuse", "cnn", "comment")
    first, second = folds_for(row, dataset)
    after_one = predict(row, [first, second], dataset, vectors)
    after_another = predict(row, [second, second], dataset, vectors)
    assert (after_one[1] == after_another[1]).all()
