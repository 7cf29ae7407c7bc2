"""Asks a chat model for a reply of a given shape: checked, and sent back for repair."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, ValidationError

from onlyif.engines.chat.connection import Connection, Schema
from onlyif.engines.kept_rules import keep, kept_at, place_for
from onlyif.engines.protocol import Commission
from onlyif.errors import ModelError
from onlyif.prompts.conditions import FRAME, REPAIR
from onlyif.prompts.drafting import AS_JSON, MEND

KEPT_SUFFIX = "chat.v1"
LONG_REPAIRS = 3

R = TypeVar("R", bound=BaseModel)
T = TypeVar("T")


@cache
def _schema(shape: type[BaseModel], choices: frozenset[str]) -> dict[str, Any]:
    def lean(node: Any) -> Any:
        if not isinstance(node, dict):
            return [lean(each) for each in node] if isinstance(node, list) else node
        kept = {key: lean(value) for key, value in node.items() if key not in ("title", "default")}
        # As OpenAI's strict mode demands. Other servers would write optional fields last, out of order.
        closed = {"required": list(node.get("properties", ())), "additionalProperties": False}
        return kept | closed if "properties" in node else kept

    schema = dict(lean(shape.model_json_schema()))
    if choices:
        schema["properties"]["answers"] |= {
            "items": {"type": "string", "enum": sorted(choices)},
            "maxItems": 1,
        }
    return schema


def _form(node: dict[str, Any], definitions: dict[str, Any]) -> str:
    """A schema in a fraction of its tokens, as `{"answers": [string]}`."""
    if "$ref" in node:
        return _form(definitions[node["$ref"].rpartition("/")[2]], definitions)
    if "properties" in node:
        fields = (f'"{name}": {_form(each, definitions)}' for name, each in node["properties"].items())
        return f"{{{', '.join(fields)}}}"
    if "items" in node:
        return f"[{_form(node['items'], definitions)}]"
    options = [
        *map(_json, node.get("enum", ())),
        *(_form(each, definitions) for each in node.get("anyOf", ())),
    ]
    return "|".join(options) or str(node["type"])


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


class PartlyUsable(ValueError):
    """Worth a repair. If that fails too, `rest` is the result, with only an optional part missing."""

    def __init__(self, problem: str, rest: Any) -> None:
        super().__init__(problem)
        self.rest = rest


class Caller:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def ask(
        self,
        instruction: str,
        given: Mapping[str, object],
        shape: type[R],
        accept: Callable[[R], T],
        examples: Sequence[Mapping[str, Any]] = (),
        choices: Iterable[str] = (),
        *,
        is_kept: bool = False,
    ) -> T:
        """`accept` turns the reply into the result, or raises `ValueError` to have it repaired.

        `choices`, if any, are the only `answers` allowed. Only a call that shows no person `is_kept` on disk.
        """
        schema = _schema(shape, frozenset(choices))
        messages: list[BaseMessage] = [
            SystemMessage(f"{instruction}\n\n{FRAME.format(form=_form(schema, schema.get('$defs', {})))}")
        ]
        for example in examples:
            messages += (
                HumanMessage(_json(example["given"])),
                AIMessage(shape(**example["reply"]).model_dump_json(exclude_defaults=True)),
            )
        messages.append(HumanMessage(_json({key: value for key, value in given.items() if value})))

        def read(reply: str) -> T:
            try:
                return accept(shape.model_validate(_object_in(reply)))
            except ValidationError as error:
                problems = (
                    f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3]
                )
                raise ValueError("; ".join(problems)) from None

        return self._accepted(messages, schema, read, is_kept=is_kept)

    def draft(self, commission: Commission[T]) -> T:
        """Its form is too free for a schema."""
        given = {key: value for key, value in commission.given.items() if value}
        messages = [SystemMessage(f"{commission.instruction}\n\n{AS_JSON}"), HumanMessage(_json(given))]
        return self._accepted(messages, None, commission.accept, is_kept=True)

    def _accepted(
        self,
        messages: Sequence[BaseMessage],
        schema: Schema | None,
        read: Callable[[str], T],
        *,
        is_kept: bool,
    ) -> T:
        model = self._connection.lasting_identity() if is_kept else None
        path = model and place_for(_json([model, *(each.content for each in messages)]), KEPT_SUFFIX)
        with suppress(OSError, ValueError):
            if path:
                return _salvaged(read, kept_at(path).decode())
        reply, result = self._repaired(list(messages), schema, read)
        if path:
            keep(path, reply.encode(errors="replace"))
        return result

    def _repaired(
        self, messages: list[BaseMessage], schema: Schema | None, read: Callable[[str], T]
    ) -> tuple[str, T]:
        """With the reply that it came from."""
        usable: list[tuple[str, T]] = []
        is_long = schema is None
        for _ in range(1 + (LONG_REPAIRS if is_long else 1)):
            reply = self._connection.send(messages, schema, is_long=is_long)
            try:
                return reply, read(reply)
            except ValueError as error:
                problem = str(error)
                usable += [(reply, error.rest)] if isinstance(error, PartlyUsable) else []
            if is_long:  # only the last attempt is shown again, to leave room for the next
                messages[2:] = (AIMessage(reply or "(nothing)"), HumanMessage(MEND.format(problem=problem)))
            else:
                messages += (
                    AIMessage(reply[:4000] or "(nothing)"),
                    HumanMessage(REPAIR.format(problem=problem)),
                )
        if usable:
            return usable[-1]
        raise ModelError(
            f"The model's reply could not be used, even when asked again: {problem.rstrip('.')}. "
            "Try a more capable model."
        )


def _salvaged(read: Callable[[str], T], reply: str) -> T:
    try:
        return read(reply)
    except PartlyUsable as error:
        return cast(T, error.rest)
