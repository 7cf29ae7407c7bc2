"""A result or a checkpoint from before either held a book: its answers and conditions become one."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from onlyif.english.completion import complete
from onlyif.english.limit_words import limit_as_test
from onlyif.facts import Finding, Given, Person
from onlyif.migrations.books import variable_of
from onlyif.rules.answers import Answer, Condition, Variable
from onlyif.rules.book import OPPOSITE, Book, BookAnswer, BookCondition, Cited, book_of_one_question
from onlyif.rules.citing import quoting
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.given import Facts
from onlyif.rules.logic import negate, write
from onlyif.rules.syntax import parse
from onlyif.rules.working import reason_for
from onlyif.solving import program_for, solve

if TYPE_CHECKING:
    from onlyif.result import Result

Json = dict[str, Any]


def migrate_result(result: "Result") -> tuple[Book, Person]:
    """Its answers stay as they were stored, and only gain their `reason`."""
    offered = _offered(result.answers, result.ruled_out)
    book = _book(result.question or "?", offered, result.conditions, result.variables, result.decision)
    findings = {
        each.id: Finding(verdict=each.verdict, because=each.because)
        for each in result.conditions
        if each.verdict != "not_mentioned"
    }
    verdicts = {name: each.verdict == "satisfied" for name, each in findings.items()}
    plain = book.model_copy(
        update={"conditions": {n: c.model_copy(update={"when": None}) for n, c in book.conditions.items()}}
    )
    run = Evaluation(Program(plain), Facts(result.today or date.today(), verdicts=verdicts))
    for answer in (*result.answers, *result.ruled_out):
        if answer.rule and not (answer.by_refutation and result.ruled_out):
            rule = negate(parse(answer.rule)) if answer.by_refutation else parse(answer.rule)
            answer.reason = reason_for(run, rule, answer.missing)
    values, findings = _values(book, result.conditions, result.variables, findings)
    return book, Person(values=values, findings=findings, joint_facts=result.joint_facts)


def migrate_state(state: Json) -> Json:
    """A node writes back only what it changes, so this is done again at each one, to the same effect."""
    is_read = state.get("conditions") or any(
        isinstance(e, dict) and e.get("quote") for e in state.get("candidates", ())
    )
    if state.get("book") or not is_read:
        return state
    conditions = [Condition.model_validate(each) for each in state.get("conditions", ())]
    variables = [Variable.model_validate(each) for each in state.get("variables", ())]
    answers = [Answer.model_validate(each) for each in state.get("candidates", ())]
    outcome = state.get("outcome")
    if not answers:  # a baseline's
        return state | {"outcome": outcome and outcome | {"conditions": conditions}}
    book = _book(state["request"]["question"], answers, conditions, variables, state.get("decision"))
    stored = {name: Finding.model_validate(each) for name, each in state.get("findings", {}).items()}
    values, findings = _values(book, conditions, variables, stored)
    person = Person(
        values=values | state.get("values", {}), findings=findings, joint_facts=state.get("joint_facts", [])
    )
    if outcome and "steps" not in outcome:
        today = date.fromisoformat(state["request"].get("today") or date.today().isoformat())
        asked = {
            key: each for key, each in outcome.items() if key.startswith("next_")
        }  # a reply may be awaited
        outcome = solve(program_for(book), person, today).model_copy(update=asked)
    return state | {"book": book, "values": person.values, "findings": findings, "outcome": outcome}


def _offered(answers: Sequence[Answer], ruled_out: Sequence[Answer]) -> list[Answer]:
    """The outcomes that the document offers, as they were before any was refuted."""
    first = answers[0]
    if first.by_refutation and first.rule and not ruled_out:
        return [
            first.model_copy(update={"text": OPPOSITE[first.text], "rule": write(negate(parse(first.rule)))})
        ]
    offered = [each for each in (*answers, *ruled_out) if not each.by_refutation]
    return sorted(offered, key=lambda each: each.quote.start if each.quote else 0)


def _book(
    question: str,
    answers: Sequence[Answer],
    conditions: Sequence[Condition],
    variables: Sequence[Variable],
    decision: str | None,
) -> Book:
    named = {each.name: variable_of(each.model_dump()) for each in variables}
    offered = [
        BookAnswer(
            text=each.defined_as or each.text,
            **each.model_dump(include={"rule", "formula", "unit", "hedge"}),
            **quoting(each.quote),
        )
        for each in answers
    ]
    listed = {}
    for each in conditions:
        is_tested = each.test and each.variable in named
        test = (
            limit_as_test(each.test or "", each.variable or "", named[each.variable or ""])
            if is_tested
            else None
        )
        listed[each.id] = BookCondition(
            text=each.text,
            question=each.question or None,
            context=each.context,
            when=None if test is None else write(test),
            limit=None if test is None else each.test,
            see=[Cited(**quoting(quote)) for quote in each.definitions],
            **quoting(each.quote),
        )
    book = book_of_one_question(question, offered, listed, named)
    book.one_question = decision is None
    complete(book)
    return book


def _values(
    book: Book,
    conditions: Sequence[Condition],
    variables: Sequence[Variable],
    findings: Mapping[str, Finding],
) -> tuple[dict[str, Given], dict[str, Finding]]:
    """An exact value decides its conditions afresh, since a limit may once have been misread."""
    exact = {each.name: each for each in variables if each.value is not None and each.type == "number"}
    values = {
        name: Given(value=_as_number(each.value or ""), because=each.because or "")
        for name, each in exact.items()
    }
    tested = {each.id: exact.get(each.variable or "") for each in conditions}
    kept = {
        name: each
        for name, each in findings.items()
        if not ((own := tested.get(name)) and own.because == each.because)
    }
    return values, kept


def _as_number(fraction: str) -> float:
    above, _, below = fraction.partition("/")
    return int(above) / int(below) if below else int(above)
