"""PDF files."""

import threading
from contextlib import closing
from typing import Any

from onlyif.documents import limits
from onlyif.documents.blocks import Block
from onlyif.documents.pdf_layout import Line, layout_blocks
from onlyif.errors import InputError

_PDFIUM = threading.Lock()  # the library is not thread-safe


def pdf_blocks(data: bytes, source: str) -> tuple[list[Block], list[str]]:
    """The blocks, and warnings."""
    import pypdfium2

    with _PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                limits.check(len(pdf), limits.MAX_PAGES, "pages", source)
                pages = [_read_page(pdf, number) for number in range(len(pdf))]
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower() or "security" in str(error).lower():
                raise InputError(f"{source} is encrypted. Save a copy without the password.") from error
            raise InputError(f"{source} is a damaged or truncated PDF. Download or save it again.") from error
    scanned = [str(number) for number, (_, pictured, _) in enumerate(pages, 1) if pictured]
    if not any(lines for lines, _, _ in pages):
        raise InputError(f"{source} has no text: it is scanned or blank. Run it through OCR first.")
    note = f"{source} has scanned pages that were not read ({', '.join(scanned[:20])}). Run it through OCR."
    remarks = [Block.skipped(words) for _, _, own in pages for words in own]
    if scanned:
        remarks.append(Block.unread(f"a scanned page was not read: page {', '.join(scanned[:20])}"))
    return layout_blocks([lines for lines, _, _ in pages]) + remarks, [note] if scanned else []


def _read_page(pdf: Any, number: int) -> tuple[list[Line], bool, list[str]]:
    """A page's lines, whether it is only a picture, and its remarks."""
    from onlyif.documents.pdf_page import Page

    with closing(pdf[number]) as opened:
        page = Page(opened, number + 1)
        lines = page.lines()
        return lines, not lines and page.has_picture(), page.remarks
