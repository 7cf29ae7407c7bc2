"""Answers, and the conditions that they rest on."""

from typing import Literal

from pydantic import BaseModel

from onlyif.core.units import Quote

Verdict = Literal["satisfied", "contradicted", "not_mentioned"]
Status = Literal["answered", "conditional", "not_covered"]
VariableType = Literal["number", "date", "choice"]


class Variable(BaseModel):
    """A figure, date or choice that conditions test, or that an amount is worked out from."""

    name: str
    type: VariableType = "number"
    unit: str = ""
    """With its period, as in "£ a year". A bare number is taken in it."""
    options: list[str] = []
    question: str = ""
    value: str | None = None
    """The exact number in `unit`, as `Fraction` reads it, where one was given."""
    because: str | None = None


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


class Answer(BaseModel):
    text: str
    rule: str | None = None
    missing: list[str] = []
    quote: Quote | None = None
    hedge: str | None = None
    """The document's own words, such as "usually", where it stops short of promising this answer."""
    formula: str | None = None
    unit: str = ""
    amount: str | None = None
    """What `formula` comes to, once its variables are known. `text` then opens with it."""
    working: str | None = None
    defined_as: str | None = None
    """The document's words for that amount."""
    by_refutation: bool = False
    """It stands because every outcome that the document offers was refuted."""
    why_not: list[list[str]] = []
    """For a settled "no" or "none": the smallest sets of conditions that would have to change."""


class JointFact(BaseModel):
    """A fact that settles no condition alone, such as a yes to "A or B?"."""

    rule: str
    """What is known to hold, over the conditions' ids."""
    because: str
