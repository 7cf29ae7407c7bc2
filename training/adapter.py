"""Low-rank adapters, and the loop that trains them."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

Batch = TypeVar("Batch")

RANK = 8
SCALE = 2.0
WARM_UP = 0.04
SAVE_EVERY = 10
WORK = Path(__file__).parents[1] / "build" / "training"


class Adapter(dict[str, Tensor]):
    def add(self, name: str, weight: Tensor) -> None:
        outputs, inputs = weight.shape
        self[f"{name}.a"] = (torch.randn(inputs, RANK) / inputs**0.5).requires_grad_()
        self[f"{name}.b"] = torch.zeros(RANK, outputs, requires_grad=True)

    def change(self, name: str, x: Tensor) -> Tensor:
        return x @ self[f"{name}.a"].to(x.dtype) @ (SCALE * self[f"{name}.b"]).to(x.dtype)

    def save(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        scaled = {name: each * SCALE if name.endswith(".b") else each for name, each in self.items()}
        save_file({name: each.detach().half() for name, each in scaled.items()}, path)


def train(
    name: str, adapter: Adapter, batches: Sequence[Batch], loss_of: Callable[[Batch], Tensor], rate: float
) -> None:
    """One pass, with a rate that falls linearly. A run that was stopped carries on from its last save."""
    optimizer = torch.optim.AdamW(adapter.values(), lr=rate, betas=(0.9, 0.98), weight_decay=0)
    WORK.mkdir(parents=True, exist_ok=True)
    saved, first, started, losses = WORK / f"{name}.safetensors", 0, time.time(), []
    if saved.exists():
        first = _restore(saved, adapter, optimizer)
    for step in range(first, len(batches)):
        done = (step + 1) / len(batches)
        optimizer.param_groups[0]["lr"] = rate * min(done / WARM_UP, 1.05 - done)
        loss = loss_of(batches[step])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(adapter.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if (step + 1) % SAVE_EVERY == 0:
            state = {
                f"{key}/{part}": value
                for key in adapter
                for part, value in optimizer.state[adapter[key]].items()
            }
            save_file({**adapter, **state}, saved.with_suffix(".part"), {"step": str(step + 1)})
            saved.with_suffix(".part").replace(saved)
            mean = sum(losses[-SAVE_EVERY:]) / SAVE_EVERY
            print(
                f"{name} {step + 1}/{len(batches)}: loss {mean:.3f}, {time.time() - started:.0f} s",
                flush=True,
            )
    saved.unlink(missing_ok=True)


def _restore(path: Path, adapter: Adapter, optimizer: torch.optim.Optimizer) -> int:
    with safe_open(path, "pt") as saved:
        for key in saved.keys():  # noqa: SIM118 (it is no dict)
            name, _, part = key.partition("/")
            if part:
                optimizer.state[adapter[name]][part] = saved.get_tensor(key)
            else:
                adapter[name].data = saved.get_tensor(key)
        return int(saved.metadata()["step"])
