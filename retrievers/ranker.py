"""A cross-encoder that scores how well a passage answers a query, on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from onlyif.engines.model_faults import loading, running
from onlyif.engines.model_files import copy_tokenizer, cpu_count, fetch, fetch_json, load_once, prepared

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
WINDOW = 512
BATCH = 8


def _convert(model: str, folder: Path) -> None:
    from ctranslate2.specs import common_spec, transformer_spec
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    config = fetch_json(model, "config.json")
    copy_tokenizer(model, folder)
    weights = load_file(fetch(model, "model.safetensors"))

    def linear(target: Any, *names: str) -> None:
        target.weight = np.concatenate([weights[f"bert.{name}.weight"] for name in names])
        target.bias = np.concatenate([weights[f"bert.{name}.bias"] for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = (weights[f"bert.{name}.LayerNorm.{part}"] for part in ("weight", "bias"))

    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["bert.embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["bert.embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["bert.embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings")
    for index, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{index}"
        linear(
            layer.self_attention.linear[0], *(f"{at}.attention.self.{x}" for x in ("query", "key", "value"))
        )
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output")

    spec = transformer_spec.TransformerEncoderModelSpec(encoder, True, common_spec.Activation.Tanh)
    linear(spec.pooler_dense, "pooler.dense")
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.config.unk_token = "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    np.save(folder / "head.npy", np.append(weights["classifier.weight"][0], weights["classifier.bias"]))


class _CrossEncoder:
    def __init__(self) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = prepared(MODEL, _convert)
        with loading(folder):
            self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=cpu_count())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._head = np.load(folder / "head.npy", allow_pickle=False)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW)

    def scores(self, query: str, passages: Sequence[str]) -> list[float]:
        pairs = [self._tokenizer.encode(query, passage) for passage in passages]
        by_length = sorted(range(len(pairs)), key=lambda index: len(pairs[index]))
        scores = np.zeros(len(pairs))
        for start in range(0, len(pairs), BATCH):
            batch = by_length[start : start + BATCH]
            with running():
                output = self._encoder.forward_batch(
                    [pairs[index].ids for index in batch],
                    token_type_ids=[pairs[index].type_ids for index in batch],
                )
            scores[batch] = np.asarray(output.pooler_output) @ self._head[:-1] + self._head[-1]
        return [float(score) for score in scores]


_model = load_once(_CrossEncoder)


def relevance(query: str, passages: Sequence[str]) -> list[float]:
    """A logit for each passage: about -11 for an unrelated one, above 0 for one that answers."""
    return _model().scores(query, passages) if passages else []
