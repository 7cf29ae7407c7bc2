"""A converted model on ONNX Runtime, with its adapter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from onlyif.engines.model_faults import loading
from onlyif.engines.model_files import onnx_session

Array = NDArray[Any]


class Session:
    def __init__(self, folder: Path, adapter: Path | None) -> None:
        with loading(folder):
            self.runtime = onnx_session(folder / "model.onnx")
            self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r", allow_pickle=False)
        self.trained = {
            name: each.astype(np.float32) for name, each in (load_file(adapter) if adapter else {}).items()
        }
        self.adapter = {
            each.name: self.trained.get(each.name, np.zeros([size or 1 for size in each.shape], np.float32))
            for each in self.runtime.get_inputs()
            if each.name.endswith((".a", ".b"))
        }

    def embed(self, tokens: Sequence[int]) -> Array:
        return np.asarray(self._embeddings[list(tokens)], np.float32)
