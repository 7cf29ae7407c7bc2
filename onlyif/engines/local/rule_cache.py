"""Keeps what the rule writer wrote, so that only the first person to ask waits for it."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from pydantic import TypeAdapter, ValidationError

from onlyif.engines.local.models.decoder import Piece, Prompt
from onlyif.engines.local.models.defaults import WRITER_ADAPTER
from onlyif.engines.model_files import cache_folder, identity
from onlyif.safe_write import replacing

RULES_FORMAT = 1

_PIECES = TypeAdapter(list[Piece])


@cache
def _adapter_digest() -> str:
    return hashlib.sha256(WRITER_ADAPTER.read_bytes()).hexdigest()


def kept(model: str, prompt: Prompt, write: Callable[[], list[Piece]]) -> list[Piece]:
    key = json.dumps([identity(model), prompt.tuned and _adapter_digest(), prompt])
    path = cache_folder() / "rules" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.v{RULES_FORMAT}"
    with suppress(OSError, ValidationError):
        return _PIECES.validate_json(path.read_bytes())
    pieces = write()
    with suppress(OSError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(_PIECES.dump_json(pieces))
    return pieces
