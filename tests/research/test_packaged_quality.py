"""The packaged weights on model-written cases that they were not trained on.

Each floor is a little under the measured figure. Raise it when the model gets better."""

import pytest
from sklearn.metrics import f1_score, roc_auc_score

from replyguard_detector import Comment, Detector
from replyguard_research.datasets.own_sets import read_own, written_cases


def with_verdicts(cases):
    verdicts = Detector().score([Comment(text) for text in cases.text])
    return cases.assign(
        flagged=[bool(verdict.abusive) for verdict in verdicts],
        score=[verdict.own_score or 0 for verdict in verdicts],
        found_kinds=[verdict.kinds for verdict in verdicts],
        found_topic=[verdict.topic.value for verdict in verdicts],
    )


@pytest.fixture(scope="module")
def validation():
    cases = written_cases("round1").query("split == 'validation'")
    return with_verdicts(cases.assign(abusive=(cases.abusive >= 0.5).astype(int)))


def test_severe_abuse_of_every_group_is_caught():
    severe = with_verdicts(read_own("validation/severe.tsv"))
    assert severe.flagged.mean() >= 0.87
    assert severe.groupby("group").flagged.mean().min() >= 0.83


def test_abuse_is_caught_and_clean_cases_are_left_alone(validation):
    assert roc_auc_score(validation.abusive, validation.score) >= 0.93
    assert validation.query("abusive == 1").flagged.mean() >= 0.75
    assert validation.query("abusive == 0").flagged.mean() <= 0.07


def test_kinds_and_topics_agree_with_the_labels(validation):
    caught = validation.query("abusive == 1 and flagged")
    right = [any(kind in case.kinds for kind in case.found_kinds) for case in caught.itertuples()]
    assert sum(right) / len(right) >= 0.87
    assert f1_score(validation.topic, validation.found_topic, average="macro") >= 0.87
