"""Counting days, months, years and working days."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

from onlyif.rules.unknowns import Fault, Period

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def months_between(start: date, end: date) -> int:
    """A month is complete on the same day of a later month, or on the 1st after one that is too short."""
    if end < start:
        return -months_between(end, start)
    return (end.year - start.year) * 12 + end.month - start.month - (end.day < start.day)


def years_between(start: date, end: date) -> int:
    return int(months_between(start, end) / 12)


class Calendar:
    def __init__(self, holidays: Iterable[date], weekend: Iterable[str]) -> None:
        self._holidays = set(holidays)
        self._years = {each.year for each in self._holidays}
        self._weekend = {WEEKDAYS.index(each.lower()) for each in weekend}

    def moved(self, day: date, period: Period) -> date:
        if period.unit == "months":
            year, month = divmod(day.year * 12 + day.month - 1 + period.size, 12)
            return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
        if period.unit == "days":
            return day + timedelta(period.size)
        for _ in range(abs(period.size)):
            day += (step := timedelta(1 if period.size > 0 else -1))
            while not self._is_working(day):
                day += step
        return day

    def working_days_between(self, start: date, end: date) -> int:
        """Those after `start`, up to and including `end`."""
        if end < start:
            return -self.working_days_between(end, start)
        return sum(self._is_working(start + timedelta(n + 1)) for n in range((end - start).days))

    def _is_working(self, day: date) -> bool:
        if day.weekday() in self._weekend:
            return False
        if self._years and day.year not in self._years:
            raise Fault(f"working days are counted in {day.year}, for which the book lists no holidays")
        return day not in self._holidays
