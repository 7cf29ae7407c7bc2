"""Gathers the state into a `Result`."""

import re
import time
from collections.abc import Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.outcome import OPPOSITE, Outcome
from onlyif.core.quoting import Passage, find_words
from onlyif.core.result import Answer, Result, Route
from onlyif.core.units import Quote
from onlyif.core.usage import Usage
from onlyif.engines.protocol import Doubt, Reading
from onlyif.nodes.readings import reading_of
from onlyif.nodes.state import Json, Setup, Work, conditions_of, evidence_of

UNGROUNDED = "The model's answer has no evidence in the documents, so it is only given as provisional."
NO_RULE = "No rule was found for this question. The answer is the model's reading of the evidence: check it."
UNREAD_LIMIT = (
    "The quoted sentence may limit this answer in a way that was not read as a condition: check it."
)
_LIMITING = re.compile(
    r"(?i)\b(?:only|if|unless|when|once|while|until|except|provided|subject to|discretion)\b"
)


def report(state: Work, setup: Setup) -> Json:
    reading, evidence, conditions = reading_of(state) or Reading([]), evidence_of(state), conditions_of(state)
    if state["outcome"] is None:
        outcome = Outcome(answers=[Answer(text=text) for text in reading.answers if evidence])
    else:
        outcome = Outcome.model_validate(state["outcome"])
    for answer in outcome.answers:
        answer.quote = answer.quote or _support(answer.text, evidence)
    if setup.method in ("auto", "conditions") and not setup.ablation:
        outcome.answers = [answer for answer in outcome.answers if answer.quote or answer.rule]
    answers, doubt = outcome.answers, Doubt.model_validate(state["doubt"]) if state.get("doubt") else None
    is_guess = bool(reading.answers) and not evidence and not answers
    decided_by_rule = any(answer.rule for answer in answers) and setup.method in ("auto", "conditions")
    quotes = [passage.quote() for passage in evidence] or [answer.quote for answer in answers if answer.quote]
    warnings = [warning for stage in state["warnings"].values() for warning in stage] + [
        UNGROUNDED
    ] * is_guess
    if setup.method == "auto" and state["outcome"] is None and any(each.text in OPPOSITE for each in answers):
        warnings.append(NO_RULE)
    elif setup.method in ("auto", "conditions") and any(_may_be_limited(each, state) for each in answers):
        warnings.append(UNREAD_LIMIT)
    result = Result(
        question=state["request"]["question"],
        method=setup.method,
        status=outcome.status,
        answers=answers,
        ruled_out=outcome.ruled_out,
        conditions=conditions,
        evidence=quotes or [each.quote for each in conditions] if answers else [],
        # The reading was made before the rule was solved, and may argue for another answer.
        explanation=None if decided_by_rule or not answers else reading.explanation,
        provisional="; ".join(reading.answers) if is_guess else None,
        route=Route.model_validate(state["route"]) if state["route"] else None,
        next_question=outcome.next_question,
        usage=_usage(state),
        warnings=list(dict.fromkeys(warnings)),
    )
    if doubt:
        result.warnings.append(doubt.reason)
        result = result if setup.for_review and answers else _unsure(result, doubt)
    return {"result": result.model_dump(mode="json")}


def _unsure(guess: Result, doubt: Doubt) -> Result:
    texts = (each.text + " (conditional)" * bool(each.missing) for each in guess.answers)
    return Result(
        **guess.model_dump(include={"question", "method", "route", "usage"}),
        status="not_covered",
        unsure=True,
        evidence=doubt.passage,
        provisional="; ".join(texts) or None,
        warnings=[each for each in guess.warnings if each != UNREAD_LIMIT],
    )


def _may_be_limited(answer: Answer, state: Work) -> bool:
    words = answer.quote.text if answer.quote and answer.text == "yes" and not answer.rule else ""
    limits = sum(each.bounded for each in find_quantities(words))
    return bool(_LIMITING.search(words)) or limits > len(find_quantities(state["request"]["question"]))


def _support(answer: str, evidence: Sequence[Passage]) -> Quote | None:
    holding = (passage for passage in evidence if find_words(answer, passage.text))
    return next(holding, evidence[0]).quote() if evidence else None


def _usage(state: Work) -> Usage:
    counts = ("model_calls", "input_tokens", "output_tokens")
    totals = {name: sum(stage[name] for stage in state["usage"].values()) for name in counts}
    return Usage(**totals, seconds=round(time.time() - state["started"], 3))
