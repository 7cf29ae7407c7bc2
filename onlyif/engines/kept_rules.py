"""Keeps what a rule writer wrote on disk, so that only the first person to ask pays for it."""

import hashlib
from contextlib import suppress
from pathlib import Path

from onlyif.engines.model_files import cache_folder
from onlyif.safe_write import replacing


def place_for(key: str, suffix: str) -> Path:
    return cache_folder() / "rules" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.{suffix}"


def keep(path: Path, content: bytes) -> None:
    with suppress(OSError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(content)
