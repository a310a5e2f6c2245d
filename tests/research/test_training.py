"""The real recipe, on a tiny encoder and a made-up data folder."""

import random
from importlib.util import find_spec

import pytest
from click.testing import CliRunner

from replyguard.main import main
from replyguard_detector import Comment, Detector
from replyguard_detector.model import find_folder

pytestmark = pytest.mark.skipif(not find_spec("torch"), reason="needs the train extra, which brings PyTorch")

NOUNS = "river lamp garden engine pencil window bridge kettle forest ladder carpet button meadow tunnel"
YOUTUBE = "celebrity_threads creators hope_edi lectures_sight news_threads popular threads_9genres"
EVAL = ["counter_context", "hatemoji_check", "surge_toxicity", "trac2_en"]


def made_up(name, count=60):
    import pandas as pd

    chance = random.Random(name)
    labels = [number % 2 for number in range(count)]
    texts = [" ".join([["lovely", "you idiot"][label], *chance.sample(NOUNS.split(), 5)]) for label in labels]
    same = {"kind": "Hope_speech", "split": "test", "target": "women", "parent_text": "hello"}
    return pd.DataFrame({"text": texts, "label": labels, "score": labels, "only_positive_emotion": 0, **same})


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    from replyguard_research.datasets.public_sets import QUOTAS

    folder = tmp_path_factory.mktemp("data")
    parts = {"train": QUOTAS, "eval": EVAL, "youtube": [f"yt_{name}" for name in YOUTUBE.split()]}
    for part, names in parts.items():
        (folder / part).mkdir()
        for name in names:
            made_up(name).to_csv(folder / part / f"{name}.csv.gz", index=False)
    (folder / "caaldyc").mkdir()
    (folder / "caaldyc/nltk-stopwords-english.txt").write_text("the")
    threads = made_up("caaldyc").rename(columns={"text": "comment", "label": "find_abusive"})
    threads = threads.assign(id=threads.index, replies="['so true']", topic="religion", title="A video")
    for label, name in enumerate(["set1_nonabusive.csv", "set1_abusive.csv"]):
        threads[threads.find_abusive == label].to_csv(folder / "caaldyc" / name)
    return folder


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


def test_evaluate_prints_the_quality_table(data):
    result = run("evaluate", "--data", data, "--no-peers", "--limit", 40)
    assert result.exit_code == 0, result.exception
    figures = dict(line.strip("| ").partition(" | ")[::2] for line in result.stdout.splitlines())
    assert float(figures["AUC, surge_toxicity"]) > 90
    assert figures["Swap test, change in clean comments called abusive"] == "0.0"
