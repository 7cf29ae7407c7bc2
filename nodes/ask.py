"""Pauses to ask the most decisive question, and reads the reply."""

import re

from langgraph.types import interrupt

from onlyif.core.outcome import Outcome
from onlyif.engines.protocol import Inquiry
from onlyif.nodes.schemas import MAX_SCENARIO
from onlyif.nodes.state import Json, Setup, Work, conditions_of

_UNSURE = re.compile(
    r"(?:i )?(?:(?:do ?n[o'’]?t|do not) know|(?:am |['’]m )?not sure|no idea|unsure|unknown|skip|\?|)[.!]?",
    re.I,
)
_OPENING = re.compile(
    r"(?:(?P<yes>yes|y|yeah|yep|true|correct)|no|n|nope|false)(?:[.!]?$|[,.;!] *| [-–] )", re.I
)


def ask(state: Work, setup: Setup) -> Json:
    outcome, conditions = Outcome.model_validate(state["outcome"]), conditions_of(state)
    reply = str(interrupt({"question": outcome.next_question, "condition": outcome.next_condition})).strip()
    findings: Json = {}
    if not _UNSURE.fullmatch(reply):
        opening = _OPENING.match(reply)
        if rest := reply[opening.end() if opening else 0 : MAX_SCENARIO]:
            found = {each.id: setup.engine.verify(each, Inquiry("", rest)) for each in conditions}
            findings = {
                name: each.model_dump() for name, each in found.items() if each.verdict != "not_mentioned"
            }
        if opening and outcome.next_condition:
            verdict = "satisfied" if opening["yes"] else "contradicted"
            findings[outcome.next_condition] = {"verdict": verdict, "because": reply}
    return {"findings": findings, "asked": [*state["asked"], outcome.next_condition]}
