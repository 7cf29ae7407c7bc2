"""Whatever goes wrong with any provider, as a message with the cause and the fix, and no key."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core import exceptions as kinds
from langchain_core.messages import AIMessage, BaseMessage
from pydantic import SecretStr

from onlyif.errors import KeyRefused, ModelError, NoSuchModel, OnlyIfError

_SECRET = re.compile(r"\b(?:sk|key|Bearer)[-_ =][\w*.-]{6,}|//[^/\s@]+@")
_BY_STATUS: dict[object, type[Exception]] = {
    401: kinds.ModelAuthenticationError,
    403: kinds.ModelPermissionDeniedError,
    404: kinds.ModelNotFoundError,
    429: kinds.ModelRateLimitError,
}
_STOP_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason", "stopReason")
_SMALLEST_WINDOW = 2048

TOO_LONG = "The text is too long for the model's context. Use a larger model, or lower `context_words`."
PROMPT_CUT = (
    "The server read only {read:,} tokens of the prompt, and cut the rest. Enlarge its context: for Ollama, "
    "use the model ollama:NAME, or set num_ctx or OLLAMA_CONTEXT_LENGTH."
)
REPLY_CUT = (
    "The model's reply was cut off at its token limit, which reasoning counts towards. "
    "Raise the limit (max_tokens, or the server's own), or lower the reasoning effort."
)
REFUSED = "The model refused to answer. Reword the question, or use another model."


def explain(error: Exception, models: Sequence[Any]) -> OnlyIfError:
    """Some providers raise LangChain's shared classes, and the others give a status."""
    status = getattr(error, "status_code", None) or getattr(
        getattr(error, "response", None), "status_code", None
    )
    kind, text = _BY_STATUS.get(status, type(error)), str(error)
    key = next(iter(getattr(models[0], "lc_secrets", {}).values()), "the key")
    address = "OPENAI_BASE_URL" if hasattr(models[0], "openai_api_base") else "the server's address"
    # Anthropic's client raises a TypeError where no key is set, and Google answers a bad one with HTTP 400.
    is_keyless = re.search(r"resolve authentication|API key not valid", text)
    if is_keyless or issubclass(kind, kinds.ModelAuthenticationError | kinds.ModelPermissionDeniedError):
        return KeyRefused(f"The model server refused the key, or none is set. Check {key}.")
    if issubclass(kind, kinds.ModelNotFoundError):
        return NoSuchModel(f"The server does not know that model. Check its name and {address}.")
    if issubclass(kind, kinds.ModelRateLimitError):
        return ModelError("The model server's rate limit or quota is used up. Wait, or check the plan.")
    if issubclass(kind, kinds.ContextOverflowError) or re.search(
        r"(?i)context[ _](?:length|size|window)", text
    ):
        return ModelError(TOO_LONG)
    if issubclass(kind, kinds.ModelRefusalError):
        return ModelError(REFUSED)
    if "Timeout" in kind.__name__:
        return ModelError(
            "The model server did not answer in time. Try again, or raise ONLYIF_TIMEOUT (seconds)."
        )
    if "Connect" in kind.__name__:
        return ModelError(f"Could not reach the model server. Check that it is running, and {address}.")
    for value in (value for model in models for value in vars(model).values()):
        if isinstance(value, SecretStr) and len(value.get_secret_value()) > 4:
            text = text.replace(value.get_secret_value(), "…")
    return ModelError(
        f"The model call failed ({kind.__name__}: {_SECRET.sub('…', text)[:200]}). Check the server, "
        f"then try again."
    )


def check_whole(reply: AIMessage, prompt: Sequence[BaseMessage]) -> None:
    """Servers report these as successes."""
    about = reply.response_metadata
    stops = {str(about.get(name)).lower() for name in _STOP_FIELDS}
    is_blocked = (about.get("prompt_feedback") or {}).get("block_reason") or reply.additional_kwargs.get(
        "refusal"
    )
    if is_blocked or stops & {
        "refusal",
        "content_filter",
        "content_filtered",
        "safety",
        "guardrail_intervened",
    }:
        raise ModelError(REFUSED)
    if "context_exceeded" in stops:
        raise ModelError(TOO_LONG)
    if (read := reply.usage_metadata["input_tokens"] if reply.usage_metadata else 0) and _was_cut(
        read, about, prompt
    ):
        raise ModelError(PROMPT_CUT.format(read=read))
    if stops & {"length", "max_tokens"}:
        raise ModelError(REPLY_CUT)


def _was_cut(read: int, about: dict[str, Any], prompt: Sequence[BaseMessage]) -> bool:
    """Ollama drops what does not fit its window and says nothing. Only the count of tokens shows it."""
    text = " ".join(each.text for each in prompt)
    is_ollama = about.get("model_provider") == "ollama" or about.get("system_fingerprint") == "fp_ollama"
    window = max(2 ** (read - 8).bit_length(), _SMALLEST_WINDOW)
    if is_ollama:
        return read < len(text.split()) or abs(read - window) <= 8
    # Behind a gateway it goes unnamed, and other servers' counts are trusted less.
    is_window_sized = read >= _SMALLEST_WINDOW - 8
    return is_window_sized and (read < len(text.split()) or (read == window and read < len(text) / 4))
