"""Converts an instruct model of the Llama family."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from onlyif.engines.local.models.chat_format import chat_settings
from onlyif.engines.local.models.onnx_graph import Checkpoint, Graph
from onlyif.engines.model_files import copy_tokenizer, fetch_json
from onlyif.errors import NoSuchModel

KINDS = ("smollm3", "llama", "granite")
MAX_WINDOW = 8192


def convert(model: str, folder: Path) -> None:
    config = fetch_json(model, "config.json")
    if config.get("model_type") not in KINDS or any(
        map(config.get, ("rope_scaling", "attention_bias", "mlp_bias"))
    ):
        raise NoSuchModel(
            f"{model} cannot write rules here. Name a SmolLM, Granite 3 or plain Llama instruct model, "
            "or a Flan-T5."
        )
    window = min(config["max_position_embeddings"], MAX_WINDOW)
    settings = {"chat": chat_settings(model), "window": window}
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    copy_tokenizer(model, folder)
    weights = Checkpoint(model)
    np.save(folder / "embeddings.npy", weights("model.embed_tokens.weight").astype(np.float16))
    _build(Graph(folder), config, weights, window)


def _build(graph: Graph, config: dict[str, Any], weights: Checkpoint, window: int) -> None:
    width, heads, groups = config["hidden_size"], config["num_attention_heads"], config["num_key_value_heads"]
    size, layers = config.get("head_dim") or width // heads, config["num_hidden_layers"]
    theta = (config.get("rope_parameters") or config)["rope_theta"]
    angles = np.outer(np.arange(window), float(theta) ** (-np.arange(0, size, 2) / size))
    rotation = [graph("Identity", np.cos(angles)), graph("Identity", np.sin(angles))]

    def norm(x: str, name: str) -> str:
        return graph(
            "SimplifiedLayerNormalization", x, weights(f"{name}.weight"), epsilon=config["rms_norm_eps"]
        )

    def add(x: str, change: str) -> str:
        factor = config.get("residual_multiplier")
        return graph("Add", x, graph("Mul", change, float(factor)) if factor else change)

    x = graph.input("embeddings", np.float32, [1, "tokens", width])
    x = graph("Mul", x, float(config.get("embedding_multiplier", 1)))
    strength = graph.input("strength", np.float32, [1, "tokens", 1])
    lengths = [graph.input("last", np.int32, [1]), graph.input("total", np.int32, [1])]
    kept = []
    for layer in tqdm(range(layers), desc="Converting", unit="layer", leave=False, disable=None):
        at = f"model.layers.{layer}"
        qkv = weights(*(f"{at}.self_attn.{part}_proj.weight" for part in "qkv"))
        past = [graph.input(f"past.{layer}.{part}", np.float32, [1, groups, "room", size]) for part in "kv"]
        kept += [f"present.{layer}.{part}" for part in "kv"]
        rotates = (config.get("no_rope_layers") or [1] * layers)[layer]
        seen = graph(
            "GroupQueryAttention",
            graph.adapted(f"{layer}.qkv", norm(x, f"{at}.input_layernorm"), qkv, strength),
            *["", "", *past, *lengths, *(rotation if rotates else [])],
            outputs=[f"seen.{layer}", *kept[-2:]],
            num_heads=heads,
            kv_num_heads=groups,
            do_rotary=rotates,
            scale=float(config.get("attention_multiplier", size**-0.5)),
        )
        x = add(x, graph.adapted(f"{layer}.out", seen, weights(f"{at}.self_attn.o_proj.weight"), strength))
        normed = norm(x, f"{at}.post_attention_layernorm")
        gate, up = (graph.linear(normed, weights(f"{at}.mlp.{part}_proj.weight")) for part in ("gate", "up"))
        inner = graph("Mul", graph("QuickGelu", gate, alpha=1.0), up)
        x = add(x, graph.adapted(f"{layer}.down", inner, weights(f"{at}.mlp.down_proj.weight"), strength))
    x = norm(graph("Gather", x, graph.input("wanted", np.int64, [None]), axis=1), "model.norm")
    head = weights("lm_head.weight" if "lm_head.weight" in weights else "model.embed_tokens.weight")
    graph("Div", graph.linear(x, head), float(config.get("logits_scaling", 1)), outputs=["logits"])
    graph.save(["logits", *kept])
