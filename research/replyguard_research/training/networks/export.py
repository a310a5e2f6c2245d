"""Writes the trained networks as ONNX graphs, with their gates, blends and calibration inside."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from torch import nn

from replyguard_research.datasets.columns import COLUMNS, KINDS, LANGUAGES, SCORES, TARGETS, TOPICS, places
from replyguard_research.training.networks.encoder import EARLY_LAYERS, Encoder, Head
from replyguard_research.training.networks.graph import FLOAT, INT64, Graph
from replyguard_research.training.networks.screener import GAPS, Screener
from replyguard_research.training.tokenizer.vocabulary import Vocabulary

# An encoder reads a window of which this share, or this many tokens, is in its languages.
ROUTED_SHARE, ROUTED_TOKENS = 0.3, 3.5
# A token is marked if its evidence is damning anywhere, or nearly the strongest in its window.
DAMNING, NEARLY = -0.5, 1.0


@dataclass(frozen=True)
class Stage:
    """A stage's log-odds: `screener's logits @ of_screener + encoder's logits @ of_encoder + shift`."""

    of_screener: np.ndarray = field(default_factory=lambda: np.zeros((len(COLUMNS), len(COLUMNS))))
    of_encoder: np.ndarray = field(default_factory=lambda: np.eye(len(COLUMNS)))
    shift: np.ndarray = field(default_factory=lambda: np.zeros(len(COLUMNS)))
    # The next stage runs if any column's log-odds reach its gate.
    gates: np.ndarray = field(default_factory=lambda: np.full(len(COLUMNS), -np.inf))


def export_screener(screener: Screener, vocabulary: Vocabulary, stage: Stage, file: Path) -> None:
    """Takes `ids`, a batch of windows of one length."""
    graph = Graph()
    vectors = graph.lookup(screener.words.weight, "ids")
    features = _convolution(graph, screener.first, vectors, GAPS[0])
    features = graph.add("Add", features, _convolution(graph, screener.second, features, GAPS[1]))
    highest, mean = (graph.add(pool, features, axes=[1], keepdims=0) for pool in ("ReduceMax", "ReduceMean"))
    hidden = graph.add("Relu", graph.linear(screener.hidden, graph.add("Concat", highest, mean, axis=1)))
    logits = graph.linear(screener.head, hidden)
    log_odds = graph.add("Add", graph.add("MatMul", logits, stage.of_screener), stage.shift)

    far = graph.add("Unsqueeze", graph.linear(screener.far_language, mean), [1])
    by_token = graph.add(
        "Softmax", graph.add("Add", graph.linear(screener.near_language, features), far), axis=2
    )
    wording = graph.look_up_floats(vocabulary.is_wording()[:, None], "ids")
    languages = graph.add("ReduceSum", graph.add("Mul", by_token, wording), [1], keepdims=0)

    is_punctuation = np.array(
        [token.isascii() and not any(map(str.isalnum, token)) for token in vocabulary.tokens]
    )
    evidence = graph.add("Squeeze", graph.linear(screener.evidence, vectors), [2])
    outputs = {
        "probabilities": _probabilities(graph, log_odds),
        "languages": languages,
        "subject": graph.add("ReduceMax", graph.look_up_floats(vocabulary.names_subject(), "ids"), axes=[1]),
        "routes": graph.add("Mul", _routes(graph, languages), _passes(graph, log_odds, stage)),
        "logits": logits,
        "evidence": graph.add(
            "Sub", evidence, graph.look_up_floats(100 * is_punctuation.astype(np.uint8), "ids")
        ),
        "features": graph.add(
            "Concat", hidden, graph.add("ReduceMean", vectors, axes=[1], keepdims=0), axis=1
        ),
    }
    graph.save(file, {"ids": INT64}, outputs)


