"""The form for one fact: what it shows, and what a person's entries in it come to."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from onlyif.english.values import NoValue, as_words, read_value, wanted
from onlyif.errors import InputError
from onlyif.facts import MAX_VALUE, Fact, Given, Person
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.evaluator import Program
from onlyif.rules.standings import variable_at
from onlyif.rules.wording import path_in_words
from onlyif.solving import is_readable, with_items
from onlyif.web.limits import LIST_ITEMS

DATE_PARTS = ("day", "month", "year")

Typed = dict[str, str]
"""By each input's name: "value" or "value-day", and in a list "0-miles" or "0-start-day"."""


def variable_for(book: Book, name: str) -> BookVariable:
    """A condition is asked like a variable that takes a yes or a no."""
    if condition := book.conditions.get(name):
        return BookVariable(type="boolean", question=condition.question or condition.text)
    variable = book.variables.get(name) or variable_at(book.variables, name)
    assert variable, "only the book's own facts are asked for"
    return variable


def value_of(person: Person | None, name: str) -> Any:
    """As it was given, by a reply or in their own words."""
    if person is None:
        return None
    if finding := person.findings.get(name):
        return {"satisfied": True, "contradicted": False}.get(finding.verdict)
    root, *steps = name.replace("]", "").replace("[", ".").split(".")
    value = with_items(person.values).get(root, Given()).value
    with suppress(LookupError, TypeError):
        for step in steps:
            value = value[int(step) if step.isdecimal() else step]
        return value
    return None


@dataclass
class Form:
    name: str
    variable: BookVariable
    typed: Typed = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    items: dict[int, dict[str, Any]] = field(default_factory=dict)
    """A list's rows, by a number that each keeps, with what the form has no input for."""
    _earlier: dict[int, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def holding(cls, book: Book, name: str, value: Any) -> "Form":
        form = cls(name, variable_for(book, name))
        if form.variable.type != "list":
            form.typed = _as_typed("value", form.variable, value)
            return form
        for number, item in enumerate(value if isinstance(value, list) else [{}]):
            item = item or {}
            form.items[number] = {
                key: each for key, each in item.items() if each is None or isinstance(each, list)
            }
            for key, variable in form.fields.items():
                form.typed |= _as_typed(f"{number}-{key}", variable, item.get(key))
        return form

    @property
    def whose(self) -> str:
        """Which item a field belongs to."""
        return path_in_words(self.name.rpartition(".")[0]).capitalize()

    @property
    def fields(self) -> dict[str, BookVariable]:
        """A list within a list has a page of its own."""
        return {key: each for key, each in self.variable.fields.items() if each.type != "list"}

    def take(self, sent: Mapping[str, str]) -> None:
        self.typed, self.errors = {key: each.strip()[: MAX_VALUE + 1] for key, each in sent.items()}, {}
        if "items" in sent:  # those that this tab shows, whatever another has added or removed
            self._earlier |= self.items
            numbers = re.findall(r"[0-9]{1,6}", sent["items"])[:LIST_ITEMS]
            self.items = {number: self._earlier.get(number, {}) for number in map(int, numbers)}

    def add_item(self) -> None:
        if len(self.items) >= LIST_ITEMS:
            self.errors["add"] = f"A list can have at most {LIST_ITEMS} items here."
        else:
            self.items[max([*self.items, *self._earlier], default=-1) + 1] = {}

    def remove_item(self, number: str) -> None:
        self.items = {key: each for key, each in self.items.items() if str(key) != number}
        self.typed = {key: each for key, each in self.typed.items() if not key.startswith(f"{number}-")}

    def value(self, program: Program) -> Fact:
        """It means nothing where this leaves `errors`."""
        if self.variable.type != "list":
            value = self._read("value", self.name, self.variable, program)
            if value is None:
                verb = "Choose" if self.variable.type in ("boolean", "choice") else "Enter"
                self.errors.setdefault(
                    "value", f"{verb} {_wanted(self.variable)}, or say that you don't know."
                )
            return value
        items: list[dict[str, Any] | None] = []
        for number, rest in self.items.items():
            read = {
                key: self._read(f"{number}-{key}", f"{self.name}[0].{key}", variable, program)
                for key, variable in self.fields.items()
            }
            if self.fields and not any(
                each for key, each in self.typed.items() if key.startswith(f"{number}-")
            ):
                self.errors[f"{number}-{next(iter(self.fields))}"] = "Fill in this item, or remove it."
            items.append(rest | {key: each for key, each in read.items() if each is not None})
        return items

    def _read(self, key: str, path: str, variable: BookVariable, program: Program) -> Fact:
        keys = [f"{key}-{part}" for part in DATE_PARTS] if variable.type == "date" else [key]
        entries = [self.typed.get(each, "") for each in keys]
        if not any(entries):
            return None
        value: Fact = entries[0]
        if variable.type == "date":
            value = _as_date(*entries)
        elif variable.type == "boolean":
            value = {"yes": True, "no": False}.get(entries[0])
        elif len(entries[0]) > MAX_VALUE or not is_readable(program, path, Given(value=value), date.today()):
            value = None
        if value is None:
            self.errors[key] = f"Enter {_wanted(variable)}."
        return value


def _wanted(variable: BookVariable) -> str:
    own = {"date": "a real day and month, and a year of four digits", "choice": "one of the options"}
    return own.get(variable.type) or wanted(variable)


def _as_date(day: str, month: str, year: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return date(int(year), int(month), int(day)).isoformat() if int(year) >= 1000 else None
    return None


def _as_typed(key: str, variable: BookVariable, value: Any) -> Typed:
    if value is None or variable.type == "number":
        return {} if value is None else {key: as_words(value)}
    try:
        read = read_value("", variable, value, date.today()).value
    except (NoValue, InputError):
        return {}
    if isinstance(read, date):
        return {f"{key}-{part}": str(getattr(read, part)) for part in DATE_PARTS}
    return (
        {key: as_words(read).lower() if isinstance(read, bool) else str(read)}
        if variable.type != "date"
        else {}
    )
