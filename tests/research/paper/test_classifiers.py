"""The shortcuts taken for speed give what the plain libraries give."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from replyguard_research.paper.classifiers.adaboost import RealAdaBoost
from replyguard_research.paper.classifiers.ngrams import Ngrams, fit_and_score
from replyguard_research.paper.classifiers.perceptron import InPlaceAdam, QuickMLP
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.predictions import Predictions
from replyguard_research.paper.report.measures import results_table
from replyguard_research.paper.rows import Row

POINTS, LABELS = make_classification(90, 700, weights=[0.7], random_state=0)
FEATURES = csr_matrix(POINTS)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_the_quick_mlp_learns_the_same_weights_as_the_stock_one():
    quick, stock = (
        kind(max_iter=8, random_state=0).fit(FEATURES, LABELS) for kind in (QuickMLP, MLPClassifier)
    )
    assert isinstance(quick._optimizer, InPlaceAdam)
    for ours, theirs in zip(quick.coefs_ + quick.intercepts_, stock.coefs_ + stock.intercepts_, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_the_precomputed_kernel_is_the_default_one():
    stock = SVC(class_weight="balanced").fit(FEATURES[:60], LABELS[:60])
    scores = fit_and_score("svm", "abuse", LABELS[:60], FEATURES[:60], FEATURES[60:])
    np.testing.assert_allclose(scores[:, 1] - 0.5, stock.decision_function(FEATURES[60:]), atol=1e-3)


def test_a_thread_that_no_topic_claims_is_other():
    alike = csr_matrix(np.ones((6, 1)))
    assert (fit_and_score("dt", "topic", np.arange(6) % 3, alike, alike).argmax(1) == 2).all()


def test_real_adaboost_adds_up_to_the_log_odds_of_each_leaf():
    # One feature: 1 in 4 is abusive without it and 3 in 4 with it. Later stumps find nothing left to add.
    features, labels = csr_matrix([[0.0]] * 4 + [[1.0]] * 4), np.array([1, 0, 0, 0, 1, 1, 1, 0])
    model = RealAdaBoost().fit(features, labels)
    total = model.decision_function(features[[0, 4]]) * len(model.stumps)
    np.testing.assert_allclose(total, [-np.log(3), np.log(3)])


def test_features_are_tf_idf_of_the_joined_texts_fitted_on_training_threads_alone(dataset):
    def joined(comment, donor):
        return " ".join(
            word for text in [dataset.comment_words[comment], *dataset.reply_words[donor]] for word in text
        )

    train, asked = Ngrams(dataset).features(
        "replies", Fold("plain", np.arange(4), np.array([70]), np.array([5]))
    )
    stock = TfidfVectorizer()
    expected = stock.fit_transform(joined(thread, thread) for thread in range(4))
    np.testing.assert_allclose(train.toarray(), expected.toarray(), atol=1e-6)
    np.testing.assert_allclose(asked.toarray(), stock.transform([joined(70, 5)]).toarray(), atol=1e-6)


def test_the_vote_follows_the_majority_however_sure_the_minority_is():
    voters = [
        Predictions(*[np.array([[1 - score, score]])] * 2, np.full((1, 2), np.nan)) for score in (0.6, 0.6, 0)
    ]
    vote = Predictions.vote(voters)
    assert vote.plain.argmax() == vote.swapped.argmax() == 1
    assert np.isnan(vote.by_video).all()


def test_f1_is_the_abusive_class_s_averaged_over_folds(dataset):
    # Right throughout one fold, and flagging everything in the other and in the swap test.
    plain = np.eye(2)[dataset.labels["abuse"] | dataset.folds]
    answers = Predictions(plain, np.tile([0.0, 1.0], (len(plain), 1)), np.full_like(plain, np.nan))
    figures = results_table({Row("abuse", "adaboost", "replies"): answers}, dataset).iloc[0]
    expected = {"accuracy": 75, "precision": 75, "recall": 100, "f1": 250 / 3, "macro_f1": 200 / 3}
    expected |= {"paper_f1": 91.96, "clean_flagged": 50, "swap_flagged": 100, "swap_caught": 100}
    assert dict(figures[list(expected)]) == pytest.approx(expected)
