"""Settles a list's 19,125 by the way that its other numbers are written."""

import re

from onlyif.batch.reading.cells import Unclear
from onlyif.rules.amounts import decimals_of

UNCLEAR = (
    '"{column}" has {number}, and the file does not show whether "{mark}" marks thousands or decimals there. '
    "Write it as {whole}, or with a fourth decimal, as {number}0, or give `decimal_mark` in a column map."
)

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)+")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_LONG_COMMA = re.compile(r"[1-9][0-9]*,[0-9]{3,}")
_SHOWS = {
    ".": re.compile(r"[0-9]+\.[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?"),
    ",": re.compile(r"[0-9]+,[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?"),
}
_TIME_OR_MONTH = re.compile(r":[0-9]|\b[01]?[0-9]\.(?:19|20)[0-9]{2}$")
_SIGNED = re.compile(r"[£$€¥₹]")


class DecimalMarks:
    def __init__(self, delimiter: str, stated: str | None = None) -> None:
        """`stated` is the map's word on it."""
        self._delimiter, self._stated = delimiter, stated
        self._marks: set[str] = set()

    def notice(self, cell: str) -> None:
        if "," not in cell and "." in self._marks and cell.count(".") < 2:
            return  # it can show nothing new
        for number in _NUMBER.findall(cell) if _may_have_marks(cell) else ():
            # A slip such as £30,00 must not turn the whole file.
            if not (_EITHER.fullmatch(number) or (re.search("[£$]", cell) and "." not in number)):
                self._marks.update(mark for mark, form in _SHOWS.items() if form.fullmatch(number))

    def settled(self, column: str, unit: str, cell: str) -> str:
        """The cell as it would be typed in English. Raises `Unclear` where that cannot be told."""
        if not _may_have_marks(cell):
            return cell
        return _NUMBER.sub(lambda found: self._number(column, unit, cell, found), cell)

    def _number(self, column: str, unit: str, cell: str, found: re.Match[str]) -> str:
        number = found[0]
        if not (_EITHER.fullmatch(number) or _LONG_COMMA.fullmatch(number)):
            return number
        marks, places = {self._stated} if self._stated else self._marks, decimals_of(unit)
        is_money = places != 3 and bool(places is not None or _SIGNED.search(cell))
        if not _EITHER.fullmatch(number):
            return number.replace(",", ".") if marks == {","} and not is_money else number
        mark = number[-4]
        whole, decimal = number.replace(mark, ""), number.replace(mark, ".")
        if self._stated:
            return f"{decimal}0" if mark == self._stated else whole
        if mark == ".":
            if marks == {","}:
                return whole
            if marks == {"."} or (not marks and self._delimiter == ","):
                return number
        elif marks == {"."} or (is_money and cell[: found.start()].rstrip().endswith(("£", "$"))):
            return number
        elif marks == {","} and not is_money:
            return decimal
        elif is_money and not marks and self._delimiter == ",":  # money has no third decimal
            return number
        raise Unclear(UNCLEAR.format(column=column, number=number, whole=whole, mark=mark))


def _may_have_marks(cell: str) -> bool:
    return ("," in cell or "." in cell) and not (cell.startswith("[") or _TIME_OR_MONTH.search(cell))
