"""Reads a number into its variable's unit, or counts a date up to today."""

import math
import re
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from onlyif.english import doubts
from onlyif.english.doubts import Doubt, Unread
from onlyif.english.figures import find_quantities
from onlyif.english.figures.dates import time_since
from onlyif.english.quantities import PER_YEAR, YEAR_DAYS, Quantity, by_the_clock
from onlyif.english.typed_dates import typed_date
from onlyif.english.typed_numbers import BARE, in_plain_notation, may_mark_thousands, plain_number
from onlyif.english.units_of_measure import (
    Equivalents,
    ends_in,
    is_open,
    one_of,
    so_many,
    whole_quantity,
    with_equivalents,
)
from onlyif.rules.date_counting import months_between
from onlyif.rules.given import Span

OLDEST = 130
A_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
SERIAL = re.compile(r"[1-7][0-9]{4}(?:[.,][0-9]+)?")
_HAS_A_DATES_MARKS = re.compile(r"(?i)[0-9]([-/.])[0-9]+\1[0-9]{1,4}\b(?<!\.[0-9]{3})|[-/][a-z]{3}[-/]")


class NoValue(ValueError):
    """It is no value of this variable at all."""


class Read(NamedTuple):
    value: Any
    """None where it is unknown."""
    by_today: bool = False
    doubt: Doubt | None = None
    """Why it is unknown, or a span."""


class Scale(NamedTuple):
    """What reading a number depends on, in a form that can key a cache."""

    name: str
    unit: str
    whole: bool | None
    since: bool


def not_understood(words: str, today: date) -> Unread | NoValue:
    has_figure = find_quantities(words, today) or re.search(r"\d", words)
    return Unread(doubts.NOT_UNDERSTOOD) if has_figure else NoValue()


@lru_cache(maxsize=16_384)
def read_number(
    scale: Scale, words: str, is_exact: bool, today: date, unit: str, into: str, equivalents: Equivalents
) -> Read:
    is_as_given = unit == into == scale.unit and not scale.since
    if is_as_given and (is_exact or plain_number(words) is not None):
        return _whole(Fraction(words), scale)
    try:
        quantity, doubt = (Fraction(words), None) if is_exact else _typed(scale, words, today, unit, into)
        if isinstance(quantity, Fraction):
            if is_as_given or not (like := one_of(unit)):
                return _whole(quantity, scale) if unit == into else Read(None, doubt=doubts.OTHER_UNIT)
            quantity = so_many(quantity, like)
        if into == scale.unit and (count := _whole_units_since(quantity, scale, today)) is not None:
            return Read(count, by_today=True)
        if not _is_possible(quantity, scale):
            raise Unread(doubts.SERIAL if not is_exact and SERIAL.fullmatch(words) else doubts.IMPOSSIBLE)
        read = _converted(quantity, scale, today, into, equivalents)
        return read._replace(doubt=doubt or read.doubt)
    except Unread as unread:
        return Read(None, doubt=unread.doubt)


def _typed(
    scale: Scale, words: str, today: date, unit: str, into: str
) -> tuple[Quantity | Fraction, Doubt | None]:
    """A bare number, or else a quantity. It is a range where the notation has two meanings."""
    like = one_of(unit)
    if scale.since:
        if days := typed_date(words, today, "birth" if like and like.kind == "age" else "start"):
            return Quantity("date", days.first, days.last), days.doubt
        if A_YEAR.fullmatch(words):
            raise Unread(doubts.YEAR_OR_COUNT)
    elif _HAS_A_DATES_MARKS.search(words):
        raise Unread(doubts.NOT_COUNTED)
    words = in_plain_notation(words, unit, like)
    if point := may_mark_thousands(words, like):
        low, high = (
            _quantity(scale, f"{words[: point.start()]}{each}{words[point.end() :]}", today, unit, into)
            for each in (f"{point[0]}0", point[1] + point[2])
        )
        return replace(low, low=min(low.low, high.low), high=max(low.high, high.high)), doubts.POINT
    if not BARE.fullmatch(words):
        return _quantity(scale, words, today, unit, into), None
    number = Fraction(words)
    if like and like.kind == "percent" and 0 < abs(number) < 1:
        least, most = sorted((number, number * 100))
        return replace(like, low=least, high=most), doubts.SHARE
    return number, None


