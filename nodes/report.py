"""Gathers the state into a `Result`."""

import time
from collections.abc import Sequence

from onlyif.documents.doubts import doubt_warnings, doubts_about
from onlyif.documents.quoting import Passage, find_words
from onlyif.documents.units import Quote
from onlyif.engines.protocol import Doubt, Reading
from onlyif.engines.unsure import NOT_FOUND, UNREAD_LIMIT
from onlyif.english.provisions import may_limit
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.retrieve import CUT
from onlyif.nodes.solve import outcome_of
from onlyif.nodes.state import Json, State, Update
from onlyif.result import Result, quotes_of_book, solved_fields
from onlyif.rules.book import OPPOSITE
from onlyif.usage import Usage

UNGROUNDED = "The model's answer has no evidence in the documents, so it is only given as provisional."
NO_RULE = "No rule was found for this question. The answer is the model's reading of the evidence: check it."


def report(state: State, options: GraphOptions) -> Update:
    reading, evidence = state.reading or Reading([]), state.passages
    was_written = state.has_rule and state.outcome is not None and options.method in ("auto", "conditions")
    if state.outcome is None:
        state = state.model_copy(update=outcome_of(reading if evidence else Reading([]), state))
    assert state.outcome
    outcome, answers = state.outcome, state.outcome.answers
    for answer in answers:
        answer.quote = answer.quote or _support(answer.text, evidence)
    is_guess = bool(reading.answers) and not evidence and not answers
    decided_by_rule = was_written and any(answer.rule for answer in answers)
    warnings = [warning for stage in state.warnings.values() for warning in stage] + outcome.warnings
    if is_guess:
        warnings.append(UNGROUNDED)
    if state.only_facts and any(each.text in OPPOSITE for each in answers):
        warnings.append(NO_RULE)
    solved = solved_fields(outcome, state.inquiry.today)
    if answers and evidence:
        solved["evidence"] = [passage.quote() for passage in evidence]
    result = Result(
        **solved,
        question=state.request.question,
        understood_as=state.understood_as,
        decision=state.decision,
        reviewed=state.is_reviewed and state.has_rule,
        outside_book=state.outside_book,
        method=options.method,
        joint_facts=state.joint_facts,
        # The reading was made before the rule was solved, and may argue for another answer.
        explanation=None if decided_by_rule or not answers else reading.explanation,
        provisional="; ".join(reading.answers) if is_guess else None,
        route=state.route,
        usage=_usage(state),
        warnings=list(dict.fromkeys(warnings)),
        book=state.book if state.has_rule else None,
        person=state.person if state.has_rule else None,
    )
    doubt = state.doubt or state.dissent
    if state.basis and not (doubt or answers):
        doubt = Doubt(reason=NOT_FOUND, passage=state.basis.passage)
    if was_written and not (doubt or state.is_reviewed or options.ablation):
        doubt = _unread_part(state, result)
    if doubt:
        result.warnings = list(dict.fromkeys([*result.warnings, doubt.reason]))
        result.unsure = True  # for review, it keeps its guess too
        result = result if options.for_review and answers else _unsure(result, doubt)
    result.doubts = doubts_about(_quotes(result), state.unread)
    result.warnings += doubt_warnings(result.doubts)
    if any(state.metadata):
        result = result.model_copy(deep=True)
        _add_metadata(result, state.metadata)
    return {"result": result}


def _quotes(result: Result) -> list[Quote]:
    quotes = [*result.evidence, *(each.quote for each in (*result.answers, *result.ruled_out))]
    quotes += [each.quote for each in result.steps]
    quotes += [quote for each in result.conditions for quote in (each.quote, *each.definitions)]
    quotes += quotes_of_book(result.book) if result.book else []
    return [quote for quote in quotes if quote and quote.document is not None]


def _add_metadata(result: Result, metadata: Sequence[Json]) -> None:
    for quote in _quotes(result):
        assert quote.document is not None
        quote.metadata = metadata[quote.document]


def _unsure(guess: Result, doubt: Doubt) -> Result:
    texts = (each.text + " (conditional)" * bool(each.missing) for each in guess.answers)
    return Result(
        **guess.model_dump(include={"question", "method", "route", "usage", "outside_book"}),
        status="not_covered",
        unsure=True,
        evidence=doubt.passage,
        provisional="; ".join(texts) or None,
        warnings=guess.warnings,
    )


def _unread_part(state: State, result: Result) -> Doubt | None:
    """A plain answer is not given where the model saw only part of its rule, or passed over a proviso."""
    if result.status != "answered":
        return None
    if CUT in result.warnings:
        return Doubt(reason=CUT, passage=result.evidence)
    bare = [each.quote for each in result.answers if each.text == "yes" and each.quote and not each.rule]
    was_read_again = state.basis is not None
    if not was_read_again and any(may_limit(each.text, state.request.question) for each in bare):
        return Doubt(reason=UNREAD_LIMIT, passage=bare)
    return None


def _support(answer: str, evidence: Sequence[Passage]) -> Quote | None:
    holding = (passage for passage in evidence if find_words(answer, passage.text))
    return next(holding, evidence[0]).quote() if evidence else None


def _usage(state: State) -> Usage:
    counts = ("model_calls", "input_tokens", "output_tokens")
    totals = {name: sum(getattr(stage, name) for stage in state.usage.values()) for name in counts}
    return Usage(**totals, seconds=round(time.time() - state.started, 3))
