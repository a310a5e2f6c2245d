"""The quick reader: two convolutions over word vectors, about a hundred times cheaper than an encoder."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from replyguard_research.datasets.columns import COLUMNS, LANGUAGES

FILTERS, HIDDEN = 160, 128
GAPS = (1, 2)  # How far each convolution looks to either side.


class Screener(nn.Module):  # type: ignore[misc]
    def __init__(self, word_vectors: Tensor) -> None:
        super().__init__()
        width = word_vectors.shape[1]
        self.words = nn.Embedding.from_pretrained(word_vectors.clone(), freeze=False)
        self.dropout = nn.Dropout(0.1)
        self.first, self.second = nn.Linear(3 * width, FILTERS), nn.Linear(3 * FILTERS, FILTERS)
        self.hidden = nn.Linear(2 * FILTERS, HIDDEN)
        self.head = nn.Linear(HIDDEN, len(COLUMNS))
        # Abuse from single tokens, which teaches the spans.
        self.evidence = nn.Linear(width, 1)
        nn.init.constant_(self.evidence.bias, -4)
        # A token's language, from its neighbours and from the whole text.
        self.near_language, self.far_language = (nn.Linear(FILTERS, len(LANGUAGES)) for _ in range(2))

    @staticmethod
    def framed(ids: list[int]) -> list[int]:
        return ids

    def forward(self, ids: Tensor, mask: Tensor) -> dict[str, Tensor]:
        present = mask[..., None]
        vectors = self.words(ids) * present
        if self.training:
            # Losing whole words keeps it from learning single comments by heart.
            vectors = vectors * (torch.rand(*ids.shape, 1) > 0.03)
        features = self.first(_with_neighbours(vectors, GAPS[0])).relu() * present
        features = features + self.second(_with_neighbours(features, GAPS[1])).relu() * present
        mean = features.sum(1) / present.sum(1)
        hidden = self.hidden(self.dropout(torch.cat([features.amax(1), mean], 1))).relu()
        return {
            "logits": self.head(hidden),
            "early": self.evidence(vectors).masked_fill(~present, -1e4).logsumexp(1),
            "languages": self.near_language(features) + self.far_language(mean)[:, None],
        }


def _with_neighbours(values: Tensor, gap: int) -> Tensor:
    padded = pad(values, (0, 0, gap, gap))
    return torch.cat([padded[:, : -2 * gap], values, padded[:, 2 * gap :]], 2)


def initial_vectors(sources: Iterable[tuple[Tensor, Tensor, int]]) -> Tensor:
    """From each encoder's word vectors, its pieces of every token, and how many main directions to take."""
    parts = []
    for vectors, pieces, width in sources:
        centred = vectors - vectors.mean(0)
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
        present = (pieces > 0)[..., None]
        parts.append(0.4 * (reduced[pieces] * present).sum(1) / present.sum(1).clamp(min=1) / reduced.std())
    vectors = torch.cat(parts, 1)
    # Tokens that no encoder spells, such as the letters of other scripts, must still differ.
    return vectors + 0.3 * torch.randn_like(vectors) * (vectors == 0).all(1, keepdim=True)
