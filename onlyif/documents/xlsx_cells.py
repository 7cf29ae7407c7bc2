"""An Excel cell as it is shown: 0.25 may be "25%", 85000 "£85k", and 1.5625 "37:30"."""

import re
from datetime import date, time, timedelta
from typing import Any

from openpyxl.cell.rich_text import CellRichText
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import to_excel
from xlfmt import format_value

from onlyif.documents.blocks import Piece
from onlyif.documents.grid import Cell
from onlyif.documents.notes import raised
from onlyif.documents.symbols import from_font

_ACCOUNTING = 44  # openpyxl's copy of this format has lost its semicolons
_DATE_PART = r"(?:d{1,2}|m{1,3}|y{2,4})"
_SHORT_DATE = re.compile(rf'(?i)\b{_DATE_PART}(?:[\\"]?[-/.]"?{_DATE_PART}){{1,2}}\b')


def shown_cell(cell: Any) -> Cell:
    if cell.value is None:
        return Cell([])
    if cell.data_type == "e":
        return Cell([Piece(0, 0, cell.value)], doubt=f"cell {cell.coordinate} shows an error")
    if isinstance(cell.value, CellRichText):
        return Cell([piece for run in cell.value for piece in _run(run, cell.font)])
    if cell.font.strike:
        return Cell([])
    try:
        words = _formatted(cell.value, cell.number_format)
    except (ArithmeticError, ValueError):
        doubt = f"the number format of cell {cell.coordinate} could not be applied"
        return Cell([Piece(0, 0, str(cell.value))], doubt=doubt)
    return Cell([Piece(0, 0, from_font(words, cell.font.name))])


def _run(run: Any, cell_font: Any) -> list[Piece]:
    """Part of a cell, which may have a font of its own."""
    font, name = (cell_font, cell_font.name) if isinstance(run, str) else (run.font, run.font.rFont)
    if font.strike:
        return []
    piece = Piece(0, 0, from_font(str(run), name))
    return [raised(piece) if font.vertAlign == "superscript" else piece]


def _formatted(value: Any, form: str) -> str:
    if form == BUILTIN_FORMATS[_ACCOUNTING]:
        form = form.replace(")_(", ");_(")
    if isinstance(value, date):
        form = _SHORT_DATE.sub(_spelled_out, form)
    if isinstance(value, date | time | timedelta):
        value = to_excel(value)
    return str(format_value(value, form))


def _spelled_out(short: re.Match[str]) -> str:
    """03/04/25 is another day in another country, and Excel itself shows it by where it is opened."""
    parts = short[0].lower()
    if "d" not in parts or "m" not in parts:
        return short[0]
    return "d mmmm yyyy" if "y" in parts else "d mmmm"
