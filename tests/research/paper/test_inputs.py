import codecs
import gzip
import shutil

import nltk.data
import numpy as np
import pytest

from replyguard_detector.errors import ReplyguardError
from replyguard_research.datasets.caaldyc import read_dataset
from replyguard_research.paper.classifiers.glove import read_vectors
from replyguard_research.paper.folds import folds_for
from replyguard_research.paper.report.abusive_words import abusive_words, read_lexicon
from replyguard_research.paper.report.statistics import dataset_tables
from replyguard_research.paper.rows import Row
from tests.research.paper.sample import write_sample


@pytest.fixture
def folder(tmp_path):
    return write_sample(tmp_path / "data", folds=None)


def test_without_a_list_there_are_ten_stratified_folds(folder):
    dataset = read_dataset(folder)
    for label in (0, 1):
        assert np.bincount(dataset.folds[dataset.labels["abuse"] == label]).tolist() == [6] * 10


def test_the_computed_folds_are_the_listed_ones_on_the_real_data(data_folder, tmp_path):
    shutil.copytree(
        data_folder / "caaldyc", tmp_path / "bare", ignore=shutil.ignore_patterns("folds.csv", "*.gz")
    )
    assert read_dataset(tmp_path / "bare").fingerprint == read_dataset(data_folder / "caaldyc").fingerprint


def test_files_saved_by_a_spreadsheet_read_the_same(folder):
    before = read_dataset(folder).fingerprint
    for file in folder.iterdir():
        file.write_bytes(codecs.BOM_UTF8 + file.read_text().replace("\n", "\r\n").encode())
    assert read_dataset(folder).fingerprint == before


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        ("find_abusive", "label", "find_abusive"),
        (",political,", ",sport,", "thread 1: topic must be"),
        (",1,religion", ",yes,religion", "thread 2: find_abusive must be 0 or 1"),
        ('"[', '"(', "thread 1: replies must be a list"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(folder, good, bad, cause):
    file = folder / "set1_abusive.csv"
    file.write_text(file.read_text().replace(good, bad))
    with pytest.raises(ReplyguardError, match=f"set1_abusive.csv.*{cause}"):
        read_dataset(folder)


def test_a_list_of_folds_must_cover_every_thread(folder):
    (folder / "folds.csv").write_text("id,fold\n1-0,0\n1-1,1\n")
    with pytest.raises(ReplyguardError, match="every thread"):
        read_dataset(folder)


def test_stop_words_come_from_nltk_when_the_folder_has_none(folder, tmp_path, monkeypatch):
    (folder / "nltk-stopwords-english.txt").unlink()
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(ReplyguardError, match=r"nltk\.downloader stopwords"):
        read_dataset(folder)
    (tmp_path / "corpora/stopwords").mkdir(parents=True)
    (tmp_path / "corpora/stopwords/english").write_text("pizza\n")
    assert read_dataset(folder).stop_words == {"pizza"}


def test_the_swap_test_takes_replies_from_test_threads_of_the_other_class(dataset):
    labels = dataset.labels["abuse"]
    for fold in folds_for(Row("abuse", "lr", "replies"), dataset):
        swapped = fold.comments != fold.replies
        assert sorted(fold.comments[swapped]) == sorted(fold.comments[~swapped])
        assert (labels[fold.comments[swapped]] != labels[fold.replies[swapped]]).all()
        assert not set(fold.train) & {*fold.comments, *fold.replies}


def test_folds_by_video_test_every_thread_on_an_unseen_video(dataset):
    folds = [fold for fold in folds_for(Row("topic", "lr", "comment"), dataset) if fold.trial == "by_video"]
    videos = np.array(dataset.videos)
    assert sorted(np.concatenate([fold.comments for fold in folds])) == list(range(len(videos)))
    assert not any(set(videos[fold.train]) & set(videos[fold.comments]) for fold in folds)


def test_statistics_count_comments_words_and_replies(dataset):
    by_class, by_topic, _ = dataset_tables(dataset).values()
    assert by_class.iloc[0].tolist() == ["abusive", 60, 540, 9, 120, 2, 1200, 20]
    assert by_topic.iloc[-1].tolist() == ["total", 40, 40, 40, 120]


def test_vectors_are_read_plain_or_gzipped_and_phrases_are_passed_over(tmp_path):
    text = "the 9 9\nat name@example.com 7 7\nat 1 2\nrare 3 4\n"
    (tmp_path / "v.txt").write_text(text)
    (tmp_path / "v.txt.gz").write_bytes(gzip.compress(text.encode()))
    for file in tmp_path.iterdir():
        assert read_vectors(file, {"at", "rare"}).table.tolist() == [[1, 2], [3, 4]]
        assert read_vectors(file, {"rare"}, commonest=1).words == ["the", "rare"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"at 1 2\nto 1", "cut short"),
        (b"PK\x03\x04\xff\xfe", "not lines of"),
        (b"", "none of the dataset's words"),
    ],
)
def test_a_file_that_holds_no_proper_vectors_is_refused(tmp_path, content, cause):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(ReplyguardError, match=cause):
        read_vectors(tmp_path / "v.txt", {"at", "to"})


def test_a_lexicon_ranks_the_words_that_each_topic_uses(dataset, tmp_path):
    file = tmp_path / "lexicon.txt"
    file.write_text("word\tweight\nmoron_noun\t3.4\nmoron_adj\t1\nBallot,0.5\nabsent 9\npizza_noun\t-2\n")
    table = abusive_words(dataset, read_lexicon(file))
    assert table.politics.tolist() == ["moron", "ballot"]
    assert table.other.dropna().tolist() == ["moron"]
    assert table.iloc[0, 1] == 3.4
    file.write_text("moron 3\nidiot\n")
    with pytest.raises(ReplyguardError, match="line 2"):
        read_lexicon(file)
