"""The models that ours is measured against."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

from replyguard_research.datasets.corpora import key_of

Scorer = Callable[[Sequence[str]], np.ndarray]


class ToxicBert:
    """Detoxify's model, in PyTorch with batches sorted by length."""

    NAME = "unitary/toxic-bert"
    BATCH = 16

    def __init__(self) -> None:
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(self.NAME)
        self._model = AutoModelForSequenceClassification.from_pretrained(self.NAME).eval()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        import torch

        ids = self._tokenizer(list(texts), truncation=True)["input_ids"]
        order = np.argsort([len(row) for row in ids])
        scores = np.zeros(len(texts))
        with torch.inference_mode():
            for start in range(0, len(order), self.BATCH):
                rows = order[start : start + self.BATCH]
                batch = self._tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
                scores[rows] = self._model(**batch).logits[:, 0].sigmoid().numpy()
        return scores


def cached(make_scorer: Callable[[], Scorer], file: Path) -> Scorer:
    """Keeps a slow baseline's scores in a file, and loads the baseline only for new texts."""
    known: dict[str, float] = json.loads(file.read_bytes()) if file.exists() else {}
    make_scorer = cache(make_scorer)

    def score(texts: Sequence[str]) -> np.ndarray:
        new = sorted({text for text in texts if key_of(text) not in known}, key=len)
        for start in tqdm(range(0, len(new), 128), unit="batch", mininterval=5, disable=not new):
            batch = new[start : start + 128]
            known.update(zip(map(key_of, batch), make_scorer()(batch).tolist(), strict=True))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.with_suffix(".draft").write_text(json.dumps(known))
            file.with_suffix(".draft").replace(file)
        return np.array([known[key_of(text)] for text in texts])

    return score


def load_baselines(cache_folder: Path) -> dict[str, Scorer]:
    from profanity_check import predict_prob

    return {
        "toxic-bert": cached(ToxicBert, cache_folder / "toxic-bert.json"),
        "alt-profanity-check": lambda texts: predict_prob(list(texts)),
    }
