"""One call to a chat model: in a form that its server takes, and within the time allowed."""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import ensure_config
from langgraph.constants import TAG_NOSTREAM

from onlyif.engines.chat.failures import check_whole, explain
from onlyif.engines.chat.providers import DEFAULT_TIMEOUT, ChatModel, Inner, inner_models, timeout
from onlyif.errors import InputError
from onlyif.usage import record_call

Schema = dict[str, Any]

# Tried in order until the server takes one. The second is llama-cpp-python's and older vLLM's.
_OPENAI_FORMATS: tuple[Callable[[Schema], Schema], ...] = (
    lambda schema: {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": True, "schema": schema},
    },
    lambda schema: {"type": "json_object", "schema": schema},
)
_TELLING_FIELDS = (
    *("model", "model_name", "deployment_name", "temperature"),
    *("base_url", "openai_api_base", "azure_endpoint", "anthropic_api_url"),
)


class Connection:
    def __init__(self, model: ChatModel, without_temperature: Callable[[], ChatModel] | None) -> None:
        """`without_temperature` is given for a model that we made. A name does not tell if it takes one."""
        self._model = self._first_model = model
        self._without_temperature = without_temperature
        self._formats_refused: dict[str, int] = {}

    def identity(self) -> str:
        inner = inner_models(self._first_model, ensure_config())
        return repr(
            [(type(each), [getattr(each, name, None) for name in _TELLING_FIELDS]) for each, _ in inner]
        )

    def lasting_identity(self) -> str | None:
        """The same in another process. None for a model with no name, which cannot be told from another."""
        inner = inner_models(self._first_model, ensure_config())
        are_named = all(getattr(e, "model_name", None) or getattr(e, "model", None) for e, _ in inner)
        return f"{self.identity()} {[each.bound for each in inner]}" if are_named else None

    def send(self, messages: list[BaseMessage], schema: Schema) -> str:
        identity = self.identity()
        while True:
            model, refused = self._model, self._formats_refused.get(identity, 0)
            inner = inner_models(model, ensure_config())
            options = _constrained(inner, schema, refused)
            seconds = timeout() or (DEFAULT_TIMEOUT if self._without_temperature else None)
            try:
                reply = _invoke(model, messages, options, seconds)
                break
            except Exception as error:  # each provider raises its own classes
                status = getattr(error, "status_code", 400)
                is_ours = model is self._first_model and "temperature" in str(error).lower()
                if self._without_temperature and is_ours and status in (400, 422, 500):
                    self._model = self._without_temperature()
                elif options and status in (400, 422, 500, 501) and _is_about_format(error):
                    self._formats_refused[identity] = max(refused + 1, self._formats_refused.get(identity, 0))
                else:
                    raise explain(error, [each.model for each in inner]) from None
        if not isinstance(reply, AIMessage):
            raise InputError(
                f"The model gave a {type(reply).__name__}. Pass a chat model, with no parser after it."
            )
        usage = reply.usage_metadata
        record_call(usage["input_tokens"] if usage else 0, usage["output_tokens"] if usage else 0)
        check_whole(reply, messages)
        return reply.text


def _is_about_format(error: Exception) -> bool:
    return bool(re.search(r"(?i)format|schema|json_object|grammar|strict", str(error)))


def _constrained(inner: list[Inner], schema: Schema, refused: int) -> dict[str, Any]:
    """The arguments that hold a reply to the schema. With none, the prompt alone gives the form."""
    (model, bound), *fallbacks = inner
    if fallbacks:  # they would get the same arguments, and would hide a refusal of them
        return {}
    if hasattr(model, "num_ctx"):
        return {} if refused else {"format": schema}
    speaks_openai = hasattr(model, "extra_body") and not getattr(model, "use_responses_api", False)
    if not speaks_openai or refused >= len(_OPENAI_FORMATS):
        return {}
    # As `response_format=`, the client would parse the reply itself and raise on a fenced one.
    own = bound.get("extra_body") or model.extra_body or {}
    return {"extra_body": {**own, "response_format": _OPENAI_FORMATS[refused](schema)}}


def _invoke(
    model: ChatModel, messages: list[BaseMessage], options: dict[str, Any], seconds: float | None
) -> Any:
    """A client's own timeout starts again at each byte, so it never ends a reply that trickles."""
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            # Unchecked JSON is not for a chat front end to stream to the person.
            outcome.set_result(model.invoke(messages, {"tags": [TAG_NOSTREAM]}, **options))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(call,), daemon=True).start()
    return outcome.result(seconds)
