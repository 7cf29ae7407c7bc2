"""Answers, and the conditions that they rest on."""

from typing import Literal

from pydantic import BaseModel

from onlyif.core.units import Quote

Verdict = Literal["satisfied", "contradicted", "not_mentioned"]
Status = Literal["answered", "conditional", "not_covered"]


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


class Answer(BaseModel):
    text: str
    rule: str | None = None
    missing: list[str] = []
    quote: Quote | None = None
    hedge: str | None = None
    """The document's own words, such as "usually", where it stops short of promising this answer."""
    by_refutation: bool = False
    """It stands because every outcome that the document offers was refuted."""
    why_not: list[list[str]] = []
    """For a settled "no" or "none": the smallest sets of conditions that would have to change."""


class JointFact(BaseModel):
    """A fact that settles no condition alone, such as a yes to "A or B?"."""

    rule: str
    """What is known to hold, over the conditions' ids."""
    because: str
