"""Every text of the dataset, read once by an encoder. No label is involved, so all folds share the work."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from replyguard_detector.cascade.networks import TOKENIZER
from replyguard_detector.model import find_folder
from replyguard_detector.outputs import ABUSE
from replyguard_detector.paper.dataset import Dataset
from replyguard_detector.text.tokens import Tokens
from replyguard_detector.training.encoder import Encoder, masked_mean
from replyguard_detector.training.fitting import batches_by_length, padded

TUNED_LAYERS = 2


@dataclass(frozen=True)
class Encodings:
    """Of texts in a row."""

    means: np.ndarray  # The last layer, averaged over tokens.
    logits: np.ndarray  # Of abuse.
    lengths: np.ndarray  # In tokens.


@dataclass(frozen=True)
class EncodedThreads:
    comments: Encodings
    replies: list[Encodings]
    lower_states: list[Tensor]  # Each comment's tokens as they enter the layers that are tuned.


def encode_threads(encoder: Encoder, dataset: Dataset) -> EncodedThreads:
    tokens = Tokens(find_folder(None) / TOKENIZER)
    texts = [tokens.normalise(text) for text in chain(dataset.comments, *dataset.replies)]
    ids = [tokens.framed(row) for row in tokens.ids(texts)]
    means, lower_states = torch.zeros(len(ids), encoder.head.in_features), {}
    with torch.no_grad():
        for rows in tqdm(batches_by_length(ids, 1000), "encoding", unit="batch", mininterval=2):
            batch, mask = padded([ids[row] for row in rows])
            states = encoder.eval().bert(batch, attention_mask=mask, output_hidden_states=True).hidden_states
            means[rows] = masked_mean(states[-1], mask)
            for row, lower in zip(rows, states[-1 - TUNED_LAYERS], strict=True):
                if row < len(dataset.comments):
                    lower_states[row] = lower[: len(ids[row])].clone()
        columns = means.numpy(), encoder.head(means)[:, ABUSE].numpy(), np.array([len(row) for row in ids])
    ends = np.cumsum([len(dataset.comments), *map(len, dataset.replies)])[:-1]
    comments, *replies = map(Encodings, *(np.split(column, ends) for column in columns))
    return EncodedThreads(comments, replies, [lower_states[row] for row in sorted(lower_states)])
