"""Reads one value of a variable. What cannot be read for certain is a span, or unknown."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache

from onlyif.documents.quoting import plain
from onlyif.english import doubts
from onlyif.english.doubts import Doubt, Unread
from onlyif.english.figures.dates import read_date
from onlyif.english.names import as_name
from onlyif.english.quantities import Quantity
from onlyif.english.replies import is_unsure
from onlyif.english.typed_dates import Past, past_by_name, typed_date
from onlyif.english.typed_numbers import BARE, plain_number
from onlyif.english.typed_quantities import A_YEAR, SERIAL, Read, Scale, not_understood, read_number, span_of
from onlyif.english.typed_quantities import NoValue as NoValue
from onlyif.english.units_of_measure import (
    Equivalents,
    whole_quantity,
)
from onlyif.rules.book import BookVariable

LARGEST = 10**15
EXACT = "="
"""Opens a program's decimal that no float can hold, so that it is not taken for typed text."""
TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_ONE_WORD = re.compile(r"[-0-9A-Za-z_./]+")
_TICKS = {"y": True, "1": True, "n": False, "0": False}


def as_words(value: object) -> str:
    if isinstance(value, str) and _ONE_WORD.fullmatch(value):
        return value
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float | Decimal):
        digits = format(Decimal(str(value)), "f")
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, list):
        return f"{len(value)} item{'' if len(value) == 1 else 's'}"
    text = " ".join(str(value).removeprefix(EXACT * _is_exact_text(value)).split())
    text = text if text.isascii() else re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)
    return text.removesuffix(" 00:00:00")  # as spreadsheets export a date


def _is_exact_text(value: object) -> bool:
    return isinstance(value, str) and value.startswith(EXACT) and bool(BARE.fullmatch(value, 1))


def says_nothing(value: object) -> bool:
    if not isinstance(value, str):
        return value is None
    return not value[:1].isdigit() and (is_unsure(value) or value.strip().lower() == "n/a")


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
    is_as_given = variable.type == "number" and not (variable.since or bare_unit or into)
    if is_as_given and type(given) in (str, int, float) and (number := plain_number(str(given))) is not None:
        if variable.whole and type(number) is not int:
            raise NoValue
        return Read(number)
    if isinstance(given, list | dict):
        raise NoValue
    words = as_words(given)
    if variable.type == "choice":
        for alike in (str, plain, lambda text: as_name(plain(text))):
            if found := [each for each in variable.choices if alike(each) == alike(words)]:
                return Read(found[0]) if len(found) == 1 else Read(None, doubt=doubts.TWO_OPTIONS)
    if says_nothing(given):
        return Read(None)
    if variable.type == "boolean" and (holds := (TRUTH | _TICKS).get(words.lower())) is not None:
        return Read(holds)
    if variable.type not in ("number", "date") or isinstance(given, bool):
        raise NoValue
    if variable.type == "date":
        return _date(words, today, past_by_name(name))
    scale, unit = Scale(name, variable.unit, variable.whole, variable.since), bare_unit or variable.unit
    if isinstance(given, int | float) and not abs(given) <= LARGEST:  # a list's JSON may hold NaN
        raise NoValue
    is_exact = isinstance(given, int | float | Decimal) or _is_exact_text(given)
    return read_number(scale, words, is_exact, today, unit, into or variable.unit, tuple(equivalents))


@lru_cache(maxsize=16_384)
def _date(words: str, today: date, past: Past) -> Read:
    try:
        day, doubt = _days(words, today, past)
    except Unread as unread:
        return Read(None, doubt=unread.doubt)
    if day.low == day.high:
        return Read(date.fromordinal(int(day.low)), day.by_today)
    first, last = day.low + day.low_open, day.high - day.high_open
    ends = replace(day, low=first, high=last, low_open=False, high_open=False)
    return Read(span_of(ends), day.by_today, doubt)


def _days(words: str, today: date, past: Past) -> tuple[Quantity, Doubt | None]:
    if days := typed_date(words, today, past):
        return Quantity("date", days.first, days.last), days.doubt
    if SERIAL.fullmatch(words):
        raise Unread(doubts.SERIAL)
    day = read_date(words) if A_YEAR.fullmatch(words) else whole_quantity(words, "", "", today)
    if day and day.kind == "duration" and day.low == day.high and not day.written:  # "yesterday"
        ordinal = today.toordinal() - day.low
        return Quantity("date", ordinal, ordinal, by_today=True), None
    if not day or day.kind != "date":
        raise not_understood(words, today)
    if day.unit:
        raise Unread(doubts.NO_YEAR)
    return day, None
