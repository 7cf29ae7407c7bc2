"""Settles a column's 03/04/2024 by its other dates."""

import re

from onlyif.batch.reading.cells import Unclear
from onlyif.batch.reading.column_map import DateOrder

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_IN_DIGITS = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})((?:[T, ].*)?)")


class DateOrders:
    def __init__(self, stated: DateOrder | None) -> None:
        """`stated` is what the map or the header says."""
        self._stated = stated
        self.shown: dict[DateOrder, str] = {}
        """Each order that a date can only be in, with that date."""
        self.unsettled = ""
        """A date that can be in either."""

    @property
    def order(self) -> DateOrder | None:
        return self._stated or (next(iter(self.shown)) if len(self.shown) == 1 else None)

    def notice(self, cell: str) -> None:
        if not (found := _IN_DIGITS.fullmatch(cell)):
            return
        first, second = int(found[1]), int(found[3])
        if not 1 <= min(first, second) <= len(MONTHS) or max(first, second) > 31 or first == second:
            return
        if max(first, second) <= len(MONTHS):
            self.unsettled = self.unsettled or cell
        elif not _may_start_with_its_year(found):
            self.shown.setdefault("day first" if first > second else "month first", cell)

    def settled(self, column: str, cell: str) -> str:
        """With its month in letters, if the order is known."""
        found = _IN_DIGITS.fullmatch(cell)
        if not (found and self.order) or (_may_start_with_its_year(found) and not self._stated):
            return cell
        day, month = int(found[1]), int(found[3])
        if self.order == "month first":
            day, month = month, day
        if month > len(MONTHS) and self._stated:
            raise Unclear(f'"{column}" has {cell}, but its dates are said to be {self._stated}. Correct one.')
        return f"{day} {MONTHS[month - 1]} {found[4]}{found[5]}" if 1 <= month <= len(MONTHS) else cell


def _may_start_with_its_year(found: re.Match[str]) -> bool:
    """As 24-03-04 may."""
    return found[2] == "-" and len(found[1]) == len(found[3]) == len(found[4])
