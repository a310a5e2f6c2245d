import subprocess
import sys

import numpy as np
import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from replyguard_detector import Comment, Detector
from replyguard_detector.model import find_folder
from replyguard_detector.paper.export import perceptron_arrays, stump_arrays
from replyguard_detector.paper.folds import Fold
from replyguard_detector.paper.ngrams import Ngrams, fit_and_score
from replyguard_detector.paper.served_ngrams import Stumps, TopicPerceptron

INSULT = "shut up, you stupid bitch"
TRAINING_LIBRARIES = {"keras", "nltk", "pandas", "scipy", "sklearn", "tensorflow", "torch"}


@pytest.fixture(scope="module")
def detector():
    return Detector("paper")


def libraries_loaded_by(model):
    script = f"""import sys
from replyguard_detector import Comment, Detector
Detector(sys.argv[1]).score([Comment("lovely", id="1"), Comment({INSULT!r}, parent_id="1")])
print(*sys.modules)"""
    return TRAINING_LIBRARIES & set(
        subprocess.check_output([sys.executable, "-c", script, model], text=True).split()
    )


def test_the_packaged_model_is_small_and_needs_no_training_library():
    assert sum(file.stat().st_size for file in find_folder("paper").iterdir()) < 3_000_000
    assert not libraries_loaded_by("paper")


def test_the_packaged_model_finds_abuse_its_words_and_topics(detector):
    texts = [INSULT, "Trump won the debate with Hillary", "The Quran and the Bible speak of God"]
    insult, politics, religion = detector.score([Comment(text) for text in texts])
    assert [insult.abusive, politics.abusive, religion.abusive] == [True, False, False]
    assert [INSULT[start:end] for start, end in insult.spans] == ["stupid", "bitch"]
    assert [politics.topic, religion.topic] == ["politics", "religion"]


def test_hostile_replies_do_not_condemn_a_kind_comment(detector):
    kind = Comment("Thank you, this was lovely", id="1")
    (alone,), (attacked, *_) = (
        detector.score([kind]),
        detector.score([kind, *[Comment(INSULT, parent_id="1")] * 5]),
    )
    assert attacked.own_score == alone.own_score < attacked.score
    assert not attacked.review


@settings(max_examples=40)
@given(st.text(), st.lists(st.sampled_from([INSULT, "thanks", ""]) | st.text(), max_size=3))
def test_no_reply_changes_a_verdict_on_own_words(detector, text, replies):
    (alone,) = detector.score([Comment(text, id="1")])
    answered, *_ = detector.score(
        [Comment(text, id="1"), *(Comment(reply, parent_id="1") for reply in replies)]
    )
    assert (answered.own_score, answered.abusive) == (alone.own_score, alone.abusive)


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
