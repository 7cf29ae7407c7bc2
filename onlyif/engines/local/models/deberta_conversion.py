"""Converts a DeBERTa-v3 encoder."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from tqdm import tqdm

from onlyif.engines.local.models.onnx_graph import Checkpoint, Graph
from onlyif.engines.model_files import copy_tokenizer, fetch_json


def convert(model: str, folder: Path) -> None:
    config = fetch_json(model, "config.json")
    copy_tokenizer(model, folder)
    weights, graph = Checkpoint(model), Graph(folder)
    np.save(
        folder / "embeddings.npy", weights("deberta.embeddings.word_embeddings.weight").astype(np.float16)
    )
    save_file(
        {part: weights(f"pooler.dense.{part}") for part in ("weight", "bias")}, folder / "pooler.safetensors"
    )
    width, heads, epsilon = config["hidden_size"], config["num_attention_heads"], config["layer_norm_eps"]
    size = width // heads

    def both(*names: str) -> list[np.ndarray]:
        return [
            weights(*(f"deberta.{name}.{part}" for name in names)).astype(np.float32)
            for part in ("weight", "bias")
        ]

    def norm(x: str, name: str) -> str:
        return graph("LayerNormalization", x, *both(f"{name}.LayerNorm"), epsilon=epsilon)

    def dense(x: str, adapter: str, *names: str) -> str:
        weight, bias = both(*names)
        return graph("Add", graph.adapted(adapter, x, weight), bias)

    distances = weights("deberta.encoder.rel_embeddings.weight").astype(np.float32)
    gain, shift = both("encoder.LayerNorm")
    distances -= distances.mean(axis=1, keepdims=True)
    distances = distances / np.sqrt(distances.var(axis=1, keepdims=True) + epsilon) * gain + shift

    x = norm(graph.input("embeddings", np.float32, ["tokens", width]), "embeddings")
    used = graph.input("used", np.int64, [None])  # the rows of `distances` that a text of this length needs
    apart = graph.input("apart", np.int64, [1, "tokens", "tokens"])  # for each pair of tokens, which of those
    apart = graph("Tile", apart, [heads, 1, 1])
    mirrored = graph("Transpose", apart, perm=[0, 2, 1])

    def by_distance(part: str, projection: str, index: str) -> str:
        weight, bias = both(projection)
        rows = graph(
            "Gather", (distances @ weight.T + bias).reshape(-1, heads, size).transpose(1, 0, 2), used, axis=1
        )
        return graph(
            "GatherElements", graph("MatMul", part, graph("Transpose", rows, perm=[0, 2, 1])), index, axis=2
        )

    for layer in tqdm(
        range(config["num_hidden_layers"]), desc="Converting", unit="layer", leave=False, disable=None
    ):
        at = f"encoder.layer.{layer}"
        projections = [f"{at}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        qkv = graph("Reshape", dense(x, f"{layer}.qkv", *projections), [-1, 3, heads, size])
        qkv = graph("Transpose", qkv, perm=[1, 2, 0, 3])
        q, k, v = (graph("Gather", qkv, part) for part in range(3))
        scores = graph(
            "Sum",
            graph("MatMul", q, graph("Transpose", k, perm=[0, 2, 1])),
            by_distance(q, projections[1], apart),
            graph("Transpose", by_distance(k, projections[0], mirrored), perm=[0, 2, 1]),
        )
        seen = graph("MatMul", graph("Softmax", graph("Mul", scores, (3 * size) ** -0.5)), v)
        seen = graph("Reshape", graph("Transpose", seen, perm=[1, 0, 2]), [-1, width])
        x = norm(
            graph("Add", x, dense(seen, f"{layer}.out", f"{at}.attention.output.dense")),
            f"{at}.attention.output",
        )
        inner = graph("Gelu", dense(x, f"{layer}.up", f"{at}.intermediate.dense"))
        x = norm(graph("Add", x, dense(inner, f"{layer}.down", f"{at}.output.dense")), f"{at}.output")
    graph.save([graph("Identity", x, outputs=["hidden"])])
