"""The whole of training, from a data folder to a model folder."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from transformers import AutoTokenizer

from replyguard_detector.cascade.networks import TOKENIZER
from replyguard_detector.errors import ReplyguardError
from replyguard_detector.model import MANIFEST
from replyguard_detector.text.tokens import Tokens
from replyguard_research.training.distillation import most_uncertain, run_encoder, with_soft_targets
from replyguard_research.training.encoder import Encoder
from replyguard_research.training.export import export_encoder, export_screener
from replyguard_research.training.fitting import fit, predict
from replyguard_research.training.screener import Screener
from replyguard_research.training.teacher import Teacher
from replyguard_research.training.training_data import TrainingData, load_training_data
from replyguard_research.training.tuning import tune

SCREENER_EPOCHS = 3
# The share of the examples and the learning rate of each in-domain epoch.
EPOCHS = {1: (1.0, 1e-4), 2: (1.0, 1e-4), 3: (0.2, 6e-5)}


def train(
    data: Path, out: Path, work: Path, base: str, teacher: str, share: float, report: Callable[[str], None]
) -> None:
    """Each step keeps its progress in `work`, so a second call carries on where the first stopped."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    draft = work / "model"
    draft.mkdir(parents=True, exist_ok=True)
    report("1/7 Reading the data")
    AutoTokenizer.from_pretrained(base).backend_tokenizer.save(str(draft / TOKENIZER), pretty=False)
    training = load_training_data(data, Tokens(draft / TOKENIZER), share)
    _claim(work, f"{base} {teacher} {share} {len(training.public)} {len(training.own)}")

    encoder = Encoder(base)
    report("2/7 Training the encoder on the public sets")
    train_on_public(encoder, training, work)
    report("3/7 Training the encoder on YouTube comments")
    for epoch in EPOCHS:
        train_in_domain(encoder, training, work, epoch)
    export_encoder(encoder, draft)
    report("4/7 Training the teacher, and labelling with it")
    teacher_labelled = label_with_teacher(teacher, training, work)
    report("5/7 Distilling the teacher into the encoder")
    distil(encoder, teacher_labelled, training, work)
    export_encoder(encoder, draft)
    report("6/7 Training the screener")
    screener = train_screener(encoder, teacher_labelled, training, work)
    export_screener(screener, draft)
    report("7/7 Calibrating")
    write_manifest(screener, training, draft)
    shutil.copytree(draft, out, dirs_exist_ok=True)


def train_on_public(encoder: Encoder, training: TrainingData, work: Path) -> None:
    checkpoint = work / "encoder-public.pt"
    fit(encoder, training.general(), training.tokens, rate=1.5e-4, word_rate=5e-4, checkpoint=checkpoint)


def train_in_domain(encoder: Encoder, training: TrainingData, work: Path, epoch: int) -> None:
    checkpoint = work / f"encoder-youtube-{epoch}.pt"
    share, rate = EPOCHS[epoch]
    examples = training.in_domain(epoch).sample(frac=share, random_state=epoch)
    fit(encoder, examples, training.tokens, rate=rate, word_rate=10 * rate, checkpoint=checkpoint)


def label_with_teacher(base: str, training: TrainingData, work: Path) -> pd.DataFrame:
    """Examples with the teacher's outputs as their targets."""
    teacher = Teacher(base)
    for epoch, (examples, rate) in enumerate(zip(training.for_teacher(), (5e-5, 4e-5), strict=True)):
        retokenised, checkpoint = teacher.retokenised(examples), work / f"teacher-{epoch}.pt"
        fit(
            teacher, retokenised, teacher, rate=rate, word_rate=rate, batch_tokens=1200, checkpoint=checkpoint
        )
    pool = training.pool()
    guesses = _cached(work / "guesses.npy", lambda: run_encoder(work / "model", pool.ids, training.tokens))
    chosen = pd.concat([most_uncertain(pool, guesses), training.to_relabel()], ignore_index=True)
    ids = teacher.retokenised(chosen).ids.tolist()
    return with_soft_targets(
        chosen, _cached(work / "teacher-answers.npy", lambda: predict(teacher, ids, teacher))
    )


def distil(encoder: Encoder, teacher_labelled: pd.DataFrame, training: TrainingData, work: Path) -> None:
    in_domain = training.in_domain(len(EPOCHS) + 1)
    # The teacher labelled few of these, and the encoder must not forget them.
    cases = in_domain[in_domain.source.isin(["written", "templates", "hatemoji_build", "caaldyc"])]
    examples, checkpoint = pd.concat([teacher_labelled, cases]), work / "encoder-distilled.pt"
    fit(encoder, examples, training.tokens, rate=1.3e-4, word_rate=6.5e-4, checkpoint=checkpoint)


def train_screener(
    encoder: Encoder, teacher_labelled: pd.DataFrame, training: TrainingData, work: Path
) -> Screener:
    examples = training.distilled()
    outputs = _cached(
        work / "answers.npy", lambda: run_encoder(work / "model", examples.ids, training.tokens)
    )
    screener = Screener(encoder.words.weight)
    fit(
        screener,
        pd.concat([with_soft_targets(examples, outputs), teacher_labelled] * SCREENER_EPOCHS),
        training.tokens,
        rate=2e-3,
        word_rate=6e-3,
        batch_tokens=2500,
        checkpoint=work / "screener.pt",
    )
    return screener


def write_manifest(screener: Screener, training: TrainingData, folder: Path) -> None:
    validation = training.validation()
    screened = predict(screener, validation.ids.tolist(), training.tokens)
    outputs = run_encoder(folder, validation.ids, training.tokens)
    manifest = tune(validation, screened, outputs[:, -1], outputs[:, :-1])
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def _cached(file: Path, compute: Callable[[], np.ndarray]) -> np.ndarray:
    if not file.exists():
        np.save(draft := file.with_suffix(".draft.npy"), compute())
        draft.replace(file)
    outputs: np.ndarray = np.load(file)
    return outputs


def _claim(work: Path, run: str) -> None:
    """Checkpoints are only of use to the run that saved them."""
    note = work / "run.txt"
    if note.exists() and note.read_text() != run:
        raise ReplyguardError(
            f"{work} holds a run with other data or options. Delete it, or give another --work."
        )
    note.write_text(run)
