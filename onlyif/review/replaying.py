"""Between the prover and the evaluator. No person is shown whom the evaluator has not decided."""

from collections.abc import Callable, Mapping
from datetime import date
from fractions import Fraction
from typing import Any

from onlyif.english.units_of_measure import ends_in, one_of
from onlyif.errors import InputError
from onlyif.review.examples import decided, described
from onlyif.rules.answers import Outcome
from onlyif.rules.book import BookVariable
from onlyif.rules.evaluator import Program
from onlyif.rules.people import Sample
from onlyif.rules.standings import variable_at

Variables = Mapping[str, BookVariable]
UNCONFIRMED = "the solver found a person, but the evaluator does not confirm it"


def ratio_of(unit: str, other: str) -> Fraction | None:
    """About how many of the other make one of the unit."""
    one = one_of(unit)
    ends = ends_in(one, other) if one and unit and other else None
    return (Fraction(ends.low) + Fraction(ends.high)) / 2 if ends else None


def replayed(program: Program, person: Mapping[str, Any], today: date) -> Outcome | str:
    """Or the error's message."""
    try:
        return decided(program, person, today)
    except InputError as error:
        return str(error)


def without_new_fields(
    person: Mapping[str, Any], own: Variables, other: Variables, *, is_an_item: bool = False
) -> dict[str, Any]:
    """For one book, without the fields of a list that only the other has, since it would refuse them."""
    kept = {}
    for key, value in person.items():
        if (is_an_item or "[" in key) and variable_at(other, key) and not variable_at(own, key):
            continue
        if isinstance(value, list) and key in own and key in other:
            fields = own[key].fields, other[key].fields
            value = [
                without_new_fields(e, *fields, is_an_item=True) if isinstance(e, dict) else e for e in value
            ]
        kept[key] = value
    return kept


def with_fewest_facts(person: Sample, shows: Callable[[Sample], bool]) -> Sample:
    """Without those that the point does not need."""
    for name in list(person):
        if shows(fewer := {key: each for key, each in person.items() if key != name}):
            person = fewer
    return person


def in_words(person: Sample, today: date | None) -> str:
    return described(person) + (f", asked on {today}" if today else "")
