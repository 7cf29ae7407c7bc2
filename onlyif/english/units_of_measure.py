"""A quantity in a variable's own unit."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache

from onlyif.documents.units import Unit
from onlyif.english.figures import find_quantities
from onlyif.english.figures.measures import Measure, measure_named
from onlyif.english.quantities import PER_YEAR, YEAR_DAYS, Quantity, comparable, in_terms_of
from onlyif.rules.amounts import Converted, currency_in
from onlyif.rules.book import BookVariable

Equivalents = Sequence[tuple[str, str]]

MOST_EQUIVALENTS = 100
ROUNDING = Fraction(1, 10)
_MEASURED = r"[0-9]{1,6}(?:\.[0-9]{1,3})? ?[A-Za-z]{1,12}"
_PAIR = re.compile(rf"(?<![\w.,£$€])({_MEASURED})\.? ?(?:/|\(|or )(?= ?({_MEASURED})\b)")
# After a figure these are units only where the variable says so: "22 in" may also be "22 in all".
_AMBIGUOUS = {"meter": (r"ins?\.?$", "inches"), "gram": (r"pounds?$", "lb")}


@lru_cache(maxsize=1024)
def one_of(unit: str) -> Quantity | None:
    unit = "inches" if unit == "in" else unit
    sign = currency_in(unit)
    found = find_quantities(f"{sign} 1{unit[len(sign) :]}" if sign else f"1 {unit}".strip())
    return found[0] if len(found) == 1 else None


def so_many(number: Fraction, like: Quantity) -> Quantity:
    """`like` is one of the unit."""
    zero = _zero_of(like)
    size = number * (like.low - zero) + zero
    return replace(like, low=size, high=size)


def _zero_of(like: Quantity) -> Fraction | int:
    measure = measure_named(like.written) if like.kind == "measure" else None
    return measure.zero if measure else 0


def unit_of(quantity: Quantity) -> str:
    per = f"{'a' if quantity.per in (*PER_YEAR, 'day', 'night') else 'per'} {quantity.per}"
    return " ".join(filter(None, [quantity.written, quantity.per and per]))


@lru_cache(maxsize=1024)
def quantity_in(words: str, unit: str, today: date | None = None) -> Quantity | None:
    """The words' one quantity. What they leave out, a unit or a period, is that of `unit`."""
    found, like = find_quantities(words, today), one_of(unit)
    if len(found) != 1 or not like:
        return None
    quantity, cut = found[0], found[0].figure[1]
    is_a_period = quantity.kind == "count" and quantity.end > cut and quantity.per and not quantity.skipped
    if (quantity.kind == "number" or is_a_period) and like.kind == "money":  # "1500 pcm"
        in_money = find_quantities(f"{words[:cut]} £{words[cut:]}")
        if len(in_money) == 1:
            quantity = replace(in_money[0], unit=like.unit, written=like.written, end=quantity.end)
    elif quantity.kind == "number" and like.written:
        whole = find_quantities(f"{words[:cut]} {like.written}{words[cut:]}")
        quantity = replace(whole[0], end=quantity.end) if len(whole) == 1 else quantity
    if like.kind == "age" and quantity.kind == "duration" and not quantity.per:
        years = quantity.scaled(1 / YEAR_DAYS, 1 / YEAR_DAYS)
        return replace(years, kind="age", unit="", written=f"{quantity.written} old")
    return replace(quantity, per=like.per) if like.per and not quantity.per else quantity


def whole_quantity(words: str, unit: str, name: str, today: date | None = None) -> Quantity | None:
    """Only where the figure is all that the words say: "£250 overdrawn" is not £250."""
    if (like := one_of(unit)) and like.unit in _AMBIGUOUS:
        words = re.sub(rf"(?i)(?<=[0-9]) ?{_AMBIGUOUS[like.unit][0]}", f" {_AMBIGUOUS[like.unit][1]}", words)
    if not (quantity := quantity_in(words, unit, today)):
        return None
    own = re.findall(r"[a-z-]+", f"{unit} {name}".lower())
    noun = rf"{re.escape(quantity.unit.removesuffix('s'))}(?:e?s|ren)?"
    if quantity.kind == "count" and not any(re.fullmatch(noun, each) for each in own):
        return None
    if words[: quantity.start].endswith((".", ",")) or _has_two_currencies(words, quantity):
        return None
    rest = f"{words[: quantity.start]} {words[quantity.end :]} {quantity.skipped}".split()
    known = ("", *quantity.written.split(), *unit.split()[:1])
    return quantity if all(each.strip(".,") in known for each in rest) else None


