"""The facts that a decision takes, as JSON Schema, so that an agent fills in values and not prose."""

from typing import Any

from onlyif.english.completion import complete
from onlyif.prompts import tool as prompts
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.dependencies import only, tested_variable

Schema = dict[str, Any]


def facts_of(book: Book, decision: str) -> dict[str, Schema]:
    """By name. A condition that code settles is left to code, unless a person may have no value for it."""
    own = only(book, decision).model_copy(deep=True)
    complete(own)
    schemas = {name: _of_variable(each) for name, each in own.variables.items()}
    for name, condition in own.conditions.items():
        tested = own.variables.get(tested_variable(own, name) or "")
        if condition.when is None or (tested and tested.optional):
            schema = {"type": "boolean", "description": prompts.IS_IT_SO.format(condition.text)}
            schemas[name] = schema if condition.assume is None else _or_null(schema)
    return schemas


def as_object(properties: dict[str, Schema]) -> Schema:
    """None is required: the answer says which are still needed."""
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _of_variable(variable: BookVariable) -> Schema:
    schema: Schema
    hints = [variable.question or ""]
    match variable.type:
        case "number":
            schema = {"type": "integer" if variable.whole else "number"}
            if variable.unit:
                hints.append(prompts.IN_UNIT.format(variable.unit))
            if variable.since:
                schema = {"anyOf": [schema, {"type": "string", "format": "date"}]}
                hints.append(prompts.OR_A_DATE)
        case "date":
            schema = {"type": "string", "format": "date"}
            hints.append(prompts.A_DATE)
        case "choice":
            schema = {"type": "string", "enum": variable.choices}
        case "boolean":
            schema = {"type": "boolean"}
        case "list":
            fields = {name: _of_variable(each) for name, each in variable.fields.items()}
            schema = {"type": "array", "items": as_object(fields)}
    schema["description"] = " ".join(hints)
    return schema if variable.assume is None else _or_null(schema)


def _or_null(schema: Schema) -> Schema:
    """Only where the book has an `assume` does "I don't know" differ from saying nothing."""
    description = schema.pop("description")
    return {"anyOf": [*schema.get("anyOf", [schema]), {"type": "null"}], "description": description}
