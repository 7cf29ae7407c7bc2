"""Keeps each document's vectors on disk, keyed by its content and the embedding model."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from onlyif.engines.model_files import cache_folder
from onlyif.errors import ModelError, OnlyIfError
from onlyif.safe_write import replacing

INDEX_FORMAT = 1
BATCH = 64
_SETTINGS = (
    "model",
    "model_name",
    "model_id",
    "deployment",
    "dimensions",
    "size",
    "openai_api_base",
    "base_url",
)

Vectors = NDArray[np.float32]


def model_identity(embeddings: Embeddings) -> str | None:
    """None where the model has no name: two such models could not be told apart on disk."""
    settings = {name: getattr(embeddings, name, None) for name in _SETTINGS}
    named = {name: value for name, value in settings.items() if isinstance(value, str | int)}
    if not any(isinstance(named.get(name), str) for name in _SETTINGS[:4]):
        return None
    return json.dumps([type(embeddings).__module__, type(embeddings).__qualname__, named])


def embedded(call: Callable[[], Sequence[Sequence[float]]]) -> Vectors:
    """The vectors at unit length, so that an inner product is a cosine."""
    try:
        vectors = np.array(call(), dtype=np.float32)
    except OnlyIfError:
        raise
    except Exception as error:  # the caller's own embeddings can raise anything
        raise ModelError(
            f"The embedding model failed ({type(error).__name__}). Check its settings."
        ) from error
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return scaled


def document_vectors(texts: list[str], embeddings: Embeddings, advance: Callable[[int], object]) -> Vectors:
    identity = model_identity(embeddings)
    key = hashlib.sha256(json.dumps([identity, texts]).encode()).hexdigest()
    path = cache_folder() / "index" / f"{key}.v{INDEX_FORMAT}"
    if identity and (vectors := _load(path, len(texts))) is not None:
        advance(len(texts))
        return vectors
    batches = []
    for start in range(0, len(texts), BATCH):
        batch = texts[start : start + BATCH]
        batches.append(embedded(lambda: embeddings.embed_documents(batch)))  # noqa: B023
        advance(len(batch))
    vectors = np.concatenate(batches)
    if identity:
        _save(path, vectors)
    return vectors


def _load(path: Path, rows: int) -> Vectors | None:
    """A file is the SHA-256 of its vectors, then the vectors as little-endian float32."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(data[32:]).digest() != data[:32]:
        return None
    return np.frombuffer(data[32:], dtype="<f4").reshape(rows, -1)


def _save(path: Path, vectors: Vectors) -> None:
    data = vectors.astype("<f4").tobytes()
    with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(hashlib.sha256(data).digest() + data)
