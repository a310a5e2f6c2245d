"""One convolution over word vectors, some hundred times cheaper than the encoder."""

import torch
from torch import Tensor, nn

from replyguard_detector.outputs import COLUMNS
from replyguard_research.training.encoder import masked_mean

WIDTH, FILTERS, HIDDEN = 128, 192, 128


class Screener(nn.Module):  # type: ignore[misc]
    def __init__(self, word_vectors: Tensor) -> None:
        """Starts from the main directions of the encoder's word vectors."""
        super().__init__()
        centred = word_vectors.detach() - word_vectors.detach().mean(0)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -WIDTH:]
        width = reduced.shape[1]
        self.words = nn.Embedding.from_pretrained(0.5 * reduced / reduced.std(), freeze=False)
        self.dropout = nn.Dropout(0.15)
        self.trigrams = nn.Linear(3 * width, FILTERS)
        self.hidden = nn.Linear(2 * FILTERS, HIDDEN)
        self.head = nn.Linear(HIDDEN, len(COLUMNS))
        self.evidence = nn.Linear(width, 1)
        nn.init.constant_(self.evidence.bias, -4)

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of all outputs, and the logit of abuse from single tokens, which teaches the spans."""
        vectors = self.words(ids)
        trigrams = torch.cat([vectors[:, :-2], vectors[:, 1:-1], vectors[:, 2:]], 2)
        inner = mask[:, 2:]
        features = self.trigrams(trigrams).relu() * inner[..., None]
        pooled = torch.cat([features.max(1).values, masked_mean(features, inner)], 1)
        evidence = self.evidence(vectors).squeeze(2).masked_fill(mask == 0, -1e4)
        return self.head(self.hidden(self.dropout(pooled)).relu()), evidence.logsumexp(1)
