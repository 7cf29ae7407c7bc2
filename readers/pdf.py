"""The lines of a PDF, with their place and type size."""

import ctypes
import math
import re
import threading
from typing import Any

from onlyif.core.errors import InputError
from onlyif.readers import limits
from onlyif.readers.blocks import Block
from onlyif.readers.pdf_layout import Line, Word, layout_blocks

_PDFIUM = threading.Lock()  # the library is not thread-safe
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_LIGATURES = str.maketrans(
    {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl", "\ufffe": "-", "\x02": "-"}
)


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
    scanned = [str(number) for number, (lines, pictured) in enumerate(pages, 1) if pictured and not lines]
    if not any(lines for lines, _ in pages):
        raise InputError(f"{source} has no text: it is scanned or blank. Run it through OCR first.")
    note = f"{source} has scanned pages that were not read ({', '.join(scanned[:20])}). Run it through OCR."
    return layout_blocks([lines for lines, _ in pages]), [note] if scanned else []


def _read_page(pdf: Any, number: int) -> tuple[list[Line], bool]:
    """A page's lines, and whether it holds a picture."""
    from pypdfium2 import raw

    page = pdf[number]
    text_page = page.get_textpage()
    text = text_page.get_text_range()
    if len(text) != text_page.count_chars():  # boxes are looked up by character
        text = "".join(
            chr(raw.FPDFText_GetUnicode(text_page, n) or 32) for n in range(text_page.count_chars())
        )
    lines: list[Line] = []
    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _WORD.finditer(re.sub("[\ud800-\udfff]", "\ufffd", text)):
        raw.FPDFText_GetCharOrigin(text_page, found.start(), x, y)
        right = text_page.get_charbox(found.end() - 1, loose=True)[2]
        if not lines or abs(lines[-1].y - y.value) > 0.6 * lines[-1].size:
            lines.append(
                Line(number + 1, y.value, y.value / page.get_height(), *_type(text_page, found.start()))
            )
        elif len(lines[-1].words) == 1:  # a bullet has a font of its own
            lines[-1].size, lines[-1].bold = _type(text_page, found.start())
        elif lines[-1].bold:
            lines[-1].bold = _type(text_page, found.start())[1]
        lines[-1].words.append(Word(found[0].translate(_LIGATURES), x.value, right))
    for line in lines:
        if line.words[0].text == "o":  # Word's second-level bullet
            line.words[0] = line.words[0]._replace(text="◦")
    _add_drawn_bullets(page, lines)
    pictured = not lines and any(True for _ in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    page.close()
    return lines, pictured


def _type(text_page: Any, index: int) -> tuple[float, bool]:
    from pypdfium2 import raw

    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    size = raw.FPDFText_GetFontSize(text_page, index) * math.hypot(matrix.c, matrix.d)
    return max(round(size * 2) / 2, 1), b"bold" in name.value.lower()


def _add_drawn_bullets(page: Any, lines: list[Line]) -> None:
    """Browsers draw bullets as shapes, not characters."""
    from pypdfium2 import raw

    for shape in page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1):
        left, bottom, right, top = shape.get_bounds()
        if 1.5 < right - left < 8 and abs((right - left) - (top - bottom)) < 1.5:
            for line in lines:
                beside = 0 < line.words[0].left - right < 2 * line.size
                if beside and 0 < (top + bottom) / 2 - line.y < 0.7 * line.size:
                    line.words.insert(0, Word("•", left, right))
