"""Trains the judge's adapter, its verdict head, and a head that points at the deciding words."""

import json
import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from adapter import Adapter, train
from corpus import HERE, Pair, documents_in, pairs_in
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from onlyif.engines.local.models.deberta import distance_rows
from onlyif.engines.local.models.defaults import JUDGE, JUDGE_ADAPTER
from onlyif.engines.model_files import fetch

ADAPTED_LAYERS = 14
BATCH = 20
RATE = 5e-4
LABELS = "+?-"
UNMARKED = -1.0


class Example(NamedTuple):
    tokens: Tensor
    label: int
    deciding: Tensor


def labelled_pairs(shuffler: random.Random) -> Iterator[Pair]:
    for path in sorted((HERE / "pairs").glob("*.txt")):
        yield from pairs_in(path)
    documents = (each for path in sorted((HERE / "corpus").glob("*.txt")) for each in documents_in(path))
    for question in (each for document in documents for each in document.questions):
        for name, (_, statement) in question.conditions.items():
            for person in question.people:
                yield Pair(f"{person.scenario} {question.text}", statement, *person.verdicts.get(name, "?"))
            if shuffler.random() < 0.08:  # a rule leaves out what its question states
                yield Pair(question.text, statement, "?")


def example(pair: Pair, tokenizer: Tokenizer) -> Example:
    encoded, start = tokenizer.encode(pair.text, pair.claim), pair.text.find(pair.words)
    deciding = [
        float(first < start + len(pair.words) and last > start) if pair.words and side == 0 else UNMARKED
        for (first, last), side in zip(encoded.offsets, encoded.sequence_ids, strict=True)
    ]
    return Example(torch.tensor(encoded.ids), LABELS.index(pair.label), torch.tensor(deciding))


class Judge:
    """DeBERTa as onlyif's deberta_conversion.py builds it: no adapter acts on the distances."""

    def __init__(self) -> None:
        self.config = json.loads(fetch(JUDGE, "config.json").read_text(encoding="utf-8"))
        loaded = load_file(fetch(JUDGE, "model.safetensors"))
        self.weights = {name.removeprefix("deberta."): each.float() for name, each in loaded.items()}
        self.adapter, self.dense, self.distances = Adapter(), dict[str, list[Tensor]](), list[Tensor]()
        layers, heads = self.config["num_hidden_layers"], self.config["num_attention_heads"]
        table = self._norm("encoder", self.weights["encoder.rel_embeddings.weight"])
        for layer in range(layers):
            for name, parts in {
                "qkv": [f"attention.self.{part}_proj" for part in ("query", "key", "value")],
                "out": ["attention.output.dense"],
                "up": ["intermediate.dense"],
                "down": ["output.dense"],
            }.items():
                self.dense[f"{layer}.{name}"] = [
                    torch.cat(
                        [self.weights.pop(f"encoder.layer.{layer}.{part}.{kind}") for part in parts]
                    ).bfloat16()
                    for kind in ("weight", "bias")
                ]
                if layer >= layers - ADAPTED_LAYERS:
                    self.adapter.add(f"{layer}.{name}", self.dense[f"{layer}.{name}"][0])
            projected = functional.linear(table.bfloat16(), *self.dense[f"{layer}.qkv"])
            self.distances.append(projected.view(len(table), 3, heads, -1).permute(1, 2, 3, 0))
        for kind, shape in (("weight", [self.config["hidden_size"]]), ("bias", [1])):
            self.adapter[f"verdict.{kind}"] = self.weights[f"classifier.{kind}"].requires_grad_()
            self.adapter[f"words.{kind}"] = torch.zeros(shape, requires_grad=True)

    def run(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Logits for the verdict, and for each token."""
        (count, length), heads = tokens.shape, self.config["num_attention_heads"]
        rows = torch.from_numpy(distance_rows(length))
        used, apart = slice(rows.min(), rows.max() + 1), (rows - rows.min()).expand(count, heads, -1, -1)
        padding = torch.where(tokens == 0, -1e4, 0.0)[:, None, None]
        x = self._norm("embeddings", self.weights["embeddings.word_embeddings.weight"][tokens])
        for layer, (far_q, far_k, _) in enumerate(self.distances):
            at = f"encoder.layer.{layer}"
            q, k, v = self._dense(f"{layer}.qkv", x).view(count, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
            scores = (
                (q @ k.mT).float()
                + (q @ far_k[..., used]).gather(-1, apart)
                + (k @ far_q[..., used]).gather(-1, apart.mT).mT
            )
            seen = (scores / (3 * q.shape[-1]) ** 0.5 + padding).softmax(-1).bfloat16() @ v
            x = self._norm(
                f"{at}.attention.output", x + self._dense(f"{layer}.out", seen.transpose(1, 2).flatten(2))
            )
            inner = functional.gelu(self._dense(f"{layer}.up", x))
            x = self._norm(f"{at}.output", x + self._dense(f"{layer}.down", inner))
        pooler = (self.weights[f"pooler.dense.{kind}"] for kind in ("weight", "bias"))
        pooled = functional.gelu(functional.linear(x[:, 0], *pooler))
        return (
            functional.linear(pooled, self.adapter["verdict.weight"], self.adapter["verdict.bias"]),
            x @ self.adapter["words.weight"] + self.adapter["words.bias"],
        )

    def _dense(self, name: str, x: Tensor) -> Tensor:
        x = x.bfloat16()
        y = functional.linear(x, *self.dense[name])
        return y + self.adapter.change(name, x) if f"{name}.a" in self.adapter else y

    def _norm(self, name: str, x: Tensor) -> Tensor:
        gain, shift = (self.weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        return functional.layer_norm(x, x.shape[-1:], gain, shift, self.config["layer_norm_eps"])


def loss_of(batch: list[Example], judge: Judge) -> Tensor:
    verdicts, words = judge.run(pad_sequence([each.tokens for each in batch], batch_first=True))
    deciding = pad_sequence([each.deciding for each in batch], batch_first=True, padding_value=UNMARKED)
    marked = deciding != UNMARKED
    pointing = functional.binary_cross_entropy_with_logits(words[marked], deciding[marked], reduction="sum")
    labels = torch.tensor([each.label for each in batch])
    return functional.cross_entropy(verdicts, labels) + pointing / (marked.sum() + 50)


def batches_of(examples: list[Example], shuffler: random.Random) -> list[list[Example]]:
    """Of like length, so that little is padding."""
    ordered = sorted(examples, key=lambda each: len(each.tokens) + shuffler.uniform(0, 5))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    shuffler.shuffle(batches)
    return batches


def main() -> None:
    torch.manual_seed(0)
    shuffler, tokenizer, judge = (
        random.Random(0),
        Tokenizer.from_file(str(fetch(JUDGE, "tokenizer.json"))),
        Judge(),
    )
    tokenizer.no_padding()
    batches = batches_of([example(pair, tokenizer) for pair in labelled_pairs(shuffler)], shuffler)
    train("judge", judge.adapter, batches, lambda batch: loss_of(batch, judge), RATE)
    judge.adapter.save(JUDGE_ADAPTER)


if __name__ == "__main__":
    main()
