"""Runs experiments, and keeps each one's predictions so that a later run need not repeat it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from tqdm import tqdm

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.caaldyc_setup import CLASSES
from replyguard_research.paper.classifiers.glove import Glove
from replyguard_research.paper.classifiers.ngrams import VOTERS, Ngrams
from replyguard_research.paper.folds import Method, folds_for
from replyguard_research.paper.predictions import Predictions
from replyguard_research.paper.rows import NETWORKS, Row, choose_rows


@dataclass
class Benchmark:
    dataset: Dataset
    folder: Path
    glove: Glove | None = None
    encoder: Path | None = None
    jobs: int = 1

    def run(self, rows: Sequence[Row]) -> dict[Row, Predictions]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return {row: self._predictions(row, f"[{number}/{len(rows)}]") for number, row in enumerate(rows, 1)}

    def finished(self) -> dict[Row, Predictions]:
        """Every row that this or an earlier run made from the same inputs."""
        return self.run([row for row in choose_rows([], []) if self._file(row).exists()])

    def _predictions(self, row: Row, place: str) -> Predictions:
        file = self._file(row)
        if file.exists():
            return Predictions.load(file)
        if row.classifier == "voting":
            predictions = Predictions.vote(
                [self._predictions(replace(row, classifier=voter), place) for voter in VOTERS]
            )
        else:
            folds = folds_for(row, self.dataset)
            scores = tqdm(
                self._method(row).predict(row, folds), f"{place} {row.name}", len(folds), unit="fold"
            )
            predictions = Predictions.gather(
                (len(self.dataset.comments), len(CLASSES[row.task])), folds, scores
            )
        predictions.save(file)
        return predictions

    def _file(self, row: Row) -> Path:
        """Named after all that the row's predictions depend on."""
        parts = [self.dataset.fingerprint, version("replyguard"), version("scikit-learn")]
        if row.needs_glove and self.glove:
            parts += [self.glove.fingerprint, version("keras")]
        if row.is_ours:
            parts.append(self._encoder_fingerprint)
        fingerprint = hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
        return self.folder / f"{row.name.replace(' ', '_')}_{fingerprint}.npz"

    def _method(self, row: Row) -> Method:
        if row.is_ours:
            return self._ours
        if not row.needs_glove:
            return Ngrams(self.dataset, self.jobs)
        assert self.glove
        if row.classifier in NETWORKS:
            from replyguard_research.paper.classifiers.networks import Networks

            return Networks(self.glove)
        return self.glove

    @cached_property
    def _ours(self) -> Method:
        from replyguard_research.paper.ours.method import Ours

        assert self.encoder
        return Ours(self.dataset, self.encoder)

    @cached_property
    def _encoder_fingerprint(self) -> str:
        if not self.encoder:
            return ""
        with self.encoder.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
