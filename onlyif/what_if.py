"""A person with some facts changed. What is newer outranks what it cannot be true beside."""

from collections.abc import Mapping
from datetime import date

from onlyif.english.values import as_words
from onlyif.errors import InputError
from onlyif.facts import Fact, Finding, Given, Person, sort_facts
from onlyif.rules.answers import Outcome
from onlyif.rules.dependencies import reached_from
from onlyif.rules.evaluator import Program
from onlyif.solving import solve


def solve_with_changes(
    program: Program, before: Person, facts: Mapping[str, Fact], today: date
) -> tuple[Person, Outcome]:
    book, found = program.book, sort_facts(program, facts)
    for key in found.free:
        known = ", ".join([*book.conditions, *book.variables]) or "none"
        raise InputError(f"There is no condition {key!r}. This result's conditions are: {known}.")
    for name in found.seconds:
        raise InputError(f"Two facts give {name}. Keep one.")
    person, changed = before.model_copy(deep=True), dict[str, Finding]()
    behind = {name: set(reached_from(book, [name])) for name in book.conditions}
    for name, holds, _ in found.claims:
        finding = Finding(is_unclear=True) if holds is None else Finding.of(holds, _what_if(holds))
        if changed.setdefault(name, finding) != finding:
            raise InputError(f"Two facts disagree about {name}. Keep one.")
        # What was said of the variable is no longer so, for its other tests too.
        said = getattr(before.findings.get(name), "because", None)
        alike = [
            each
            for each, own in before.findings.items()
            if own.because == said and behind[each] & behind[name]
        ]
        _forget(person, {*alike, *behind[name]})
    for name, given in found.values.items():
        _forget(person, {name, *(each for each in behind if name in behind[each])})
        person.values[name] = given.model_copy(update={"because": _what_if(given.value)})
    person.findings |= changed
    outcome = solve(program, person, today)
    if older := set(outcome.torn) - changed.keys() - found.values.keys():
        _forget(person, older)
        outcome = solve(program, person, today)
    return person, outcome


def _what_if(value: Fact) -> str:
    return "" if value is None else f"What if: {as_words(value).lower()}"


def _forget(person: Person, names: set[str]) -> None:
    person.findings = {name: each for name, each in person.findings.items() if name not in names}
    gone = [key for key in person.values if key in names or any(key.startswith(f"{each}[") for each in names)]
    person.values = {key: each for key, each in person.values.items() if key not in gone}
    person.values |= {key: Given() for key in gone if key in names}
