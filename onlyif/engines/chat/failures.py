"""Whatever goes wrong with any provider, as a message with the cause and the fix, and no key."""

import re
from collections.abc import Sequence
from typing import Any

from langchain_core import exceptions as kinds
from pydantic import SecretStr

from onlyif.errors import KeyRefused, ModelError, NoSuchModel, OnlyIfError

_SECRET = re.compile(r"\b(?:sk|key|Bearer)[-_ =][\w*.-]{6,}|//[^/\s@]+@")
_BY_STATUS: dict[object, type[Exception]] = {
    401: kinds.ModelAuthenticationError,
    403: kinds.ModelPermissionDeniedError,
    404: kinds.ModelNotFoundError,
    429: kinds.ModelRateLimitError,
}
_BUSY = (503, 529)
# A setting's name as a word of its own, so that "information" and "restricted" name none.
_SETTINGS = {
    "temperature": "temperature",
    "cap": r"max(?:imum)?[_ ]?(?:output|completion|new)?[_ ]?tokens|max_gen_len|maxTokenCount",
    "format": r"(?:response)?formats?|schemas?|json_object|grammars?|strict|structured outputs?",
}

TOO_LONG = "The text is too long for the model's context. Use a larger model, or lower `context_words`."
REFUSED = "The model refused to answer. Reword the question, or use another model."


def status_of(error: BaseException) -> int | None:
    response = getattr(error, "response", None)
    if isinstance(response, dict):  # Amazon's
        status = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
    else:
        status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    if isinstance(status, int) and status > 0:
        return status
    return status_of(error.__cause__) if error.__cause__ else None


def refuses(error: Exception, setting: str) -> bool:
    """Whether the server, or its client, may have turned the call down for this setting."""
    if status_of(error) not in (None, 400, 422, 500, 501):
        return False
    return bool(re.search(rf"(?i)(?<![a-z])(?:{_SETTINGS[setting]})(?![a-z])", str(error)))


def may_pass(error: Exception) -> bool:
    """Whether the same request is worth sending again."""
    if status := status_of(error):
        return status in (408, 409, 429) or (status >= 500 and status != 501)
    return _is_unreachable(error) or getattr(error, "is_retryable", False)


def _is_unreachable(error: Exception) -> bool:
    return bool(re.search("Connect|RemoteProtocolError|ReadError", type(error).__name__))


def explain(error: Exception, models: Sequence[Any]) -> OnlyIfError:
    """Some providers raise LangChain's shared classes, and the others give a status."""
    status = status_of(error)
    kind, text = _BY_STATUS.get(status, type(error)), str(error)
    key = next(iter(getattr(models[0], "lc_secrets", {}).values()), "the key")
    address = "OPENAI_BASE_URL" if hasattr(models[0], "openai_api_base") else "the server's address"
    # With no key set, Anthropic's and Amazon's clients raise errors of their own. Google answers a bad one
    # with HTTP 400, and Amazon with 403.
    is_keyless = re.search(
        "resolve authentication|locate credentials|API key not valid|UnrecognizedClient|ExpiredToken", text
    )
    if is_keyless or issubclass(kind, kinds.ModelAuthenticationError):
        return KeyRefused(f"The model server refused the key, or none is set. Check {key}.")
    said = _without_secrets(text, models)[:300]
    if issubclass(kind, kinds.ModelPermissionDeniedError):
        return ModelError(
            f"The model server forbade the call ({said}). Check that your account may use this model from "
            "your region, and that no proxy or content filter is in the way."
        )
    if issubclass(kind, kinds.ModelNotFoundError):
        return NoSuchModel(f"The server does not know that model. Check its name and {address}.")
    if issubclass(kind, kinds.ModelRateLimitError):
        return ModelError("The model server's rate limit or quota is used up. Wait, or check the plan.")
    if status in _BUSY:
        return ModelError(
            f"The model server is busy or down ({said}). Check the server, or try again later, "
            "with fewer calls at once."
        )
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
    if _is_unreachable(error):
        return ModelError(f"Could not reach the model server. Check that it is running, and {address}.")
    return ModelError(f"The model call failed ({kind.__name__}: {said}). Check the server, then try again.")


def _without_secrets(text: str, models: Sequence[Any]) -> str:
    for value in (value for model in models for value in vars(model).values()):
        if isinstance(value, SecretStr) and len(value.get_secret_value()) > 4:
            text = text.replace(value.get_secret_value(), "…")
    return _SECRET.sub("…", text)
