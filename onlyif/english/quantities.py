"""Amounts, ages, counts, durations and dates as ranges, and how two of them compare."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

Kind = Literal["money", "age", "duration", "date", "time", "percent", "measure", "count", "number"]
Value = Fraction | float

YEAR_DAYS = Fraction(1461, 4)
PER_YEAR = {"week": 52, "fortnight": 26, "month": 12, "quarter": 4, "year": 1}
# Months and years have no fixed number of days, so a near miss across the two families is unknown.
CALENDAR_SLACK = Fraction(8, 100)


@dataclass(frozen=True)
class Quantity:
    kind: Kind
    low: Value
    high: Value
    low_open: bool = False
    high_open: bool = False
    unit: str = ""
    """A currency, a dimension, the thing counted, or a duration's family: days, working days or months."""
    per: str = ""
    written: str = ""
    """The unit as the text gave it."""
    by_today: bool = False
    """Whether today's date went into it."""
    bounded: bool = False
    """Written with "at least", "before", "between" or the like."""
    skipped: str = ""
    """Words between the figure and its period, which were not read: the "twice" of "£5 twice a day"."""
    start: int = 0
    end: int = 0
    figure: tuple[int, int] = (0, 0)
    """The span without the words of comparison."""

    def scaled(self, low: Fraction, high: Fraction) -> "Quantity":
        return replace(self, low=self.low * low, high=self.high * high)

    def complement(self) -> "Quantity":
        """Everything else, for a range that has one end."""
        if self.low == -math.inf:
            return replace(self, low=self.high, low_open=not self.high_open, high=math.inf, high_open=False)
        return replace(self, high=self.low, high_open=not self.low_open, low=-math.inf, low_open=False)


def comparable(stated: Quantity, required: Quantity) -> bool:
    kinds = {stated.kind, required.kind}
    if kinds == {"number", "percent"} and 0 < stated.high < 1:
        return False  # "0.5" may be a half, or half of one per cent
    if len(kinds) == 2:
        return "number" in kinds and not kinds & {"date", "time", "duration", "measure"}
    if stated.kind in ("money", "measure", "date") and stated.unit != required.unit:
        return False
    if (
        stated.kind == "duration"
        and (stated.per or required.per)
        and by_the_clock(stated) != by_the_clock(required)
    ):
        return False  # a day's work is not 24 hours
    if stated.kind == "duration" and bool(stated.per) != bool(required.per):
        # "3 days a week" is no length of service, but "20 hours" may well be by the week.
        return all(0 <= each.low < 7 or each.high < 7 for each in (stated, required))
    periods = {stated.per, required.per} - {""}
    return len(periods) < 2 or periods <= PER_YEAR.keys()


def by_the_clock(duration: Quantity) -> bool:
    return duration.written.lower().startswith(("h", "min"))


def in_terms_of(stated: Quantity, required: Quantity) -> Quantity:
    """By the other's period and calendar. It widens to all that it may mean where the two do not convert."""
    if stated.per and required.per and stated.per != required.per:
        ratio = Fraction(PER_YEAR[stated.per], PER_YEAR[required.per])
        stated = stated.scaled(ratio, ratio)
    elif stated.per not in ("", "year") and not required.per and stated.kind == "money":
        # A limit with no period may be meant by the year: both readings must agree.
        stated = stated.scaled(Fraction(1), Fraction(PER_YEAR.get(stated.per, 2000)))
    if stated.kind != "duration" or required.kind != "duration" or stated.unit == required.unit:
        return stated
    if "working days" in (stated.unit, required.unit):
        return stated.scaled(*map(Fraction, (1, 2) if stated.unit == "working days" else (0.5, 1)))
    size = max(abs(Fraction(each)) for each in (stated.low, stated.high) if not math.isinf(each))
    slack = min(CALENDAR_SLACK, 3 / max(size, Fraction(1)))
    return stated.scaled(1 - slack, 1 + slack)


def meets(stated: Quantity, required: Quantity) -> bool | None:
    """Whether every value the person may mean is allowed, none is, or it cannot be told."""
    if not comparable(stated, required):
        return None
    stated = in_terms_of(stated, required)
    if "age" in (stated.kind, required.kind):
        stated = _as_age(stated, required)
    if _wholly_below(stated, required) or _wholly_below(required, stated):
        return False
    starts_inside = (stated.low, stated.low_open) >= (required.low, required.low_open)
    ends_inside = (stated.high, not stated.high_open) <= (required.high, not required.high_open)
    return True if starts_inside and ends_inside else None


def _as_age(stated: Quantity, required: Quantity) -> Quantity:
    """One is 17 until one is 18. Only a limit in months, for a baby, sees the rest."""
    if stated.bounded or stated.high_open:
        return stated
    if all(math.isinf(each) or each % 1 == 0 for each in (required.low, required.high)):
        return replace(stated, low=math.floor(stated.low), high=math.floor(stated.high))
    is_in_years = stated.high % 1 == 0 and not (stated.by_today or stated.written.startswith("month"))
    return replace(stated, high=stated.high + 1, high_open=True) if is_in_years else stated


def _wholly_below(first: Quantity, second: Quantity) -> bool:
    return first.high < second.low or (first.high == second.low and (first.high_open or second.low_open))


def total(parts: Sequence[Quantity]) -> Quantity | None:
    """By the first one's period. None where they are not of one kind."""
    first, low, high = parts[0], list[Value](), list[Value]()
    for part in parts:
        if part.kind == "date" or (part.kind, part.unit) != (first.kind, first.unit):
            return None
        if part.per != first.per and not {part.per, first.per} <= PER_YEAR.keys():
            return None
        ratio = Fraction(PER_YEAR.get(part.per, 1), PER_YEAR.get(first.per, 1))
        low.append(part.low * ratio)
        high.append(part.high * ratio)
    return replace(first, low=sum(low), high=sum(high))


def difference(parts: Sequence[Quantity]) -> Quantity | None:
    """Of two figures of one kind, other than dates."""
    if len(parts) != 2 or len({(each.kind, each.unit, each.per) for each in parts}) > 1:
        return None
    small, large = sorted(parts, key=lambda each: each.low)
    return replace(small, low=max(large.low - small.high, 0), high=large.high - small.low)
