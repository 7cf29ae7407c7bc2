"""The few quotes that a rule's answer turned on, among all those that it read."""

from collections.abc import Iterator

from onlyif.documents.units import Quote
from onlyif.result import Result
from onlyif.rules.answers import Answer, Reason
from onlyif.rules.dependencies import reached_from
from onlyif.rules.syntax import parse


def decisive_quotes(result: Result) -> list[Quote]:
    """The most telling first: for a no, what failed, and for an open answer, what is unknown."""
    is_none = any(each.by_refutation and not each.reason for each in result.answers)
    quotes: list[Quote] = []
    for answer in result.ruled_out if is_none else result.answers:
        for quote in _quotes_for(answer, result):
            if quote and quote.text and quote not in quotes:
                quotes.append(quote)
    return quotes


def _quotes_for(answer: Answer, result: Result) -> Iterator[Quote | None]:
    if answer.value is not None and not answer.missing:
        yield from (step.quote for step in result.steps if step.case and not (step.depth or step.is_aside))
        yield answer.quote
    conditions = {each.id: each for each in result.conditions}
    for leaf in deciding_leaves(answer.reason) if answer.reason else ():
        if leaf.kind == "condition":
            yield conditions[leaf.text].quote
        else:
            yield from _behind(leaf, answer, result)
    yield answer.quote


def deciding_leaves(reason: Reason) -> Iterator[Reason]:
    """The conditions and tests that made a rule come out as it did."""
    if not reason.parts:
        yield reason
    for part in reason.parts:
        is_open_cause = reason.holds is None and part.matters
        is_settled_cause = reason.holds is not None and part.holds == reason.holds
        if reason.kind == "not" or is_open_cause or is_settled_cause:
            yield from deciding_leaves(part)


def _behind(test: Reason, answer: Answer, result: Result) -> Iterator[Quote | None]:
    """A test has no quote of its own, but the conditions and values that it is built on do."""
    below = reached_from(result.book, [parse(test.text)]) if result.book else []
    telling = {*answer.missing, *(name for change in answer.why_not for name in change)}
    yield from (each.quote for each in result.conditions if each.id in below and each.id in telling)
    yield from (step.quote for step in result.steps if step.name in below and not step.is_aside)
