"""One call to a chat model, in a form that its server takes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import ensure_config

from onlyif.engines.chat.clients import NamedModel, Settings, lower_cap
from onlyif.engines.chat.failures import explain, may_pass, refuses
from onlyif.engines.chat.providers import ChatModel, Inner, inner_models
from onlyif.engines.chat.truncation import OLLAMA_WINDOW, check_whole, ollama_window
from onlyif.engines.chat.waiting import DEFAULT_TIMEOUT, LONG_TIMEOUT, Attempts, timeout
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


class _Form(NamedTuple):
    """What is sent besides the prompt. A model's name does not tell how much of it the server takes."""

    cap: int | None
    has_temperature: bool
    formats_refused: int = 0


class Connection:
    def __init__(self, model: ChatModel | str) -> None:
        """For `PROVIDER:NAME` we choose the settings, and retry. A caller's own model keeps its own."""
        self._named = None
        if isinstance(model, str):
            self._named = NamedModel(model)
            model = self._named.client(Settings(timeout() or DEFAULT_TIMEOUT, OLLAMA_WINDOW))
        self._model = model
        self._forms_taken: dict[tuple[str, bool], _Form] = {}

    def identity(self) -> str:
        inner = inner_models(self._model, ensure_config())
        return repr(
            [(type(each), [getattr(each, name, None) for name in _TELLING_FIELDS]) for each, _ in inner]
        )

    def lasting_identity(self) -> str | None:
        """The same in another process. None for a model with no name, which cannot be told from another."""
        inner = inner_models(self._model, ensure_config())
        are_named = all(getattr(e, "model_name", None) or getattr(e, "model", None) for e, _ in inner)
        return f"{self.identity()} {[each.bound for each in inner]}" if are_named else None

    def send(self, messages: list[BaseMessage], schema: Schema | None, *, is_long: bool = False) -> str:
        """With no schema the reply is free text. One that `is_long` gets time and room for a whole book."""
        reply, inner = self._reply(messages, schema, is_long)
        if not isinstance(reply, AIMessage):
            raise InputError(
                f"The model gave a {type(reply).__name__}. Pass a chat model, with no parser after it."
            )
        usage = reply.usage_metadata
        record_call(usage["input_tokens"] if usage else 0, usage["output_tokens"] if usage else 0)
        check_whole(reply, messages, inner[0].model if len(inner) == 1 else None)
        return reply.text

    def _reply(
        self, messages: list[BaseMessage], schema: Schema | None, is_long: bool
    ) -> tuple[Any, list[Inner]]:
        seconds = timeout() or (LONG_TIMEOUT if is_long else DEFAULT_TIMEOUT)
        attempts = Attempts(seconds if self._named else timeout())
        window = ollama_window(messages, is_long=is_long)
        kind = (self.identity(), is_long)
        form = self._forms_taken.get(kind) or self._first_form(is_long)
        while True:
            settings = Settings(seconds, window, form.cap, form.has_temperature)
            model = self._named.client(settings) if self._named else self._model
            inner = inner_models(model, ensure_config())
            options = _constrained(inner, schema, form.formats_refused)
            try:
                reply = attempts.invoke(model, messages, options)
            except Exception as error:  # each provider raises its own classes
                if plainer := _plainer(form, error, has_format=bool(options)):
                    form = plainer
                elif not (self._named and may_pass(error) and attempts.wait_for_another(error)):
                    raise explain(error, [each.model for each in inner]) from None
            else:
                # Only now is it known that the server objected to the setting, and not to something else.
                self._forms_taken[kind] = form
                return reply, inner

    def _first_form(self, is_long: bool) -> _Form:
        if not self._named:
            return _Form(cap=None, has_temperature=False)
        known_limit = (getattr(self._model, "profile", None) or {}).get("max_output_tokens")
        return _Form(self._named.cap(known_limit, is_long=is_long), has_temperature=True)


def _plainer(form: _Form, error: Exception, *, has_format: bool) -> _Form | None:
    """Without what the error objects to, if that is something we chose to send."""
    if form.has_temperature and refuses(error, "temperature"):
        return form._replace(has_temperature=False)
    if form.cap and refuses(error, "cap"):
        return form._replace(cap=lower_cap(form.cap))
    if has_format and refuses(error, "format"):
        return form._replace(formats_refused=form.formats_refused + 1)
    return None


def _constrained(inner: list[Inner], schema: Schema | None, refused: int) -> dict[str, Any]:
    """The arguments that hold a reply to the schema. With none, the prompt alone gives the form."""
    (model, bound), *fallbacks = inner
    if schema is None:
        return {}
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
