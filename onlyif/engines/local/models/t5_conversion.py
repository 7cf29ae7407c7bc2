"""Converts a Flan-T5 checkpoint to int8 CTranslate2 with NumPy, so that PyTorch is never needed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import safe_open
from tokenizers import Tokenizer
from tqdm import tqdm

from onlyif.engines.model_faults import reading
from onlyif.engines.model_files import copy_tokenizer, fetch, fetch_json
from onlyif.errors import InputError

Weights = Callable[[str], Any]


def convert_flan_t5(model: str, folder: Path) -> None:
    config = fetch_json(model, "config.json")
    if config.get("model_type") != "t5" or config.get("feed_forward_proj") != "gated-gelu":
        raise InputError(
            f"{model} is a T5 but not a Flan-T5 model. Name one such as local:google/flan-t5-large."
        )
    copy_tokenizer(model, folder)
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    checkpoint = fetch(model, "model.safetensors")
    with reading(checkpoint), safe_open(checkpoint, framework="numpy") as tensors:
        if tensors.get_slice("lm_head.weight").get_dtype() not in ("F32", "F16"):
            raise InputError(f"{model} must hold float32 or float16 weights. Name a Flan-T5 that does.")
        distance = np.int32(config.get("relative_attention_max_distance", 128))
        for side in ("encoder", "decoder"):
            _fill_stack(getattr(spec, side), side, tensors.get_tensor, distance)
        spec.decoder.projection.weight = tensors.get_tensor("lm_head.weight")

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokens = [tokenizer.id_to_token(index) or f"<unused_{index}>" for index in range(config["vocab_size"])]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.eos_token, spec.config.unk_token = "</s>", "<unk>"
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _fill_stack(stack: Any, side: str, weights: Weights, distance: np.int32) -> None:
    stack.scale_embeddings = False
    embeddings = stack.embeddings[0] if isinstance(stack.embeddings, list) else stack.embeddings
    embeddings.weight = weights("shared.weight")
    stack.layer_norm.gamma = weights(f"{side}.final_layer_norm.weight")
    position_bias = weights(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    for index, layer in enumerate(
        tqdm(stack.layer, desc=f"Converting the {side}", leave=False, disable=None)
    ):
        at = f"{side}.block.{index}.layer"
        _fill_attention(layer.self_attention, weights, f"{at}.0", "SelfAttention", ("qkv", "o"))
        layer.self_attention.relative_attention_bias = position_bias
        layer.self_attention.relative_attention_max_distance = distance
        if side == "decoder":
            _fill_attention(layer.attention, weights, f"{at}.1", "EncDecAttention", ("q", "kv", "o"))
        feed = f"{at}.{2 if side == 'decoder' else 1}"
        layer.ffn.layer_norm.gamma = weights(f"{feed}.layer_norm.weight")
        layer.ffn.linear_0.weight = weights(f"{feed}.DenseReluDense.wi_0.weight")
        layer.ffn.linear_0_noact.weight = weights(f"{feed}.DenseReluDense.wi_1.weight")
        layer.ffn.linear_1.weight = weights(f"{feed}.DenseReluDense.wo.weight")


def _fill_attention(attention: Any, weights: Weights, at: str, name: str, fused: tuple[str, ...]) -> None:
    attention.queries_scale = 1.0
    attention.layer_norm.gamma = weights(f"{at}.layer_norm.weight")
    for linear, parts in zip(attention.linear, fused, strict=True):
        linear.weight = np.concatenate([weights(f"{at}.{name}.{part}.weight") for part in parts])
