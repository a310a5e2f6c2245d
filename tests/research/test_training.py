"""The real recipe, on a tiny encoder and a made-up data folder."""

from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from replyguard.main import main
from replyguard_detector import Comment, Detector
from replyguard_detector.model import find_folder
from tests.research.made_up_data import write_data_folder

pytestmark = pytest.mark.skipif(
    not find_spec("torch"), reason="needs PyTorch: run `python3 run.py test-training`"
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_data_folder(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("base")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    BertModel(BertConfig(**sizes, initializer_range=0.2)).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_file=str(find_folder(None) / "tokenizer.json")).save_pretrained(folder)
    return folder


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def train(data, base, out, share=0.1):
    return run("train", "--data", data, "--base", base, "--teacher", base, "--out", out, "--share", share)


@pytest.fixture(scope="module")
def model(data, base, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    result = train(data, base, out)
    assert result.exit_code == 0, result.exception
    return out


def test_training_writes_a_model_that_has_learnt_its_data(model):
    rude, kind = Detector(model).score([Comment("you idiot river lamp"), Comment("lovely river lamp")])
    assert rude.own_score > kind.own_score


def test_an_interrupted_run_carries_on_and_ends_with_the_same_encoder(
    data, base, model, tmp_path, monkeypatch
):
    from replyguard_research.training import fitting

    batches, padded = [], fitting.padded

    def interrupt_the_fourth_batch(ids):
        batches.append(ids)
        if len(batches) == 4:
            raise KeyboardInterrupt
        return padded(ids)

    monkeypatch.setattr(fitting, "padded", interrupt_the_fourth_batch)
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", 0)
    assert train(data, base, tmp_path / "model").exit_code == 1
    assert not (tmp_path / "model").exists()
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", 100)
    assert train(data, base, tmp_path / "model").exit_code == 0
    assert batches[4] == batches[3]
    assert (tmp_path / "model/upper.onnx").read_bytes() == (model / "upper.onnx").read_bytes()


def test_checkpoints_of_another_run_are_refused(data, base, model):
    assert "other data or options" in train(data, base, model, share=0.05).stderr


def test_a_missing_set_is_named(base, tmp_path):
    assert "cad.csv.gz is missing" in train(tmp_path, base, tmp_path / "model").stderr


def test_the_exported_encoder_answers_as_the_trained_one(base, tmp_path):
    from replyguard_detector.text.tokens import Tokens
    from replyguard_research.training.distillation import run_encoder
    from replyguard_research.training.encoder import Encoder
    from replyguard_research.training.export import export_encoder
    from replyguard_research.training.fitting import predict

    encoder, tokens = Encoder(base), Tokens(base / "tokenizer.json")
    export_encoder(encoder, tmp_path)
    ids = tokens.ids(["you idiot", "a lovely river " * 40])
    assert run_encoder(tmp_path, ids, tokens)[:, :-1] == pytest.approx(
        predict(encoder, ids, tokens), abs=0.05
    )
