"""PDF files. Each page is read into lines, put in reading order, and rebuilt as blocks."""

import math
import threading
from collections.abc import Sequence
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2

from onlyif.documents import limits
from onlyif.documents.blocks import Block
from onlyif.documents.pdf.columns import in_reading_order
from onlyif.documents.pdf.drawing import Drawing
from onlyif.documents.pdf.layout import layout_blocks
from onlyif.documents.pdf.lines import Line
from onlyif.documents.pdf.margins import without_running_text
from onlyif.documents.pdf.page import Page
from onlyif.documents.pdf.ruled import ruled_tables
from onlyif.documents.pdf.scans import has_ocr, read_scan, scanned_part
from onlyif.documents.pdf.tables import Table, borrow_header, carry_on, has_values, is_bold, take_rest_of_cell
from onlyif.documents.symbols import with_doubts
from onlyif.errors import InputError

INSTALL_OCR = 'Reading scans needs the extra "ocr". In the clone, run: pip install ".[ocr]"'
BETTER_COPY = "OCR could not make out all the words. Find a clearer copy, or the original file."
PAGES_NAMED = 20
TITLE_LINES = 3
_PDFIUM = threading.Lock()  # the library is not thread-safe


class _Read(NamedTuple):
    lines: list[Line]
    drawing: Drawing
    remarks: list[str]
    by_ocr: bool = False
    is_whole: bool = True


def pdf_blocks(data: bytes, source: str) -> tuple[list[Block], list[str]]:
    """The blocks, and warnings."""
    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                limits.check(len(pdf), limits.MAX_PAGES, "pages", source)
                pages = [_read_page(pdf, number) for number in range(len(pdf))]
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise InputError(f"{source} is encrypted. Save a copy without the password.") from error
            raise InputError(f"{source} is a damaged or truncated PDF. Download or save it again.") from error
    blocks = with_doubts(layout_blocks(_parts(pages)))
    advice = BETTER_COPY if has_ocr() else INSTALL_OCR
    if not blocks:
        raise InputError(f"{source} has no text: it is scanned or blank. {advice}")
    blocks += [Block.skipped(words) for page in pages for words in page.remarks]
    warnings = []
    if unread := _named([n for n, page in enumerate(pages, 1) if not page.is_whole]):
        blocks.append(Block.unread(f"the scanned text on {unread} was not read"))
        warnings.append(f"{source} has scanned text that was not read, on {unread}. {advice}")
    if by_ocr := _named([n for n, page in enumerate(pages, 1) if page.by_ocr]):
        # What OCR misses is not seen, and a rulebook may have been written before the scan could be read.
        blocks.append(Block.unread(f"OCR may have missed some of the scanned text on {by_ocr}"))
        warnings.append(
            f"{source} has scanned text on {by_ocr}, which was read by OCR and may have mistakes."
        )
    return blocks, warnings


def _named(pages: Sequence[int]) -> str:
    numbers = ", ".join(map(str, pages[:PAGES_NAMED]))
    if len(pages) > PAGES_NAMED:
        numbers += f" and {len(pages) - PAGES_NAMED} more"
    return numbers and f"{'page' if len(pages) == 1 else 'pages'} {numbers}"


def _read_page(pdf: Any, index: int) -> _Read:
    with closing(pdf[index]) as opened:
        page = Page(opened, index + 1)
        lines, drawing = page.lines(), page.drawing
        if not (part := scanned_part(opened, drawing, lines)):
            return _Read(lines, drawing, page.remarks)
        scanned, is_whole = (
            read_scan(opened, index + 1, drawing.frame, part, lines) if has_ocr() else ([], False)
        )
        return _Read(lines + scanned, drawing, page.remarks, by_ocr=bool(scanned), is_whole=is_whole)


def _parts(pages: Sequence[_Read]) -> list[Line | Table]:
    """The lines and tables of the whole file, in reading order. A table that pages cut is one again."""
    parts: list[Line | Table] = []
    last: Table | None = None
    bodies = without_running_text([page.lines for page in pages], [page.drawing.frame for page in pages])
    for page, body in zip(pages, bodies, strict=True):
        before = last if parts and parts[-1] is last else None
        tables, lines = ruled_tables(body, page.drawing, before)
        if before:
            floor = max((line.y for table in tables for line in table.lines), default=-math.inf)
            lines = take_rest_of_cell(before, lines, floor)
        for number, part in enumerate(in_reading_order(lines, tables, page.drawing.dividers, before)):
            if isinstance(part, Table):
                follows = last is not None and parts[-1] is last
                if last and follows and (number == 0 or _may_go_on(part, last)) and carry_on(last, part):
                    continue
                if before and before is last and number <= TITLE_LINES:
                    borrow_header(part, before)
                last = part
            parts.append(part)
    return parts


def _may_go_on(table: Table, before: Table) -> bool:
    """Whether it is at the top of the next column, or straight under the other with no header."""
    if table.lines[0].y >= before.lines[-1].y:
        return True
    return not table.is_ruled and has_values(table.rows[0]) and not is_bold(table.rows[0])
