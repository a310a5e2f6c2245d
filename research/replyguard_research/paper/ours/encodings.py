"""Every text of the dataset, read once by an encoder. No label is involved, so all folds share the work."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import normalize
from tqdm import tqdm

from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.datasets.columns import COLUMNS
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.networks.fitting import batches_by_length, padded
from replyguard_research.training.preparation import WINDOW

ABUSE = COLUMNS.index("abusive")
TUNED_LAYERS = 2


@dataclass(frozen=True)
class Encoded:
    """One text."""

    states: Tensor  # Of its tokens, as they enter the layers that are tuned.
    meaning: np.ndarray  # The last layer's mean, of length one.
    logit: float  # Of abuse.


def encode_threads(encoder: Encoder, tokenizer: Tokenizer, dataset: Dataset) -> list[list[Encoded]]:
    """For each thread, its comment and then its replies. An empty reply stands in where there is none."""
    threads = [
        [comment, *(replies or [""])]
        for comment, replies in zip(dataset.comments, dataset.replies, strict=True)
    ]
    ids = [encoder.framed(text.ids[:WINDOW]) for text in tokenizer.encode_batch_fast(list(chain(*threads)))]
    encoded = {}
    with torch.no_grad():
        for rows in tqdm(batches_by_length(ids, 1000), "encoding", unit="batch", mininterval=2):
            batch, mask = padded([ids[row] for row in rows])
            layers = encoder.eval().states(batch, mask)
            outputs = (
                layers[-1 - TUNED_LAYERS],
                normalize((layers[-1] * mask[..., None]).sum(1)).numpy(),
                encoder.head(layers[-1], mask)[:, ABUSE].tolist(),
            )
            for row, states, meaning, logit in zip(rows, *outputs, strict=True):
                encoded[row] = Encoded(states[: len(ids[row])].clone(), meaning, logit)
    in_order = map(encoded.__getitem__, sorted(encoded))
    return [[next(in_order) for _ in thread] for thread in threads]
