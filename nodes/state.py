"""The graphs' state. Nodes read it typed, and it is stored as plain JSON, so any checkpointer can keep it."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Annotated, Any, TypeVar, cast, get_type_hints

from pydantic import BaseModel, model_validator
from typing_extensions import TypedDict

from onlyif.documents.quoting import Passage
from onlyif.documents.units import Unit
from onlyif.engines.grounding import Span
from onlyif.engines.protocol import Basis, Conclusion, Doubt, Inquiry, Note, Reading
from onlyif.facts import Finding, Given, Person, as_said
from onlyif.migrations.results import migrate_state
from onlyif.nodes.schemas import Request
from onlyif.nodes.settings import KeptSettings
from onlyif.result import Result, Route
from onlyif.rules.answers import Answer, Condition, JointFact, Outcome
from onlyif.rules.book import Book
from onlyif.rules.evaluator import Program
from onlyif.solving import program_for
from onlyif.usage import Usage

STATE_FORMAT = 2

Json = dict[str, Any]
T = TypeVar("T")


def merge(old: Json, new: Json) -> Json:
    """By key, so that a subgraph that hands back what it was given doubles nothing."""
    return old | new


Merged = Annotated[dict[str, T], merge]


class LastReply(BaseModel):
    condition: str | None
    """The one that was asked about."""
    holds: bool | None
    words: str
    """What is left for a model to read."""
    known: dict[str, bool]
    """The verdicts before it."""
    question: str = ""
    variable: str | None = None
    """Where it asked for one."""


class Run(BaseModel):
    request: Request
    settings: KeptSettings
    reply: LastReply | None = None

    @property
    def inquiry(self) -> Inquiry:
        request = self.request
        return Inquiry(
            request.question, request.scenario, request.task or "qa", today=request.today or date.today()
        )


class Check(Run):
    """What one parallel verification is sent."""

    condition: Condition
    note: Note | None = None


class State(Run):
    """A new field needs a default, since a stored checkpoint lacks it."""

    format: int = STATE_FORMAT
    started: float
    units: list[Unit]
    metadata: list[Json] = []
    """Of each document."""
    unread: list[tuple[int, str]] = []
    """Kept apart from `units`, which later stages narrow."""
    understood_as: str | None = None
    decision: str | None = None

    route: Route | None = None
    reading: Reading | None = None
    """From the last step that answered by reading the documents."""
    evidence: list[Span] = []
    outside_book: bool = False
    """The request's rulebook does not hold the question, so it is set aside."""

    candidates: list[Answer] = []
    """What the rule writer is told that the answer may be."""
    book: Book | None = None
    """The decision in hand, with all that it rests on."""
    question_has_facts: bool = True
    doubt: Doubt | None = None
    only_facts: bool = False
    side_conditions: list[str] = []
    basis: Basis | None = None
    """These five are as in `Written`."""
    dissent: Doubt | None = None
    """Against the present answer alone, so a further reply may lift it."""
    conditions: list[Json] = []
    variables: list[Json] = []
    """Format 1 had these in place of `book`. LangGraph loads only the fields that are declared."""

    values: dict[str, Given] = {}
    has_told: bool = False
    """Whether any reply was a sentence."""
    told: list[str] = []
    """Those sentences."""
    notes: dict[str, Note] = {}
    findings: Merged[Finding] = {}
    joint_facts: list[JointFact] = []
    asked: list[str] = []
    passed: list[str] = []
    """Conditions and variables that the person could not settle."""
    outcome: Outcome | None = None
    """None where the answer is left to `reading`."""
    conclusion: Conclusion | None = None

    usage: Merged[Usage] = {}
    warnings: Merged[list[str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, state: Any) -> Any:
        return migrate_state(state) if isinstance(state, dict) and state.get("format") == 1 else state

    @property
    def inquiry(self) -> Inquiry:
        """A decision that was asked by its name is judged under its question, which a model can read."""
        is_named = self.decision and not self.question_has_facts
        return replace(super().inquiry, question=self.rule_question if is_named else self.request.question)

    @property
    def is_reviewed(self) -> bool:
        return bool(self.request.rule) and not self.outside_book

    @property
    def has_rule(self) -> bool:
        return bool(self.book and self.book.decision.answers)

    @cached_property
    def program(self) -> Program:
        assert self.book
        return program_for(self.book)

    @property
    def person(self) -> Person:
        return Person(values=self.values, findings=self.findings, joint_facts=self.joint_facts)

    @property
    def rule_question(self) -> str:
        """The same for everyone who means the same."""
        return self.understood_as or self.request.question

    @property
    def inquiry_with_facts(self) -> Inquiry:
        """For a step that has no conditions to match the facts to."""
        inquiry, facts = self.inquiry, self.request.facts or {}
        replies = " ".join(
            f"{as_said(fact, facts[fact])}." for fact in sorted(facts) if facts[fact] is not None
        )
        return replace(inquiry, scenario=f"{replies} {inquiry.scenario}".strip())

    @property
    def passages(self) -> list[Passage]:
        units = {unit.id: unit for unit in self.units}
        return [Passage(units[number], start, end) for number, start, end in self.evidence]


# A subgraph is handed the state as it is stored, so that its own checkpoints are plain JSON too.
StoredState = cast(Any, TypedDict)("StoredState", get_type_hints(State, include_extras=True), total=False)


class Update(TypedDict, total=False):
    """What a node may change."""

    request: Request
    units: list[Unit]
    understood_as: str | None
    decision: str | None
    route: Route
    reading: Reading
    evidence: list[Span]
    candidates: list[Answer]
    outside_book: bool
    book: Book | None
    values: dict[str, Given]
    has_told: bool
    question_has_facts: bool
    doubt: Doubt | None
    only_facts: bool
    side_conditions: list[str]
    conclusion: Conclusion
    basis: Basis | None
    dissent: Doubt | None
    told: list[str]
    notes: dict[str, Note]
    findings: dict[str, Finding]
    joint_facts: list[JointFact]
    asked: list[str]
    passed: list[str]
    reply: LastReply
    outcome: Outcome | None
    warnings: dict[str, list[str]]
    result: Result
