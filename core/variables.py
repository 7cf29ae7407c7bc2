"""Typed variables: what a value says of each condition that tests it, and what those say of each other."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from onlyif.core.answers import Condition, Variable
from onlyif.core.figures import find_quantities
from onlyif.core.figures.dates import read_date, time_since
from onlyif.core.names import as_name
from onlyif.core.quantities import PER_YEAR, YEAR_DAYS, Quantity, comparable, meets
from onlyif.core.quoting import plain
from onlyif.core.rules import Rule, join, negate, write

OTHER = "other"
OLDEST = 130
_HAIR = Fraction(1, 10**9)

Verdicts = dict[str, bool]


class Scale(NamedTuple):
    """A variable with its tests, by condition, in a form that can key a cache."""

    name: str
    type: str
    unit: str
    options: tuple[str, ...]
    tests: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, variable: Variable, conditions: Iterable[Condition]) -> "Scale":
        tests = tuple((each.id, each.test or "") for each in conditions if each.variable == variable.name)
        return cls(variable.name, variable.type, variable.unit, tuple(variable.options), tests)

    @property
    def limits(self) -> dict[str, Quantity]:
        return {name: limit for name, test in self.tests if (limit := in_unit(test, self.unit))}


class Settled(NamedTuple):
    verdicts: Verdicts
    joint: str | None = None
    """What a range still says of the conditions that it leaves open."""
    number: Fraction | None = None
    """In the variable's unit, if the value is exact."""
    by_today: bool = False


@lru_cache(maxsize=1024)
def one_of(unit: str) -> Quantity | None:
    found = find_quantities(f"1 {unit}".strip())
    return found[0] if len(found) == 1 else None


def unit_of(quantity: Quantity) -> str:
    per = f"{'a' if quantity.per in (*PER_YEAR, 'day', 'night') else 'per'} {quantity.per}"
    return " ".join(filter(None, [quantity.written, quantity.per and per]))


@lru_cache(maxsize=1024)
def in_unit(words: str, unit: str, today: date | None = None) -> Quantity | None:
    """The words' one quantity. What they leave out, a unit or a period, is that of `unit`."""
    found, like = find_quantities(words, today), one_of(unit)
    if len(found) != 1 or not like:
        return None
    quantity, cut = found[0], found[0].figure[1]
    if quantity.kind == "number" and like.written:
        whole = find_quantities(f"{words[:cut]} {like.written}{words[cut:]}")
        quantity = replace(whole[0], end=quantity.end) if len(whole) == 1 else quantity
    if like.kind == "age" and quantity.kind == "duration" and not quantity.per:
        return replace(
            quantity.scaled(1 / YEAR_DAYS, 1 / YEAR_DAYS),
            kind="age",
            unit="",
            written=f"{quantity.written} old",
        )
    return replace(quantity, per=like.per) if like.per and not quantity.per else quantity


@lru_cache(maxsize=16_384)
def settle(scale: Scale, words: str, today: date, unit: str | None = None) -> Settled | None:
    """None where the words are no value of this variable at all. `unit` is for a bare number."""
    if scale.type == "choice":
        is_option = as_name(plain(words)) in (OTHER, *(as_name(plain(each)) for each in scale.options))
        return (
            Settled({name: as_name(plain(test)) == as_name(plain(words)) for name, test in scale.tests})
            if is_option
            else None
        )
    if not (value := _value(scale, words, today, scale.unit if unit is None else unit)):
        return Settled({}) if find_quantities(words, today) or re.search(r"\d", words) else None
    limits = scale.limits
    stated = {name: _comparable(value, limit, today) for name, limit in limits.items()}
    verdicts = {
        name: holds
        for name, each in stated.items()
        if each and (holds := meets(each, limits[name])) is not None
    }
    joint = None
    if len(limits) - len(verdicts) > 1 and (first := next(iter(stated.values()))):
        inside = [each for each in _probes([*limits.values(), first]) if meets(each, first) is not False]
        joint = write(rule) if (rule := _any_of(_case(each, limits) for each in inside)) else None
    like = one_of(scale.unit)
    own = _comparable(value, like, today) if like else None
    by_today = any(each.by_today for each in (*stated.values(), own) if each)
    return Settled(verdicts, joint, number_in(own, scale.unit) if own else None, by_today)


def _value(scale: Scale, words: str, today: date, unit: str) -> Quantity | None:
    """Only where the figure is all that the words say: "£250 overdrawn" is not £250."""
    if scale.type == "date" and re.fullmatch(r"[0-9]{4}", words):
        return read_date(words)
    if not (value := in_unit(words, unit, today)):
        return None
    rest = f"{words[: value.start]} {words[value.end :]}".split()
    if value.kind == "count" and value.unit.rstrip("s") not in f"{unit} {scale.name}".lower():
        return None
    if any(each.strip(".,") not in ("", *value.written.split()) for each in rest):
        return None
    if not unit and value.kind == "duration" and value.written.rstrip("s") in scale.name.split("_"):
        count = number_in(replace(value, per=""), value.written)  # "3 days", of "Days at home"
        return None if count is None else Quantity("number", count, count)
    return value if _is_possible(value, words) else None


