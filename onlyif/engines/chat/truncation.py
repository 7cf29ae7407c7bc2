"""Finds the replies that a server reports as successes, though it refused, or cut the reply or the prompt."""

import math
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from onlyif.engines.chat.failures import REFUSED, TOO_LONG
from onlyif.errors import ModelError

OLLAMA_WINDOW = 16_384
"""Its own default is 4,096 tokens, less than a retrieved passage with its instructions."""
_ROOM_FOR_A_BOOK = 32_000
_SMALLEST_WINDOW = 2048
_MARGIN = 8
# Characters to a token, in ordinary prose and in text that is thick with figures.
_PROSE, _DENSE = 4.2, 3.0

_STOP_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason", "stopReason")
_REFUSALS = {"refusal", "content_filter", "content_filtered", "safety", "guardrail_intervened", "recitation"}

PROMPT_CUT = (
    "The server read only {read:,} tokens of the prompt, and cut the rest. Enlarge its context: for Ollama, "
    "use the model ollama:NAME, or set num_ctx or OLLAMA_CONTEXT_LENGTH. If it is as large as the model "
    "allows, use a model with a longer one."
)
WINDOW_OVERRUN = (
    "The reply outgrew Ollama's context of {window:,} tokens, so the model lost sight of the prompt. "
    "Use a model with a longer context, or enlarge num_ctx."
)
REPLY_CUT = (
    "The model's reply was cut off at its token limit, which reasoning counts towards. "
    "Raise the limit (max_tokens, or the server's own), or lower the reasoning effort."
)
BROKEN_OFF = "The model server broke off before the reply was whole. Check the server, then try again."


def ollama_window(prompt: Sequence[BaseMessage], *, is_long: bool) -> int:
    """In few sizes, since Ollama loads the model again for each."""
    if not is_long:
        return OLLAMA_WINDOW
    tokens = len(_text_of(prompt)) / _DENSE + _ROOM_FOR_A_BOOK
    return math.ceil(tokens / OLLAMA_WINDOW) * OLLAMA_WINDOW


def check_whole(reply: AIMessage, prompt: Sequence[BaseMessage], model: Any) -> None:
    """`model` is the provider's own, or None where any of several may have answered."""
    about, usage = reply.response_metadata, reply.usage_metadata
    read, written = (usage["input_tokens"], usage["output_tokens"]) if usage else (0, 0)
    stops = {str(about[name]).lower() for name in _STOP_FIELDS if about.get(name)}
    is_blocked = (about.get("prompt_feedback") or {}).get("block_reason")
    if is_blocked or reply.additional_kwargs.get("refusal") or stops & _REFUSALS:
        raise ModelError(REFUSED)
    if stops & {"context_exceeded", "model_context_window_exceeded"}:
        raise ModelError(TOO_LONG)
    is_ollama = about.get("model_provider") == "ollama" or about.get("system_fingerprint") == "fp_ollama"
    if read and is_ollama:
        _check_ollamas_window(read, written, _text_of(prompt), model, about)
    elif _looks_cut_behind_a_gateway(read, _text_of(prompt)):
        raise ModelError(PROMPT_CUT.format(read=read))
    # For most of its models, Bedrock's client does not pass on why they stopped.
    is_at_the_cap = not stops and written >= (getattr(model, "max_tokens", None) or math.inf)
    if is_at_the_cap or stops & {"length", "max_tokens", "model_length"}:
        raise ModelError(REPLY_CUT)
    if "error" in stops or (hasattr(model, "num_ctx") and not about.get("done")):
        raise ModelError(BROKEN_OFF)


def _text_of(prompt: Sequence[BaseMessage]) -> str:
    return " ".join(each.text for each in prompt)


def _nearest_window(read: int) -> int:
    return max(1 << (read - _MARGIN).bit_length(), _SMALLEST_WINDOW)


def _check_ollamas_window(read: int, written: int, text: str, model: Any, about: dict[str, Any]) -> None:
    """Ollama drops what does not fit its window and says nothing. Only the count of tokens shows it."""
    loaded = _loaded_window(model, about.get("model_name", ""))
    window = loaded or getattr(model, "num_ctx", None)
    is_cut = read < len(text.split()) or (window and abs(read - window) <= _MARGIN)
    if not loaded and abs(read - _nearest_window(read)) <= _MARGIN:
        # It may be a window that we were not told of. That is less likely where we asked for a wider one.
        is_cut = is_cut or read < len(text) / (_PROSE if window else _DENSE)
    if is_cut:
        raise ModelError(PROMPT_CUT.format(read=read))
    if window and read + written > window:
        raise ModelError(WINDOW_OVERRUN.format(window=window))


def _loaded_window(model: Any, name: str) -> int | None:
    """Ollama gives a model no more context than it was trained with, whatever was asked for."""
    try:
        if hasattr(model, "num_ctx"):
            from ollama import Client

            with Client(model.base_url, **(model.client_kwargs or {}) | {"timeout": 2}) as client:
                running = client.ps().model_dump()
        else:
            compatible = model.root_client.with_options(timeout=2, max_retries=0)
            running = compatible.get(str(compatible.base_url.join("../api/ps")), cast_to=object)
        windows = {each["model"]: each["context_length"] for each in running["models"]}
        return int(windows.get(name) or windows[f"{name}:latest"])
    except Exception:  # an old server, or a gateway before it, does not tell
        return None


def _looks_cut_behind_a_gateway(read: int, text: str) -> bool:
    """There Ollama goes unnamed, and other servers' counts are trusted less."""
    if read < _SMALLEST_WINDOW - _MARGIN:
        return False
    return read < len(text.split()) or (read == _nearest_window(read) and read < len(text) / _PROSE)
