"""The training loop of every network. It saves as it goes, and carries on where it stopped."""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, log_softmax
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from replyguard_detector.errors import ReplyguardError
from replyguard_research.datasets.columns import COLUMNS, SCORES, TARGETS, TOPICS, places

SAVE_EVERY_SECONDS = 120
LOSS_WEIGHTS = {"abusive": 1, "insult": 0.2, "identity_attack": 0.3, "sexual": 0.6, "threat": 0.6}
LOSS_WEIGHTS |= {"profanity": 0.2, "spam": 0.5}
# Three times as fast where the processor has it, and far slower where it has not.
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fit(
    network: nn.Module,
    passes: Sequence[pd.DataFrame],
    checkpoint: Path,
    *,
    rate: float,
    word_rate: float,
    batch_tokens: int = 1400,
) -> None:
    """Each pass has `ids`, any of COLUMNS (NaN where unknown), and optionally `weight`.

    For a network that tells languages, `token_languages` has the language of each token, or -1.
    """
    examples = pd.concat(passes, keys=range(len(passes)))
    ids = [network.framed(row) for row in examples.ids]
    targets = torch.tensor(examples.reindex(columns=COLUMNS).to_numpy(np.float32))
    weights = torch.tensor(examples.reindex(columns=["weight"]).weight.fillna(1).to_numpy(np.float32))
    numbers = examples.index.get_level_values(0)
    batches = [
        rows[batch].tolist()
        for rows in (np.flatnonzero(numbers == number) for number in range(len(passes)))
        for batch in batches_by_length([ids[row] for row in rows], batch_tokens)
    ]
    optimisers = _optimisers(network, rate, word_rate)
    peaks = [group["lr"] for optimiser in optimisers for group in optimiser.param_groups]
    parts = [network, *optimisers]
    run = hashlib.sha256(
        repr((ids, rate, word_rate)).encode() + targets.nan_to_num(-1).numpy().round(2).tobytes()
    ).hexdigest()
    done, saved_at = _restore(parts, checkpoint, run), time.monotonic()
    # Restoring replaces an optimiser's groups, so they are taken only now.
    groups = [group for optimiser in optimisers for group in optimiser.param_groups]
    network.train()
    for step in tqdm(range(done, len(batches)), checkpoint.stem, len(batches), initial=done, mininterval=20):
        rows = batches[step]
        torch.default_generator.manual_seed(step)  # Dropout must not depend on where a run was interrupted.
        outputs = _forward(network, [ids[row] for row in rows])
        losses = _losses(outputs, targets[rows]) * weights[rows]
        if "languages" in outputs:
            losses = losses + _language_losses(outputs["languages"], examples.token_languages.iloc[rows])
        # A fixed divisor gives short and long comments the same say, however many fit in a batch.
        (losses.sum() * len(batches) / len(ids)).backward()
        nn.utils.clip_grad_norm_(
            [one for group in optimisers[0].param_groups for one in group["params"]], 2.0
        )
        for group, peak in zip(groups, peaks, strict=True):
            group["lr"] = peak * min((step + 1) / (0.05 * len(batches)), 1 - step / len(batches))
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        is_last = step + 1 == len(batches)
        if is_last or time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
            states = [part.state_dict() for part in parts[: 1 if is_last else None]]
            torch.save({"run": run, "done": step + 1, "parts": states}, checkpoint.with_suffix(".draft"))
            checkpoint.with_suffix(".draft").replace(checkpoint)
            saved_at = time.monotonic()
    network.eval()


def predict(network: nn.Module, ids: Sequence[list[int]]) -> np.ndarray:
    """The logits, a row for each text."""
    framed = [network.framed(row) for row in ids]
    logits = np.zeros((len(framed), len(COLUMNS)), np.float32)
    with torch.inference_mode():
        for rows in tqdm(batches_by_length(framed, 2000), mininterval=20, unit="batch"):
            logits[rows] = _forward(network.eval(), [framed[row] for row in rows])["logits"].numpy()
    return logits


