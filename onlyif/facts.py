"""What is known of a person, and the sorting of a caller's facts into it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from onlyif.documents.quoting import plain
from onlyif.english.names import as_name
from onlyif.english.typed_dates import as_typed
from onlyif.english.units_of_measure import quantity_in, unit_of
from onlyif.english.values import EXACT, LARGEST, TRUTH, as_words, says_nothing
from onlyif.errors import InputError
from onlyif.rules.answers import VERDICTS, JointFact, Variable, Verdict
from onlyif.rules.evaluator import Program
from onlyif.rules.standings import variable_at

Fact = bool | int | float | str | list[dict[str, Any] | None] | None
FactGiven = Fact | date | Decimal

MAX_VALUE = 200
MAX_LIST_TEXT = 1_000_000
DEEPEST = 4


class Finding(BaseModel):
    verdict: Verdict = "not_mentioned"
    because: str | None = None
    by_today: bool = False
    is_unclear: bool = False
    """Something was said of it that settles nothing, so nothing may be assumed."""

    @classmethod
    def of(cls, holds: bool, because: str, by_today: bool = False) -> Self:
        return cls(verdict=VERDICTS[holds], because=because, by_today=by_today)


class Given(BaseModel):
    """A variable's value as it was given. None is unknown, and takes no `assume`."""

    value: Any = None
    because: str = ""
    unit: str | None = None
    """Of a bare number, where that is not the variable's."""


class Person(BaseModel):
    values: dict[str, Given] = {}
    """By a variable's name, or as `trips[1].miles`."""
    findings: dict[str, Finding] = {}
    joint_facts: list[JointFact] = []


class FactLink(NamedTuple):
    fact: str
    follows: str | None
    """As a rule, such as "not c1" or "c2 or c3". None where the fact is relevant but settles nothing."""


@dataclass
class Sorted:
    values: dict[str, Given] = field(default_factory=dict)
    seconds: dict[str, Given] = field(default_factory=dict)
    """Where two facts give one variable."""
    claims: list[tuple[str, bool | None, str]] = field(default_factory=list)
    """A condition, what a fact says of it, and that fact in words."""
    free: dict[str, Fact] = field(default_factory=dict)
    """Those that a model must read."""


def as_fact(value: object, depth: int = 0) -> Any:
    """As JSON holds it. Raises `ValueError` for what can be no fact."""
    value = value.tolist() if hasattr(value, "tolist") else value  # as a data frame's cell comes
    if isinstance(value, date):
        return as_typed(value) if value == value else None  # a data frame's NaT is no date
    if isinstance(value, float | Decimal) and abs(float(value)) <= LARGEST:
        return float(value) if Decimal(str(float(value))) == Decimal(str(value)) else EXACT + as_words(value)
    if isinstance(value, str) and len(value) <= (MAX_LIST_TEXT if value.startswith("[") else MAX_VALUE):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if (
        isinstance(value, list | tuple)
        and depth < DEEPEST
        and all(isinstance(e, Mapping | None) for e in value)
    ):
        return [item and {str(key): as_fact(each, depth + 1) for key, each in item.items()} for item in value]
    if value is not None and (not isinstance(value, int) or abs(value) > LARGEST):
        raise ValueError(
            f"give True, False, a number, a date, a list of dicts, None, or text of up to {MAX_VALUE} letters"
        )
    return value


def as_said(key: str, value: Fact) -> str:
    words = "not known" if value is None else as_words(value)
    return f"{key}{'' if isinstance(value, bool) or key.endswith('?') else ':'} {words}"


@lru_cache(maxsize=64)
def names_by_key(program: Program) -> dict[str, str]:
    """Each condition and variable, by the plain form of its name and of every wording of it."""
    book, names = program.book, dict[str, str]()
    for name, variable in book.variables.items():
        asked = Variable(name=name, **variable.model_dump(include={"type", "unit", "options"}))
        asked.question = variable.question or name
        names |= dict.fromkeys((plain(asked.asked), plain(asked.question)), name)
    for name, condition in book.conditions.items():
        names |= dict.fromkeys((plain(condition.question or name), plain(condition.text)), name)
    return names | {name: name for name in book.names}


def name_of(program: Program, key: str) -> str | None:
    names = names_by_key(program)
    if name := names.get(key) or names.get(plain(key)) or names.get(as_name(key)):
        return name
    return as_name(key) if variable_at(program.book.variables, as_name(key)) else None


def sort_facts(program: Program, facts: Mapping[str, Fact], elsewhere: Collection[str] = ()) -> Sorted:
    """`elsewhere` are the names that only a rulebook's other decisions use."""
    book, found = program.book, Sorted()
    for key, value in sorted(facts.items()):
        name, said = name_of(program, key), as_said(key, value)
        holds = value if isinstance(value, bool) else TRUTH.get(str(value).strip().lower())
        if name in book.conditions:
            _of_a_condition(found, program, name, key, value, holds)
        elif name:
            (found.seconds if name in found.values else found.values)[name] = Given(value=value, because=said)
        elif as_name(key).partition("[")[0] in elsewhere and as_name(key).partition("[")[0] not in book.names:
            continue
        elif re.fullmatch(r"c[0-9]+", plain(key)):
            known = ", ".join(book.conditions) or "none"
            raise InputError(f"There is no condition {key}. This rule's conditions are: {known}.")
        else:
            found.free[key] = value if holds is None else holds
    return found


def _of_a_condition(
    found: Sorted, program: Program, name: str, key: str, value: Fact, holds: bool | None
) -> None:
    condition, tested, said = program.book.conditions[name], program.tested.get(name), as_said(key, value)
    if not tested and value in ("0", "1", 0, 1):  # as a spreadsheet writes them
        holds = value in ("1", 1)
    if holds is not None or says_nothing(value):
        found.claims.append((name, holds, said))
    elif tested:
        given = Given(value=value, because=said, unit=unit_of_limit(program, name))
        (found.seconds if tested in found.values else found.values)[tested] = given
    else:
        raise InputError(f'{key} ("{condition.text}") takes yes or no, not {value!r}.')


def unit_of_limit(program: Program, name: str) -> str | None:
    """A bare number for one condition is in that condition's unit: 10, for "at least 2 years", is years."""
    variable = program.book.variables[program.tested[name]]
    limit = quantity_in(program.book.conditions[name].limit or "", variable.unit)
    return unit_of(limit) if limit and variable.type == "number" and unit_of(limit) != variable.unit else None


def findings_from(
    claims: list[tuple[str, bool | None, str]], program: Program
) -> tuple[dict[str, Finding], list[str]]:
    """And a warning for each condition on which the facts conflict."""
    by_name: dict[str, list[tuple[bool, str]]] = {}
    for name, holds, said in claims:
        by_name.setdefault(name, []).extend([] if holds is None else [(holds, said)])
    findings, warnings, doubted = {}, [], set()
    for name, own in by_name.items():
        because, verdicts = "; ".join(dict.fromkeys(said for _, said in own)), {holds for holds, _ in own}
        findings[name] = Finding.of(own[0][0], because) if len(verdicts) == 1 else Finding(is_unclear=True)
        if len(verdicts) > 1:
            warnings.append(f"These facts conflict on {name}, so they decided nothing: {because}.")
            doubted.add(program.tested.get(name))
    findings |= {name: Finding(is_unclear=True) for name, own in program.tested.items() if own in doubted}
    return findings, warnings
