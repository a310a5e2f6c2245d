"""Tunes the encoder's top layers on one fold's comments."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from replyguard_detector.outputs import ABUSE
from replyguard_detector.paper.ours.encodings import TUNED_LAYERS
from replyguard_detector.training.encoder import Encoder, masked_mean
from replyguard_detector.training.fitting import batches_by_length

RATE = 2e-4
BATCH_TOKENS = 500


class TunedTop(nn.Module):  # type: ignore[misc]
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.layers, self.head = deepcopy(encoder.bert.encoder.layer[-TUNED_LAYERS:]), deepcopy(encoder.head)

    def forward(self, comments: list[Tensor]) -> Tensor:
        states = pad_sequence(comments, batch_first=True)
        mask = pad_sequence([torch.ones(len(comment)) for comment in comments], batch_first=True)
        for layer in self.layers:
            states = layer(states, mask.log()[:, None, None, :])
        return self.head(masked_mean(states, mask))[:, ABUSE]

    def fit(self, comments: Sequence[Tensor], labels: np.ndarray) -> None:
        """One pass."""
        batches = batches_by_length(comments, BATCH_TOKENS)
        optimiser = torch.optim.AdamW(self.parameters(), betas=(0.9, 0.98), fused=True)
        targets = torch.tensor(labels, dtype=torch.float32)
        for step, rows in enumerate(batches):
            optimiser.param_groups[0]["lr"] = RATE * min(
                10 * (step + 1) / len(batches), 1 - step / len(batches)
            )
            loss = binary_cross_entropy_with_logits(
                self([comments[row] for row in rows]), targets[rows], reduction="sum"
            )
            (loss * len(batches) / len(comments)).backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()

    def logits(self, comments: Sequence[Tensor]) -> np.ndarray:
        logits = np.zeros(len(comments))
        with torch.no_grad():
            for rows in batches_by_length(comments, BATCH_TOKENS):
                logits[rows] = self([comments[row] for row in rows]).numpy()
        return logits
