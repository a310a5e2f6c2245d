"""Reads the pretrained encoders that training starts from."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch
from huggingface_hub import snapshot_download
from onnx import numpy_helper
from safetensors.torch import load_file
from torch import Tensor

LAYERS = 6  # Of a deeper model, the upper ones added nothing in a trial.
POSITIONS = 82
_LAYER_PARTS = {
    "attention.output.dense": "self_attn.out_proj",
    "attention.output.LayerNorm": "norm1",
    "intermediate.dense": "linear1",
    "output.dense": "linear2",
    "output.LayerNorm": "norm2",
}


@dataclass(frozen=True)
class BaseModel:
    tokenizer: dict[str, Any]
    heads: int
    weights: dict[str, Tensor]  # Named as in Encoder.

    @property
    def knows_abuse(self) -> bool:
        return "abuse_direction" in self.weights


def read_base_model(name: str) -> BaseModel:
    """A folder, or NAME@REVISION on Hugging Face. The folder may be a model in the old cascade format."""
    folder = Path(name)
    if not folder.is_dir():
        repository, _, revision = name.partition("@")
        files = ["config.json", "model.safetensors", "tokenizer.json"]
        folder = Path(snapshot_download(repository, revision=revision or None, allow_patterns=files))
    heads, weights = _read_cascade(folder) if (folder / "lower.onnx").exists() else _read_bert(folder)
    return BaseModel(json.loads((folder / "tokenizer.json").read_bytes()), heads, weights)


def _read_bert(folder: Path) -> tuple[int, dict[str, Tensor]]:
    config, saved = json.loads((folder / "config.json").read_bytes()), load_file(folder / "model.safetensors")
    positions = saved["embeddings.position_embeddings.weight"][:POSITIONS]
    weights = {
        "words.weight": saved["embeddings.word_embeddings.weight"],
        "positions": positions + saved["embeddings.token_type_embeddings.weight"][0],
    }
    for end in ("weight", "bias"):
        weights[f"norm.{end}"] = saved[f"embeddings.LayerNorm.{end}"]
        for layer in range(min(LAYERS, config["num_hidden_layers"])):
            theirs, ours = f"encoder.layer.{layer}", f"layers.{layer}"
            projections = [
                saved[f"{theirs}.attention.self.{part}.{end}"] for part in ("query", "key", "value")
            ]
            weights[f"{ours}.self_attn.in_proj_{end}"] = torch.cat(projections)
            weights |= {
                f"{ours}.{new}.{end}": saved[f"{theirs}.{old}.{end}"] for old, new in _LAYER_PARTS.items()
            }
    return config["num_attention_heads"], weights


def _read_cascade(folder: Path) -> tuple[int, dict[str, Tensor]]:
    """Turns its int8 graphs back into weights, which stand in the order of their use."""
    steps: dict[str, list[list[Tensor]]] = {}
    for graph in (onnx.load(folder / file).graph for file in ("lower.onnx", "upper.onnx")):
        constants = {one.name: torch.tensor(numpy_helper.to_array(one)) for one in graph.initializer}
        for node in graph.node:
            steps.setdefault(node.op_type, []).append(
                [constants[name] for name in node.input if name in constants]
            )
            if node.op_type == "MultiHeadAttention":
                heads = node.attribute[0].i
    linears = iter([((rows * scales).T, bias) for rows, scales, bias in steps["DynamicQuantizeMatMul"]])
    norms = iter(steps["SkipLayerNormalization"])
    parts = {"norm.": next(norms)}
    for layer in range(len(steps["MultiHeadAttention"])):
        projections = zip(next(linears), next(linears), next(linears), strict=True)
        parts[f"layers.{layer}.self_attn.in_proj_"] = [torch.cat(three) for three in projections]
        for name in _LAYER_PARTS.values():
            parts[f"layers.{layer}.{name}."] = list(next(norms if "norm" in name else linears))
    weights = {
        name + end: part
        for name, pair in parts.items()
        for end, part in zip(("weight", "bias"), pair, strict=True)
    }
    return heads, weights | {
        "words.weight": steps["Gather"][0][0] * steps["Gather"][1][0],
        "positions": steps["Slice"][0][0],
        "abuse_direction": steps["MatMul"][-1][0][:, 0],
    }
