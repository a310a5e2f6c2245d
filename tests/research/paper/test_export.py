import numpy as np
import pytest
import requests

from replyguard_detector.paper.served_ngrams import Stumps, TopicPerceptron
from replyguard_research.paper.classifiers.ngrams import Ngrams, fit_and_score
from replyguard_research.paper.export import perceptron_arrays, stump_arrays
from replyguard_research.paper.folds import Fold
from tests.detector.paper.libraries import libraries_loaded_by


def test_the_saved_numbers_answer_as_the_trained_estimators_do(dataset, tmp_path):
    ngrams, threads = Ngrams(dataset), np.arange(len(dataset.comments))
    np.savez(tmp_path / "stumps.npz", **stump_arrays(ngrams, "replies"))
    np.savez(tmp_path / "topics.npz", **perceptron_arrays(ngrams))
    stumps, topics = Stumps(tmp_path / "stumps.npz"), TopicPerceptron(tmp_path / "topics.npz")
    features = ngrams.features("replies", Fold("plain", threads, threads, threads[::-1]))
    abuse = fit_and_score("adaboost", "abuse", dataset.labels["abuse"], *features)
    topic = fit_and_score("mlp", "topic", dataset.labels["topic"], *features)
    for thread, words, replies in zip(threads, dataset.comment_words, dataset.reply_words[::-1], strict=True):
        assert stumps.score(words, replies) == pytest.approx(abuse[thread, 1], abs=1e-6)
        shares = topics.shares([*words, *(word for reply in replies for word in reply)])
        assert shares == pytest.approx(topic[thread] / topic[thread].sum(), abs=0.02)


def test_a_model_is_never_saved_over_other_files(paper, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "is not empty" in paper("--save-model", tmp_path).stderr


def test_a_trained_cnn_with_attention_is_served_through_the_api(paper, vectors, tmp_path, serve):
    folder = tmp_path / "cnn"
    result = paper("--classifier", "cnn-attention", "--glove", vectors, "--save-model", folder)
    assert result.exit_code == 0, result.output
    assert not libraries_loaded_by(folder)
    comments = [
        {"id": "1", "text": "What a lovely prayer"},
        {"parent_id": "1", "text": "You moron, the senate"},
        {"text": "You dolt, the senate"},  # A word that only the vectors know.
        {"text": "lovely " * 48 + "moron, the senate"},
    ]
    answer = requests.post(
        f"{serve('web', model=folder).url}/api/v1/score", json={"comments": comments}, timeout=60
    )
    kind, reply, *_ = results = answer.json()["results"]
    assert [result["abusive"] for result in results] == [False, True, True, True]
    assert kind["score"] > kind["own_score"]
    assert [4, 9] in reply["spans"]
    assert [kind["topic"], reply["topic"]] == ["religion", "politics"]
