"""Sorts a caller's facts: those that code can apply, and those that a model must read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from onlyif.core.answers import Condition, Variable
from onlyif.core.errors import InputError
from onlyif.core.names import as_name
from onlyif.core.outcome import ids_by_name
from onlyif.core.quoting import plain
from onlyif.core.variables import OTHER, Scale, Settled, in_unit, settle, unit_of

Fact = bool | int | float | str
TRUTH = {"yes": True, "true": True, "no": False, "false": False}


class FactLink(NamedTuple):
    fact: str
    follows: str | None
    """As a rule, such as "not c1" or "c2 or c3". None where the fact is relevant but settles nothing."""


@dataclass
class Sorted:
    variables: list[Variable]
    links: list[FactLink] = field(default_factory=list)
    free: dict[str, Fact] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    by_today: bool = False


def as_words(value: Fact | date | Decimal) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float | Decimal):
        return format(Decimal(str(value)).normalize(), "f")
    text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), " ".join(str(value).split()))
    return text.removesuffix(" 00:00:00")  # as spreadsheets export a date


def as_said(key: str, value: Fact) -> str:
    return f"{key}{'' if isinstance(value, bool) or key.endswith('?') else ':'} {as_words(value)}"


def with_value(variable: Variable, settled: Settled, because: str) -> Variable:
    value = None if settled.number is None else str(settled.number)
    return variable.model_copy(update={"value": value, "because": because})


def with_words(
    variables: Sequence[Variable], said: Mapping[str, str], today: date
) -> tuple[list[Variable], bool]:
    """Takes the words that a model picked for each, if they are one exact figure. True if today counted."""
    found = {
        each.name: settled
        for each in variables
        if (words := said.get(each.name))
        and (settled := settle(Scale.of(each, ()), words, today))
        and settled.number is not None
    }
    return (
        [
            with_value(each, found[each.name], said[each.name]) if each.name in found else each
            for each in variables
        ],
        any(each.by_today for each in found.values()),
    )


def sort_facts(
    facts: Mapping[str, Fact],
    conditions: Sequence[Condition],
    variables: Sequence[Variable],
    today: date,
    elsewhere: Collection[str] = (),
) -> Sorted:
    """`elsewhere` are the names that only a rulebook's other decisions use."""
    found, ids = Sorted(list(variables)), ids_by_name(conditions)
    places = {name: n for n, each in enumerate(variables) for name in (each.name, plain(each.question))}
    for key, value in sorted(facts.items()):
        name = ids.get(plain(key)) or ids.get(as_name(key))
        condition = next((each for each in conditions if each.id == name), None)
        place = (
            places.get(condition.variable or "?")
            if condition
            else places.get(as_name(key), places.get(plain(key)))
        )
        holds = TRUTH.get(as_words(value).lower())
        if condition and place is None and value in ("0", "1"):  # as a spreadsheet writes them
            holds = value == "1"
        if condition and holds is not None:
            found.links.append(FactLink(key, "not " * (not holds) + condition.id))
        elif place is not None and (holds is None or variables[place].type == "choice"):
            _apply(found, place, conditions, condition, key, value, today)
        elif condition:
            raise InputError(f'{key} ("{condition.text}") takes yes or no, not {value!r}.')
        elif as_name(key) in elsewhere and place is None:
            continue
        elif re.fullmatch(r"c[0-9]+", plain(key)):
            known = ", ".join(each.id for each in conditions) or "none"
            raise InputError(f"There is no condition {key}. This rule's conditions are: {known}.")
        else:
            found.free[key] = value if holds is None else holds
    return found


def _apply(
    found: Sorted,
    place: int,
    conditions: Sequence[Condition],
    condition: Condition | None,
    key: str,
    value: Fact,
    today: date,
) -> None:
    variable, words = found.variables[place], as_words(value)
    # A bare number for one condition is in that condition's unit: 10, for "at least 2 years", is years.
    limit = in_unit(condition.test or "", variable.unit) if condition else None
    scale = Scale.of(variable, conditions)
    if not (settled := settle(scale, words, today, unit_of(limit) if limit else None)):
        raise InputError(f"{key} must be {wanted(variable)}, not {words[:50]!r}.")
    found.links += (FactLink(key, "not " * (not holds) + name) for name, holds in settled.verdicts.items())
    found.links.append(FactLink(key, settled.joint))
    if len(settled.verdicts) < len(scale.tests) or (not scale.tests and settled.number is None):
        found.warnings.append(
            f'The fact "{as_said(key, value)}" does not settle all that turns on it for certain, so the rest '
            f"is unknown. Give {wanted(variable)}, or one in the unit of the limit."
        )
    found.variables[place] = with_value(variable, settled, as_said(key, value))
    if variable.because and variable.value != found.variables[place].value:
        raise InputError(f"Two facts give {variable.name}: {variable.because}, and {key}. Keep one.")
    found.by_today |= settled.by_today


def wanted(variable: Variable) -> str:
    if variable.type == "choice":
        return f"one of {', '.join(variable.options)} or {OTHER}"
    if variable.type == "date":
        return "a date, such as 2024-03-31"
    return f"a number, in {variable.unit}" if variable.unit else "a number"
