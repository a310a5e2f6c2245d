from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from pickle import UnpicklingError

import numpy as np
import transformers

from replyguard_detector.errors import ReplyguardError
from replyguard_research.datasets.caaldyc import Dataset
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.ours.abuse import AbuseStack
from replyguard_research.paper.ours.encodings import Encoded, encode_threads
from replyguard_research.paper.ours.topic import TopicStack
from replyguard_research.paper.rows import Row
from replyguard_research.training.encoder import Encoder
from replyguard_research.training.fitting import load_weights


class Ours:
    def __init__(self, dataset: Dataset, checkpoint: Path) -> None:
        transformers.logging.disable_progress_bar()
        self.dataset, self.encoder = dataset, Encoder()
        try:
            load_weights(self.encoder, checkpoint)
        except (UnpicklingError, RuntimeError, LookupError, EOFError):
            raise ReplyguardError(
                f"{checkpoint} is not an encoder checkpoint. Give encoder-public.pt from `replyguard train`."
            ) from None

    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        stack = self._abuse if row.task == "abuse" else TopicStack(self.dataset, self._general, row.context)
        return (stack.scores(row, fold) for fold in folds)

    @cached_property
    def _abuse(self) -> AbuseStack:
        return AbuseStack(self.dataset, self.encoder, self._general)

    @cached_property
    def _general(self) -> list[list[Encoded]]:
        """From the pretrained encoder, which knows more about other subjects than the fine-tuned one."""
        return encode_threads(Encoder(), self.dataset)
