"""The whole of training, from a data folder to a model folder."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import torch

from replyguard_research.training.answers import ENCODERS
from replyguard_research.training.model_folder import write_model
from replyguard_research.training.networks.base_models import BaseModel, read_base_model
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.export import Stage, export_encoder
from replyguard_research.training.networks.fitting import fit
from replyguard_research.training.networks.screener import Screener, initial_vectors
from replyguard_research.training.preparation import prepare
from replyguard_research.training.screener_data import screener_pass
from replyguard_research.training.training_data import Focus, TrainingData

# For each of an encoder's first passes over our own examples: the rounds of labels, and the learning rate.
PASSES = {
    "english": [("round1", 1e-4), ("round[12]", 8e-5)],
    "multilingual": [("round[12]", 1.4e-4), ("round[12]", 9e-5)],
}
# Then each round of labels corrects the model that picked it.
FOCUSED_PASSES = {
    "english": [(Focus(3, new=1, rare=1, rest=0.4), 8e-5), (Focus(4, new=2, rare=0.25, rest=0.17), 4e-5)],
    "multilingual": [
        (Focus(3, new=1, rare=1, rest=0.4), 1.1e-4),
        (Focus(4, new=1.5, rare=0.25, rest=0.15), 6e-5),
    ],
}
SCREENER_FOCUS = [Focus(3, new=0.3, rare=1, rest=0.12), Focus(4, new=2, rare=1, rest=0.12)]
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
        for stage, examples, rate, word_rate in self._passes(name):
            fit(encoder, examples, self.work / f"{name}-{stage}.pt", rate=rate, word_rate=word_rate)
        return encoder

    def _passes(self, name: str) -> Iterator[tuple[str, pd.DataFrame, float, float]]:
        """Each with its name, and its learning rates for the layers and for the word vectors."""
        source, is_untrained = self.examples, not self.bases[name].knows_abuse
        if is_untrained:
            yield "public", source.public_pass(name, 1, 0), 1.5e-4, 1e-3
        for number, (rounds, rate) in enumerate(PASSES[name], 1):
            yield str(number), source.own_pass(name, rounds, number), rate, 1e-3
        if is_untrained:
            yield "public-2", source.public_pass(name, 1.5, 1), 1.2e-4, 5e-4
        for focus, rate in FOCUSED_PASSES[name]:
            yield str(focus.round), source.focused_pass(name, focus, focus.round), rate, 4 * rate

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
        for number, examples in enumerate(self._screener_passes(), 1):
            checkpoint = self.work / f"screener-{number}.pt"
            fit(screener, examples, checkpoint, rate=2e-3, word_rate=8e-3, batch_tokens=3000)
        return screener

    def _screener_passes(self) -> Iterator[pd.DataFrame]:
        yield screener_pass(self.examples, "round1", 1)
        for number, focus in enumerate(SCREENER_FOCUS, 2):
            seeds = (10 * number, 10 * number + 1)
            more = [self.examples.focused_pass(name, focus, seed) for name in ENCODERS for seed in seeds]
            yield screener_pass(self.examples, f"round[1-{focus.round}]", number, *more)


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
