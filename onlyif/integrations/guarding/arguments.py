"""A tool call's arguments as the tool will get them, and those of them that a book names."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.pydantic import get_fields, is_basemodel_instance
from pydantic import BaseModel, ValidationError, create_model
from pydantic.v1 import ValidationError as OlderValidationError

from onlyif.english.names import as_name
from onlyif.prompts import guard as prompts
from onlyif.rules.book import Book, BookVariable

Json = dict[str, Any]
ABSENT: Any = object()
_NOT_TEXT = {"boolean", "number", "integer"}


class Argument(NamedTuple):
    path: tuple[str, ...]
    """Its keys, as the agent writes them."""
    value: Any
    """`ABSENT` where the tool declares it and gets none."""


class Member(NamedTuple):
    """A declared part of a model, a dataclass or a dict."""

    key: str
    """As the agent writes it."""
    names: list[str]
    """As the tool's code does, and then any alias."""
    value: Any
    schema: Json


class Signature:
    """What a tool declares. Nothing else is a fact: an agent can write any key into a free-form dict."""

    def __init__(self, tool: BaseTool) -> None:
        self._schema: Json = convert_to_openai_tool(tool)["function"].get("parameters", {})
        self._model = tool.args_schema if isinstance(tool.args_schema, type) else None
        fields: Mapping[str, Any] = get_fields(self._model) if self._model else {}
        declared = _properties(self._schema).keys()
        self._injected = frozenset(n for n, each in fields.items() if declared.isdisjoint([n, each.alias]))
        self.keys = {*declared, *fields, *(each.alias for each in fields.values())}

    def own(self, given: Mapping[str, Any]) -> Json:
        """Without those that LangGraph injects, since it drops what an agent gives for them."""
        return deepcopy({key: value for key, value in given.items() if key not in self._injected})

    def as_run(self, given: Mapping[str, Any]) -> Json:
        """With the tool's defaults, conversions and validators applied."""
        members = _members(self._parsed(given), self._schema)
        return {each.names[0]: each.value for each in members if each.value is not ABSENT}

    def named_in(self, book: Book, given: Mapping[str, Any]) -> dict[str, Argument]:
        found: dict[str, Argument] = {}
        for name, argument in _named(book, self._parsed(given), self._schema, ()):
            first = found.setdefault(name, argument)
            if argument.value is ABSENT or argument is first:
                continue
            if first.value is ABSENT:
                found[name] = argument
            elif argument.value != first.value:
                raise ToolException(prompts.TWICE.format(".".join(first.path), ".".join(argument.path), name))
        return found

    def _parsed(self, given: Mapping[str, Any]) -> Any:
        if self._model is None:
            return self.own(given)
        try:
            return _without(self._model, self._injected)(**self.own(given))
        except (ValidationError, OlderValidationError) as error:
            faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
            raise ToolException(prompts.INVALID.format("; ".join(faults))) from None


def with_value(arguments: Json, path: tuple[str, ...], value: Any) -> Json:
    key, below = path[0], path[1:]
    return arguments | {key: with_value(arguments.get(key) or {}, below, value) if below else value}


@lru_cache(maxsize=256)
def _without(model: type[Any], injected: frozenset[str]) -> type[Any]:
    """The same model and validators, but needing none of these fields."""
    if not (injected and issubclass(model, BaseModel)):
        return model
    optional: Json = dict.fromkeys(injected, (Any, None))
    return create_model(model.__name__, __base__=model, **optional)


def _forms(schema: Any) -> Iterator[Json]:
    """The schema, and each that it is a union of."""
    if isinstance(schema, dict):
        yield schema
        for each in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())):
            yield from _forms(each)


def _properties(schema: Json) -> Json:
    return {key: each for form in _forms(schema) for key, each in form.get("properties", {}).items()}


def _members(holder: Any, schema: Json) -> Iterator[Member]:
    fields = get_fields(type(holder)) if is_basemodel_instance(holder) else {}
    declared = _properties(schema)
    if not any("properties" in form for form in _forms(schema)):  # cut short, where a model holds itself
        declared = {name: {} for name in fields}
    for key, own in declared.items():
        own, names = own if isinstance(own, dict) else {}, [key]
        for name, field in fields.items():
            if key in (name, field.alias, getattr(field, "validation_alias", None)):
                names = [name, field.alias or key]
        if isinstance(holder, Mapping):
            value = _as_declared(key, holder.get(key, own.get("default", ABSENT)), own)
        else:
            value = getattr(holder, names[0], ABSENT) if fields or is_dataclass(holder) else ABSENT
        yield Member(key, names, value, own)


def _as_declared(key: str, value: Any, schema: Json) -> Any:
    """Nothing converts the arguments of a tool with a JSON schema, and to Python "no" is true."""
    kinds: set[str] = set()
    for form in _forms(schema):
        kind = form.get("type", [])
        kinds.update([kind] if isinstance(kind, str) else kind)
    if isinstance(value, str) and kinds & _NOT_TEXT and "string" not in kinds:
        raise ToolException(prompts.INVALID.format(f"{key}: give {' or '.join(sorted(kinds))}, not text"))
    return value


def _named(book: Book, holder: Any, schema: Json, above: tuple[str, ...]) -> Iterator[tuple[str, Argument]]:
    for key, names, value, own in _members(holder, schema):
        known = [each for each in dict.fromkeys(map(as_name, names)) if each in book.names]
        for name in known:
            yield name, Argument((*above, key), _as_fact(value, book.variables.get(name), own))
        if not known:
            yield from _named(book, value, own, (*above, key))


def _as_fact(value: Any, variable: BookVariable | None, schema: Json) -> Any:
    """Of a list's items, only the fields that the book names."""
    if isinstance(value, Enum):
        return value.value
    if not (variable and variable.fields and isinstance(value, list | tuple)):
        return value
    item_schema = {"anyOf": [form.get("items") for form in _forms(schema)]}
    return [_as_item(each, variable, item_schema) for each in value]


def _as_item(item: Any, variable: BookVariable, schema: Json) -> Json:
    if isinstance(item, Mapping) and not _properties(schema):  # as `list[dict]` declares it
        schema = {"properties": {key: {} for key in item}}
    fields: Json = {}
    for _, names, value, own in _members(item, schema):
        for name in map(as_name, names):
            if name in variable.fields and value is not ABSENT:
                fields[name] = _as_fact(value, variable.fields[name], own)
    return fields
