"""What a question comes back with."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from onlyif.core.answers import Answer, Condition, JointFact, Status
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
    """The question as the scenario completed it, where it did not stand alone."""
    method: str = "auto"
    status: Status
    unsure: bool = False
    """The rule could not be read: `evidence` holds the passage, and `provisional` any guess."""
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    conditions: list[Condition] = []
    joint_facts: list[JointFact] = []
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
        conditions = with_facts(self.conditions, facts)
        outcome = decide(offered_answers(self.answers, self.ruled_out), conditions, self.joint_facts)
        changed = {
            "status": outcome.status,
            "answers": outcome.answers,
            "ruled_out": outcome.ruled_out,
            "conditions": conditions,
            "next_question": outcome.next_question,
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
