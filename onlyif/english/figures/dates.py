"""Dates and clock times, and the time between two dates."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from fractions import Fraction

from dateutil import parser
from dateutil.relativedelta import relativedelta

from onlyif.english.quantities import YEAR_DAYS, Quantity, Value
from onlyif.rules.date_counting import months_between

MONTH = rf"(?:{'|'.join(name for names in parser.parserinfo.MONTHS for name in reversed(names))})\b\.?"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
YEAR = r"(?:1[0-9]|20)[0-9]{2}"
_ITS_YEAR = rf"(?:,? (?:of )?(?:{YEAR}|['’][0-9]{{2}}|(?:this|last) year))"
DATE = (
    rf"\b(?:{YEAR}[-/.][01]?[0-9][-/.][0-3]?[0-9]|[0-3]?[0-9][-/.][0-3]?[0-9][-/.]{YEAR}"
    rf"|[0-3]?[0-9]/[0-3]?[0-9]/[0-9]{{2}}|[0-3]?[0-9][-/]{MONTH}[-/](?:{YEAR}|[0-9]{{2}})"
    rf"|(?:the )?{_DAY} (?:of )?{MONTH}{_ITS_YEAR}?|last {MONTH}"
    rf"|{MONTH}(?:{_ITS_YEAR}| (?:the )?{_DAY}{_ITS_YEAR}?))(?![\w%])"
)
CLOCK = r"\b(?:[01]?[0-9](?:[:.][0-5][0-9])? ?[ap]\.?m\b|[012]?[0-9]:[0-5][0-9]\b|noon\b|midday\b)"
NO_YEAR = 4  # a leap year far from any real date


def read_date(words: str, today: date | None = None) -> Quantity | None:
    """From the first to the last day that it may mean: 03/04/2024 spans both of its readings."""
    with suppress(ValueError):  # far quicker, for a column of them
        day = date.fromisoformat(words).toordinal()
        return Quantity("date", day, day)
    bare, is_year_first = re.sub(r"(?i)\b(?:the|this|last|year) ?", "", words), re.match(YEAR, words)
    year, days = NO_YEAR, []
    if relative := re.search(r"(?i)\b(?:this|last)\b(?: year)?", words):
        if not today:
            return None
        year = today.year - (relative[0].lower() == "last year")
    for day_first in (False,) if is_year_first else (False, True):
        for default in (datetime(year, 1, 1), datetime(year, 12, 31)):
            with suppress(ValueError, OverflowError):
                days.append(parser.parse(bare.replace("’", "'"), default=default, dayfirst=day_first).date())
    if not days:
        return None
    if today and relative and relative[0].lower() == "last" and days[0].month >= today.month:
        days = [each - relativedelta(years=1) for each in days]
    unit = "no year" if days[0].year == NO_YEAR else ""
    return Quantity("date", min(days).toordinal(), max(days).toordinal(), unit=unit, by_today=bool(relative))


def read_clock(words: str) -> Quantity | None:
    """In minutes from midnight. "5:30" spans the morning's and the evening's."""
    words = re.sub(r"(?<=[0-9])\.", ":", words.lower()).replace("noon", "12pm").replace("midday", "12pm")
    try:
        time = parser.parse(words).time()
    except ValueError:
        return None
    minutes, may_be_evening = time.hour * 60 + time.minute, re.fullmatch(r"(?:[1-9]|1[01]):..", words)
    return Quantity("time", minutes, minutes + 12 * 60 * bool(may_be_evening))


def time_between(first: Quantity, last: Quantity, like: Quantity) -> Quantity | None:
    """By the calendar, as an age or duration that compares exactly with `like`."""
    if first.unit != last.unit or first.bounded or last.bounded or first.low > last.high:
        return None
    # With no year, 2 January and 30 December may be three days apart.
    if first.unit and last.high - first.low > 182:
        return None
    in_months = like.kind == "age" or like.unit == "months"

    def span(start: Value, end: Value) -> Value:
        opens, closes = date.fromordinal(int(start)), date.fromordinal(int(max(start, end)))
        if not in_months:
            return (closes - opens).days
        months = months_between(opens, closes)
        rest = (closes - (opens + relativedelta(months=months))).days
        years = (months + Fraction(min(rest, 30), 31)) / 12
        return years if like.kind == "age" else years * YEAR_DAYS

    low, high = span(first.high, last.low), span(first.low, last.high)
    found = Quantity("duration", low, high, unit="months" if in_months else "days")
    found = replace(found, kind="age", unit="") if like.kind == "age" else found
    return replace(found, by_today=first.by_today or last.by_today)


def time_since(day: Quantity, today: date, like: Quantity) -> Quantity | None:
    return time_between(day, Quantity("date", today.toordinal(), today.toordinal(), by_today=True), like)
