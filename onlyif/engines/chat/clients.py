"""Makes a provider's client from a model's name, with room and time for the reply that is wanted."""

import logging
import math
import os
import re
from typing import Any, NamedTuple

from pydantic import ValidationError

from onlyif.engines.chat.providers import ChatModel
from onlyif.errors import InputError

LONG_REPLY_TOKENS = 64_000
"""A whole book is about 20,000, and reasoning counts too."""
REPLY_TOKENS = 16_384
"""Less, as Bedrock sets the whole cap aside from the account's quota while a call runs."""
_USUAL_LIMITS = (32_000, 16_384, 8192, 4096, 2048)

# Their default cap, of 512 to 4,096 tokens, would cut a single rule short.
_LOW_BY_DEFAULT = ("bedrock", "bedrock_converse", "anthropic_bedrock", "ibm", "nvidia")
_ANTHROPIC = ("anthropic", "bedrock_mantle_anthropic", "google_anthropic_vertex")
# These allow all that the model can write, or their client takes no cap.
_UNCAPPED = (
    *("openai", "azure_openai", "azure_ai", "bedrock_mantle_openai", "langsmith"),
    *("google_genai", "google_vertexai", "ollama", "cohere", "huggingface"),
)
# Google warns that Gemini 3 loops at a low temperature. It also serves 2.5 Flash and Pro with Gemini 3.
_KEEPS_ITS_TEMPERATURE = re.compile(r"gemini-(?![12]\b)|gemini-2\.5-(?:flash|pro)$", re.IGNORECASE)

_IN_A_CLONE = "If you use `./run`, write `./run uv` before that command."

# This client logs a traceback for each error that it raises, which Python prints if nothing handles it.
logging.getLogger("langchain_aws").addHandler(logging.NullHandler())


class Settings(NamedTuple):
    seconds: float
    window: int
    """For Ollama, which is told how much context to set aside."""
    cap: int | None = None
    has_temperature: bool = True


def lower_cap(cap: int) -> int | None:
    """The next to try when a server refuses one. None leaves it to the provider."""
    return next((each for each in _USUAL_LIMITS if each < cap), None)


class NamedModel:
    def __init__(self, name: str) -> None:
        self._name = name
        self._provider, _, self._model = name.partition(":")
        self._made: dict[str, ChatModel] = {}

    def cap(self, known_limit: int | None, *, is_long: bool) -> int | None:
        if self._provider in _UNCAPPED:
            return None
        if is_long or self._provider in _ANTHROPIC:
            wanted = LONG_REPLY_TOKENS
        elif self._provider in _LOW_BY_DEFAULT:
            wanted = REPLY_TOKENS
        else:
            return None
        return min(wanted, known_limit or wanted)

    def client(self, settings: Settings) -> ChatModel:
        options = _one_attempt_within(self._provider, settings.seconds)
        if settings.has_temperature and not _KEEPS_ITS_TEMPERATURE.search(self._model):
            options["temperature"] = 0
        elif self._provider == "google_genai":
            options["temperature"] = None  # left out, the client would send 0.7
        if settings.cap:
            options["max_tokens"] = settings.cap
        if self._provider == "ollama":
            options["num_ctx"] = settings.window
        if (key := repr(options)) not in self._made:
            self._made[key] = self._make(options)
        return self._made[key]

    def _make(self, options: dict[str, Any]) -> ChatModel:
        from langchain.chat_models import init_chat_model

        name, provider = self._name, self._provider
        if provider == "openai":
            _check_openai_settings(name)
            options["base_url"] = os.environ.get("OPENAI_BASE_URL") or None
        try:
            made: ChatModel = init_chat_model(self._model, model_provider=provider, **options)
        except ImportError as error:
            raise InputError(f"{name} cannot be used. {error}. {_IN_A_CLONE}") from None
        except AttributeError:  # for Ollama, LangChain looks next in a package that no longer has it
            raise InputError(
                f"{name} needs a package. Install it with `pip install langchain-{provider}`. {_IN_A_CLONE}"
            ) from None
        except Exception as error:  # each provider raises its own classes
            # A validation error's own text would show the key.
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else str(error)
            raise InputError(f"Unknown model {name!r}, or its settings are wrong. {cause}") from None
        return made


def _one_attempt_within(provider: str, seconds: float) -> dict[str, Any]:
    """As each client spells it. One that retried by itself would go on after we had given up."""
    whole = math.ceil(seconds)
    match provider:
        case "ollama":
            return {"client_kwargs": {"timeout": whole}}
        case "google_genai":
            return {"timeout": whole, "max_retries": 1}  # it counts attempts, and takes 0 for its default
        case "openrouter":
            return {"timeout": whole * 1000, "max_retries": 0}
        case "litellm":
            return {"request_timeout": whole, "max_retries": 0}
        case "cohere":
            return {"timeout_seconds": whole}
        case "nvidia":
            return {"timeout": whole}
        case "huggingface" | "ibm":  # they take neither setting
            return {}
        case _:
            return {"timeout": whole, "max_retries": 0}


def _check_openai_settings(name: str) -> None:
    if not os.environ.get("OPENAI_API_KEY"):
        raise InputError(
            f"{name} needs a key. Set OPENAI_API_KEY (to any word, for a server that takes none)."
        )
    if not (os.environ.get("OPENAI_BASE_URL") or "http://").startswith(("http://", "https://")):
        raise InputError(
            "OPENAI_BASE_URL must start with http:// or https://, as in http://127.0.0.1:8080/v1."
        )
