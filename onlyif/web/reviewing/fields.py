"""The form for one line of a book: its fields, what they hold, and the book that other entries make."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from onlyif.documents.units import Unit
from onlyif.rules.book import Book, BookVariable, Cited, Mistake, Value, Where
from onlyif.rules.book_file import mistakes_behind
from onlyif.rules.book_writing import Data, as_data
from onlyif.rules.citing import Sources
from onlyif.rules.places import entries_of, place_in_words
from onlyif.rules.vetting import every_mistake

CANNOT_CHANGE_AN_OUTCOME = frozenset(("quote", "ruling", "approved", "note", "about", "expect", "today"))
_SEVERAL = "Put a semicolon between one and the next."


class Field(NamedTuple):
    label: str
    hint: str = ""
    control: Literal["line", "words", "code", "tick", "truth"] = "line"


_FIELDS = {
    "text": Field("Its words", control="words"),
    "question": Field("The question", control="words"),
    "note": Field("A warning to give with every answer", "You can leave this empty.", "words"),
    "rule": Field("Who gets this answer", 'A test, such as permanent and grade == "manager".', "code"),
    "when": Field("When it holds", "A test, such as age >= 18.", "code"),
    "then": Field(
        "What it then comes to", 'A formula, such as miles * 0.45. Put text in "quotation marks".', "code"
    ),
    "formula": Field("What it comes to", "A formula, such as min(cost, 300) - 75.", "code"),
    "as_of": Field("The date that its cases go by", "If this is empty, it is the day of asking."),
    "from": Field("The first day on which it applies", "Such as 2024-03-31. You can leave this empty."),
    "until": Field("The last day on which it applies", "Such as 2024-03-31. You can leave this empty."),
    "unit": Field("Its unit", "Such as £ or days."),
    "hedge": Field("The policy's word, if it does not promise this", "Such as “usually”."),
    "options": Field("The options, or the name of a shared list", _SEVERAL, "words"),
    "assume": Field("What to take it as if nothing is said", "If this is empty, the person is asked."),
    "quote": Field("The policy's own words", "Copy them exactly.", "words"),
    "ruling": Field(
        "The ruling",
        "How this line reads a point that the policy leaves open. Rewording it changes no outcome.",
        "words",
    ),
    "approved": Field("I approve this ruling", control="tick"),
    "expect": Field("The right answer", "Such as yes, no, none, 45 or 2024-03-31."),
    "today": Field(
        "The day on which they ask", "Such as 2024-03-31. If this is empty, it is the day of checking."
    ),
    "about": Field("Who this is, and why the answer is right", "Do not use a real name.", "words"),
}
_GROUNDS = ("quote", "ruling", "approved")
_KEYS = {
    "decisions": ("question", "note"),
    "answers": ("text", "rule", "formula", "unit", "hedge", *_GROUNDS),
    "conditions": ("text", "question", "when", "assume", *_GROUNDS),
    "see": ("quote",),
    "cases": ("when", "then", "from", "until", *_GROUNDS),
    "examples": ("expect", "today", "about"),
}


def fields_of(book: Book, where: Where) -> dict[str, Field]:
    """None at all where the book has no such line."""
    entry = entries_of(book).get(where)
    if entry is None:
        return {}
    if isinstance(entry, BookVariable):
        own = {"number": ["unit", "assume"], "choice": ["options", "assume"], "list": []}
        keys: Sequence[str] = ["question", *own.get(entry.type, ["assume"])]
    elif isinstance(entry, Value):
        keys = [*(["formula"] if entry.formula else ["as_of"] if entry.cases else []), "unit", *_GROUNDS]
    elif where[-2] == "rows":
        return _cells(book.values[str(where[1])]) | {key: _FIELDS[key] for key in _GROUNDS}
    else:
        keys = _KEYS[str(where[-2])]
    fields = {key: _FIELDS[key] for key in keys}
    if where[0] == "conditions" or getattr(entry, "type", "") == "boolean":
        fields |= {"assume": Field(_FIELDS["assume"].label, control="truth")} if "assume" in keys else {}
    return fields


def _cells(value: Value) -> dict[str, Field]:
    assert value.table
    choosing = f"An option, a number, a band such as > 2 and <= 10, or any. {_SEVERAL}"
    fields = {f"by-{n}": Field(f"For which {key}", choosing) for n, key in enumerate(value.table.by)}
    for n, column in enumerate(value.table.columns or [""]):
        label = f"What it comes to for {_as_typed(column)}" if column else "What it comes to"
        fields[f"gives-{n}"] = Field(label)
    return fields


def values_of(data: Data, where: Where, fields: Mapping[str, Field]) -> dict[str, str]:
    line = _as_a_mapping(_at(data, where))
    cells = dict(zip((key for key in fields if key not in _FIELDS), line.get("cells", ()), strict=False))
    values = {key: _as_typed((line | cells).get(key)) for key in fields}
    for key, field in fields.items():
        if field.control in ("tick", "truth") and values[key]:  # YAML has several spellings
            is_true = values[key].lower() in ("true", "yes", "y", "t", "on", "1")
            values[key] = "true" if is_true else "false" if field.control == "truth" else ""
    return values


def with_fields(data: Data, where: Where, changed: Mapping[str, str], width: int = 0) -> Data:
    """An empty field takes its key away. `width` is how many of a row's cells choose it."""
    data = _copied(data)
    line = _as_a_mapping(_at(data, where))
    for key, text in changed.items():
        kind, _, number = key.partition("-")
        if kind == "by":
            line["cells"][int(number)] = _several(text) if ";" in text else text
        elif kind == "gives":
            line["cells"][width + int(number)] = text
        elif not text:
            line.pop(key, None)
        else:
            line[key] = _several(text) if key == "options" and re.search("[;,]", text) else text
    # What the new words have made untrue.
    for key, outdated in (("when", "refused"), ("when", "limit"), ("expect", "disputed")):
        if key in changed:
            line.pop(outdated, None)
    is_other_logic = not changed.keys() <= CANNOT_CHANGE_AN_OUTCOME and "approved" not in changed
    if "ruling" not in line or is_other_logic:  # it was approved of the line as that stood
        line.pop("approved", None)
    was_bare = isinstance(_at(data, where), list) and line.keys() == {"cells"}
    _at(data, where[:-1])[where[-1]] = line["cells"] if was_bare else line
    return data


