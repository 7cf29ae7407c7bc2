"""Gathers the state into a `Result`."""

import time
from collections.abc import Sequence

from onlyif.core.answers import Answer
from onlyif.core.outcome import OPPOSITE
from onlyif.core.quoting import Passage, find_words
from onlyif.core.result import Result
from onlyif.core.units import Quote
from onlyif.core.usage import Usage
from onlyif.engines.grounding import outcome_of
from onlyif.engines.protocol import Doubt, Reading
from onlyif.english.provisions import may_limit
from onlyif.state.options import GraphOptions
from onlyif.state.state import Json, State, Update

UNGROUNDED = "The model's answer has no evidence in the documents, so it is only given as provisional."
NO_RULE = "No rule was found for this question. The answer is the model's reading of the evidence: check it."
UNREAD_LIMIT = (
    "The quoted sentence may limit this answer in a way that was not read as a condition: check it."
)


def report(state: State, options: GraphOptions) -> Update:
    reading, evidence = state.reading or Reading([]), state.passages
    outcome, conditions = state.outcome, state.judged
    if outcome is None:
        outcome, conditions = outcome_of(reading if evidence else Reading([]), state.units)
    answers = outcome.answers
    for answer in answers:
        answer.quote = answer.quote or _support(answer.text, evidence)
    is_guess = bool(reading.answers) and not evidence and not answers
    decided_by_rule = bool(state.candidates) and any(answer.rule for answer in answers)
    quotes = [passage.quote() for passage in evidence] or [answer.quote for answer in answers if answer.quote]
    warnings = [
        *(warning for stage in state.warnings.values() for warning in stage),
        *[UNGROUNDED] * is_guess,
    ]
    if state.only_facts and any(each.text in OPPOSITE for each in answers):
        warnings.append(NO_RULE)
    elif (
        state.candidates
        and not state.decision
        and any(_may_be_limited(each, state.request.question) for each in answers)
    ):
        warnings.append(UNREAD_LIMIT)
    result = Result(
        question=state.request.question,
        understood_as=state.understood_as,
        decision=state.decision,
        method=options.method,
        status=outcome.status,
        answers=answers,
        ruled_out=outcome.ruled_out,
        conditions=conditions,
        joint_facts=state.joint_facts,
        variables=state.variables,
        today=state.inquiry.today
        if state.by_today or any(each.by_today for each in state.findings.values())
        else None,
        evidence=quotes or [each.quote for each in conditions] if answers else [],
        # The reading was made before the rule was solved, and may argue for another answer.
        explanation=None if decided_by_rule or not answers else reading.explanation,
        provisional="; ".join(reading.answers) if is_guess else None,
        route=state.route,
        next_question=outcome.next_question,
        next_variable=outcome.next_variable,
        usage=_usage(state),
        warnings=list(dict.fromkeys(warnings)),
    )
    if state.doubt:
        result.warnings.append(state.doubt.reason)
        result.unsure = True  # for review, it keeps its guess too
        result = result if options.for_review and answers else _unsure(result, state.doubt)
    if any(state.metadata):
        result = result.model_copy(deep=True)
        _add_metadata(result, state.metadata)
    return {"result": result}


def _add_metadata(result: Result, metadata: Sequence[Json]) -> None:
    quotes = [*result.evidence, *(each.quote for each in (*result.answers, *result.ruled_out))]
    for quote in (
        *quotes,
        *(quote for each in result.conditions for quote in (each.quote, *each.definitions)),
    ):
        if quote and quote.document is not None:
            quote.metadata = metadata[quote.document]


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


def _may_be_limited(answer: Answer, question: str) -> bool:
    words = answer.quote.text if answer.quote and answer.text == "yes" and not answer.rule else ""
    return may_limit(words, question)


def _support(answer: str, evidence: Sequence[Passage]) -> Quote | None:
    holding = (passage for passage in evidence if find_words(answer, passage.text))
    return next(holding, evidence[0]).quote() if evidence else None


def _usage(state: State) -> Usage:
    counts = ("model_calls", "input_tokens", "output_tokens")
    totals = {name: sum(getattr(stage, name) for stage in state.usage.values()) for name in counts}
    return Usage(**totals, seconds=round(time.time() - state.started, 3))
