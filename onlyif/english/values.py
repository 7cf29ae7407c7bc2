"""Reads one value of a variable. What cannot be read for certain is a span, or unknown."""

import math
import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from onlyif.documents.quoting import plain
from onlyif.english.figures import find_quantities
from onlyif.english.figures.dates import read_date, time_since
from onlyif.english.names import as_name
from onlyif.english.quantities import YEAR_DAYS, Quantity
from onlyif.english.replies import is_unsure
from onlyif.english.units_of_measure import (
    Equivalents,
    ends_in,
    is_open,
    one_of,
    whole_quantity,
    with_equivalents,
)
from onlyif.rules.book import BookVariable
from onlyif.rules.given import Span

OLDEST = 130
TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_TICKS = {"y": True, "1": True, "n": False, "0": False}
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,2}|\.[0-9]{4,15})?|-?0\.[0-9]{3}")


class NoValue(ValueError):
    """It is no value of this variable at all."""


class Read(NamedTuple):
    value: Any
    """None where it is unknown."""
    by_today: bool = False


class Scale(NamedTuple):
    """What reading a number depends on, in a form that can key a cache."""

    name: str
    unit: str
    whole: bool | None
    since: bool


def as_words(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float | Decimal):
        return format(Decimal(str(value)).normalize(), "f")
    if isinstance(value, list):
        return f"{len(value)} item{'' if len(value) == 1 else 's'}"
    text = " ".join(str(value).split())
    text = text if text.isascii() else re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    return text.removesuffix(" 00:00:00")  # as spreadsheets export a date


def says_nothing(value: object) -> bool:
    return value is None or (isinstance(value, str) and (is_unsure(value) or value.strip().lower() == "n/a"))


def wanted(variable: BookVariable) -> str:
    match variable.type:
        case "choice":
            *others, last = variable.choices
            return f"one of {', '.join(others)} or {last}" if others else last
        case "date":
            return "a date, such as 2024-03-31"
        case "boolean":
            return "yes or no"
        case "list":
            return f"a list of items, each with {', '.join(variable.fields)}"
    number = "a whole number" if variable.whole and not variable.since else "a number"
    return f"{number}, in {variable.unit}" if variable.unit else number


def read_value(
    name: str,
    variable: BookVariable,
    given: object,
    today: date,
    *,
    bare_unit: str | None = None,
    into: str | None = None,
    equivalents: Equivalents = (),
) -> Read:
    """A bare number is in `bare_unit`, and comes out in `into`. Both are the variable's unit by default."""
    if isinstance(given, list | dict):
        raise NoValue
    words = as_words(given)
    if variable.type == "choice":
        for alike in (str, plain, lambda text: as_name(plain(text))):
            if found := [each for each in variable.choices if alike(each) == alike(words)]:
                return Read(found[0] if len(found) == 1 else None)
    if says_nothing(given):
        return Read(None)
    if variable.type == "boolean" and (holds := (TRUTH | _TICKS).get(words.lower())) is not None:
        return Read(holds)
    if variable.type not in ("number", "date") or isinstance(given, bool):
        raise NoValue
    if variable.type == "date":
        return _date(words, today)
    scale, unit = Scale(name, variable.unit, variable.whole, variable.since), bare_unit or variable.unit
    is_exact = not isinstance(given, str)
    return _number(scale, words, is_exact, today, unit, into or variable.unit, tuple(equivalents))


def _unread(words: str, today: date) -> Read:
    if find_quantities(words, today) or re.search(r"\d", words):
        return Read(None)
    raise NoValue


@lru_cache(maxsize=16_384)
def _date(words: str, today: date) -> Read:
    is_a_year = re.fullmatch(r"[0-9]{4}", words)
    day = read_date(words) if is_a_year else whole_quantity(words, "", "", today)
    if day and day.kind == "duration" and day.low == day.high and not day.written:  # "yesterday"
        return Read(today - timedelta(int(day.low)), True)
    if not day or day.kind != "date" or day.unit:
        return _unread(words, today)
    if day.low == day.high:
        return Read(date.fromordinal(int(day.low)), day.by_today)
    first, last = day.low + day.low_open, day.high - day.high_open
    return Read(_span(replace(day, low=first, high=last, low_open=False, high_open=False)), day.by_today)


@lru_cache(maxsize=16_384)
def _number(
    scale: Scale, words: str, is_exact: bool, today: date, unit: str, into: str, equivalents: Equivalents
) -> Read:
    is_bare = is_exact or _PLAIN_NUMBER.fullmatch(words)
    if is_bare and unit == into == scale.unit and not scale.since:
        return _whole(Fraction(words), scale)
    if not (quantity := whole_quantity(words, unit, scale.name, today)):
        return _unread(words, today)
    if (
        not unit
        and quantity.kind == "duration"
        and f"{quantity.written.rstrip('s')}s" in scale.name.split("_")
    ):
        counted = ends_in(replace(quantity, per=""), quantity.written)  # "3 days", of "Days at home"
        quantity = replace(counted or quantity, kind="number", unit="", written="")
    like, is_dated = one_of(into), quantity.kind == "date"
    if is_dated:
        counts = scale.since and like and like.kind in ("age", "duration") and not like.per
        if not (
            counts and like and like.unit != "working days" and (since := time_since(quantity, today, like))
        ):
            return Read(None)
        quantity = since
    if not _is_possible(quantity, words, scale) or not (ends := ends_in(quantity, into)):
        return Read(None)
    is_own = into == scale.unit
    if is_own and scale.since and (scale.whole or (is_dated and scale.whole is None)):
        ends = _completed(ends)
    elif (
        quantity.kind == "age"
        and not is_dated
        and quantity.written.startswith("year")
        and not quantity.bounded
    ):
        is_in_years = quantity.high % 1 == 0 and like
        ends = (
            replace(ends, high=(quantity.high + 1) / like.low, high_open=True)
            if is_in_years and like
            else ends
        )
    if ends.low != ends.high:
        return Read(_span(ends), quantity.by_today)
    value = Fraction(ends.low)
    if quantity.kind == "measure" and like:
        value = with_equivalents(value, quantity.written, like.written, equivalents)
    return (
        _whole(value, scale)._replace(by_today=quantity.by_today)
        if is_own
        else Read(value, quantity.by_today)
    )


def _whole(value: Fraction, scale: Scale) -> Read:
    if scale.whole and value.denominator != 1:
        raise NoValue
    return Read(value.numerator if value.denominator == 1 and type(value) is Fraction else value)


def _completed(ends: Quantity) -> Quantity:
    """One is 17 until one is 18."""
    low = ends.low if is_open(ends.low) else math.floor(ends.low) + (ends.low_open and ends.low % 1 == 0)
    high = (
        ends.high
        if is_open(ends.high)
        else math.ceil(ends.high) - 1
        if ends.high_open
        else math.floor(ends.high)
    )
    return replace(ends, low=low, high=high, low_open=False, high_open=False)


def _span(ends: Quantity) -> Span:
    return Span(
        None if is_open(ends.low) else (Fraction(ends.low), int(ends.low_open)),
        None if is_open(ends.high) else (Fraction(ends.high), int(not ends.high_open)),
    )


def _is_possible(quantity: Quantity, words: str, scale: Scale) -> bool:
    """Under "service", 2019 is the year that it began."""
    if not scale.since:
        return True
    most = OLDEST if quantity.kind == "age" else 100 * YEAR_DAYS if quantity.kind == "duration" else math.inf
    return quantity.high >= 0 and quantity.low < most and not re.fullmatch(r"(?:19|20)[0-9]{2}", words)
