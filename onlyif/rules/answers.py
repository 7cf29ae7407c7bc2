"""Answers, the conditions and variables that they rest on, and their working."""

from typing import Literal

from pydantic import BaseModel, Field

from onlyif.documents.units import Quote
from onlyif.rules.book import VariableType

Verdict = Literal["satisfied", "contradicted", "not_mentioned"]
Status = Literal["answered", "conditional", "not_covered"]

VERDICTS: dict[bool | None, Verdict] = {True: "satisfied", False: "contradicted", None: "not_mentioned"}


class Variable(BaseModel):
    """Something that a person can state, or a field of a list that is still needed."""

    name: str
    type: VariableType = "number"
    unit: str = ""
    """With its period, as in "£ a year". A bare number is taken in it."""
    options: list[str] = []
    question: str = ""
    value: str | None = None
    """Where one was given. A number is exact and in `unit`, as `Fraction` reads it."""
    because: str | None = None

    @property
    def asked(self) -> str:
        """The question with the options, or the unit that a bare number will be taken in."""
        if self.type == "list":
            return f"{self.question} First, how many are there?"
        hint = ", ".join(self.options) or self.unit
        is_plain = not hint or hint == "years old" or hint in self.question
        # A chat knows that it awaits a reply by the question mark.
        return self.question.rstrip("?.") + ("?" if is_plain else f" ({hint})?")


class Condition(BaseModel):
    id: str
    text: str
    verdict: Verdict = "not_mentioned"
    """About `text` itself: negation lives in the answer's rule."""
    because: str | None = None
    question: str
    quote: Quote
    context: str = ""
    """The surrounding words that let the condition be judged alone."""
    definitions: list[Quote] = []
    """Where the document defines the condition's terms."""
    variable: str | None = None
    test: str | None = None
    """The limit or the option for which `text` is true of that variable."""


class Reason(BaseModel):
    """A rule, or a part of one, with what it came to."""

    kind: Literal["and", "or", "not", "at_least", "condition", "test"]
    holds: bool | None = None
    matters: bool = False
    """It is unknown, and can still change the answer."""
    text: str = ""
    """A condition's id, a test as the book writes it, or the count of `at_least`."""
    working: str | None = None
    """A test with its figures filled in."""
    parts: "list[Reason]" = []


class Answer(BaseModel):
    text: str
    detail: str | None = None
    """What goes with a yes or no, such as "21 or over"."""
    rule: str | None = None
    missing: list[str] = []
    quote: Quote | None = None
    hedge: str | None = None
    """The document's own words, such as "usually", where it stops short of promising this answer."""
    formula: str | None = None
    unit: str = ""
    value: str | None = None
    """What `formula` came to: a decimal with no trailing zeros, or an ISO date."""
    amount: str | None = None
    """The same with its unit. `text` then opens with it."""
    working: str | None = None
    defined_as: str | None = None
    """The document's words for that amount."""
    by_refutation: bool = False
    """It stands because every outcome that the document offers was refuted."""
    why_not: list[list[str]] = []
    """For a settled "no" or "none": the smallest sets of conditions and variables to change."""
    reason: Reason | None = None
    """The rule as a tree. After a refutation, it is the rule that failed."""


class Step(BaseModel):
    """A value that the answer used."""

    name: str
    arguments: dict[str, str] = {}
    value: str | None = None
    """None while it is unknown."""
    amount: str | None = None
    """The same for people, with its unit."""
    case: int | None = None
    """The case or the table's row that was taken, counted from 1."""
    when: str | None = None
    because: str | None = None
    """`when`, with the figures that made it hold."""
    formula: str | None = None
    working: str | None = None
    quote: Quote | None = None
    ruling: str | None = None
    is_draft: bool = False
    depth: int = 0
    """Each step follows the one that it is a part of, which is one less deep."""
    is_aside: bool = False
    """It only served to pass over a case, or to put a list in order."""


class Assumption(BaseModel):
    name: str
    value: bool | str


class JointFact(BaseModel):
    """A fact that settles no condition alone, such as a yes to "A or B?"."""

    rule: str
    """What is known to hold, over the conditions' ids."""
    because: str


class Outcome(BaseModel):
    answers: list[Answer] = Field(default_factory=list)
    ruled_out: list[Answer] = Field(default_factory=list)
    conditions: list[Condition] = Field(default_factory=list)
    variables: list[Variable] = Field(default_factory=list)
    steps: list[Step] = Field(default_factory=list)
    assumed: list[Assumption] = Field(default_factory=list)
    next_question: str | None = None
    next_condition: str | None = None
    next_variable: str | None = None
    """Better to ask than `next_condition`: it settles several, or the answer needs it."""
    by_today: bool = False
    torn: list[str] = Field(default_factory=list)
    """The conditions and variables whose facts cannot all be true, and so were taken as unknown."""
    warnings: list[str] = Field(default_factory=list)

    @property
    def verdicts(self) -> dict[str, bool]:
        return {
            each.id: each.verdict == "satisfied"
            for each in self.conditions
            if each.verdict != "not_mentioned"
        }

    @property
    def status(self) -> Status:
        if any(answer.missing for answer in self.answers):
            return "conditional"
        return "answered" if self.answers else "not_covered"
