"""A small pretrained transformer with a head for each output. It reads what the screener is unsure of."""

import torch
from torch import Tensor, nn

from replyguard_research.datasets.columns import COLUMNS, KINDS, SCORES, places
from replyguard_research.training.networks.base_models import BaseModel
from replyguard_research.training.tokenizer.vocabulary import Spelling

EARLY_LAYERS = 2  # After these, a plainly clean comment may leave.


class Head(nn.Module):  # type: ignore[misc]
    """Each output weighs the tokens in its own way, so that calm words need not dilute a threat."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.values, self.attention = nn.Linear(width, len(COLUMNS)), nn.Linear(width, len(COLUMNS))
        for parameter in self.parameters():
            nn.init.zeros_(parameter)
        nn.init.constant_(self.values.bias[1 : len(SCORES)], -2.5)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        shares = self.attention(states).masked_fill(~mask[..., None], -1e4).softmax(1)
        return (shares * self.values(states)).sum(1)


class Encoder(nn.Module):  # type: ignore[misc]
    def __init__(self, base: BaseModel, spelling: Spelling) -> None:
        super().__init__()
        self.spelling = spelling
        weights = dict(base.weights)
        self.words = nn.Embedding.from_pretrained(weights.pop("words.weight")[spelling.rows], freeze=False)
        self.positions = nn.Parameter(weights["positions"].clone())
        inner, width = weights["layers.0.linear1.weight"].shape
        self.norm = nn.LayerNorm(width, eps=1e-12)
        # So few passes leave little room to overfit, and dropout is slow on a CPU.
        options = {"dropout": 0.0, "activation": "gelu", "layer_norm_eps": 1e-12, "batch_first": True}
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(width, base.heads, inner, **options)
            for name in weights
            if name.endswith("linear1.weight")
        )
        self.head, self.early_head = Head(width), Head(width)
        self.load_state_dict(weights, strict=False)
        if base.knows_abuse:
            self.head.values.weight.data[: places(KINDS).stop] = weights["abuse_direction"]

    def framed(self, ids: list[int]) -> list[int]:
        return self.spelling.framed(ids)

    def states(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """Before the first layer, and after each."""
        positions = self.positions[torch.arange(ids.shape[1]).clamp(max=len(self.positions) - 1)]
        states = [self.norm(self.words(ids) + positions)]
        for layer in self.layers:
            states.append(layer(states[-1], src_key_padding_mask=~mask))
        return states

    def forward(self, ids: Tensor, mask: Tensor) -> dict[str, Tensor]:
        states = self.states(ids, mask)
        return {"logits": self.head(states[-1], mask), "early": self.early_head(states[EARLY_LAYERS], mask)}
