"""A value that is one date and nothing else, as people and programs write it."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple

from dateutil.parser import parserinfo

from onlyif.english import doubts
from onlyif.english.doubts import Doubt, Unread

Past = Literal["birth", "start"] | None
"""What makes a date lie in the past, if anything does."""

LONGEST_SERVICE = 70
_NAMES = parserinfo()
_PLACEHOLDERS = {date(1753, 1, 1), date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1)}
_YEARS = range(1000, 2999)
_TIME = re.compile(
    r"(?i)(?:T|,? )(?P<clock>(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?)(?: ?[ap]m)?"
    r" ?(?P<zone>Z|UTC|GMT|[-+][0-9]{2}(?::?[0-9]{2})?)?$"
)
_LATE_IN_UTC = re.compile(r"(?i)2[23](?::00)+(?:\.0+)?(?:Z|UTC|GMT|\+00:?0*)")
_WEEKDAY = re.compile(r"([A-Za-z]{3,9}),? ")
_DAY, _YEAR = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<year>[0-9]{4}|['’]?[0-9]{2})"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_IN_DIGITS = re.compile(r"([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{1,4})")
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_COMPACT = re.compile(r"(19[0-9]{2}|20[0-9]{2}|0000|9999)([0-9]{2})([0-9]{2})")
_NAMED = [
    re.compile(rf"{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_YEAR}", re.IGNORECASE),
    re.compile(rf"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}", re.IGNORECASE),
    re.compile(rf"(?P<year>[0-9]{{4}})[-/ ]{_MONTH}[-/ ]{_DAY}", re.IGNORECASE),
]
_MONTH_ALONE = re.compile(r"((?:19|20)[0-9]{2})[-/]([0-9]{2})|([0-9]{1,2})[-/.]((?:19|20)[0-9]{2})")
_SHORT_YEAR = re.compile(r"(?i)[0-9a-z][-/][0-9a-z]+[-/][0-9]{2}\b|['’][0-9]{2}\b")


class Days(NamedTuple):
    """The first and the last day that it may mean, as ordinals."""

    first: int
    last: int
    doubt: Doubt | None = None


@lru_cache(maxsize=1024)
def past_by_name(name: str) -> Past:
    words = set(name.split("_"))
    if words & {"born", "birth", "birthdate", "dob"}:
        return "birth"
    return "start" if words & {"start", "started", "joined", "hired"} else None


def as_typed(day: date) -> str:
    """A program's date is meant, so it must not look like a placeholder."""
    day = date(day.year, day.month, day.day)
    if _is_placeholder(day):
        return f"{day.day} {_NAMES.MONTHS[day.month - 1][-1]} {day.year:04}"
    return day.isoformat()


def typed_date(words: str, today: date, past: Past) -> Days | None:
    """None where it has no such shape. Raises `Unread` where it has one, but names no day for certain."""
    if _ISO.fullmatch(words):  # as most are in a long list
        with suppress(ValueError):
            if not _is_placeholder(day := date.fromisoformat(words)):
                return Days(day.toordinal(), day.toordinal())
    time, weekday = _TIME.search(words), None
    words = words[: time.start()] if time else words
    if (opening := _WEEKDAY.match(words)) and (weekday := _NAMES.weekday(opening[1])) is not None:
        words = words[opening.end() :]
    if not (readings := _readings(words)):
        if _SHORT_YEAR.search(words) and not re.search(r"[0-9]{4}|[0-9]['’][0-9]", words):
            raise Unread(doubts.CENTURY)
        return _month(words) if weekday is None and not time else None
    days = [found for each in readings if (found := _day(*each, today, past))]
    is_spelt_out = any(name[-1] in words for name in _NAMES.MONTHS)
    if not is_spelt_out and any(map(_is_placeholder, days)):
        raise Unread(doubts.PLACEHOLDER)
    if not (ordinals := [each.toordinal() for each in days if weekday in (None, each.weekday())]):
        has_zero = any(0 in (month, day) for _, month, day in readings)
        raise Unread(doubts.PLACEHOLDER if has_zero else doubts.NO_SUCH_DAY)
    if time and _LATE_IN_UTC.fullmatch(f"{time['clock']}{time['zone']}"):
        return Days(min(ordinals), min(max(ordinals) + 1, date.max.toordinal()), doubts.MIDNIGHT)
    return Days(min(ordinals), max(ordinals), doubts.ORDER)


def _is_placeholder(day: date) -> bool:
    return day in _PLACEHOLDERS or day.year not in _YEARS


def _readings(words: str) -> list[tuple[str, int, int]]:
    """Each year, month and day that it may stand for."""
    if compact := _COMPACT.fullmatch(words):
        return [(compact[1], int(compact[2]), int(compact[3]))]
    if found := _IN_DIGITS.fullmatch(words):
        first, mark, second, third = found.groups()
        year_first = [(first, int(second), int(third))]
        if len(first) == 4:
            return year_first if len(third) <= 2 else []
        if len(first) == 3 or len(third) not in (2, 4):
            return []
        year_last = [(third, int(second), int(first)), (third, int(first), int(second))]
        may_be_iso = mark == "-" and len(first) == len(second) == len(third)
        return year_last + year_first * may_be_iso
    for form in _NAMED:
        if (found := form.fullmatch(words)) and (month := _NAMES.month(found["month"])):
            return [(found["year"].lstrip("'’"), month, int(found["day"]))]
    return []


def _day(year: str, month: int, day: int, today: date, past: Past) -> date | None:
    try:
        found = date(int(year) + (today.year // 100 * 100 if len(year) == 2 else 0), month, day)
    except ValueError:
        return None
    if len(year) == 4 or (past and found <= today):
        return found
    # A baby may be due next year, and a job may start in a few.
    if not past or found.year - today.year <= (1 if past == "birth" else 100 - LONGEST_SERVICE):
        raise Unread(doubts.CENTURY)
    return found.replace(year=found.year - 100)


def _month(words: str) -> Days | None:
    if not (found := _MONTH_ALONE.fullmatch(words)):
        return None
    year, month = int(found[1] or found[4]), int(found[2] or found[3])
    # "2011-12" is also a tax year.
    if not 1 <= month <= 12 or (found[1] and month == (year + 1) % 100):
        raise Unread(doubts.NOT_UNDERSTOOD)
    after = date(year + month // 12, month % 12 + 1, 1)
    return Days(date(year, month, 1).toordinal(), after.toordinal() - 1)
