"""The graphs' state. Nodes read it typed, and it is stored as plain JSON, so any checkpointer can keep it."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Any, TypeVar, cast, get_type_hints

from pydantic import BaseModel
from typing_extensions import TypedDict

from onlyif.core.answers import Answer, Condition, JointFact, Variable
from onlyif.core.facts import as_said
from onlyif.core.formulas import read_formula
from onlyif.core.outcome import Outcome, decide
from onlyif.core.quoting import Passage
from onlyif.core.result import Result, Route
from onlyif.core.units import Unit
from onlyif.core.usage import Usage
from onlyif.engines.grounding import Span
from onlyif.engines.protocol import Doubt, Finding, Inquiry, Note, Reading
from onlyif.state.schemas import Request
from onlyif.state.settings import KeptSettings

STATE_FORMAT = 1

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
    """Where it asked for a variable."""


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
    understood_as: str | None = None
    decision: str | None = None

    route: Route | None = None
    reading: Reading | None = None
    """From the last step that answered by reading the documents."""
    evidence: list[Span] = []

    candidates: list[Answer] = []
    conditions: list[Condition] = []
    variables: list[Variable] = []
    by_today: bool = False
    """Whether a variable's value turned on today's date."""
    question_has_facts: bool = True
    doubt: Doubt | None = None
    only_facts: bool = False
    """These three are as in `Rulebook`."""
    notes: dict[str, Note] = {}
    findings: Merged[Finding] = {}
    joint_facts: list[JointFact] = []
    asked: list[str] = []
    passed: list[str] = []
    """Conditions that the person could not settle."""
    outcome: Outcome | None = None
    """None where the answer is left to `reading`."""

    usage: Merged[Usage] = {}
    warnings: Merged[list[str]] = {}

    @property
    def rule_question(self) -> str:
        """The same for everyone who means the same."""
        return self.understood_as or self.request.question

    @property
    def inquiry_with_facts(self) -> Inquiry:
        """For a step that has no conditions to match the facts to."""
        inquiry, facts = self.inquiry, self.request.facts or {}
        replies = " ".join(f"{as_said(fact, facts[fact])}." for fact in sorted(facts))
        return replace(inquiry, scenario=f"{replies} {inquiry.scenario}".strip())

    @property
    def passages(self) -> list[Passage]:
        units = {unit.id: unit for unit in self.units}
        return [Passage(units[number], start, end) for number, start, end in self.evidence]

    @property
    def judged(self) -> list[Condition]:
        """The conditions with their verdicts so far."""
        found = {
            name: {"verdict": each.verdict, "because": each.because} for name, each in self.findings.items()
        }
        return [each.model_copy(update=found.get(each.id)) for each in self.conditions]

    @property
    def to_verify(self) -> list[Condition]:
        """None where the person has said nothing, or where the facts have settled the outcome."""
        if not (self.request.scenario.strip() or self.question_has_facts):
            return []
        is_open = decide(self.candidates, self.judged, self.joint_facts, (), self.variables).next_condition
        return [each for each in self.conditions if is_open and each.id not in self.findings]

    @property
    def unknown_inputs(self) -> list[Variable]:
        """What the amounts need, and nothing has given."""
        needed = {
            name for each in self.candidates if each.formula for name in read_formula(each.formula).names
        }
        return [each for each in self.variables if each.name in needed and not each.because]

    @property
    def to_read(self) -> list[Variable]:
        return self.unknown_inputs if self.request.scenario.strip() or self.question_has_facts else []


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
    conditions: list[Condition]
    variables: list[Variable]
    by_today: bool
    question_has_facts: bool
    doubt: Doubt | None
    only_facts: bool
    notes: dict[str, Note]
    findings: dict[str, Finding]
    joint_facts: list[JointFact]
    asked: list[str]
    passed: list[str]
    reply: LastReply
    outcome: Outcome | None
    warnings: dict[str, list[str]]
    result: Result
