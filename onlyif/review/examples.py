"""A book's example people: made from its logic for the reviewer to read, and run again as its tests."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from onlyif.documents.quoting import plain
from onlyif.engines.adoption import unplaced
from onlyif.english.names import as_name
from onlyif.english.values import as_words
from onlyif.errors import InputError
from onlyif.facts import as_fact
from onlyif.rules.amounts import Number
from onlyif.rules.answers import Outcome
from onlyif.rules.book import Book, Example
from onlyif.rules.evaluator import Program
from onlyif.rules.people import Sample, for_anyone, on_boundaries, people_where, rules_of, sample_of
from onlyif.rules.standings import variable_at
from onlyif.solving import solve_by_code

AMOUNTS = (3, 120, 30_000)
"""Small, middling and large, so that an excess and a cap both show."""
DEPENDS = "it depends"


def decided(program: Program, facts: Mapping[str, Any], today: date | None = None) -> Outcome:
    """Facts that only the book's other decisions use are passed over."""
    try:
        given = {key: as_fact(value) for key, value in facts.items()}
    except ValueError as error:
        raise InputError(f"A fact cannot be used: {error}.") from None
    solved = solve_by_code(
        program, given, today or date.today(), {as_name(key).partition("[")[0] for key in given}
    )
    if solved is None:
        raise InputError("A fact is not keyed by a variable or a condition. Use their names.")
    return solved[1]


def outcome_in_words(outcome: Outcome) -> str:
    return (
        DEPENDS if outcome.status == "conditional" else "; ".join(e.amount or e.text for e in outcome.answers)
    )


def outcome_of(example: Example, program: Program) -> tuple[bool, str]:
    """Whether it is as expected, and what it is."""
    try:
        outcome = decided(program, _with_exact_numbers(example.facts, program.book), example.today)
    except InputError as error:
        return False, f"an error: {error}".rstrip(".")
    got, expected = outcome_in_words(outcome), plain(example.expect)
    forms = {plain(got), re.sub(r"[£$€,]", "", got)}
    if got != DEPENDS and len(outcome.answers) == 1:
        answer, figure = outcome.answers[0], re.sub(r"[£$€,]", "", expected)
        forms |= {plain(each) for each in (answer.value, answer.text) if each}
        own = answer.value or re.sub(r"[£$€,]", "", answer.text).partition(" ")[0].rstrip("%")
        is_a_figure = all(re.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?", each) for each in (figure, own))
        forms |= {expected} if is_a_figure and Decimal(figure) == Decimal(own) else set()
    return expected in forms, got


def _with_exact_numbers(facts: Mapping[str, Any], book: Book, within: str = "") -> dict[str, Any]:
    """A book's own 1.125 is never a thousand and more, as a spreadsheet's may be."""

    def exact(path: str, value: Any) -> Any:
        if isinstance(value, list):
            return [_with_exact_numbers(e, book, f"{path}[0].") if isinstance(e, dict) else e for e in value]
        is_number = getattr(variable_at(book.variables, path), "type", "") == "number"
        return Decimal(value) if is_number and re.fullmatch(r"[0-9]+\.[0-9]+", str(value)) else value

    return {key: exact(within + key, value) for key, value in facts.items()}


def described(person: Mapping[str, Any]) -> str:
    def words(value: Any) -> str:
        if isinstance(value, list):
            return f"[{'; '.join(described(each) for each in value if isinstance(each, dict))}]"
        return as_words(value).lower() if isinstance(value, bool | float) else str(value)

    return ", ".join(f"{key}={words(value)}" for key, value in person.items()) or "anyone"


def _completed(person: Sample, program: Program, number: Number) -> Sample:
    """With a value for each fact that the program still lacks."""
    with suppress(InputError):
        missing = [name for each in decided(program, person).answers for name in each.missing]
        names = [program.tested.get(name, name) for name in missing]
        # Unequal figures, or one less the other would always be nothing.
        for place, name in enumerate(dict.fromkeys(each for each in names if each not in person)):
            person = person | {
                name: sample_of(variable_at(program.book.variables, name), number // (place + 1))
            }
    return person


def examples_for(book: Book, name: str) -> list[Example]:
    program, examples = Program(unplaced(book, name)), dict[str, Example]()
    for person in _people(program):
        with suppress(InputError):
            if (outcome := outcome_in_words(decided(program, person))) != DEPENDS:  # as for 30,000 months
                examples.setdefault(
                    repr(sorted(person.items())), Example(decision=name, facts=person, expect=outcome)
                )
    return list(examples.values())


def _people(program: Program) -> Iterator[Sample]:
    run = for_anyone(program.book)
    rules = rules_of(run)
    for rule in rules:
        for person in list(people_where(rule, program.book.variables))[:1]:
            yield from (_completed(person, program, each) for each in AMOUNTS)
    for rule in rules:
        yield from (_completed(person, program, AMOUNTS[1]) for person in on_boundaries(run, rule))
