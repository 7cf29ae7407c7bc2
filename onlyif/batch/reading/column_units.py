"""The unit of a column's bare numbers, where it is not the variable's own."""

from datetime import date
from typing import Literal

from onlyif.english.units_of_measure import one_of
from onlyif.english.values import NoValue, read_value
from onlyif.rules.amounts import currency_in
from onlyif.rules.book import BookVariable

_SAMPLE = 12


def is_a_unit(text: str) -> bool:
    """Any noun can be counted, so "gross" would pass for one."""
    like = one_of(text)
    return bool(like and like.kind not in ("count", "number"))


def is_percent(unit: str) -> bool:
    like = one_of(unit)
    return bool(like and like.kind == "percent")


def in_unit(figure: str, unit: str) -> str:
    sign = currency_in(unit)
    return f"{sign} {figure}{unit.removeprefix(sign)}" if sign else f"{figure} {unit}"


def fit(unit: str, name: str, variable: BookVariable) -> Literal["same", "converts", "differs"]:
    """A variable with no unit takes any figure as it stands."""
    if variable.type != "number" or variable.unit in ("", unit):
        return "same"
    fractional = variable.model_copy(update={"whole": False})
    try:
        value = read_value(name, fractional, in_unit(str(_SAMPLE), unit), date.today()).value
    except NoValue:
        return "differs"
    is_same_age = variable.unit == "years old" and unit.startswith("y")
    return "differs" if value is None else "same" if value == _SAMPLE or is_same_age else "converts"
