"""A column of numbers or dates."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from onlyif.batch.reading.cells import Cell, Stored, Unclear
from onlyif.batch.reading.column_map import FRACTION, ColumnEntry
from onlyif.batch.reading.column_units import fit, in_unit, is_percent
from onlyif.batch.reading.columns import TRUTH, Column, Query, as_code
from onlyif.batch.reading.date_orders import MONTHS, DateOrders
from onlyif.batch.reading.decimal_marks import DecimalMarks
from onlyif.batch.reading.headers import Heading, is_a_question
from onlyif.english.typed_numbers import BARE
from onlyif.english.units_of_measure import one_of, whole_quantity
from onlyif.english.values import NoValue, read_value, wanted
from onlyif.facts import Fact
from onlyif.rules.amounts import currency_in
from onlyif.rules.book import BookVariable

_FIGURE = re.compile(r"[-−]? ?(?:[0-9][0-9.,' ]*k?|[.,][0-9]+)|\([0-9][0-9.,]*\)")
_PLAIN = re.compile(r"(?i)-?(?:[0-9]{1,15}|[0-9]{0,15}\.[0-9]{1,20})(?:e[-+]?[0-9]{1,2})?")
_SHOWN_AS_IT_IS = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(?:0|[1-9][0-9]{0,8})\.[0-9]?[1-9]")
_DIGIT = re.compile(r"\d")
_ISO, _SHORT_DECIMAL = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}"), re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,2})?")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")
_SERIAL = re.compile(r"[1-7][0-9]{4}(?:[.,][0-9]+)?")
_DAY_ZERO = {False: date(1899, 12, 30), True: date(1904, 1, 1)}


class Writing(NamedTuple):
    """What the columns of one table share."""

    marks: DecimalMarks
    counts_from_1904: bool


class FigureColumn(Column):
    def __init__(
        self,
        name: str,
        place: int,
        heading: str,
        entry: ColumnEntry,
        variable: BookVariable,
        writing: Writing,
    ) -> None:
        super().__init__(name, place, heading, entry)
        self._variable, self._writing = variable, writing
        self._orders = DateOrders(entry.dates or Heading.of(heading).dates)
        unit = entry.unit or Heading.of(heading).unit
        converts = unit not in ("", FRACTION) and fit(unit, name, variable) == "converts"
        self._unit = unit if converts else ""
        """Of a bare number, where that is not the variable's."""
        self._is_a_share = is_percent(variable.unit)
        like = one_of(self._unit or variable.unit)
        can_be_as_large = bool(like and like.kind == "duration" and like.low <= 1)
        self._takes_serials = variable.type == "date" or (variable.since and not can_be_as_large)
        self._is_as_written = not (self._is_a_share or self._unit or entry.unit)
        self._usual = _ISO if self._takes_serials else _SHORT_DECIMAL
        """Cells that have one meaning whatever else the column holds, and so need no study."""

    def _notice(self, cell: Cell, text: str) -> None:
        if isinstance(cell, Stored) and isinstance(cell.value, date):
            self._examples.setdefault("late day" if cell.value.day > len(MONTHS) else "early day", text)
        if self._usual is _ISO and _ISO.fullmatch(text):
            return
        self._orders.notice(text)
        if self._variable.type == "number" and isinstance(cell, str):
            self._writing.marks.notice(text)
        if self._is_a_share and (number := _number_in(text)):
            kind = "fraction" if abs(number) < 1 else "one" if abs(number) == 1 else "more"
            self._examples.setdefault(kind, text)
        elif self._takes_serials and _SERIAL.fullmatch(text):
            self._examples.setdefault("serial", text)
        elif text.endswith("%"):
            self._examples.setdefault("percent", text)

    def queries(self) -> Iterator[Query]:
        seen, orders = self._examples, self._orders
        if orders.unsettled and not orders.order:
            cause = (
                "has day and month in both orders" if orders.shown else "does not show if its day is first"
            )
            yield Query("dates", f'"{self.heading}" {cause}, so {orders.unsettled} may be in either month.')
        if self._may_be_fractions:
            yield Query("unit", f'"{self.heading}" holds only 0 to 1, so 1 may mean 1% or 100%.')
        elif "percent" in seen and self._has_no_unit and not self.entry.unit:
            text = (
                f'"{self.heading}" has {seen["percent"]}, and {self.name} may be a percentage or a fraction.'
            )
            yield Query("unit", text)

    def remarks(self) -> Iterator[str]:
        yield from super().remarks()
        seen = self._examples
        if serial := seen.get("serial"):
            day = self._day_of(serial)
            yield f'"{self.heading}" has Excel\'s serial numbers for dates, so {serial} is taken as {day}.'
        if (
            self._orders.shown
            and not self._orders.unsettled
            and "early day" in seen
            and "late day" not in seen
        ):
            yield (
                f'"{self.heading}" has dates as text only where the day is after the 12th. That happens when '
                f"Excel opens a CSV and swaps day and month in the others. Check {seen['early day']}, or use "
                "the CSV itself."
            )
        if "fraction" in seen and "more" in seen and not self.entry.unit:
            yield f'"{self.heading}" has numbers above 1, so {seen["fraction"]} is taken as less than 1%.'

    def meaning(self, text: str) -> Fact:
        is_a_number = self._variable.type == "number" and BARE.fullmatch(text)
        return self._exactly(Decimal(text), self._unit) if is_a_number else super().meaning(text)

    def in_english(self, text: str) -> str:
        """With a point for decimals. Raises `Unclear` where the list does not show what its marks mean."""
        if self._variable.type == "date":
            return text
        return self._writing.marks.settled(self.heading, self._unit or self._variable.unit, text)

    def is_a_plain_number(self, cell: Cell) -> bool:
        return self._variable.type == "number" and bool(_SHOWN_AS_IT_IS.fullmatch(str(cell)))

    @property
    def _may_be_fractions(self) -> bool:
        seen = self._examples
        return ("fraction" in seen or "one" in seen) and "more" not in seen and not self.entry.unit

    @property
    def _has_no_unit(self) -> bool:
        return self._variable.type == "number" and not self._variable.unit

    def _fact(self, cell: Cell, text: str) -> Fact:
        if self._is_as_written and isinstance(cell, str) and self._usual.fullmatch(text):
            return text
        if not _DIGIT.search(text):
            self._check_words(text)
        if self._takes_serials and _SERIAL.fullmatch(text):
            return self._day_of(text).isoformat()
        dated = self._orders.settled(self.heading, text)
        if dated != text or self._variable.type == "date":
            return self._checked(dated)
        if isinstance(cell, str):
            text = self.in_english(text)
        if self._is_a_share and (number := _number_in(text)) is not None:
            return self._share(number)
        if self._has_no_unit and self.entry.unit and (number := _number_in(text.rstrip(" %"))) is not None:
            is_scaled = self.entry.unit == FRACTION and text.endswith("%")
            return self._exactly(number / 100 if is_scaled else number, "")
        if isinstance(cell, Stored) and BARE.fullmatch(text):
            return self._exactly(Decimal(text), self._unit_of(cell))
        return self._checked(self._with_its_unit(text) if self._unit else text)

    def _check_words(self, text: str) -> None:
        """Such as "ten". The book would refuse others too, but could not name the column."""
        try:
            read_value(self.name, self._variable, text, date.today())
        except NoValue:
            raise Unclear(f"{self.heading} must be {wanted(self._variable)}, not {text[:50]!r}.") from None

    def _unit_of(self, cell: Stored) -> str:
        """A cell that shows another currency is not in the column's."""
        unit = self._unit or self._variable.unit
        is_foreign = cell.currency and currency_in(unit) not in (None, cell.currency)
        if is_foreign and fit(cell.currency, self.name, self._variable) == "differs":
            return cell.currency
        return self._unit

    def _with_its_unit(self, text: str) -> str:
        bare = text.replace(currency_in(self._unit) or "", "", 1).strip()
        if _PLAIN.fullmatch(bare) and "e" in bare.lower():
            bare = f"{Decimal(bare):f}"
        if _FIGURE.fullmatch(bare):
            return in_unit(bare, self._unit)
        if whole_quantity(text, self._unit, self.name) != whole_quantity(
            text, self._variable.unit, self.name
        ):
            raise Unclear(f'"{self.heading}" has "{text[:50]}". Write it as a plain number, in {self._unit}.')
        return text

    def _share(self, number: Decimal) -> Fact:
        """Where it may be a fraction, it is given as text that decides only what both meanings agree on."""
        if not self._may_be_fractions:
            return self._exactly(number * 100 if self.entry.unit == FRACTION else number, "")
        if number == 1:  # typed alone, it would be 1%
            return "1% to 100%"
        return "-100% to -1%" if number == -1 else f"{number:f}"

    def _exactly(self, number: Decimal, unit: str) -> Fact:
        if not unit:
            return self._checked(int(number) if number == int(number) else number)
        whole, _, part = f"{number:f}".partition(".")
        # Three decimals could be taken for thousands.
        return self._checked(in_unit(f"{whole}.{part:0<4}" if part else whole, unit))

    def _day_of(self, serial: str) -> date:
        return _DAY_ZERO[self._writing.counts_from_1904] + timedelta(int(serial[:5]))


class OpenColumn(FigureColumn):
    """Of yes, no or a figure: a question, or a condition that compares something."""

    def _fact(self, cell: Cell, text: str) -> Fact:
        # Under a condition's name, 1 and 0 are numbers.
        if (code := as_code(text)) in TRUTH and (code.isalpha() or is_a_question(self.name)):
            return TRUTH[code]
        if self.name.endswith("?") and not _DIGIT.search(text):
            raise Unclear(f'"{self.heading}" must be yes, no, a figure or empty, not "{text[:50]}".')
        return super()._fact(cell, text)

    def _check_words(self, text: str) -> None:
        """Only the book knows what the condition compares."""


def _number_in(text: str) -> Decimal | None:
    """Where it is a bare one."""
    number = text.replace(",", ".")
    return Decimal(number) if _PLAIN.fullmatch(number) and not _THOUSANDS.fullmatch(text) else None
