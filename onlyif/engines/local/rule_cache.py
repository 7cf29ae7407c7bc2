"""The local writer's entries in the rule cache."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from pydantic import TypeAdapter, ValidationError

from onlyif.engines.kept_rules import keep, kept_at, place_for
from onlyif.engines.local.models.decoder import Piece, Prompt
from onlyif.engines.local.models.defaults import WRITER_ADAPTER
from onlyif.engines.model_files import identity

RULES_FORMAT = 1

_PIECES = TypeAdapter(list[Piece])


@cache
def _adapter_digest() -> str:
    return hashlib.sha256(WRITER_ADAPTER.read_bytes()).hexdigest()


def kept(model: str, prompt: Prompt, write: Callable[[], list[Piece]]) -> list[Piece]:
    key = json.dumps([identity(model), prompt.tuned and _adapter_digest(), prompt])
    path = place_for(key, f"v{RULES_FORMAT}")
    with suppress(OSError, ValidationError):
        return _PIECES.validate_json(kept_at(path))
    pieces = write()
    keep(path, _PIECES.dump_json(pieces))
    return pieces
