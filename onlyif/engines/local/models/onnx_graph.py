"""Builds an ONNX graph from a checkpoint with NumPy, so that PyTorch is never needed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from onlyif.engines.model_faults import reading
from onlyif.engines.model_files import weight_files

Array = NDArray[Any]

BLOCK = 128
ROWS_AT_ONCE = 4096
ALIGNMENT = 65536  # of a memory map, on every platform
_CONTRIBUTED = {"MatMulNBits", "GroupQueryAttention", "QuickGelu"}


class Checkpoint:
    def __init__(self, model: str) -> None:
        self._homes: dict[str, Path] = {}
        for path in weight_files(model):
            with self._opened(path) as tensors:
                self._homes |= dict.fromkeys(tensors.keys(), path)

    def __contains__(self, name: str) -> bool:
        return name in self._homes

    def __call__(self, *names: str) -> Array:
        """The tensors, one below another."""
        parts = []
        for name in names:
            with self._opened(self._homes[name]) as tensors:  # left open, the whole file would stay in memory
                parts.append(tensors.get_tensor(name))
        return np.concatenate(parts) if len(parts) > 1 else parts[0]

    @contextmanager
    def _opened(self, path: Path) -> Iterator[Any]:
        with reading(path), safe_open(path, framework="numpy") as tensors:
            yield tensors


class Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._nodes: list[Any] = []
        self._inputs: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, kind: type, shape: Sequence[int | str | None]) -> str:
        self._inputs.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape)
        )
        return name

    def __call__(self, operator: str, *inputs: Any, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """An input is another node's output, or a constant."""
        names = [each if isinstance(each, str) else self._constant(np.asarray(each)) for each in inputs]
        outputs = outputs or [f"node{len(self._nodes)}"]
        domain = "com.microsoft" if operator in _CONTRIBUTED else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs[0]

    def linear(self, x: str, weight: Array) -> str:
        """In 8 bits, with a scale for each block of weights and of inputs, so an outlier spoils little."""
        rows, columns = weight.shape
        blocks = -(-columns // BLOCK)
        levels, scales = np.empty((rows, blocks, BLOCK), np.uint8), np.empty((rows, blocks), np.float32)
        for start in range(0, rows, ROWS_AT_ONCE):
            at = slice(start, start + ROWS_AT_ONCE)
            part = np.pad(weight[at].astype(np.float32), [(0, 0), (0, -columns % BLOCK)]).reshape(
                -1, blocks, BLOCK
            )
            scales[at] = np.maximum(np.abs(part).max(axis=2), 1e-12) / 127
            levels[at] = part / scales[at, :, None] + 128.5
        return self(
            "MatMulNBits", x, levels, scales, K=columns, N=rows, bits=8, block_size=BLOCK, accuracy_level=4
        )

    def adapted(self, name: str, x: str, weight: Array, strength: str | None = None) -> str:
        """A linear layer whose adapter is an input, so that one conversion serves with and without it."""
        rows, columns = weight.shape
        narrow = self("MatMul", x, self.input(f"{name}.a", np.float32, [columns, None]))
        narrow = self("Mul", narrow, strength) if strength else narrow
        change = self("MatMul", narrow, self.input(f"{name}.b", np.float32, [None, rows]))
        return self("Add", self.linear(x, weight), change)

    def save(self, outputs: Sequence[str]) -> None:
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "model", self._inputs, results, self._constants),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)],
            ir_version=10,
        )
        (self._folder / "model.onnx").write_bytes(model.SerializeToString())

    def _constant(self, value: Array) -> str:
        name = f"constant{len(self._constants)}"
        value = value if value.dtype.kind in "iu" else value.astype(np.float32)
        if value.nbytes < ALIGNMENT:
            self._constants.append(numpy_helper.from_array(value, name))
            return name
        tensor = TensorProto(
            name=name, dims=value.shape, data_type=helper.np_dtype_to_tensor_dtype(value.dtype)
        )
        with (self._folder / "weights.bin").open("ab") as file:
            file.write(bytes(-file.tell() % ALIGNMENT))
            for key, setting in (
                ("location", "weights.bin"),
                ("offset", file.tell()),
                ("length", value.nbytes),
            ):
                tensor.external_data.add(key=key, value=str(setting))
            file.write(np.ascontiguousarray(value).data)
        tensor.data_location = TensorProto.EXTERNAL
        self._constants.append(tensor)
        return name
