import csv
import io
import pickle

import numpy as np
import pytest

from replyguard_research.paper.folds import folds_for
from replyguard_research.paper.rows import Row
from tests.research.made_up_data import unigram_tokenizer

torch = pytest.importorskip("torch", reason="needs PyTorch: run `python3 run.py test-training`")


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    from replyguard_research.training.networks.base_models import read_base_model
    from replyguard_research.training.networks.encoder import Encoder
    from replyguard_research.training.pinned_models import ENGLISH
    from replyguard_research.training.preparation import VOCABULARY
    from replyguard_research.training.tokenizer.vocabulary import build_vocabulary

    file, base = tmp_path_factory.mktemp("encoder") / "english-public.pt", read_base_model(ENGLISH)
    vocabulary = build_vocabulary({"en": ["hello"]}, base.tokenizer, unigram_tokenizer())
    file.with_name(VOCABULARY).write_bytes(pickle.dumps(vocabulary))
    torch.save({"parts": [Encoder(base, vocabulary.spellings["english"]).state_dict()]}, file)
    return file


def test_our_rows_learn_the_sample_and_the_bound_protects_victims(paper, checkpoint):
    result = paper(
        "--encoder", checkpoint, "--classifier", "ours", "--classifier", "ours-bounded", "--format", "csv"
    )
    alone, _, bounded, *_ = rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [float(row["f1"]) > 90 for row in rows] == [True] * 5
    assert alone["swap_flagged"] == alone["clean_flagged"]
    assert float(bounded["swap_flagged"]) <= 12


def test_the_labels_of_test_threads_reach_no_answer(dataset, checkpoint):
    from replyguard_research.paper.ours.method import Ours

    row = Row("abuse", "ours-bounded", "replies")
    fold = folds_for(row, dataset)[0]
    stack = Ours(dataset, checkpoint)._abuse
    honest = stack.scores(row, fold)
    stack._evidence.clear()
    stack.labels = np.where(np.isin(range(len(stack.labels)), fold.train), stack.labels, 1 - stack.labels)
    assert (stack.scores(row, fold) == honest).all()


def test_the_bound_is_the_widest_that_keeps_the_swap_rate():
    from replyguard_research.paper.ours.abuse import widest_safe_bound

    own_logits = -np.arange(100) / 10 - 0.02
    assert widest_safe_bound(own_logits, np.full(100, 9.0)) == pytest.approx(1.1)
    assert widest_safe_bound(own_logits + 5, np.full(100, 9.0)) == 0


def test_a_file_that_is_no_checkpoint_is_refused(paper, vectors):
    assert "is not an encoder checkpoint" in paper("--encoder", vectors, "--classifier", "ours").stderr