def _quantity(scale: Scale, words: str, today: date, unit: str, into: str) -> Quantity:
    if not (quantity := whole_quantity(words, unit, scale.name, today)):
        raise not_understood(words, today)
    if not scale.since and (
        quantity.kind == "date" or (quantity.kind == "duration" and not quantity.written)
    ):
        raise Unread(doubts.NOT_COUNTED)
    if (
        not unit
        and quantity.kind == "duration"
        and f"{quantity.written.rstrip('s')}s" in scale.name.split("_")
    ):
        counted = ends_in(replace(quantity, per=""), quantity.written)  # "3 days", of "Days at home"
        return replace(counted or quantity, kind="number", unit="", written="")
    if (like := one_of(into)) and not _fits(quantity, like, scale):
        raise Unread(doubts.OTHER_UNIT)
    return quantity


def _fits(quantity: Quantity, like: Quantity, scale: Scale) -> bool:
    """Whether converting it loses nothing that was said."""
    if quantity.per and not like.per and quantity.per not in scale.name:
        return quantity.kind == "money" and quantity.per in PER_YEAR  # read as a span of both meanings
    if quantity.kind == like.kind == "duration" and not scale.since and (own := one_of(scale.unit)):
        return by_the_clock(quantity) == by_the_clock(own)  # a day's leave is not 24 hours
    return (quantity.kind, like.kind) != ("percent", "number")  # 5% may be wanted as 5, or as 0.05


def _converted(quantity: Quantity, scale: Scale, today: date, into: str, equivalents: Equivalents) -> Read:
    like, is_dated = one_of(into), quantity.kind == "date"
    if is_dated:
        quantity = _counted(quantity, like, scale, today)
    if not (ends := ends_in(quantity, into)):
        raise Unread(doubts.OTHER_UNIT)
    is_own = into == scale.unit
    is_in_years = quantity.kind == "age" and quantity.written.startswith("year") and not quantity.bounded
    if is_own and scale.since and (scale.whole or (is_dated and scale.whole is None)):
        ends = _completed(ends)
    elif is_in_years and like and quantity.high % 1 == 0:
        ends = replace(ends, high=(quantity.high + 1) / like.low, high_open=True)
    if ends.low != ends.high:
        was_exact = quantity.low == quantity.high
        return Read(span_of(ends), quantity.by_today, doubts.inexact_in(into) if was_exact else None)
    value = Fraction(ends.low)
    if quantity.kind == "measure" and like:
        value = with_equivalents(value, quantity.written, like.written, equivalents)
    return Read(_whole(value, scale).value if is_own else value, quantity.by_today)


@lru_cache(maxsize=64)
def _months_in(unit: str) -> int | None:
    like = one_of(unit)
    if not like or like.per or not (like.kind == "age" or (like.kind, like.unit) == ("duration", "months")):
        return None
    months = like.low * 12 / (1 if like.kind == "age" else YEAR_DAYS)
    return int(months) if months % 1 == 0 else None


def _whole_units_since(day: Quantity, scale: Scale, today: date) -> int | None:
    """The commonest case of `_converted`, with no fractions to work out. None for any other."""
    if day.kind != "date" or day.low != day.high or day.unit or day.bounded or scale.whole is False:
        return None
    size, start = _months_in(scale.unit), date.fromordinal(int(day.low))
    if not (scale.since and size and today.year - 99 < start.year and start <= today):
        return None
    return months_between(start, today) // size


def _counted(day: Quantity, like: Quantity | None, scale: Scale, today: date) -> Quantity:
    if not like or like.kind not in ("age", "duration") or like.per or like.unit == "working days":
        raise Unread(doubts.OTHER_UNIT)
    if day.unit or day.bounded:
        raise Unread(doubts.NO_YEAR if day.unit else doubts.NOT_UNDERSTOOD)
    if not (since := time_since(day, today, like)):
        raise Unread(doubts.FUTURE)
    if not _is_possible(since, scale):
        raise Unread(doubts.IMPOSSIBLE)
    return since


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


def span_of(ends: Quantity) -> Span:
    return Span(
        None if is_open(ends.low) else (Fraction(ends.low), int(ends.low_open)),
        None if is_open(ends.high) else (Fraction(ends.high), int(not ends.high_open)),
    )


def _is_possible(quantity: Quantity, scale: Scale) -> bool:
    if not scale.since:
        return True
    most = OLDEST if quantity.kind == "age" else 100 * YEAR_DAYS if quantity.kind == "duration" else math.inf
    return quantity.high >= 0 and quantity.low < most