def export_encoder(encoder: Encoder, early: Stage, last: Stage, file: Path) -> None:
    """Takes one window's `ids`, and the screener's `logits` and `evidence` for it, each as a batch of one."""
    graph = Graph()
    pieces = graph.add("Cast", graph.add("Gather", encoder.spelling.pieces, "ids"), to=INT64)
    present = graph.add("Greater", pieces, 0)
    framed = graph.add(
        "Concat", [1], graph.add("Compress", pieces, graph.add("Reshape", present, [-1])), [2], axis=0
    )
    positions = graph.add(
        "Min", graph.add("Range", 0, graph.add("Size", framed), 1), len(encoder.positions) - 1
    )
    vectors = graph.lookup(encoder.words.weight, graph.add("Unsqueeze", framed, [0]))
    states = _add_and_norm(
        graph,
        encoder.norm,
        vectors,
        graph.add("Gather", encoder.positions, graph.add("Unsqueeze", positions, [0])),
    )
    for layer in encoder.layers[:EARLY_LAYERS]:
        states = _layer(graph, layer, states)
    early_odds = _blend(graph, early, _head(graph, encoder.early_head, states)[0])

    def read_on() -> list[str]:
        upper = states
        for layer in encoder.layers[EARLY_LAYERS:]:
            upper = _layer(graph, layer, upper)
        logits, shares = _head(graph, encoder.head, upper)
        # The screener knows which words hurt in general, and the encoder's attention which of them hurt here.
        attention = graph.add("Log", graph.add("Gather", graph.add("Squeeze", shares, [0]), 0, axis=1))
        attention = graph.add("Sub", attention, graph.add("ReduceMean", attention))
        counts = graph.add("ReduceSum", graph.add("Cast", present, to=INT64), [2], keepdims=0)
        first_pieces = graph.add("Add", graph.add("CumSum", counts, 1, exclusive=1), 1)
        evidence = graph.add(
            "Add", "evidence", graph.add("Mul", graph.add("Gather", attention, first_pieces), 0.7)
        )
        return [_blend(graph, last, logits), evidence]

    is_doubtful = graph.add("Greater", _passes(graph, early_odds, early), 0.5)
    log_odds, evidence = graph.either(is_doubtful, read_on, lambda: [early_odds, "evidence"])
    enough = graph.add("Min", graph.add("Sub", graph.add("ReduceMax", evidence), NEARLY), DAMNING)
    marks = graph.add("Cast", graph.add("GreaterOrEqual", evidence, enough), to=FLOAT)
    outputs = {
        "probabilities": _probabilities(graph, log_odds),
        "marks": marks,
        "early": early_odds,
        "last": log_odds,
    }
    graph.save(file, {"ids": INT64, "logits": FLOAT, "evidence": FLOAT}, outputs)


def _convolution(graph: Graph, layer: nn.Linear, values: str, gap: int) -> str:
    padded = graph.add("Pad", values, [0, gap, 0, 0, gap, 0])
    before, after = (
        graph.add("Slice", padded, [0], [-2 * gap], [1]),
        graph.add("Slice", padded, [2 * gap], [2**30], [1]),
    )
    return graph.add("Relu", graph.linear(layer, graph.add("Concat", before, values, after, axis=2)))


def _routes(graph: Graph, languages: str) -> str:
    """A column for the English encoder and one for the other. Text without words goes to the first."""
    is_english = np.array(LANGUAGES) == "en"
    tokens = graph.add("MatMul", languages, np.stack([is_english, ~is_english], 1).astype(float))
    needed = graph.add(
        "Min", graph.add("Mul", graph.add("ReduceSum", tokens, [1]), ROUTED_SHARE), ROUTED_TOKENS
    )
    return graph.add("Cast", graph.add("Greater", graph.add("Add", tokens, [0.01, -0.01]), needed), to=FLOAT)


def _passes(graph: Graph, log_odds: str, stage: Stage) -> str:
    return graph.add(
        "ReduceMax", graph.add("Cast", graph.add("Greater", log_odds, stage.gates), to=FLOAT), axes=[1]
    )


def _blend(graph: Graph, stage: Stage, logits: str) -> str:
    parts = graph.add("MatMul", "logits", stage.of_screener), graph.add("MatMul", logits, stage.of_encoder)
    return graph.add("Sum", *parts, stage.shift)


def _probabilities(graph: Graph, log_odds: str) -> str:
    scores, targets, topics = graph.add_many(
        "Split", 3, log_odds, list(map(len, (SCORES, TARGETS, TOPICS))), axis=1
    )
    scores = graph.add("Sigmoid", scores)
    # Abuse is at least as likely as any of its kinds.
    abusive = graph.add("ReduceMax", graph.add("Slice", scores, [0], [places(KINDS).stop], [1]), axes=[1])
    rest = graph.add("Slice", scores, [1], [len(SCORES)], [1])
    return graph.add(
        "Concat", abusive, rest, *(graph.add("Softmax", group, axis=1) for group in (targets, topics)), axis=1
    )


def _head(graph: Graph, head: Head, states: str) -> tuple[str, str]:
    shares = graph.add("Softmax", graph.linear(head.attention, states), axis=1)
    return graph.add(
        "ReduceSum", graph.add("Mul", shares, graph.linear(head.values, states)), [1], keepdims=0
    ), shares


def _layer(graph: Graph, layer: nn.TransformerEncoderLayer, states: str) -> str:
    def linear(part: nn.Linear, values: str) -> str:
        return graph.int8_linear(part.weight, part.bias, values)

    attention = layer.self_attn
    projected = graph.int8_linear(attention.in_proj_weight, attention.in_proj_bias, states)
    attended = graph.add(
        "MultiHeadAttention", *graph.add_many("Split", 3, projected, axis=2), num_heads=attention.num_heads
    )
    states = _add_and_norm(graph, layer.norm1, linear(attention.out_proj, attended), states)
    widened = graph.add("FastGelu", linear(layer.linear1, states))
    return _add_and_norm(graph, layer.norm2, linear(layer.linear2, widened), states)


def _add_and_norm(graph: Graph, norm: nn.LayerNorm, first: str, second: str) -> str:
    return graph.add("SkipLayerNormalization", first, second, norm.weight, norm.bias, epsilon=norm.eps)
