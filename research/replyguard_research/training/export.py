"""Writes the trained networks as the ONNX files that the cascade runs."""

from pathlib import Path

from torch import nn

from replyguard_detector.cascade.networks import LOWER, SCREENER, UPPER
from replyguard_detector.text.tokens import WINDOW
from replyguard_research.training.encoder import EARLY_LAYERS, Encoder
from replyguard_research.training.graph import Graph
from replyguard_research.training.screener import Screener


def export_screener(screener: Screener, folder: Path) -> None:
    graph = Graph(takes_ids=True)
    vectors = graph.lookup(screener.words.weight, "input")
    shifted = [
        graph.add("Slice", vectors, [start], [end]) for start, end in ((0, -2), (1, -1), (2, WINDOW + 2))
    ]
    features = graph.add("Relu", graph.linear(screener.trigrams, graph.add("Concat", *shifted, axis=1)))
    pools = [graph.add(pool, features, axes=[0], keepdims=0) for pool in ("ReduceMax", "ReduceMean")]
    hidden = graph.add("Relu", graph.linear(screener.hidden, graph.add("Concat", *pools, axis=0)))
    evidence = graph.add("Reshape", graph.linear(screener.evidence, vectors), [-1])
    graph.save(folder / SCREENER, graph.linear(screener.head, hidden), evidence)


def export_encoder(encoder: Encoder, folder: Path) -> None:
    """Two files, so that the upper layers run only when the lower ones leave doubt."""
    embeddings, layers = encoder.bert.embeddings, encoder.bert.encoder.layer
    heads = encoder.bert.config.num_attention_heads

    graph = Graph(takes_ids=True)
    places = embeddings.position_embeddings.weight[: WINDOW + 2] + embeddings.token_type_embeddings.weight[0]
    places = graph.add("Slice", places, [0], graph.add("Shape", "input"))
    pair = [
        graph.add("Unsqueeze", part, [0]) for part in (graph.lookup(encoder.words.weight, "input"), places)
    ]
    states = _add_and_norm(graph, embeddings.LayerNorm, *pair)
    for layer in layers[:EARLY_LAYERS]:
        states = _layer(graph, layer, states, heads)
    early = graph.linear(encoder.early_head, graph.add("ReduceMean", states, axes=[0, 1], keepdims=0))
    graph.save(folder / LOWER, states, early)

    graph, states = Graph(takes_ids=False), "input"
    for layer in layers[EARLY_LAYERS:]:
        states = _layer(graph, layer, states, heads)
    # The head is linear and the pooling a mean, so each token's logit is its share of the verdict.
    by_token = graph.add("Squeeze", graph.linear(encoder.head, states), [0])
    logits = graph.add("ReduceMean", by_token, axes=[0], keepdims=0)
    graph.save(folder / UPPER, logits, graph.add("Gather", by_token, 0, axis=1))


def _layer(graph: Graph, layer: nn.Module, states: str, heads: int) -> str:
    attention, after = layer.attention.self, layer.attention.output
    projections = [
        graph.int8_linear(part, states) for part in (attention.query, attention.key, attention.value)
    ]
    attended = graph.add("MultiHeadAttention", *projections, num_heads=heads)
    states = _add_and_norm(graph, after.LayerNorm, graph.int8_linear(after.dense, attended), states)
    widened = graph.add("FastGelu", graph.int8_linear(layer.intermediate.dense, states))
    return _add_and_norm(
        graph, layer.output.LayerNorm, graph.int8_linear(layer.output.dense, widened), states
    )


def _add_and_norm(graph: Graph, norm: nn.LayerNorm, first: str, second: str) -> str:
    return graph.add("SkipLayerNormalization", first, second, norm.weight, norm.bias, epsilon=norm.eps)
