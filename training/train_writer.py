"""Trains the rule writer's adapter.

The adapter acts from the question onwards. So a passage is read once, with no gradient, for all its
questions, which halves the work.
"""

import json
import random
from typing import NamedTuple

import torch
from adapter import Adapter, train
from corpus import HERE, Document, Question, documents_in
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from onlyif.documents.text import read_text
from onlyif.documents.units import outline
from onlyif.engines.local.models.chat_format import ChatFormat, chat_settings
from onlyif.engines.local.models.defaults import WRITER, WRITER_ADAPTER
from onlyif.engines.model_files import fetch, weight_files
from onlyif.prompts import rule_writer as prompts

ADAPTED_LAYERS = 24
BATCH_TOKENS = 480
RATE = 7e-4
DECISION_WEIGHT = 2.0
"""For the tokens that open a line or state the logic. The others mostly copy."""

Past = list[tuple[Tensor, Tensor]]


class Reply(NamedTuple):
    tokens: list[int]
    weights: list[float]


class Example(NamedTuple):
    passage: list[int]
    replies: list[Reply]


def rule_text(question: Question, passage: str) -> str | None:
    """None where a quote held markup, which the writer never sees."""
    quotes = [quote for quote, _ in question.conditions.values()]
    lines = [
        f"{name} {quote}" + f" => {statement}" * (statement != quote)
        for name, (quote, statement) in question.conditions.items()
    ]
    answers = [each.partition(" | ") for each in question.answers]
    if answers and not lines:
        quotes.append(answers[0][2].rstrip("."))
        lines.append(f"E {quotes[-1]}")
    lines += [f"A {answer}" for answer, _, _ in answers]
    return ("\n".join(lines) or "none") if all(quote in passage for quote in quotes) else None


def example(document: Document, chat: ChatFormat, turn: list[int]) -> Example:
    passage, replies = outline(read_text(document.text, "document")), []
    for question in document.questions:
        if text := rule_text(question, passage):
            asked, written = [*chat.tokens(prompts.question(question.text)), *turn], chat.tokens(text)
            lines = (chat.text(written[:n]).rpartition("\n")[2] for n in range(len(written) + 1))
            weights = [DECISION_WEIGHT if line[:1] in ("", "A") else 1.0 for line in lines]
            replies.append(Reply([*asked, *written, chat.end], [0.0] * len(asked) + weights))
    return Example(chat.tokens(prompts.passage(passage)), replies)


class Writer:
    def __init__(self) -> None:
        self.config = json.loads(fetch(WRITER, "config.json").read_text(encoding="utf-8"))
        self.weights = {name: each for path in weight_files(WRITER) for name, each in load_file(path).items()}
        self.adapter, layers = Adapter(), self.config["num_hidden_layers"]
        for layer in range(layers):
            at = f"model.layers.{layer}"
            for name, parts in {
                "qkv": ["self_attn.q", "self_attn.k", "self_attn.v"],
                "out": ["self_attn.o"],
                "up": ["mlp.gate", "mlp.up"],
                "down": ["mlp.down"],
            }.items():
                fused = torch.cat([self.weights.pop(f"{at}.{part}_proj.weight") for part in parts])
                self.weights[f"{layer}.{name}"] = fused
                if layer >= layers - ADAPTED_LAYERS and name != "up":
                    self.adapter.add(f"{layer}.{name}", fused)

    def run(self, tokens: list[int], places: list[int], past: Past, mask: Tensor) -> tuple[Tensor, Past]:
        """The last hidden states, and the past with these tokens added. With no gradient, no adapter acts."""
        heads, groups = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        size = self.config["hidden_size"] // heads
        angles = torch.tensor(places)[:, None] * self.config["rope_theta"] ** (
            -torch.arange(0, size, 2) / size
        )
        cos, sin = angles.cos().repeat(1, 2), angles.sin().repeat(1, 2)
        x, present = self.weights["model.embed_tokens.weight"][tokens].float(), []
        for layer, rotates in enumerate(self.config["no_rope_layers"]):
            at = f"model.layers.{layer}"
            qkv = self._linear(f"{layer}.qkv", self._norm(f"{at}.input_layernorm", x))
            q, k, v = qkv.view(len(tokens), -1, size).transpose(0, 1).split([heads, groups, groups])
            if rotates:
                q, k = ((each * cos + _quarter_turn(each) * sin).bfloat16() for each in (q, k))
            if past:
                k, v = torch.cat([past[layer][0], k], 1), torch.cat([past[layer][1], v], 1)
            present.append((k, v))
            seen = functional.scaled_dot_product_attention(q[None], k[None], v[None], mask, enable_gqa=True)
            x = x + self._linear(f"{layer}.out", seen[0].transpose(0, 1).flatten(1))
            gate, up = self._linear(f"{layer}.up", self._norm(f"{at}.post_attention_layernorm", x)).chunk(
                2, -1
            )
            x = x + self._linear(f"{layer}.down", functional.silu(gate) * up)
        return self._norm("model.norm", x), present

    def _linear(self, name: str, x: Tensor) -> Tensor:
        y = functional.linear(x, self.weights[name])
        return (
            y + self.adapter.change(name, x) if torch.is_grad_enabled() and f"{name}.a" in self.adapter else y
        )

    def _norm(self, name: str, x: Tensor) -> Tensor:
        normed = functional.rms_norm(x, x.shape[-1:], eps=self.config["rms_norm_eps"])
        return normed.bfloat16() * self.weights[f"{name}.weight"]