def batches_by_length(ids: Sequence[list[int]], batch_tokens: int) -> list[list[int]]:
    """Rows of like length share a batch, so that little work goes into padding."""
    random = np.random.default_rng(0)
    batches: list[list[int]] = [[]]
    for row in np.argsort([len(row) for row in ids] + random.uniform(0, 1.5, len(ids))).tolist():
        # Very short texts cost more than their tokens suggest, and a huge batch of them is a wasted step.
        if len(batches[-1]) * (len(ids[row]) + 4) >= batch_tokens:
            batches.append([])
        batches[-1].append(row)
    return [batches[index] for index in random.permutation(len(batches))]


def padded(ids: list[list[int]]) -> tuple[Tensor, Tensor]:
    batch = pad_sequence([torch.tensor(row) for row in ids], batch_first=True)
    return batch, torch.arange(batch.shape[1]) < torch.tensor([len(row) for row in ids])[:, None]


def _optimisers(network: nn.Module, rate: float, word_rate: float) -> list[torch.optim.Optimizer]:
    # A batch holds few of the words, and updating only those is far quicker.
    network.words.sparse = True
    dense = {name: one for name, one in network.named_parameters() if one is not network.words.weight}
    # Heads start from nothing, so they need a high rate however low that of the pretrained layers is.
    heads = {"params": [one for name, one in dense.items() if "head" in name], "lr": max(rate, 5e-4)}
    body = {"params": [one for name, one in dense.items() if "head" not in name], "lr": rate}
    return [
        torch.optim.AdamW([heads, body], betas=(0.9, 0.98), fused=True),
        torch.optim.SparseAdam([network.words.weight], lr=word_rate),
    ]


def _forward(network: nn.Module, ids: list[list[int]]) -> dict[str, Tensor]:
    # On texts this short, the fused attention takes a third of the time of a step.
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16), sdpa_kernel(SDPBackend.MATH):
        outputs = network(*padded(ids))
    return {name: output.float() for name, output in outputs.items()}


def _losses(outputs: dict[str, Tensor], targets: Tensor) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    shares = torch.tensor([LOSS_WEIGHTS[name] for name in SCORES]) * known[:, places(SCORES)]

    def of_scores(logits: Tensor) -> Tensor:
        width = min(logits.shape[1], len(SCORES))
        losses = binary_cross_entropy_with_logits(logits[:, :width], targets[:, :width], reduction="none")
        return (losses * shares[:, :width]).sum(1)

    def of_choice(names: list[str]) -> Tensor:
        return -(log_softmax(outputs["logits"][:, places(names)], 1) * targets[:, places(names)]).sum(1)

    # Only abuse has a target.
    losses = of_scores(outputs["logits"]) + 0.5 * targets[:, 0] * of_choice(TARGETS) + 0.4 * of_choice(TOPICS)
    return losses + 0.2 * of_scores(outputs["early"])


def _language_losses(logits: Tensor, languages: pd.Series) -> Tensor:
    wanted = pad_sequence([torch.tensor(row) for row in languages], batch_first=True, padding_value=-1)
    losses = cross_entropy(logits.transpose(1, 2), wanted, ignore_index=-1, reduction="none")
    return 0.4 * losses.sum(1) / (wanted >= 0).sum(1).clamp(min=1)


def _restore(parts: Sequence[nn.Module | torch.optim.Optimizer], checkpoint: Path, run: str) -> int:
    """Load what was saved, and return the number of batches done."""
    if not checkpoint.exists():
        return 0
    saved = torch.load(checkpoint, weights_only=True)
    if saved["run"] != run:
        raise ReplyguardError(f"{checkpoint} is of a run with other data or options. Give another --work.")
    for part, state in zip(parts, saved["parts"], strict=False):
        part.load_state_dict(state)
    return int(saved["done"])
