"""Asks a chat model for a reply of a given shape: checked, and repaired once."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from langgraph.constants import TAG_NOSTREAM
from pydantic import BaseModel, ValidationError

from onlyif.core.errors import ModelError
from onlyif.core.usage import record_call
from onlyif.engines.chat.failures import explain, rejects_format
from onlyif.prompts.conditions import FRAME, REPAIR

R = TypeVar("R", bound=BaseModel)
T = TypeVar("T")

# Tried in order until the server takes one. The second is llama-cpp-python's and older vLLM's.
FORMATS: tuple[Callable[[dict[str, Any]], dict[str, Any] | None], ...] = (
    lambda schema: {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
    lambda schema: {"type": "json_object", "schema": schema},
    lambda schema: None,
)


@cache
def _schema(shape: type[BaseModel], choices: frozenset[str]) -> dict[str, Any]:
    def lean(node: Any) -> Any:
        if not isinstance(node, dict):
            return [lean(each) for each in node] if isinstance(node, list) else node
        kept = {key: lean(value) for key, value in node.items() if key not in ("title", "default")}
        # Constrained decoding writes optional fields last, which would put them after the verdict.
        return kept | {"required": list(node["properties"])} if "properties" in node else kept

    schema = dict(lean(shape.model_json_schema()))
    if choices:
        schema["properties"]["answers"] |= {
            "items": {"type": "string", "enum": sorted(choices)},
            "maxItems": 1,
        }
    return schema


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _object_in(reply: str) -> Any:
    text = reply.rpartition("</think>")[2] if not reply.lstrip().startswith("{") else reply
    if "{" not in text or re.match(r"\s*<think>", text):
        raise ValueError("it holds no JSON object")
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError("its JSON is cut short or malformed") from error


class Caller:
    def __init__(self, model: BaseChatModel) -> None:
        self._model = model
        speaks_openai = hasattr(model, "extra_body") and not getattr(model, "use_responses_api", False)
        self._format = 0 if speaks_openai else len(FORMATS) - 1

    def ask(
        self,
        instruction: str,
        given: Mapping[str, object],
        shape: type[R],
        accept: Callable[[R], T],
        examples: Sequence[Mapping[str, Any]] = (),
        choices: Iterable[str] = (),
    ) -> T:
        """`accept` turns the reply into the result, or raises `ValueError` to have it repaired.

        `choices`, if any, are the only `answers` allowed.
        """
        schema = _schema(shape, frozenset(choices))
        messages: list[BaseMessage] = [
            SystemMessage(f"{instruction}\n\n{FRAME.format(schema=_json(schema))}")
        ]
        for example in examples:
            messages += (
                HumanMessage(_json(example["given"])),
                AIMessage(shape(**example["reply"]).model_dump_json()),
            )
        messages.append(HumanMessage(_json({key: value for key, value in given.items() if value != ""})))
        for _ in range(2):
            reply = self._call(messages, schema)
            try:
                return accept(shape.model_validate(_object_in(reply)))
            except ValidationError as error:
                problem = "; ".join(
                    f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3]
                )
            except ValueError as error:
                problem = str(error)
            messages += (AIMessage(reply[:4000] or "(nothing)"), HumanMessage(REPAIR.format(problem=problem)))
        raise ModelError(
            f"The model's reply could not be used, even when asked again: {problem}. Try a more "
            f"capable model."
        )

    def _call(self, messages: list[BaseMessage], schema: dict[str, Any]) -> str:
        while True:
            tried = self._format
            options: dict[str, Any] = {}
            if response_format := FORMATS[tried](schema):
                # As `response_format=`, the client would parse the reply itself and raise on a fenced one.
                options["extra_body"] = {
                    **(getattr(self._model, "extra_body", None) or {}),
                    "response_format": response_format,
                }
            try:
                # Unchecked JSON is not for a chat front end to stream to the person.
                reply = self._model.invoke(messages, {"tags": [TAG_NOSTREAM]}, **options)
                break
            except Exception as error:  # each provider raises its own classes
                if not (response_format and rejects_format(error)):
                    key = getattr(self._model, "openai_api_key", None)
                    raise explain(
                        error, key.get_secret_value() if hasattr(key, "get_secret_value") and key else None
                    ) from None
                self._format = max(self._format, tried + 1)
        usage = reply.usage_metadata
        record_call(usage["input_tokens"] if usage else 0, usage["output_tokens"] if usage else 0)
        if reply.additional_kwargs.get("refusal"):
            raise ModelError("The model refused to answer. Reword the question, or use another model.")
        return reply.text