def with_a_new_line(data: Data, where: Where, cells: int) -> Data:
    """It is empty. `cells` is how many a row has."""
    data = _copied(data)
    _at(data, where[:-1]).insert(where[-1], [""] * cells if cells else {})
    return data


def without(data: Data, where: Where) -> Data:
    data = _copied(data)
    del _at(data, where[:-1])[where[-1]]
    if where[0] == "decisions" and len(where) == 2 and data.get("examples"):
        data["examples"] = [each for each in data["examples"] if each["decision"] != where[1]]
    return data


def place_the_quote(data: Data, where: Where, units: Sequence[Unit]) -> bool:
    """Whether the policy has it. Where it was found before no longer counts, unless it is still there."""
    line, sources = _at(data, where), Sources(data.get("sources") or {}, units)
    for outdated in ("", "occurrence", "section", "source"):
        line.pop(outdated, None)
        if sources.find(Cited.model_validate({k: v for k, v in line.items() if k in Cited.model_fields})):
            return True
    return False


def mistakes_in(data: Data, where: Where, fields: Mapping[str, Field]) -> dict[str, str]:
    """By the field to mend. One that is in no field has an empty name."""
    try:
        mistakes = every_mistake(Book.model_validate(data | {"format": 3}))
    except ValidationError as problem:
        mistakes = mistakes_behind(problem)
    except Mistake as mistake:
        mistakes = [mistake]
    found: dict[str, str] = {}
    for each in mistakes:
        is_here = each.where[: len(where)] == where
        key = str(each.where[len(where)]) if is_here and len(each.where) > len(where) else ""
        whose = "" if is_here or len(each.where) < 2 else f"In {place_in_words(each.where[:2])}: "
        words = f"{whose}{each}."
        found.setdefault(key if key in fields else "", words[0].upper() + words[1:])
    return found


def _copied(data: Data) -> Data:
    """Entries that shared an alias become separate, so that an edit changes only its own."""
    return dict(as_data(data))


def _at(data: Any, where: Where) -> Any:
    for key in where:
        data = data[key]
    return data


def _as_a_mapping(line: Any) -> Data:
    """A row may be written as its cells alone."""
    return {"cells": line} if isinstance(line, list) else line


def _several(text: str) -> list[str]:
    return [each.strip() for each in text.split(";" if ";" in text else ",") if each.strip()]


def _as_typed(value: Any) -> str:
    return "; ".join(value) if isinstance(value, list) else " ".join(str(value or "").splitlines()).strip()
