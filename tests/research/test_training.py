"""The real recipe, on a tiny encoder and a made-up data folder."""

import json
import string
from importlib.util import find_spec

import pandas as pd
import pytest
from click.testing import CliRunner

from replyguard.main import main
from replyguard_detector import Comment, Detector
from tests.research.made_up_data import NOUNS, unigram_tokenizer, write_data_folder

pytestmark = pytest.mark.skipif(
    not find_spec("torch"), reason="needs PyTorch: run `python3 run.py test-training`"
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_data_folder(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel

    folder = tmp_path_factory.mktemp("bases")
    torch.manual_seed(0)
    letters = [*string.ascii_lowercase, *("##" + letter for letter in string.ascii_lowercase)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *".!?", *letters, "you", "idiot", "lovely", *NOUNS.split()]
    wordpiece = {"model": {"vocab": {piece: place for place, piece in enumerate(pieces)}}}
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    for name, tokenizer in (("english", wordpiece), ("multilingual", unigram_tokenizer())):
        BertModel(BertConfig(vocab_size=100, **sizes, initializer_range=0.2)).save_pretrained(folder / name)
        (folder / name / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def train(data, base, out, share=0.05):
    bases = ["--english", base / "english", "--multilingual", base / "multilingual"]
    return CliRunner().invoke(
        main, list(map(str, ["train", "--data", data, *bases, "--out", out, "--share", share]))
    )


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
    from replyguard_research.training.networks import fitting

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
    assert (tmp_path / "model/english.onnx").read_bytes() == (model / "english.onnx").read_bytes()


def test_checkpoints_of_another_run_are_refused(data, base, model):
    assert "other data or options" in train(data, base, model, share=0.02).stderr


def test_a_missing_set_is_named(base, tmp_path):
    assert "ar_mlma.csv.gz is missing" in train(tmp_path, base, tmp_path / "model").stderr


@pytest.mark.parametrize("name", ["english", "multilingual"])
def test_an_exported_encoder_answers_as_the_one_in_memory(data, base, model, name, tmp_path):
    import torch

    from replyguard_research.training.answers import run_encoder
    from replyguard_research.training.networks.export import Stage, export_encoder
    from replyguard_research.training.networks.fitting import predict
    from replyguard_research.training.recipe import Run

    bases = {name: str(base / name) for name in ("english", "multilingual")}
    run = Run(data, model.with_name("model-work"), bases, 0.05)
    encoder = run.encoder(name)
    # So short a training leaves heads that give every text nearly the same answer.
    torch.manual_seed(0)
    for parameter in encoder.head.parameters():
        torch.nn.init.normal_(parameter, std=0.2)
    export_encoder(encoder, Stage(), Stage(), tmp_path / "encoder.onnx")
    texts = pd.DataFrame({"text": ["you idiot", "a lovely river " * 20]})
    ids = run.examples.prepared.with_ids(texts).ids.tolist()
    expected = predict(encoder, ids)
    assert abs(expected[0] - expected[1]).max() > 0.3
    assert run_encoder(tmp_path / "encoder.onnx", ids)[:, -1] == pytest.approx(expected, abs=0.1)
