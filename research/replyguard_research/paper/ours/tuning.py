"""Tunes the top layers of the detector's encoder on one fold's comments."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from replyguard_research.paper.ours.encodings import ABUSE, TUNED_LAYERS
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.fitting import batches_by_length

RATE = 2e-4
BATCH_TOKENS = 500


def tuned_logits(
    encoder: Encoder, comments: Sequence[Tensor], labels: np.ndarray, train: np.ndarray
) -> np.ndarray:
    """A logit for every comment. Training is one pass, and a training comment's logit is taken just before
    the step that learns from it, so none has seen its own label."""
    top = deepcopy(nn.ModuleList([*encoder.layers[-TUNED_LAYERS:], encoder.head]))
    optimiser = torch.optim.AdamW(top.parameters(), betas=(0.9, 0.98), fused=True)
    logits = np.zeros(len(comments))
    batches = _batches(comments, train)
    for step, rows in enumerate(batches):
        predictions = _forward(top, [comments[row] for row in rows])
        logits[rows] = predictions.detach().numpy()
        loss = binary_cross_entropy_with_logits(
            predictions, torch.tensor(labels[rows]).float(), reduction="sum"
        )
        (loss * len(batches) / len(train)).backward()
        nn.utils.clip_grad_norm_(top.parameters(), 1.0)
        optimiser.param_groups[0]["lr"] = RATE * min(10 * (step + 1), len(batches) - step) / len(batches)
        optimiser.step()
        optimiser.zero_grad()
    with torch.no_grad():
        for rows in _batches(comments, np.setdiff1d(range(len(comments)), train)):
            logits[rows] = _forward(top, [comments[row] for row in rows]).numpy()
    return logits


def _batches(comments: Sequence[Tensor], chosen: np.ndarray) -> list[np.ndarray]:
    return [chosen[batch] for batch in batches_by_length([comments[row] for row in chosen], BATCH_TOKENS)]


def _forward(top: nn.ModuleList, comments: list[Tensor]) -> Tensor:
    *layers, head = top
    states = pad_sequence(comments, batch_first=True)
    mask = pad_sequence(
        [torch.ones(len(comment), dtype=torch.bool) for comment in comments], batch_first=True
    )
    for layer in layers:
        states = layer(states, src_key_padding_mask=~mask)
    return head(states, mask)[:, ABUSE]
