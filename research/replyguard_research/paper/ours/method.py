import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from replyguard_detector.errors import ReplyguardError
from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.ours.abuse import AbuseStack
from replyguard_research.paper.ours.encodings import Encoded, encode_threads
from replyguard_research.paper.ours.topic import TopicStack
from replyguard_research.paper.rows import Row
from replyguard_research.training.networks.base_models import read_base_model
from replyguard_research.training.networks.encoder import Encoder
from replyguard_research.training.pinned_models import ENGLISH
from replyguard_research.training.preparation import VOCABULARY


class Ours:
    def __init__(self, dataset: Dataset, checkpoint: Path) -> None:
        try:
            vocabulary = pickle.loads(checkpoint.with_name(VOCABULARY).read_bytes())
            base, spelling = read_base_model(ENGLISH), vocabulary.spellings["english"]
            self.encoder, self._pretrained = Encoder(base, spelling), Encoder(base, spelling)
            self.encoder.load_state_dict(torch.load(checkpoint, weights_only=True)["parts"][0])
        except (FileNotFoundError, pickle.UnpicklingError, RuntimeError, LookupError, EOFError):
            raise ReplyguardError(
                f"{checkpoint} is not an encoder checkpoint. "
                "Give english-public.pt, in the work folder of `replyguard train`."
            ) from None
        self.dataset, self._tokenizer = dataset, Tokenizer.from_str(vocabulary.file())

    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        stack = self._abuse if row.task == "abuse" else TopicStack(self.dataset, self._general, row.context)
        return (stack.scores(row, fold) for fold in folds)

    @cached_property
    def _abuse(self) -> AbuseStack:
        threads = encode_threads(self.encoder, self._tokenizer, self.dataset)
        return AbuseStack(self.dataset, self.encoder, threads, self._general)

    @cached_property
    def _general(self) -> list[list[Encoded]]:
        """From the pretrained encoder, which knows more about other subjects than the fine-tuned one."""
        return encode_threads(self._pretrained, self._tokenizer, self.dataset)
