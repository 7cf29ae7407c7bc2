"""A book's example people: made from its logic for the reviewer to read, and run again as its tests."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import pairwise

from onlyif.core.book import Book, Example
from onlyif.core.facts import Fact
from onlyif.core.formulas import read_formula
from onlyif.core.result import Result
from onlyif.core.rules import join, parse
from onlyif.graphs.decider import Decider
from onlyif.rulebooks.people import Person, Space, constant, differ, given
from onlyif.views.summary import lacking_figures

AMOUNTS = ("3", "120", "30000")
"""Small, middling and large, so that an excess and a cap both show."""


def outcome_in_words(result: Result) -> str:
    if result.status == "conditional" or lacking_figures(result):
        return "it depends"
    return "; ".join(each.amount or each.text for each in result.answers)


def decided(decider: Decider, facts: Mapping[str, Fact], today: date | None = None) -> Result:
    result = decider.decide(facts, today)
    assert result, "a book's own names need no model"
    return result


def examples_for(book: Book, name: str) -> list[Example]:
    decider = Decider.of_book(book, name)
    people = {repr(each): each for each in _people(decider)}.values()
    outcomes = ((each, outcome_in_words(decided(decider, each))) for each in people)
    return [
        Example.model_validate({"decision": name, "facts": person, "expect": outcome})
        for person, outcome in outcomes
        if outcome != "it depends"  # as for 30,000 months
    ]


def _people(decider: Decider) -> Iterator[Person]:
    answers, space = decider.state.candidates, Space(decider.state.variables, decider.state.conditions)
    rules = [parse(each.rule) if each.rule else constant(True) for each in answers]
    for answer, rule in zip(answers, rules, strict=True):
        if (person := space.person(rule)) is not None:
            inputs = read_formula(answer.formula).names if answer.formula else []
            yield from (dict.fromkeys(inputs, each) | person for each in AMOUNTS)
    inputs = [name for each in answers if each.formula for name in read_formula(each.formula).names]
    for key, samples in space.samples.items():
        for below, above in pairwise(samples):
            turns = join(
                "or", (differ(given(each, below.verdicts), given(each, above.verdicts)) for each in rules)
            )
            if (person := space.person(turns, without=key)) is not None:
                yield from (
                    dict.fromkeys(inputs, AMOUNTS[1])
                    | {name: person.get(name, each.value) for name in space.samples}
                    for each in (below, above)
                )
