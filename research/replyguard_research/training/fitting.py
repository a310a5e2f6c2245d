"""The training loop of every network. It saves as it goes, and carries on where it stopped."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, log_softmax
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from replyguard_detector.outputs import ABUSE, COLUMNS, KINDS, TOPICS

SAVE_EVERY_SECONDS = 90
# Three times as fast where the processor has it, and far slower where it has not.
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Framing(Protocol):
    def framed(self, ids: list[int]) -> list[int]: ...


def fit(
    network: nn.Module,
    examples: pd.DataFrame,
    tokens: Framing,
    *,
    rate: float,
    word_rate: float,
    batch_tokens: int = 900,
    checkpoint: Path | None = None,
) -> None:
    """One pass over `examples`: `ids`, any of COLUMNS (NaN where unknown), and optionally `weight`."""
    ids = [tokens.framed(row) for row in examples.ids]
    targets = torch.tensor(examples.reindex(columns=COLUMNS).to_numpy(np.float32))
    weights = torch.tensor(examples.reindex(columns=["weight"]).weight.fillna(1).to_numpy(np.float32))
    batches = batches_by_length(ids, batch_tokens)
    # A batch holds few of the words, and updating only those is far quicker.
    network.words.sparse = True
    dense = [parameter for parameter in network.parameters() if parameter is not network.words.weight]
    optimisers = [
        torch.optim.AdamW(dense, lr=rate, betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam([network.words.weight], lr=word_rate),
    ]
    parts = [network, *optimisers]
    done = _restore(parts, checkpoint)
    saved_at = time.monotonic()
    network.train()
    for step in tqdm(
        range(done, len(batches)), initial=done, total=len(batches), mininterval=5, unit="batch"
    ):
        pace = min((step + 1) / (0.05 * len(batches)), 1 - step / len(batches))
        rows = batches[step]
        logits, side_logit = _forward(network, [ids[row] for row in rows])
        losses = _losses(logits, side_logit, targets[rows])
        # A fixed divisor gives short and long comments the same say, however many fit in a batch.
        ((losses * weights[rows]).sum() * len(batches) / len(ids)).backward()
        nn.utils.clip_grad_norm_(dense, 2.0)
        for optimiser, peak in zip(optimisers, (rate, word_rate), strict=True):
            optimiser.param_groups[0]["lr"] = peak * pace
            optimiser.step()
            optimiser.zero_grad()
        if checkpoint and (time.monotonic() - saved_at > SAVE_EVERY_SECONDS or step + 1 == len(batches)):
            draft = checkpoint.with_suffix(".draft")
            torch.save({"done": step + 1, "parts": [part.state_dict() for part in parts]}, draft)
            draft.replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()


def predict(network: nn.Module, ids: Sequence[list[int]], tokens: Framing) -> np.ndarray:
    """The logits, a row for each text."""
    framed = [tokens.framed(row) for row in ids]
    logits = np.zeros((len(framed), len(COLUMNS)), np.float32)
    with torch.inference_mode():
        for rows in tqdm(batches_by_length(framed, 2000), mininterval=5, unit="batch"):
            logits[rows] = _forward(network.eval(), [framed[row] for row in rows])[0].numpy()
    return logits


def load_weights(network: nn.Module, checkpoint: Path) -> None:
    _restore([network], checkpoint)


def batches_by_length(ids: Sequence[list[int]], batch_tokens: int) -> list[list[int]]:
    """Rows of like length share a batch, so that little work goes into padding."""
    random = np.random.default_rng(0)
    batches: list[list[int]] = [[]]
    for row in np.argsort([len(row) for row in ids] + random.uniform(0, 2, len(ids))).tolist():
        # Very short texts cost more than their tokens suggest, and a huge batch of them is a wasted step.
        if len(batches[-1]) * (len(ids[row]) + 4) >= batch_tokens:
            batches.append([])
        batches[-1].append(row)
    return [batches[index] for index in random.permutation(len(batches))]


def padded(ids: list[list[int]]) -> tuple[Tensor, Tensor]:
    batch = pad_sequence([torch.tensor(row) for row in ids], batch_first=True)
    return batch, pad_sequence([torch.ones(len(row), dtype=torch.long) for row in ids], batch_first=True)


def _forward(network: nn.Module, ids: list[list[int]]) -> tuple[Tensor, Tensor]:
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
        logits, side_logit = network(*padded(ids))
    return logits.float(), side_logit.float()


def _losses(logits: Tensor, side_logit: Tensor, targets: Tensor) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    binary = binary_cross_entropy_with_logits(logits, targets, reduction="none") * known
    side = binary_cross_entropy_with_logits(side_logit, targets[:, ABUSE], reduction="none") * known[:, ABUSE]
    # Kinds answer "if it is abuse, of which kind", so clean comments say nothing about them.
    kinds = binary[:, KINDS].sum(1) * targets[:, ABUSE]
    topic = -(log_softmax(logits[:, TOPICS], 1) * targets[:, TOPICS]).sum(1)
    return binary[:, ABUSE] + 0.2 * side + 0.25 * kinds + 0.5 * topic


def _restore(parts: Sequence[nn.Module | torch.optim.Optimizer], checkpoint: Path | None) -> int:
    """Load what was saved, and return the number of batches done."""
    if not checkpoint or not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, weights_only=True)
    for part, state in zip(parts, saved["parts"], strict=False):
        part.load_state_dict(state)
    return int(saved["done"])
