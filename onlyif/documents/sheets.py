"""CSV and Excel files, as tables."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any

from onlyif.documents import limits
from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.grid import Cell, loose_cell, table_blocks

SAMPLE = 20_000


def delimiter_of(sample: str) -> str:
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample[:SAMPLE], delimiters=[",", ";", "\t", "|"])
    return str(dialect.delimiter if dialect else "") or ","


def csv_blocks(text: str) -> list[Block]:
    text = re.sub(r'^"?sep=."?\s*', "", text)  # Excel's own hint
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter_of(text))
    return list(_tables([[loose_cell(words) for words in row] for row in rows]))


def xlsx_blocks(data: bytes, source: str) -> list[Block]:
    import openpyxl

    blocks = []
    book, formulas = (openpyxl.load_workbook(io.BytesIO(data), data_only=each) for each in (True, False))
    for sheet in book.worksheets:
        limits.check(sheet.max_row * sheet.max_column, limits.MAX_CELLS, "cells in a sheet", source)
        cells = {
            (each.row, each.column): loose_cell(_shown(each)) for row in sheet.iter_rows() for each in row
        }
        for merged in sheet.merged_cells.ranges:
            first, *covered = merged.cells
            cells[first].rows, cells[first].columns = merged.size["rows"], merged.size["columns"]
            for place in covered:
                cells.pop(place, None)
        rows = [[cell for _, cell in row] for _, row in groupby(cells.items(), key=lambda each: each[0][0])]
        own = [loose_block("heading", sheet.title, 1), *_tables(rows)]
        for block in own:
            block.is_skipped = sheet.sheet_state != "visible"
        unworked = (
            f"The formula in {each.coordinate} of {sheet.title} has no saved value"
            for row in formulas[sheet.title].iter_rows()
            for each in row
            if each.data_type == "f" and sheet[each.coordinate].value is None
        )
        blocks += [*own[: len(own) * (len(own) > 1)], *(Block.skipped(each) for each in unworked)]
    return blocks


def _shown(cell: Any) -> str:
    """As the sheet shows it: 0.25 may be "25%", and 30 "£30"."""
    value, form = cell.value, (cell.number_format or "").partition(";")[0]
    if value is None or cell.font.strike:
        return ""
    if isinstance(value, date):
        return f"{value.day} {value:%B %Y}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    form = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', re.sub(r"[_*].|\[(?!\$)[^\]]*\]", "", form))
    digits = re.search(r'[#0][#0,]*(?:\.([0#]+))?(?=(?:[^"]*"[^"]*")*[^"]*$)', form)
    if not digits:
        return f"{value:.12g}"
    number = f"{abs(value) * (100 if '%' in form else 1):{',' * (',' in digits[0])}.{len(digits[1] or '')}f}"
    return "-" * (value < 0) + re.sub(r'["\\]', "", f"{form[: digits.start()]}{number}{form[digits.end() :]}")


def _tables(rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
    """A sheet may hold several, with an empty row and then a title or a header between them."""
    table: list[Sequence[Cell]] = []
    for is_filled, group in groupby(rows, key=lambda row: any(cell.words for cell in row)):
        run = list(group)
        if is_filled and not any(character.isdigit() for cell in run[0][1:] for character in cell.words):
            yield from table_blocks(table)
            table = []
        table += run
    yield from table_blocks(table)
