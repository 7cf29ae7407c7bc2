"""Turns whatever a chat model raises into a message with the cause and the fix, and no key."""

import re

from onlyif.core.errors import KeyRefused, ModelError, NoSuchModel, OnlyIfError

_SECRET = re.compile(r"\b(?:sk|key|Bearer)[-_ ][\w*.-]{6,}|//[^/\s@]+@")


def rejects_format(error: Exception) -> bool:
    """Whether the server refused the request's `response_format`, as opposed to failing."""
    about_format = re.search(r"response_format|json_schema|json_object|grammar", str(error))
    return getattr(error, "status_code", None) in (400, 422, 500, 501) and bool(about_format)


def explain(error: Exception, key: str | None) -> OnlyIfError:
    status, name = getattr(error, "status_code", None), type(error).__name__
    detail = _SECRET.sub("…", str(error).replace(key, "…") if key and len(key) > 4 else str(error))[:200]
    if status in (401, 403):
        return KeyRefused(f"The model server refused the key (HTTP {status}). Check OPENAI_API_KEY.")
    if status == 404:
        return NoSuchModel(
            "The server does not know that model (HTTP 404). Check its name and OPENAI_BASE_URL."
        )
    if status == 429:
        return ModelError(
            "The model server's rate limit or quota is used up (HTTP 429). Wait, or check the plan."
        )
    if re.search(r"(?i)context[ _](?:length|size|window)", str(error)):
        return ModelError(
            "The text is too long for the model's context. Use a larger model or a shorter document."
        )
    if "Timeout" in name:
        return ModelError(
            "The model server did not answer in time. Try again, or raise ONLYIF_TIMEOUT (seconds)."
        )
    if "Connect" in name:
        return ModelError("Could not reach the model server. Check that it is running, and OPENAI_BASE_URL.")
    return ModelError(f"The model call failed ({name}: {detail}). Check the server, then try again.")
