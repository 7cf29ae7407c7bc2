"""Settles a CSV's 19,125 by the way that its other numbers are written."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from onlyif.english.names import as_name
from onlyif.english.units_of_measure import one_of
from onlyif.rules.amounts import decimals_of
from onlyif.rules.book import BookVariable

UNCLEAR = (
    '"{column}" has {number}, and the file does not show whether "{mark}" marks thousands or decimals there. '
    "Write it as {whole}, or with a fourth decimal, as {number}0."
)
ONE_OR_ALL = '"{column}" has {number} among fractions, so it may be 1% or 100%. Write it with a % sign.'

_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)+")
_EITHER = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_LONG_COMMA = re.compile(r"[1-9][0-9]*,[0-9]{3,}")
_SHOWS = {
    ".": re.compile(r"[0-9]+\.[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?"),
    ",": re.compile(r"[0-9]+,[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?"),
}
_TIME_OR_MONTH = re.compile(r":[0-9]|\b[01]?[0-9]\.(?:19|20)[0-9]{2}$")
_SIGNED = re.compile(r"[£$€¥₹]")
_ONE, _FRACTION = re.compile(r"1(?:[.,]0+)?"), re.compile(r"0?[.,]0*[1-9][0-9]*")


class UnclearNumber(ValueError):
    """It fails its own row, and no other."""


class _Survey(NamedTuple):
    marks: set[str]
    with_fractions: set[str]
    """Columns that hold a bare number between 0 and 1."""


class DecimalMarks:
    def __init__(
        self,
        cells: Callable[[], Iterable[tuple[str, str]]],
        delimiter: str,
        variables: Mapping[str, BookVariable],
    ) -> None:
        """`cells` gives each fact of the file with its column. It is called only once a value needs it."""
        self._cells, self._delimiter, self._variables = cells, delimiter, variables

    def settled(self, column: str, cell: str) -> str:
        """The cell as it would be typed in English. Raises `UnclearNumber` where that cannot be told."""
        if _ONE.fullmatch(cell) and self._is_a_share(column) and column in self._survey.with_fractions:
            raise UnclearNumber(ONE_OR_ALL.format(column=column, number=cell))
        if not (("," in cell or "." in cell) and self._holds_numbers(column, cell)):
            return cell
        return _NUMBER.sub(lambda found: self._number(column, cell, found), cell)

    def _number(self, column: str, cell: str, found: re.Match[str]) -> str:
        number = found[0]
        if not (_EITHER.fullmatch(number) or _LONG_COMMA.fullmatch(number)):
            return number
        variable, marks = self._variables.get(as_name(column)), self._survey.marks
        places = decimals_of(variable.unit) if variable else None
        is_money = places != 3 and bool(places is not None or _SIGNED.search(cell))
        if not _EITHER.fullmatch(number):
            return number.replace(",", ".") if marks == {","} and not is_money else number
        mark = number[-4]
        whole, decimal = number.replace(mark, ""), number.replace(mark, ".")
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
        raise UnclearNumber(UNCLEAR.format(column=column, number=number, whole=whole, mark=mark))

    @cached_property
    def _survey(self) -> _Survey:
        found = _Survey(set(), set())
        for column, cell in self._cells():
            if not (("," in cell or "." in cell) and self._holds_numbers(column, cell)):
                continue
            if _FRACTION.fullmatch(cell):
                found.with_fractions.add(column)
            for number in _NUMBER.findall(cell):
                # A slip such as £30,00 must not turn the whole file.
                if not (_EITHER.fullmatch(number) or (re.search("[£$]", cell) and "." not in number)):
                    found.marks.update(mark for mark, form in _SHOWS.items() if form.fullmatch(number))
        return found

    def _holds_numbers(self, column: str, cell: str) -> bool:
        variable = self._variables.get(as_name(column))
        is_other = variable and variable.type != "number"
        return not (is_other or cell.startswith("[") or _TIME_OR_MONTH.search(cell))

    def _is_a_share(self, column: str) -> bool:
        variable = self._variables.get(as_name(column))
        like = one_of(variable.unit) if variable and variable.type == "number" else None
        return bool(like and like.kind == "percent")
