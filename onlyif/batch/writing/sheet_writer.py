"""Writes a sheet as .xlsx or .csv: whole or not at all, with text that no spreadsheet takes for a formula."""

import codecs
import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from onlyif.batch.reading.cells import Cell, Stored
from onlyif.errors import InputError
from onlyif.safe_write import Target

SHEET_SUFFIXES = (".xlsx", ".csv", ".tsv")
MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767
WIDTHS = range(12, 61)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
# A spreadsheet that splits on ";" or a tab would find a formula in mid-cell.
_OPENS_ONE = r"(?=[\s\"]*[=+\-@＝＋－＠])"
_FORMULA, _FORMULA_AFTER_SEMICOLON = re.compile(rf"([;\t\r\n]){_OPENS_ONE}"), re.compile(f";{_OPENS_ONE}")
_HARMLESS = re.compile(r" *(?:-*|[-+]?[£$€]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?) *")
_BARE = re.compile(r"\w[\w.-]*")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^ ')

Value = Cell | int | Decimal | date | None
"""`Stored` is also how to give a number its format."""
Rows = Iterable[Sequence[Value]]


def write_sheet(target: Target, header: Sequence[Value], rows: Rows, notes: Iterable[str] = ()) -> None:
    """The target's suffix gives the format. Make it with `is_private=True`, since the rows are people.

    `notes` are read after the last row, and go on a second sheet of a workbook.
    """
    check_suffix(target.path)
    with target.replacing() as draft:
        fill(draft, target.path.suffix, header, rows, notes)


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise InputError(f"{path} cannot hold a sheet. End its name in .xlsx or .csv.")


def fill(draft: Path, suffix: str, header: Sequence[Value], rows: Rows, notes: Iterable[str] = ()) -> None:
    if suffix.lower() == ".xlsx":
        _fill_workbook(draft, header, rows, notes)
        return
    delimiter = "\t" if suffix.lower() == ".tsv" else ","
    with draft.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # without it, Excel reads "£" as "Â£"
        for row in chain([header], rows):
            cells = []
            for cell in row:
                text = cell if type(cell) is str else "" if cell is None else str(cell)
                cells.append(text if not text or _BARE.fullmatch(text) else _csv_cell(text))
            file.write(f"{delimiter.join(cells)}\r\n".encode())


@lru_cache(maxsize=4096)
def _csv_cell(text: str) -> str:
    """Most rows share their long reasons, which `csv.writer` would go through letter by letter each time."""
    if _HARMLESS.fullmatch(text):
        return f'"{text}"' if "," in text else text
    if not text.isprintable() or _FORMULA_AFTER_SEMICOLON.search(f";{text}"):  # most need only this check
        text = _FORMULA.sub(r"\1'", ";" + _CONTROL.sub("\ufffd", text))[1:]
    return '"' + text.replace('"', '""') + '"' if '"' in text or _NEEDS_QUOTES.search(text) else text


def _fill_workbook(draft: Path, header: Sequence[Value], rows: Rows, notes: Iterable[str]) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, rows = Workbook(write_only=True), iter(rows)
    sheet, first = book.create_sheet("People"), next(rows, None)
    for place, heading in enumerate(header):
        below = first[place] if first and place < len(first) else ""
        width = max(len(str(heading)) + 4, len(str(below)) + 2, WIDTHS[0])
        sheet.column_dimensions[get_column_letter(place + 1)].width = min(width, WIDTHS[-1])
    sheet.freeze_panes = "A2"
    try:
        headings = [_excel_cell(sheet, each or "") for each in header]
        for each in headings:
            each.font = Font(bold=True)
        sheet.append(headings)
        count = 1
        for count, row in enumerate(chain([] if first is None else [first], rows), 2):
            if count > MOST_ROWS:
                raise InputError(f"A workbook holds at most {MOST_ROWS:,} rows. Write a .csv file.")
            sheet.append([None if each in (None, "") else _excel_cell(sheet, each) for each in row])
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"
        if lines := list(notes):
            summary = book.create_sheet("Summary")
            for line in lines:
                summary.append([_excel_cell(summary, line)])
    except BaseException:
        sheet.close()
        sheet._writer.cleanup()  # its temporary file holds the rows so far
        raise
    book.save(draft)


def _excel_cell(sheet: Any, value: Value) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, Stored):
        cell = WriteOnlyCell(sheet, value.value)
        cell.number_format = value.number_format
    elif isinstance(value, int | Decimal | date):
        cell = WriteOnlyCell(sheet, value)
    else:
        text = _ESCAPE.sub("_x005F_", _CONTROL.sub("\ufffd", str(value)))
        cell = WriteOnlyCell(sheet, text[:LONGEST_CELL])
        cell.data_type = "s"  # or "=1+1" would be a formula, and "#N/A" an error
    return cell
