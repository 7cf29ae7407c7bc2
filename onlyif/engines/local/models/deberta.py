"""The judge's model: whether a text makes a claim true or false, and which of its words do."""

import math
import threading
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from onlyif.documents.sentences import Span
from onlyif.engines.local.models.defaults import JUDGE, JUDGE_ADAPTER
from onlyif.engines.local.models.session import Array, Session
from onlyif.engines.model_faults import loading, running
from onlyif.engines.model_files import load_once, prepared
from onlyif.engines.tracing import traced
from onlyif.usage import record_call

WINDOW = 512
BUCKETS = 256


class Entailment(NamedTuple):
    true: float
    open: float
    false: float
    words: list[tuple[Span, float]]
    """Each token of the text, and the chance that it is among those that decide."""


def distance_rows(length: int) -> Array:
    """For each pair of tokens, its row in the table of distances: exact when near, logarithmic when far."""
    apart, near = np.subtract.outer(np.arange(length), np.arange(length)), BUCKETS // 2
    far = np.ceil(np.log(np.maximum(abs(apart), 1) / near) / np.log((WINDOW - 1) / near) * (near - 1)) + near
    return np.asarray(np.where(abs(apart) <= near, apart, far * np.sign(apart)) + BUCKETS, np.int64)


def _convert(model: str, folder: Path) -> None:
    from onlyif.engines.local.models.deberta_conversion import convert

    convert(model, folder)


class Deberta:
    def __init__(self) -> None:
        folder = prepared(JUDGE, _convert, "0.9 GB")
        self._session = Session(folder, JUDGE_ADAPTER)
        with loading(folder):
            pooler = load_file(folder / "pooler.safetensors")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._pooler = {name: each.astype(np.float32) for name, each in pooler.items()}
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(WINDOW)
        self._tokenizer.encode_special_tokens = True
        self._blank = {name: np.zeros_like(each) for name, each in self._session.adapter.items()}
        self._lock = threading.Lock()

    @traced("judge", lambda found: f"true {found.true:.2f}, open {found.open:.2f}, false {found.false:.2f}")
    def weigh(self, text: str, claim: str, *, literally: bool = False) -> Entailment:
        """One pair at a time: a batch is no faster, and a result never depends on its neighbours.

        `literally` leaves out the adapter, which taught the model to infer.
        """
        pair, heads = self._tokenizer.encode(text, claim), self._session.trained
        rows = distance_rows(len(pair))
        inputs = {
            "embeddings": self._session.embed(pair.ids),
            "used": np.arange(rows.min(), rows.max() + 1),
            "apart": rows[None] - rows.min(),
        }
        with self._lock, running():
            hidden = self._session.runtime.run(
                None, inputs | (self._blank if literally else self._session.adapter)
            )[0]
        record_call(len(pair), 1)
        pooled = self._pooler["weight"] @ hidden[0] + self._pooler["bias"]
        pooled *= (1 + np.vectorize(math.erf)(pooled / 2**0.5)) / 2
        odds = np.exp(heads["verdict.weight"] @ pooled + heads["verdict.bias"])
        deciding = (1 + np.tanh((hidden @ heads["words.weight"] + heads["words.bias"]) / 2)) / 2
        words = [
            (span, float(chance))
            for span, chance, side in zip(pair.offsets, deciding, pair.sequence_ids, strict=True)
            if side == 0
        ]
        true, unsettled, false = map(float, odds / odds.sum())
        return Entailment(true, unsettled, false, words)


load_deberta = load_once(Deberta)
