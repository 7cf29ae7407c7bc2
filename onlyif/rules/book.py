"""A rulebook, format 3: the one form of a rule, whoever wrote it. docs/language.md describes each key."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from onlyif.documents.quoting import plain
from onlyif.documents.units import Quote
from onlyif.rules import ceilings
from onlyif.rules.syntax import is_name, parse

ONLY_DECISION = "rule"
OTHER = "other"
OPPOSITE = {"yes": "no", "no": "yes"}

VariableType = Literal["number", "date", "choice", "boolean", "list"]
Where = tuple[str | int, ...]


class Mistake(ValueError):
    """A fault in a book. `where` is the path to the key to mend."""

    def __init__(self, cause: str, *where: str | int) -> None:
        super().__init__(cause)
        self.where = where


def _as_text(value: object) -> object:
    """A book that was loaded as plain YAML or JSON has numbers, dates and booleans where a file has text."""
    if isinstance(value, float | Decimal):
        return format(Decimal(str(value)), "f")
    return str(value) if isinstance(value, int | date) else value


def _has_words(text: str) -> str:
    if not text.strip():
        raise ValueError("it has no words. Add them")
    return " ".join(text.split())


def _is_name(text: str) -> str:
    if not is_name(text):
        raise ValueError("a name is lower-case words joined by underscores, such as permanent_employee")
    return text


def _is_expression(text: str) -> str:
    parse(text)
    return text.strip()


def _spelt_alike(text: str) -> str:
    return {"yes": "yes", "true": "yes", "no": "no", "false": "no"}.get(text.lower().strip("."), text)


Scalar = Annotated[str, BeforeValidator(_as_text)]
Words = Annotated[Scalar, Field(max_length=10_000), AfterValidator(_has_words)]
Name = Annotated[str, AfterValidator(_is_name)]
Formula = Annotated[Scalar, AfterValidator(_is_expression)]
AnswerText = Annotated[Words, AfterValidator(_spelt_alike)]
Unit = Annotated[Scalar, Field(max_length=100)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_by_name=True, serialize_by_alias=True)


class Cited(Entry):
    quote: Words | None = None
    source: str | None = None
    section: Scalar | None = None
    occurrence: int = Field(default=1, ge=1)
    """Which one, where the section holds the quote more than once."""
    found: Quote | None = None
    """Where the quote stands in the documents of this run. It is never taken from a file."""


class Line(Cited):
    ruling: Words | None = None
    approved: bool = False


class BookVariable(Entry):
    type: VariableType
    unit: Unit = ""
    options: list[Words] = Field(default=[], max_length=ceilings.ENTRIES)
    question: Words | None = None
    assume: Any = None
    whole: bool | None = None
    since: bool = False
    optional: bool = False
    """A person may have none, and then every condition that tests it is false. Of a choice, "other"."""
    fields: "dict[Name, BookVariable]" = Field(default={}, max_length=ceilings.ENTRIES)

    @property
    def choices(self) -> list[str]:
        return [*self.options, OTHER] if self.optional and OTHER not in self.options else self.options


class BookCondition(Line):
    text: Words
    question: Words | None = None
    when: Formula | None = None
    limit: Words | None = None
    """The document's words for the limit in `when`. A bare number for this condition is in their unit."""
    assume: bool | None = None
    see: list[Cited] = []
    """Where the document defines the condition's terms, or says the same again."""
    refused: str | None = None
    """Why no decision may use it: an older book's `test` could not be read."""
    context: str = ""
    """The surrounding words that let it be judged alone. Like `found`, it belongs to one run."""


class Case(Line):
    when: Formula | None = None
    then: Formula
    first_day: date | None = Field(default=None, alias="from")
    until: date | None = None


Cell = Scalar | list[Scalar]


class TableRow(Line):
    cells: list[Cell]


def _as_row(row: object) -> object:
    return {"cells": row} if isinstance(row, list) else row


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str) else given


class Table(Entry):
    by: Annotated[list[Formula], BeforeValidator(_as_list), Field(min_length=1)]
    across: Formula | None = None
    columns: list[Cell] = []
    rows: list[Annotated[TableRow, BeforeValidator(_as_row)]] = Field(min_length=1)


class Value(Line):
    of: Annotated[list[Name], BeforeValidator(_as_list)] = []
    unit: Unit = ""
    formula: Formula | None = None
    cases: list[Case] = Field(default=[], max_length=ceilings.ENTRIES)
    table: Table | None = None
    as_of: Formula | None = None
    """The date that a case's `from` and `until` are held against. Today, if left out."""


class BookAnswer(Line):
    text: AnswerText
    rule: Formula | None = None
    formula: Formula | None = None
    unit: Unit = ""
    hedge: Words | None = None
    is_set_aside: bool = False
    """A model found that it does not fit this person. Like `found`, it belongs to one run."""