def _is_possible(value: Quantity, words: str) -> bool:
    """Under "service", 2019 is the year that it began."""
    if value.kind not in ("age", "duration", "count"):
        return True
    most = OLDEST if value.kind == "age" else 100 * YEAR_DAYS if value.kind == "duration" else math.inf
    is_a_year = value.kind == "duration" and re.fullmatch(r"(?:19|20)[0-9]{2}", words)
    return value.high >= 0 and value.low < most and not is_a_year


def _comparable(value: Quantity, limit: Quantity, today: date) -> Quantity | None:
    if value.kind == "date" and limit.kind in ("age", "duration") and not limit.per:
        return time_since(value, today, limit)
    return value if comparable(value, limit) else None


def number_in(quantity: Quantity, unit: str) -> Fraction | None:
    """How many of the unit it is, where that is certain."""
    one, zero = one_of(unit), find_quantities(f"0 {unit}".strip())
    if not (one and zero) or quantity.low != quantity.high:
        return None
    if "number" not in (one.kind, quantity.kind) and (one.kind, one.unit) != (quantity.kind, quantity.unit):
        return None
    if quantity.per != one.per and not {quantity.per, one.per} <= PER_YEAR.keys():
        return None
    ratio = Fraction(PER_YEAR.get(quantity.per, 1), PER_YEAR.get(one.per, 1))
    return (Fraction(quantity.low) - Fraction(zero[0].low)) / Fraction(one.low - zero[0].low) * ratio


def edges(limit: Quantity) -> list[Quantity]:
    points = (each for each in dict.fromkeys((limit.low, limit.high)) if not math.isinf(each))
    return [replace(limit, low=at, high=at, low_open=False, high_open=False, bounded=False) for at in points]


def _probes(limits: Iterable[Quantity]) -> Iterator[Quantity]:
    """A value on each edge and on either side of it, and so in every stretch that the tests tell apart."""
    for edge in (each for limit in limits for each in edges(limit)):
        step = 1 if edge.kind in ("count", "date", "time") else _HAIR
        # An age just past an edge is still that age, so the next birthday is tried too.
        for at in (edge.low - step, edge.low, edge.low + step, *[edge.low + 1] * (edge.kind == "age")):
            yield replace(edge, low=at, high=at, by_today=True)


def _case(value: Quantity, limits: dict[str, Quantity]) -> Verdicts:
    return {name: holds for name, limit in limits.items() if (holds := meets(value, limit)) is not None}


@lru_cache(maxsize=1024)
def cases(scale: Scale) -> tuple[Verdicts, ...]:
    """Each way that the tests can come out together. One that is left out may go either way."""
    limits = scale.limits
    if scale.type == "choice":
        found = [{name: plain(test) == plain(each) for name, test in scale.tests} for each in scale.options]
    else:
        found = [_case(each, limits) for each in _probes(limits.values())]
    # Everyone has an age, but one who does not "work over 30 hours" may not work at all.
    has_no_value = [] if any(each.kind == "age" for each in limits.values()) else [dict(scale.tests)]
    return (*found, *(dict.fromkeys(each, False) for each in has_no_value))


def as_rule(verdicts: Verdicts) -> Rule[str]:
    return join("and", (name if holds else negate(name) for name, holds in verdicts.items()))


def _any_of(ways: Iterable[Verdicts]) -> Rule[str] | None:
    listed = list(ways)
    return join("or", dict.fromkeys(map(as_rule, listed))) if listed and all(listed) else None


@lru_cache(maxsize=1024)
def _premise(scale: Scale) -> str | None:
    return write(rule) if len(scale.tests) > 1 and (rule := _any_of(cases(scale))) else None


def premises(variables: Sequence[Variable], conditions: Sequence[Condition]) -> list[str]:
    """Rules that hold for everyone, since a variable has one value."""
    return [rule for each in variables if (rule := _premise(Scale.of(each, conditions)))]


def implied(
    variables: Sequence[Variable], conditions: Sequence[Condition], known: Verdicts
) -> dict[str, tuple[bool | None, str]]:
    """The verdicts that follow from the known ones, each with the id of one that it follows from.

    Where no value fits what is known of a variable, all its verdicts are None.
    """
    found: dict[str, tuple[bool | None, str]] = {}
    for scale in (Scale.of(each, conditions) for each in variables):
        if len(scale.tests) > 1:
            found |= _implied(scale, tuple((name, known[name]) for name, _ in scale.tests if name in known))
    return found


@lru_cache(maxsize=4096)
def _implied(scale: Scale, verdicts: tuple[tuple[str, bool], ...]) -> dict[str, tuple[bool | None, str]]:
    if not (own := dict(verdicts)):
        return {}
    left = [each for each in cases(scale) if all(each.get(name, holds) == holds for name, holds in verdicts)]
    source = max(own, key=own.__getitem__)
    if not left:
        return dict.fromkeys(own, (None, source))
    values = {name: {each.get(name) for each in left} for name, _ in scale.tests if name not in own}
    return {name: (True in each, source) for name, each in values.items() if each in ({True}, {False})}