def _has_two_currencies(words: str, quantity: Quantity) -> bool:
    """A dollar sign may go with any dollar's code, as in "$900 CAD"."""
    signs = set(re.findall(r"[£$€]", words)) - {quantity.unit[-1:]}
    return quantity.kind == "money" and bool(signs - ({"$"} if quantity.unit.endswith("D") else set()))


def ends_in(quantity: Quantity, unit: str) -> Quantity | None:
    """With its ends counted in the unit. They lie apart where that cannot be told exactly."""
    if not (like := one_of(unit)) or not comparable(quantity, like):
        return None
    zero = _zero_of(like)
    size = Fraction(like.low - zero) if "number" not in (like.kind, quantity.kind) else Fraction(1)
    own = in_terms_of(quantity, like)
    return replace(own, low=(own.low - zero) / size, high=(own.high - zero) / size)


def with_equivalents(value: Fraction, written: str, unit: str, equivalents: Equivalents) -> Fraction:
    """`value` was given in `written`, and has been converted exactly."""
    theirs, ours = _measure(written), _measure(unit)
    if not (theirs and ours) or theirs == ours or theirs.zero or ours.zero:
        return value
    ratio, pairs = Fraction(theirs.size) / ours.size, []
    for pair in equivalents:
        figures = {
            _measure(found[2]): Fraction(found[1])
            for each in pair
            if (found := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(.+)", each))
        }
        if (
            figures.get(theirs)
            and figures.get(ours)
            and abs(figures[theirs] * ratio / figures[ours] - 1) < ROUNDING
        ):
            pairs.append((figures[theirs], figures[ours]))
    return Converted.of(value / ratio, ratio, pairs) if pairs else value


def _measure(name: str) -> Measure | None:
    found = measure_named({"in": "inches", "ins": "inches", "pounds": "lb"}.get(name.lower(), name))
    return found if found and found.kind == "measure" else None


def equivalents_in(units: Sequence[Unit]) -> list[tuple[str, str]]:
    """Such as "50 lbs / 23 kgs". Whether the two are one measure is told when a fact needs them."""

    def pairs() -> Iterator[tuple[str, str]]:
        for unit in units:
            for first, second in _PAIR.findall(unit.text):
                if first.lstrip("0123456789. ") != second.lstrip("0123456789. "):
                    yield first, second

    return list(dict.fromkeys(pairs()))[:MOST_EQUIVALENTS]


def is_open(end: Fraction | float) -> bool:
    return isinstance(end, float) and math.isinf(end)


def are_alike(first: str, second: str) -> bool:
    """Whether a figure in one unit can stand for one in the other, as "lbs" and "lb" can."""
    one, other = one_of(first), one_of(second)
    if not (one and other) or one.kind == other.kind == "count":
        return first.lower().rstrip("s").split()[:1] == second.lower().rstrip("s").split()[:1]
    if "age" in (one.kind, other.kind):
        return one.written.removesuffix(" old").rstrip("s") == other.written.removesuffix(" old").rstrip("s")
    is_same_size = (one.kind, one.low) == (other.kind, other.low)
    is_same_thing = one.unit == other.unit or one.kind == "duration"
    return is_same_size and is_same_thing and len({one.per, other.per} - {""}) < 2


def figures_like(text: str, variable: BookVariable, today: date) -> list[str]:
    """The words of each figure that could be a value of this number or date."""
    like = one_of(variable.unit) if variable.type == "number" else None
    kinds = {"date"} if variable.type == "date" else {like.kind} if like else set()
    kinds |= (
        {"date", "number"}
        if variable.since
        else {"number", "count"}
        if kinds & {"number", "count"}
        else set()
    )
    return [
        text[each.start : each.end] + (f" {each.written}" if each.kind == "count" else "")
        for each in find_quantities(text, today)
        if each.kind in kinds
        and (each.kind not in ("measure", "money") or (like and comparable(each, like)))
        and (variable.since or not text.startswith(" ago", each.end))
    ]
