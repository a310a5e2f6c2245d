"""Cuts comments into windows of tokens, runs the screener on them, and tells their language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Encoding, Tokenizer

from replyguard_detector.runtime import Network

TOKENIZER, SCREENER = "tokenizer.json", "screener.onnx"
_BATCH_TOKENS = 1024  # Larger batches are no quicker, and need more memory.
# The tokenizer refuses these, and a database stores them as U+FFFD.
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Screened:
    """The screener's outputs, with a row for each window. Every text has at least one."""

    first_windows: list[int]  # Of each text.
    starts: list[int]  # Of each window, in its text's tokens.
    ids: list[list[int]]
    outputs: dict[str, np.ndarray]

    def by_text(self, combine: np.ufunc, values: np.ndarray) -> np.ndarray:
        return np.asarray(combine.reduceat(values, self.first_windows))


class Screener:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self._tokenizer = Tokenizer.from_buffer((folder / TOKENIZER).read_bytes())
        self._network = Network(folder / SCREENER)
        self._windows, self._languages = manifest["windows"], manifest["languages"]

    def __call__(self, texts: Sequence[str]) -> Screened:
        first_windows, starts = [], []
        windows: list[list[int]] = []
        for encoding in self._tokenizer.encode_batch_fast([_SURROGATE.sub("\ufffd", text) for text in texts]):
            first_windows.append(len(windows))
            ids = encoding.ids or [0]
            for start, end in self._cuts(ids):
                starts.append(start)
                windows.append(ids[start:end])
        return Screened(first_windows, starts, windows, self._run(windows))

    def wording(self, texts: Sequence[str]) -> np.ndarray:
        """For each text, the mean of its windows' features."""
        screened = self(texts or [""])
        features = screened.outputs["features"]
        means = screened.by_text(np.add, features) / screened.by_text(np.add, np.ones_like(features))
        return np.asarray(means[: len(texts)])

    def tokens(self, text: str) -> Encoding:
        return self._tokenizer.encode(_SURROGATE.sub("\ufffd", text))

    def languages(self, screened: Screened, read: Sequence[str]) -> list[tuple[str | None, bool]]:
        """For each text, its language if that can be told, and whether much of it is in none of `read`."""
        codes, rules = self._languages["codes"], self._languages
        tokens = screened.by_text(np.add, screened.outputs["languages"])
        others = tokens * ~np.isin(codes, read)
        total = tokens.sum(1)
        is_unread = others.sum(1) > np.maximum(rules["unread_share"] * total, rules["unread_tokens"])
        likeliest = np.where(is_unread, others.argmax(1), tokens.argmax(1))
        is_known = is_unread | (tokens.max(1) > rules["known_share"] * total)
        rows = zip(likeliest.tolist(), is_known.tolist(), is_unread.tolist(), strict=True)
        return [(codes[place] if known else None, unread) for place, known, unread in rows]

    def _cuts(self, ids: list[int]) -> Iterator[tuple[int, int]]:
        """At the end of a sentence where there is one. Elsewhere windows overlap, to keep an insult whole."""
        size, overlap, start = self._windows["size"], self._windows["overlap"], 0
        while (left := len(ids) - start) > size:
            # Near the end, halve what is left: a last window of a few words would be read out of context.
            limit = start + min(size, left // 2 + 2 * overlap)
            ends = range(limit, start + size // 3, -1)
            end = next((end for end in ends if ids[end - 1] in self._windows["sentence_ends"]), None)
            yield start, end or limit
            start = end or limit - overlap
        yield start, len(ids)

    def _run(self, windows: list[list[int]]) -> dict[str, np.ndarray]:
        """Only windows of one length share a batch, so there is no padding to change a score."""
        by_length = defaultdict(list)
        for place, ids in enumerate(windows):
            by_length[len(ids)].append(place)
        outputs: dict[str, np.ndarray] = {}
        for length, places in by_length.items():
            for start in range(0, len(places), step := _BATCH_TOKENS // length):
                rows = places[start : start + step]
                # A single row is multiplied by other code, which rounds differently.
                batch = np.array([windows[row] for row in rows] * (2 if len(rows) == 1 else 1), np.int64)
                for name, values in self._network(ids=batch).items():
                    if name not in outputs:
                        width = self._windows["size"] if name == "evidence" else values.shape[1]
                        outputs[name] = np.zeros((len(windows), width), np.float32)
                    outputs[name][rows, : values.shape[1]] = values[: len(rows)]
        return outputs
