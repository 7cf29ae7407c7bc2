"""The default sentence embeddings: MiniLM on ONNX Runtime."""

import shutil
from functools import lru_cache
from pathlib import Path

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from onlyif.engines.model_faults import loading, running
from onlyif.engines.model_files import copy_tokenizer, fetch, load_once, onnx_session, prepared

MODEL = "Xenova/all-MiniLM-L6-v2"
WINDOW = 254  # the 256 tokens it was trained on, less the two markers

Vector = NDArray[np.float32]


def _copy(model: str, folder: Path) -> None:
    copy_tokenizer(model, folder)
    shutil.copyfile(fetch(model, "onnx/model_quantized.onnx"), folder / "model.onnx")


class _MiniLM:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        folder = prepared(MODEL, _copy)
        with loading(folder):
            self._session = onnx_session(folder / "model.onnx")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def embed(self, text: str) -> Vector:
        """Pools over as many windows as the text needs, so that nothing is cut off.

        Texts go one at a time: int8 scales are shared across a batch, so a vector would
        otherwise depend on its neighbours.
        """
        first, *body, last = self._tokenizer.encode(text).ids
        total = np.zeros(384, dtype=np.float32)
        for start in range(0, len(body) or 1, WINDOW):
            ids = np.array([[first, *body[start : start + WINDOW], last]], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            with running():
                total += self._session.run(None, inputs)[0][0].sum(axis=0)
        unit: Vector = total / np.linalg.norm(total)
        return unit


_model = load_once(_MiniLM)


@lru_cache(maxsize=4096)
def embed(text: str) -> Vector:
    return _model().embed(text)


def similarity(first: str, second: str) -> float:
    return float(embed(first) @ embed(second))


class LocalEmbeddings(Embeddings):
    model = MODEL

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [_model().embed(text).tolist() for text in texts]

    def embed_query(self, text: str) -> list[float]:
        vector: list[float] = embed(text).tolist()
        return vector
