"""A network too large to ship. It is trained on the same data, and labels more text for the encoder."""

import pandas as pd
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from replyguard_detector.outputs import ABUSE, COLUMNS
from replyguard_research.training.encoder import NO_DROPOUT, masked_mean


class Teacher(nn.Module):  # type: ignore[misc]
    def __init__(self, base: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.body = AutoModel.from_pretrained(base, add_pooling_layer=False, **NO_DROPOUT)
        self.words = self.body.embeddings.word_embeddings
        self.head = nn.Linear(self.body.config.hidden_size, len(COLUMNS))
        # The lowest layers have little to learn, and leaving them saves a sixth of the time.
        layers = self.body.encoder.layer
        for part in (self.body.embeddings, layers[: len(layers) // 4]):
            part.requires_grad_(False)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.head(masked_mean(self.body(input_ids=ids, attention_mask=mask).last_hidden_state, mask))
        return logits, logits[:, ABUSE]

    def retokenised(self, examples: pd.DataFrame) -> pd.DataFrame:
        """The same normalised texts, in the teacher's own vocabulary."""
        return examples.assign(ids=self.tokenizer(examples.plain.tolist(), truncation=True)["input_ids"])

    @staticmethod
    def framed(ids: list[int]) -> list[int]:
        """Its tokenizer has marked the start and the end already."""
        return ids
