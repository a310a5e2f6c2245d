"""The whole of training, from a data folder to a model folder."""

import shutil
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from replyguard_research.training.answers import ENCODERS
from replyguard_research.training.model_folder import write_model
from replyguard_research.training.networks.base_models import BaseModel, read_base_model
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.export import Stage, export_encoder
from replyguard_research.training.networks.fitting import fit
from replyguard_research.training.networks.screener import Screener, initial_vectors
from replyguard_research.training.preparation import prepare
from replyguard_research.training.pseudo_labels import with_pseudo_labels
from replyguard_research.training.screener_data import screener_pass
from replyguard_research.training.training_data import TrainingData

PASSES = {"english": 3, "multilingual": 2, "screener": 2}
# The learning rates of the layers and of the word vectors.
RATES = {"english": (1e-4, 4e-4), "multilingual": (1.4e-4, 6e-4)}
# How much of the last pass's change is kept. In English, all of it costs accuracy on real traffic.
LAST_PASS_SHARE = {"english": 0.5, "multilingual": 1.0}
SCREENER_WIDTHS = {"english": 32, "multilingual": 64}


@dataclass
class Run:
    """Each stage keeps its progress in `work`, so a second run carries on where the first stopped."""

    data: Path
    work: Path
    base_names: dict[str, str]  # By encoder.
    share: float

    @cached_property
    def bases(self) -> dict[str, BaseModel]:
        return {encoder: read_base_model(name) for encoder, name in self.base_names.items()}

    @cached_property
    def examples(self) -> TrainingData:
        return TrainingData(self.data, prepare(self.data, self.bases, self.work), self.share)

    def encoder(self, name: str) -> Encoder:
        encoder = Encoder(self.bases[name], self.examples.prepared.vocabulary.spellings[name])
        if not self.bases[name].knows_abuse:
            checkpoint = self.work / f"{name}-public.pt"
            fit(encoder, [self.examples.public_pass(name)], checkpoint, rate=2e-4, word_rate=1e-3)
        passes = [self.examples.own_pass(name, 10 * number) for number in range(PASSES[name])]
        rate, word_rate = RATES[name]
        fit(encoder, passes, self.work / f"{name}.pt", rate=rate, word_rate=word_rate)
        before = deepcopy(encoder.state_dict())
        last = self.examples.last_pass(name, 10 * PASSES[name])
        fit(encoder, [last], self.work / f"{name}-last.pt", rate=rate / 2, word_rate=word_rate / 2)
        for key, weights in encoder.state_dict().items():
            weights.lerp_(before[key], 1 - LAST_PASS_SHARE[name])
        return encoder

    def screener(self) -> Screener:
        torch.manual_seed(0)
        spellings = self.examples.prepared.vocabulary.spellings
        sources = (
            (
                self.bases[name].weights["words.weight"][spellings[name].rows],
                torch.tensor(spellings[name].pieces.astype(int)),
                width,
            )
            for name, width in SCREENER_WIDTHS.items()
        )
        screener = Screener(initial_vectors(sources))
        taught = with_pseudo_labels(self.examples, self.work)
        seeds = [100 * (number + 1) for number in range(PASSES["screener"])]
        passes = [screener_pass(self.examples, taught, seed) for seed in seeds]
        fit(screener, passes, self.work / "screener.pt", rate=2e-3, word_rate=8e-3, batch_tokens=3000)
        return screener


def train(run: Run, out: Path, report: Callable[[str], None]) -> None:
    torch.set_flush_denormal(True)
    run.work.mkdir(parents=True, exist_ok=True)
    report("1/4 Reading the data and building the vocabulary")
    examples = run.examples
    report("2/4 Training the encoders")
    encoders = {name: run.encoder(name) for name in ENCODERS}
    for name, encoder in encoders.items():
        export_encoder(encoder, Stage(), Stage(), run.work / f"{name}.onnx")
    report("3/4 Training the screener")
    screener = run.screener()
    report("4/4 Calibrating")
    write_model(screener, encoders, examples, run.work, draft := run.work / "model")
    shutil.copytree(draft, out, dirs_exist_ok=True)
