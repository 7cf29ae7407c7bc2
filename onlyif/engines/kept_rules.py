"""Keeps what a rule writer wrote on disk, so that only the first person to ask pays for it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from onlyif.engines.model_files import cache_folder
from onlyif.lru_cache import LruCache
from onlyif.safe_write import replacing

_is_off_the_disk = ContextVar("is_off_the_disk", default=False)
_in_memory: LruCache[Path, list[bytes]] = LruCache(2_000)


@contextmanager
def in_memory_only() -> Iterator[None]:
    """For strangers' questions. What is already on disk is still read."""
    token = _is_off_the_disk.set(True)
    try:
        yield
    finally:
        _is_off_the_disk.reset(token)


def place_for(key: str, suffix: str) -> Path:
    return cache_folder() / "rules" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.{suffix}"


def kept_at(path: Path) -> bytes:
    """Raises `OSError` where there is none."""
    held = _in_memory.get(path, list) if _is_off_the_disk.get() else []
    return held[0] if held else path.read_bytes()


def keep(path: Path, content: bytes) -> None:
    if _is_off_the_disk.get():
        _in_memory.get(path, list)[:] = [content]
        return
    with suppress(OSError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
