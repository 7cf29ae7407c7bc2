"""From a model's name, or a chat model, to its engine."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from langchain_core.runnables import Runnable

from onlyif.engines.protocol import Engine
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache

Model = str | Runnable[Any, Any] | None

_PROVIDER_AND_NAME = re.compile(r"(?!local:)\w{2,}:.+")
_of_objects: LruCache[int, Engine] = LruCache(8)


def engine_for(model: Model) -> Engine:
    if isinstance(model, Runnable):
        from onlyif.engines.chat.skills import chat_engine

        return _of_objects.get(id(model), lambda: chat_engine(model))  # the engine keeps the id in use
    name = model if model is not None else os.environ.get("ONLYIF_MODEL") or "local"
    if isinstance(name, str):
        kind, _, rest = name.partition(":")
        if kind == "local" and _PROVIDER_AND_NAME.fullmatch(rest):
            return _with_rules_by(engine_for(rest))
        if name == "local" or (kind == "local" and rest):
            return _local(rest)
        if _PROVIDER_AND_NAME.fullmatch(name):
            prefix = "AWS" if "bedrock" in kind else kind.partition("_")[0].upper()
            return _named(name, frozenset(each for each in os.environ.items() if each[0].startswith(prefix)))
    shown = repr(name) if isinstance(name, str) else f"of type {type(name).__name__}"
    raise InputError(
        f"Unknown model {shown}. Use local, local:small, local:HUB_ID_OR_FOLDER, PROVIDER:NAME "
        "(such as openai:NAME) or a LangChain chat model."
    )


@lru_cache(maxsize=8)
def _local(name: str) -> Engine:
    from onlyif.engines.local.engine import local_engine

    return local_engine(name)


@lru_cache(maxsize=8)
def _with_rules_by(chat: Engine) -> Engine:
    """The chat model sees the documents and the question. What a person says stays on the machine."""
    return replace(
        _local("small"),
        writer=chat.writer,
        drafter=chat.drafter,
        context_words=chat.context_words,
        retrieved_words=chat.retrieved_words,
    )


@lru_cache(maxsize=8)
def _named(name: str, _settings: frozenset[tuple[str, str]]) -> Engine:
    """Made again when the provider's environment variables change."""
    from onlyif.engines.chat.skills import chat_engine

    return chat_engine(name)
