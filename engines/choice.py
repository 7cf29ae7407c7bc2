"""From a model's name, or a chat model, to its engine."""

import os
from dataclasses import replace
from functools import lru_cache
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from pydantic import SecretStr

from onlyif.core.errors import InputError
from onlyif.core.recent import Recent
from onlyif.engines.protocol import Engine

Model = str | BaseChatModel | None

DEFAULT_TIMEOUT = 120.0
MAX_REPLY_TOKENS = 1500

_wrapped: Recent[int, Engine] = Recent(8)


def engine_for(model: Model) -> Engine:
    if isinstance(model, BaseChatModel):
        from onlyif.engines.chat.engine import chat_engine

        return _wrapped.get(id(model), lambda: chat_engine(model))  # the engine keeps the id in use
    name = model if model is not None else os.environ.get("ONLYIF_MODEL") or "local"
    kind, _, rest = name.partition(":") if isinstance(name, str) else ("", "", "")
    if kind == "local" and rest.startswith("openai:"):
        return _with_rules_by(engine_for(rest))
    if name == "local" or (kind == "local" and rest):
        return _local(rest)
    if kind == "openai" and rest:
        return _openai(
            rest,
            *(os.environ.get(each, "") for each in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "ONLYIF_TIMEOUT")),
        )
    shown = repr(name) if isinstance(name, str) else f"of type {type(name).__name__}"
    raise InputError(
        f"Unknown model {shown}. Use local, local:small, local:HUB_ID_OR_FOLDER, openai:NAME "
        "or a LangChain chat model."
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
        context_words=chat.context_words,
        retrieved_words=chat.retrieved_words,
    )


@lru_cache(maxsize=8)
def _openai(name: str, base_url: str, key: str, timeout: str) -> Engine:
    if not key:
        raise InputError(
            f"openai:{name} needs a key. Set OPENAI_API_KEY (to any word, for a server that takes none)."
        )
    if base_url and not base_url.startswith(("http://", "https://")):
        raise InputError(
            "OPENAI_BASE_URL must start with http:// or https://, as in http://127.0.0.1:8080/v1."
        )
    try:
        seconds = float(timeout or DEFAULT_TIMEOUT)
    except ValueError:
        raise InputError(f"ONLYIF_TIMEOUT must be a number of seconds, not {timeout!r}.") from None

    from langchain_openai import ChatOpenAI

    from onlyif.engines.chat.engine import chat_engine

    # OpenAI's reasoning models reject both settings; other servers need them, and ignore the newer name.
    elsewhere = bool(base_url) and not (urlsplit(base_url).hostname or "").endswith(
        ("openai.com", "azure.com")
    )
    return chat_engine(
        ChatOpenAI(
            model=name,
            base_url=base_url or None,
            api_key=SecretStr(key),
            timeout=seconds,
            max_retries=2,
            temperature=0 if elsewhere or name.startswith(("gpt-3", "gpt-4")) else None,
            extra_body={"max_tokens": MAX_REPLY_TOKENS} if elsewhere else None,
        )
    )