def _quarter_turn(x: Tensor) -> Tensor:
    first, second = x.chunk(2, -1)
    return torch.cat([-second, first], -1)


def _causal(sizes: list[int]) -> Tensor:
    return torch.block_diag(*(torch.ones(size, size).tril() for size in sizes)).bool()


def loss_of(batch: list[Example], writer: Writer, fixed: Past) -> Tensor:
    start, sizes = fixed[0][0].shape[1], [len(each.passage) for each in batch]
    with torch.no_grad():
        _, past = writer.run(
            [token for each in batch for token in each.passage],
            [start + n for size in sizes for n in range(size)],
            fixed,
            functional.pad(_causal(sizes), (start, 0), value=True),
        )
    replies = [(owner, reply) for owner, each in enumerate(batch) for reply in each.replies]
    owners = torch.tensor([owner for owner, reply in replies for _ in reply.tokens[1:]])
    sees_passage = owners[:, None] == torch.arange(len(batch)).repeat_interleave(torch.tensor(sizes))
    mask = torch.cat([sees_passage, _causal([len(reply.tokens) - 1 for _, reply in replies])], 1)
    hidden, _ = writer.run(
        [token for _, reply in replies for token in reply.tokens[:-1]],
        [start + sizes[owner] + n for owner, reply in replies for n in range(len(reply.tokens) - 1)],
        past,
        functional.pad(mask, (start, 0), value=True),
    )
    wanted = torch.tensor([token for _, reply in replies for token in reply.tokens[1:]])
    weights = torch.tensor([weight for _, reply in replies for weight in reply.weights[1:]])
    scored = weights > 0
    logits = functional.linear(hidden[scored], writer.weights["model.embed_tokens.weight"]).float()
    return (
        functional.cross_entropy(logits, wanted[scored], reduction="none") @ weights[scored] / weights.sum()
    )


def batches_of(examples: list[Example]) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for each in filter(lambda each: each.replies, examples):
        if sum(len(reply.tokens) for kept in batches[-1] for reply in kept.replies) >= BATCH_TOKENS:
            batches.append([])
        batches[-1].append(each)
    return batches


def in_order() -> list[Document]:
    """Short documents first. The excerpts, which are most like what users bring, come in the second half."""
    paths, shuffler = sorted((HERE / "corpus").glob("*.txt")), random.Random(0)
    excerpts, short = (
        [each for path in paths if path.name.startswith("excerpts") == wanted for each in documents_in(path)]
        for wanted in (True, False)
    )
    shuffler.shuffle(short)
    first, second = short[: len(short) * 2 // 3], [*short[len(short) * 2 // 3 :], *excerpts]
    shuffler.shuffle(second)
    return [*first, *second]


def main() -> None:
    torch.manual_seed(0)
    chat, writer = ChatFormat(fetch(WRITER, "tokenizer.json"), chat_settings(WRITER)), Writer()
    opening, turn = chat.around(prompts.WRITE_RULE)
    with torch.no_grad():
        _, fixed = writer.run(opening, list(range(len(opening))), [], _causal([len(opening)]))
    batches = batches_of([example(each, chat, turn) for each in in_order()])
    train("writer", writer.adapter, batches, lambda batch: loss_of(batch, writer, fixed), RATE)
    writer.adapter.save(WRITER_ADAPTER)


if __name__ == "__main__":
    main()
