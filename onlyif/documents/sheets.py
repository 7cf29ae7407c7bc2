"""CSV and Excel files, as tables."""

import csv
import io
import re
from collections.abc import Iterable
from dataclasses import replace

from onlyif.documents import limits
from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.grid import loose_cell, table_blocks, tables_in
from onlyif.documents.symbols import with_doubts

SAMPLE = 20_000


def delimiter_of(sample: str) -> str:
    import clevercsv

    dialect = clevercsv.Sniffer().sniff(sample[:SAMPLE], delimiters=[",", ";", "\t", "|"])
    return str(dialect.delimiter if dialect else "") or ","


def csv_blocks(text: str) -> list[Block]:
    text = re.sub(r'^"?sep=."?\s*', "", text)  # Excel's own hint
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter_of(text))
    rows = [[loose_cell(words) for words in line] for line in lines]
    return _in_sheet(block for table in tables_in(rows) for block in table_blocks([rows[n] for n in table]))


def xlsx_blocks(data: bytes, source: str) -> list[Block]:
    """What is skipped is named by its place and never by its words, since a sheet may list people."""
    import openpyxl

    from onlyif.documents.xlsx_sheet import Sheet

    book = openpyxl.load_workbook(io.BytesIO(data), data_only=True, rich_text=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data))
    blocks: list[Block] = []
    for sheet in book.worksheets:
        limits.check(sheet.max_row * sheet.max_column, limits.MAX_CELLS, "cells in a sheet", source)
        if sheet.sheet_state == "visible":
            own = list(Sheet(sheet, formulas[sheet.title]).blocks())
            if any(not block.is_skipped for block in own):
                blocks.append(loose_block("heading", sheet.title, 1))
            blocks += own
        elif any(value is not None for row in sheet.values for value in row):
            blocks.append(Block.skipped(f"The sheet {sheet.title} is hidden"))
    return _in_sheet(with_doubts(blocks))


def _in_sheet(blocks: Iterable[Block]) -> list[Block]:
    return [replace(block, in_sheet=True) for block in blocks]
