"""What a question comes back with."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from onlyif.core.units import Quote
from onlyif.core.usage import Usage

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
    by_refutation: bool = False
    """It stands because every outcome that the document offers was refuted."""
    why_not: list[list[str]] = []
    """For a settled "no" or "none": the smallest sets of conditions that would have to change."""


class Route(BaseModel):
    """Which form of Evidence to Generate ran, and why."""

    task: str
    variant: Literal["base", "pro"]
    reason: str
    g_step: str | None = None
    """The context that the G-step read; null where the E-step was the last."""


class Result(BaseModel):
    format: Literal[1] = 1
    question: str = ""
    method: str = "auto"
    status: Status
    unsure: bool = False
    """The rule could not be read: `evidence` holds the passage, and `provisional` any guess."""
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    conditions: list[Condition] = []
    evidence: list[Quote] = []
    explanation: str | None = None
    provisional: str | None = None
    route: Route | None = None
    next_question: str | None = None
    usage: Usage = Usage()
    warnings: list[str] = []
    fingerprint: str | None = None
    """Of the input row, in a batch's output."""

    def what_if(self, facts: Mapping[str, bool | None]) -> "Result":
        """This result solved again with changed facts, with no model call.

        Facts are keyed by a condition's id, text or question. None makes one unknown again.
        """
        from onlyif.core.what_if import solved_again

        return solved_again(self, facts)

    def __str__(self) -> str:
        from onlyif.views.tree import as_tree

        return as_tree(self)

    def _repr_html_(self) -> str:
        from onlyif.views.page import as_html

        return as_html(self)
