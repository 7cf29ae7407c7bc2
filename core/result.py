"""What a question comes back with."""

from collections.abc import Mapping
from datetime import date
from typing import Literal

from pydantic import BaseModel

from onlyif.core.answers import Answer, Condition, JointFact, Status, Variable
from onlyif.core.facts import Fact
from onlyif.core.outcome import decide
from onlyif.core.units import Quote
from onlyif.core.usage import Usage
from onlyif.core.what_if import offered_answers, with_facts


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
    understood_as: str | None = None
    """The question as the scenario completed it, or as a rulebook words it."""
    decision: str | None = None
    """Its name in the rulebook."""
    method: str = "auto"
    status: Status
    unsure: bool = False
    """The rule could not be read: `evidence` holds the passage, and `provisional` any guess."""
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    conditions: list[Condition] = []
    joint_facts: list[JointFact] = []
    variables: list[Variable] = []
    today: date | None = None
    """The date that was taken as today's, if anything turned on it."""
    evidence: list[Quote] = []
    explanation: str | None = None
    provisional: str | None = None
    route: Route | None = None
    next_question: str | None = None
    next_variable: str | None = None
    """A variable that is better to ask: it settles several conditions, or an amount needs it."""
    usage: Usage = Usage()
    warnings: list[str] = []
    fingerprint: str | None = None
    """Of the input row, in a batch's output."""

    def what_if(self, facts: Mapping[str, Fact | date | None]) -> "Result":
        """This result solved again with changed facts, with no model call.

        Facts are keyed by a condition's id, text or question, or a variable's name.
        None makes one unknown again.
        """
        today = self.today or date.today()
        conditions, variables, by_today, warnings = with_facts(self.conditions, self.variables, facts, today)
        offered = offered_answers(self.answers, self.ruled_out)
        outcome = decide(offered, conditions, self.joint_facts, variables=variables)
        changed = {
            "status": outcome.status,
            "answers": outcome.answers,
            "ruled_out": outcome.ruled_out,
            "conditions": conditions,
            "variables": variables,
            "today": today if by_today else self.today,
            "next_question": outcome.next_question,
            "next_variable": outcome.next_variable,
            "warnings": self.warnings + warnings,
            "usage": Usage(),
            "fingerprint": None,
        }
        return self.model_copy(update=changed).model_copy(deep=True)

    def __str__(self) -> str:
        from onlyif.views.tree import as_tree

        return as_tree(self)

    def _repr_html_(self) -> str:
        from onlyif.views.page import as_html

        return as_html(self)
