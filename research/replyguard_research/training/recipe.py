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
from replyguard_research.training.distillation import ask_encoder, doubtful, taught
from replyguard_research.training.encoder import Encoder
from replyguard_research.training.export import export_encoder, export_screener
from replyguard_research.training.fitting import fit, predict
from replyguard_research.training.lessons import Lessons, gather_lessons
from replyguard_research.training.screener import Screener
from replyguard_research.training.teacher import Teacher
from replyguard_research.training.tuning import tune

SCREENER_PASSES = 3
# The share of its lesson and the learning rate of each pass after the first. The last only polishes.
LAPS = {1: (1.0, 1e-4), 2: (1.0, 1e-4), 3: (0.2, 6e-5)}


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
    lessons = gather_lessons(data, Tokens(draft / TOKENIZER), share)
    _claim(work, f"{base} {teacher} {share} {len(lessons.public)} {len(lessons.own)}")

    encoder = Encoder(base)
    report("2/7 Teaching the encoder the public sets")
    teach_in_general(encoder, lessons, work)
    report("3/7 Teaching the encoder YouTube comments")
    for lap in LAPS:
        teach_in_particular(encoder, lessons, work, lap)
    export_encoder(encoder, draft)
    report("4/7 Training the teacher, and asking it")
    tutorial = ask_teacher(teacher, lessons, work)
    report("5/7 Teaching the encoder the teacher's answers")
    tutor(encoder, tutorial, lessons, work)
    export_encoder(encoder, draft)
    report("6/7 Teaching the screener")
    screener = teach_screener(encoder, tutorial, lessons, work)
    export_screener(screener, draft)
    report("7/7 Calibrating")
    write_manifest(screener, lessons, draft)
    shutil.copytree(draft, out, dirs_exist_ok=True)


def teach_in_general(encoder: Encoder, lessons: Lessons, work: Path) -> None:
    checkpoint = work / "encoder-public.pt"
    fit(encoder, lessons.general(), lessons.tokens, rate=1.5e-4, word_rate=5e-4, checkpoint=checkpoint)


def teach_in_particular(encoder: Encoder, lessons: Lessons, work: Path, lap: int) -> None:
    checkpoint = work / f"encoder-youtube-{lap}.pt"
    share, rate = LAPS[lap]
    examples = lessons.particular(lap).sample(frac=share, random_state=lap)
    fit(encoder, examples, lessons.tokens, rate=rate, word_rate=10 * rate, checkpoint=checkpoint)


def ask_teacher(base: str, lessons: Lessons, work: Path) -> pd.DataFrame:
    """Examples with the teacher's answers as their targets."""
    teacher = Teacher(base)
    for lap, (examples, rate) in enumerate(zip(lessons.for_teacher(), (5e-5, 4e-5), strict=True)):
        lesson, checkpoint = teacher.retokenised(examples), work / f"teacher-{lap}.pt"
        fit(teacher, lesson, teacher, rate=rate, word_rate=rate, batch_tokens=1200, checkpoint=checkpoint)
    browsed = lessons.browsed()
    guesses = _once(work / "guesses.npy", lambda: ask_encoder(work / "model", browsed.ids, lessons.tokens))
    questions = pd.concat([doubtful(browsed, guesses), lessons.reviewed()], ignore_index=True)
    ids = teacher.retokenised(questions).ids.tolist()
    return taught(questions, _once(work / "teacher-answers.npy", lambda: predict(teacher, ids, teacher)))


def tutor(encoder: Encoder, tutorial: pd.DataFrame, lessons: Lessons, work: Path) -> None:
    particular = lessons.particular(len(LAPS) + 1)
    # What the tutorial has little or nothing of must not be forgotten.
    cases = particular[particular.source.isin(["written", "templates", "hatemoji_build", "caaldyc"])]
    examples, checkpoint = pd.concat([tutorial, cases]), work / "encoder-tutored.pt"
    fit(encoder, examples, lessons.tokens, rate=1.3e-4, word_rate=6.5e-4, checkpoint=checkpoint)


def teach_screener(encoder: Encoder, tutorial: pd.DataFrame, lessons: Lessons, work: Path) -> Screener:
    examples = lessons.distilled()
    answers = _once(work / "answers.npy", lambda: ask_encoder(work / "model", examples.ids, lessons.tokens))
    screener = Screener(encoder.words.weight)
    fit(
        screener,
        pd.concat([taught(examples, answers), tutorial] * SCREENER_PASSES),
        lessons.tokens,
        rate=2e-3,
        word_rate=6e-3,
        batch_tokens=2500,
        checkpoint=work / "screener.pt",
    )
    return screener


def write_manifest(screener: Screener, lessons: Lessons, folder: Path) -> None:
    validation = lessons.validation()
    screened = predict(screener, validation.ids.tolist(), lessons.tokens)
    answers = ask_encoder(folder, validation.ids, lessons.tokens)
    manifest = tune(validation, screened, answers[:, -1], answers[:, :-1])
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")


def _once(file: Path, ask: Callable[[], np.ndarray]) -> np.ndarray:
    if not file.exists():
        np.save(draft := file.with_suffix(".draft.npy"), ask())
        draft.replace(file)
    answers: np.ndarray = np.load(file)
    return answers


def _claim(work: Path, run: str) -> None:
    """Checkpoints are only of use to the run that saved them."""
    note = work / "run.txt"
    if note.exists() and note.read_text() != run:
        raise ReplyguardError(
            f"{work} holds a run with other data or options. Delete it, or give another --work."
        )
    note.write_text(run)