class Decision(Entry):
    question: Words
    is_burden: bool | None = None
    """Whether a yes, or a larger amount, is bad for the person."""
    note: Words | None = None
    """Given as a warning with every answer."""
    answers: list[BookAnswer] = Field(max_length=ceilings.ENTRIES)


class Example(Entry):
    decision: str
    about: Words | None = None
    """Who the person is, and why the outcome is right."""
    facts: dict[str, Any] = {}
    today: date | None = None
    expect: AnswerText
    disputed: bool = False
    """A second reader expects this and the book gave something else, so the owner must say who is right."""
    line: int | None = Field(default=None, exclude=True)
    """In the file that it was read from."""


class Reviewed(Entry):
    file: Scalar | None = None
    """The hash of the file's bytes."""
    text: list[str] = []
    """A line for each passage. The document's fingerprint is the hash of these."""


class Book(Entry):
    format: Literal[3] = 3
    one_question: bool = False
    """A rule file: its decision answers whatever is asked, and its variables come from its conditions."""
    sources: dict[str, Scalar] = {}
    """The fingerprint of each document that it was reviewed against."""
    options: dict[Name, list[Words]] = Field(default={}, max_length=ceilings.ENTRIES)
    holidays: list[date] | None = Field(default=None, max_length=ceilings.ENTRIES)
    weekend: list[str] = ["saturday", "sunday"]
    equivalents: list[tuple[str, str]] = []
    """Two figures that the document treats as one, such as "50 lbs" and "23 kgs"."""
    variables: dict[Name, BookVariable] = Field(default={}, max_length=ceilings.ENTRIES)
    conditions: dict[Name, BookCondition] = Field(default={}, max_length=ceilings.ENTRIES)
    values: dict[Name, Value] = Field(default={}, max_length=ceilings.ENTRIES)
    decisions: dict[Name, Decision] = Field(min_length=1, max_length=ceilings.ENTRIES)
    examples: list[Example] = []
    accepted: dict[str, Scalar | None] = {}
    """Findings that the owner has seen and lets stand, each with a note."""
    reviewed_against: dict[str, Reviewed] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_shared_options(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        given = {key: value for key, value in data.items() if value is not None}  # a key with nothing below
        shared = given["options"] if isinstance(given.get("options"), dict) else {}
        return given | {"variables": _with_options(given.get("variables", {}), shared, "variables")}

    @property
    def names(self) -> frozenset[str]:
        """What a fact may be keyed by."""
        return frozenset([*self.variables, *self.conditions])

    @property
    def decision(self) -> Decision:
        """The first, which in the book of one run is the one that was asked."""
        return next(iter(self.decisions.values()))

    def as_json(self) -> dict[str, Any]:
        return {"format": 3} | self.model_dump(mode="json", exclude_defaults=True)

    def decision_for(self, question: str) -> str | None:
        """By its name or its very question."""
        asked = plain(question)
        if (name := asked.replace(" ", "_").replace("-", "_")) in self.decisions:
            return name
        return next((name for name, each in self.decisions.items() if plain(each.question) == asked), None)

    def lines(self) -> Iterator[tuple[str, Cited]]:
        """Everything that may have a quote, with the words by which a message names it."""
        for name, decision in self.decisions.items():
            of = f" of {name}" if len(self.decisions) > 1 else ""
            yield from ((f"answer {n}{of}", each) for n, each in enumerate(decision.answers, 1))
        for name, condition in self.conditions.items():
            yield name, condition
            yield from ((f"{name}, definition {n}", each) for n, each in enumerate(condition.see, 1))
        for name, value in self.values.items():
            yield name, value
            yield from ((f"{name}, case {n}", each) for n, each in enumerate(value.cases, 1))
            rows = value.table.rows if value.table else []
            yield from ((f"{name}, row {n}", each) for n, each in enumerate(rows, 1))


def book_of_one_question(
    question: str,
    answers: Sequence[BookAnswer],
    conditions: Mapping[str, BookCondition] | None = None,
    variables: Mapping[str, BookVariable] | None = None,
) -> Book:
    return Book(
        one_question=True,
        variables=dict(variables or {}),
        conditions=dict(conditions or {}),
        decisions={ONLY_DECISION: Decision(question=question, answers=list(answers))},
    )


def _with_options(variables: Any, shared: dict[str, Any], *where: str) -> Any:
    if not isinstance(variables, dict):
        return variables
    resolved = dict(variables)
    for name, variable in variables.items():
        if not isinstance(variable, dict):
            continue
        own = resolved[name] = dict(variable)
        if isinstance(listed := own.get("options"), str):
            if listed not in shared:
                cause = f"{listed} is not among the book's `options`. Add it there, or write a list: [a, b]"
                raise Mistake(cause, *where, name, "options")
            own["options"] = shared[listed]
        if "fields" in own:
            own["fields"] = _with_options(own["fields"], shared, *where, name, "fields")
    return resolved
