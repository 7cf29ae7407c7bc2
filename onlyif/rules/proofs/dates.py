"""The calendar in whole-number arithmetic. It has no first or last year, so no date falls outside it."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import accumulate, combinations, pairwise

import z3

from onlyif.rules.book import Book
from onlyif.rules.date_counting import WEEKDAYS
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.terms import (
    Amount,
    Test,
    add,
    all_of,
    any_of,
    as_term,
    choose,
    compare,
    count_of,
    is_term,
    negated,
    quotient,
    smaller,
    subtract,
)
from onlyif.rules.proofs.uses import Trail, surely
from onlyif.rules.proofs.values import Day, Period, first_of

PARTS = ("year", "month", "day")
MOST_DAYS_ORDERED = 24
_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_DAYS_BEFORE = (0, *accumulate(_LENGTHS[:-1]))


def _entry(table: Sequence[int], place: Amount, first: int) -> Amount:
    return first_of(
        [(compare("<=", place, n), each) for n, each in enumerate(table[:-1], first)] + [(True, table[-1])]
    )


def _length(year: Amount, month: Amount) -> Amount:
    is_leap = all_of(year % 4 == 0, any_of(negated(year % 100 == 0), year % 400 == 0))
    return add(_entry(_LENGTHS, month, 1), choose(all_of(month == 2, is_leap), 1, 0))


def _exists(year: Amount, month: Amount, day: Amount) -> Test:
    return all_of(month >= 1, month <= 12, day >= 1, compare("<=", day, _length(year, month)))


def _ordinal(year: Amount, month: Amount, day: Amount) -> Amount:
    leaping = subtract(year, choose(month <= 2, 1, 0))
    leap_days = quotient(leaping, 4) - quotient(leaping, 100) + quotient(leaping, 400)
    return add(365 * (year - 1), leap_days, _entry(_DAYS_BEFORE, month, 1), day)


def _made_of(trail: Trail, *parts: Amount) -> Day:
    year, month, day = parts
    if not (terms := [each for each in parts if is_term(each)]):
        return Day(_ordinal(year, month, day), (year, month, day))
    context = terms[0].ctx
    ordinal = z3.Function("ordinal of", *[z3.IntSort(context)] * 4)(*(as_term(e, context) for e in parts))
    trail.use.split_days.append(made := Day(ordinal, (year, month, day)))
    return made


def parts_of(trail: Trail, day: Day) -> tuple[Amount, ...]:
    if day.parts:
        return day.parts
    if not is_term(day.ordinal):
        if not 1 <= day.ordinal <= date.max.toordinal():
            raise NotProved("a date falls outside the calendar")
        return date.fromordinal(day.ordinal).timetuple()[:3]
    whole = z3.IntSort(day.ordinal.ctx)
    year, month, own = (z3.Function(f"{each} of", whole, whole)(day.ordinal) for each in PARTS)
    trail.use.definitions.append(_exists(year, month, own))
    trail.use.split_days.append(Day(day.ordinal, (year, month, own)))
    return year, month, own


def on_the_calendar(days: Sequence[Day]) -> Test:
    """Ties each date to its parts. It is slow to solve, and few proofs need more than `in_one_order`."""
    return all_of(*(each.ordinal == _ordinal(*each.parts) for each in days if each.parts))


def in_one_order(days: Sequence[Day]) -> Iterator[Test]:
    """Dates fall in the order of their parts."""
    keys = {}
    for each in days:
        assert each.parts
        year, month, day = each.parts
        keys[each.ordinal.get_id()] = each.ordinal, add(372 * year, 31 * month, day)
    for (first, one), (second, other) in combinations(list(keys.values())[:MOST_DAYS_ORDERED], 2):
        yield from (compare("==", compare(sign, first, second), compare(sign, one, other)) for sign in "<>")


def date_of(trail: Trail, *parts: Amount) -> Day:
    year, month, day = (trail.whole(each) for each in parts)
    exists = all_of(year >= date.min.year, year <= date.max.year, _exists(year, month, day))
    trail.fail_if(negated(exists))
    return _made_of(trail, year, choose(exists, month, 1), choose(exists, day, 1))


def months_between(trail: Trail, start: Day, end: Day, months_in_a_unit: int = 1) -> Amount:
    def completed(first: Sequence[Amount], last: Sequence[Amount]) -> Amount:
        years, months, days = (subtract(later, earlier) for earlier, later in zip(first, last, strict=True))
        return quotient(add(12 * years, months, choose(days < 0, -1, 0)), months_in_a_unit)

    first, last = parts_of(trail, start), parts_of(trail, end)
    return choose(compare("<", end.ordinal, start.ordinal), -completed(last, first), completed(first, last))


def moved(trail: Trail, day: Day, period: Period, working: "WorkingDays") -> Day:
    def by(unit: str) -> Day:
        if unit == "days":
            return Day(add(day.ordinal, period.size))
        if unit == "working days":
            return working.moved(trail, day, period.size)
        year, month, own = parts_of(trail, day)
        months = add(month, period.size, -1)
        year, month = add(year, quotient(months, 12)), months % 12 + 1
        return _made_of(trail, year, month, smaller(own, _length(year, month)))

    options = [(is_it, trail.under(is_it, by, unit)) for unit, is_it in period.unit.words.items()]
    reached: Day = surely(first_of(options))
    return reached


class WorkingDays:
    def __init__(self, book: Book, context: z3.Context) -> None:
        self._context, weekend = context, {each.lower() for each in book.weekend}
        self._week = [each not in weekend for each in WEEKDAYS]
        self._years = sorted({each.year for each in book.holidays or ()})
        self._holidays = sorted({e.toordinal() for e in book.holidays or () if self._week[e.weekday()]})

    def between(self, trail: Trail, start: Day, end: Day) -> Amount:
        first, last = start.ordinal, end.ordinal
        trail.fail_if(any_of(self._is_unlisted(first, last), self._is_unlisted(last, first)), "no_holidays")
        return subtract(self._count_to(last), self._count_to(first))

    def moved(self, trail: Trail, day: Day, size: Amount) -> Day:
        start, whole = day.ordinal, z3.IntSort(self._context)
        number = add(choose(size < 0, self._count_to(start - 1) + 1, self._count_to(start)), size)
        # Two books share the function only if they share the calendar.
        numbered = z3.Function(f"working day of {self._week} {self._holidays}", whole, whole)
        found = numbered(as_term(number, self._context))
        trail.use.definitions += [self._count_to(found) == number, self._count_to(found - 1) == number - 1]
        end = choose(size == 0, start, found)
        forwards, backwards = self._is_unlisted(start, end), self._is_unlisted(end - 1, start - 1)
        trail.fail_if(any_of(forwards, backwards), "no_holidays")
        return Day(end)

    def _weekdays_to(self, ordinal: Amount) -> Amount:
        """Day 1 was a Monday."""
        so_far = [sum(self._week[:n]) for n in range(7)]
        return add(quotient(ordinal, 7) * sum(self._week), _entry(so_far, ordinal % 7, 0))

    def _count_to(self, ordinal: Amount) -> Amount:
        return subtract(self._weekdays_to(ordinal), count_of(ordinal >= each for each in self._holidays))

    def _is_unlisted(self, after: Amount, until: Amount) -> Test:
        """Whether a weekday between them is in a year for which the book has no holidays."""
        if not self._years:
            return False

        def starts_by(year: int) -> Test:
            return after < self._weekday_from(date(year, 12, 31), -1) if year >= date.min.year else False

        def reaches(year: int) -> Test:
            return until >= self._weekday_from(date(year, 1, 1), 1) if year <= date.max.year else False

        holes = [all_of(reaches(a + 1), starts_by(b - 1)) for a, b in pairwise(self._years) if b > a + 1]
        has_a_weekday = compare(">", self._weekdays_to(until), self._weekdays_to(after))
        return all_of(
            has_a_weekday, any_of(starts_by(self._years[0] - 1), reaches(self._years[-1] + 1), *holes)
        )

    def _weekday_from(self, day: date, step: int) -> int:
        while not self._week[day.weekday()]:
            day += timedelta(step)
        return day.toordinal()
