"""The whole of training, from a data folder to a model folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd
import torch

from replyguard_research.datasets.columns import READ_LANGUAGES
from replyguard_research.training.distillation import ENCODERS, doubtful, run_encoders, with_soft_targets
from replyguard_research.training.model_folder import write_model
from replyguard_research.training.networks.base_models import BaseModel, read_base_model
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.export import Stage, export_encoder
from replyguard_research.training.networks.fitting import fit, predict
from replyguard_research.training.networks.screener import Screener, initial_vectors
from replyguard_research.training.preparation import cached, prepare
from replyguard_research.training.screener_data import screener_pass
from replyguard_research.training.training_data import TrainingData

# For each of an encoder's passes over our own examples: the rounds of labels in it, and the learning rate.
PASSES = {
    "english": [("round1", 1e-4), ("round[12]", 8e-5)],
    "multilingual": [("round[12]", 1.4e-4), ("round[12]", 9e-5)],
}
DISTILLED = 60_000  # Unlabelled comments on which the screener learns to agree with the encoders.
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
            fit(
                encoder,
                self.examples.public_pass(name),
                self.work / f"{name}-public.pt",
                rate=1.5e-4,
                word_rate=1e-3,
            )
        for number, (rounds, rate) in enumerate(PASSES[name], 1):
            examples = self.examples.own_pass(name, rounds, number)
            fit(encoder, examples, self.work / f"{name}-{number}.pt", rate=rate, word_rate=1e-3)
        examples = self.examples.severe_pass(name, len(PASSES[name]) + 1)
        fit(encoder, examples, self.work / f"{name}-severe.pt", rate=PASSES[name][-1][1], word_rate=2e-3)
        return encoder

    def first_screener(self) -> Screener:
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
        self._fit_screener(screener, screener_pass(self.examples, "round1", 1), 1)
        return screener

    def doubtful_comments(self, screener: Screener) -> pd.DataFrame:
        public, labelled = self.examples.public(), self.examples.labelled("round*")
        pool = public[public.language.isin(READ_LANGUAGES) & ~public.key.isin(labelled.key)]
        # The sets of other languages stand in for their traffic, of which there is little.
        pool = pool[~pool.source.str.startswith("train/")]
        return doubtful(pool, predict(screener, pool.ids.tolist()), int(DISTILLED * self.share))

    def distil(self, screener: Screener) -> None:
        chosen = cached(self.work / "doubtful.pickle", lambda: self.doubtful_comments(screener))
        distilled = with_soft_targets(chosen, run_encoders(self.work, chosen)[:, -1])
        severe = [self.examples.severe_pass(name, 0) for name in ENCODERS]
        self._fit_screener(screener, screener_pass(self.examples, "round*", 2, distilled, *severe), 2)

    def _fit_screener(self, screener: Screener, examples: pd.DataFrame, number: int) -> None:
        fit(
            screener,
            examples,
            self.work / f"screener-{number}.pt",
            rate=2e-3,
            word_rate=8e-3,
            batch_tokens=3000,
        )


def train(run: Run, out: Path, report: Callable[[str], None]) -> None:
    torch.set_flush_denormal(True)
    run.work.mkdir(parents=True, exist_ok=True)
    report("1/5 Reading the data and building the vocabulary")
    examples = run.examples
    report("2/5 Training the encoders")
    encoders = {name: run.encoder(name) for name in ENCODERS}
    for name, encoder in encoders.items():
        export_encoder(encoder, Stage(), Stage(), run.work / f"{name}.onnx")
    report("3/5 Training the screener")
    screener = run.first_screener()
    report("4/5 Distilling the encoders into the screener")
    run.distil(screener)
    report("5/5 Calibrating")
    write_model(screener, encoders, examples, run.work, draft := run.work / "model")
    shutil.copytree(draft, out, dirs_exist_ok=True)
