"""A small pretrained transformer with a head for each output."""

from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import BertModel

from replyguard_detector.outputs import COLUMNS

BASE = "sentence-transformers/all-MiniLM-L6-v2"
# Layers after which a plainly clean comment may leave.
EARLY_LAYERS = 2
# So few passes leave little room to overfit, and dropout is slow on a CPU.
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Encoder(nn.Module):  # type: ignore[misc]
    def __init__(self, base: str | Path = BASE) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(base, **NO_DROPOUT)
        self.bert.pooler = None
        self.words = self.bert.embeddings.word_embeddings
        self.head = nn.Linear(self.bert.config.hidden_size, len(COLUMNS))
        self.early_head = nn.Linear(self.bert.config.hidden_size, 1)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of all outputs, and the early layers' logit of abuse."""
        states = self.bert(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        early = self.early_head(masked_mean(states[EARLY_LAYERS], mask))
        return self.head(masked_mean(states[-1], mask)), torch.squeeze(early, 1)
