"""Makes a chat model from its name, and finds the models inside a wrapped one."""

import os
from typing import Any, NamedTuple

from langchain_core.runnables import Runnable, RunnableConfig, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.runnables.config import merge_configs
from langchain_core.runnables.configurable import DynamicRunnable
from pydantic import ValidationError

from onlyif.errors import InputError

ChatModel = Runnable[Any, Any]

DEFAULT_TIMEOUT = 120.0
OLLAMA_WINDOW = 16_384
"""Its own default is 4,096 tokens, less than a retrieved passage with its instructions."""


class Inner(NamedTuple):
    model: Any
    bound: dict[str, Any]


def timeout() -> float | None:
    given = os.environ.get("ONLYIF_TIMEOUT")
    try:
        if given and not 0 < float(given) < 1e6:
            raise ValueError
    except ValueError:
        raise InputError(f"ONLYIF_TIMEOUT must be a number of seconds, not {given!r}.") from None
    return float(given) if given else None


def named_model(name: str, **options: Any) -> ChatModel:
    from langchain.chat_models import init_chat_model

    provider, _, model = name.partition(":")
    seconds = timeout() or DEFAULT_TIMEOUT
    if provider == "openai":
        _check_openai_settings(name)
        options |= {
            "timeout": seconds,
            "max_retries": 2,
            "base_url": os.environ.get("OPENAI_BASE_URL") or None,
        }
    elif provider == "ollama":
        options |= {"num_ctx": OLLAMA_WINDOW, "client_kwargs": {"timeout": seconds}}
    try:
        made: ChatModel = init_chat_model(model, model_provider=provider, **options)
    except ImportError as error:
        raise InputError(f"{name} cannot be used. {error}.") from None
    except AttributeError:  # for Ollama, LangChain looks next in a package that no longer has it
        raise InputError(
            f"{name} needs a package. Install it with `pip install langchain-{provider}`."
        ) from None
    except Exception as error:  # each provider raises its own classes
        # A validation error's own text would show the key.
        cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
        raise InputError(f"Unknown model {name!r}, or its settings are wrong. {cause}") from None
    return made


def _check_openai_settings(name: str) -> None:
    if not os.environ.get("OPENAI_API_KEY"):
        raise InputError(
            f"{name} needs a key. Set OPENAI_API_KEY (to any word, for a server that takes none)."
        )
    if not (os.environ.get("OPENAI_BASE_URL") or "http://").startswith(("http://", "https://")):
        raise InputError(
            "OPENAI_BASE_URL must start with http:// or https://, as in http://127.0.0.1:8080/v1."
        )


def inner_models(model: Any, config: RunnableConfig) -> list[Inner]:
    """Those that a call may reach under this config, each with the arguments bound to it."""
    if isinstance(model, RunnableBindingBase):
        found = inner_models(model.bound, merge_configs(model.config, config))
        return [Inner(each.model, each.bound | dict(model.kwargs)) for each in found]
    if isinstance(model, RunnableWithFallbacks):
        return [each for option in model.runnables for each in inner_models(option, config)]
    if isinstance(model, DynamicRunnable):
        return inner_models(*model.prepare(config))
    if type(model).__name__ == "_ConfigurableModel":  # from `init_chat_model`, which has no public way
        try:
            return inner_models(model._model(config), config)
        except (ImportError, TypeError, ValueError) as error:
            raise InputError(
                f"The configurable model could not be made ({type(error).__name__}). "
                'Name it in the config, as in {"configurable": {"model": "openai:NAME"}}.'
            ) from None
    return [Inner(model, {})]
