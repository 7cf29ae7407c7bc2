"""The lines of one PDF page as they show: upright, without struck-out words or a watermark."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from statistics import median
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from onlyif.documents.notes import SUPERSCRIPTS, as_superscript
from onlyif.documents.pdf.drawing import read_drawing
from onlyif.documents.pdf.lines import MARGIN, Box, Line, Word, around
from onlyif.documents.pdf.signs import as_shown, with_drawn_signs
from onlyif.documents.pdf.storage import close_justified_gaps, mark_cells

TURNED = "the passage is printed at an angle, so its place on the page is a guess"
SAMPLED = 40
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_LIGATURES = str.maketrans(
    {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl", "\ufffe": "-", "\x02": "-"}
)
_QUARTER_TURNS = ((1, 0, 0, 1), (0, -1, 1, 0), (-1, 0, 0, -1), (0, 1, -1, 0))


class Style(NamedTuple):
    size: float
    font: str
    bold: bool
    angle: float
    """In degrees, from the page's own."""

    @property
    def is_level(self) -> bool:
        return abs(self.angle) < 6

    @property
    def is_slanted(self) -> bool:
        return 6 <= self.angle % 90 <= 84


_Styled = tuple[re.Match[str], Style]


class Page:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        # PDFium orders text as the page is shown, so the page is turned until its text is upright.
        self._text, self._turns = page.get_textpage(), 0
        self._styles: dict[bytes, Style] = {}
        step = max(self._text.count_chars() // SAMPLED, 1)
        sampled = range(0, self._text.count_chars(), step)
        styles = [self._style(n) for n in sampled if not raw.FPDFText_IsGenerated(self._text, n)]
        turns = Counter(round(each.angle / 90) % 4 for each in styles if not each.is_slanted)
        self._turns = max(turns, key=turns.__getitem__, default=page.get_rotation() // 90)
        self._styles.clear()
        if page.get_rotation() != 90 * self._turns:
            self._text.close()
            page.set_rotation(90 * self._turns)
            self._text = page.get_textpage()
        self._upright = PdfMatrix(*_QUARTER_TURNS[self._turns])
        self.drawing = read_drawing(page, self._upright)
        self._strokes = self.drawing.level_rules()
        self.remarks: list[str] = []
        """What is typed over the page, such as a sticky note or a watermark."""
        self._read_annotations()

    def lines(self) -> list[Line]:
        """In the order in which they are stored."""
        count, text = self._text.count_chars(), self._text.get_text_range()
        if len(text) != count:  # boxes are looked up by character
            text = "".join(chr(raw.FPDFText_GetUnicode(self._text, n) or 32) for n in range(count))
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)
        styled = [(found, self._style(found.start())) for found in _WORD.finditer(text)]
        lines: list[Line] = []
        turned: list[_Styled] = []
        stamped: list[str] = []
        body = median([style.size for _, style in styled if style.is_level] or [10])
        for found, style in styled:
            if self._is_watermark(found, style, body, styled):
                stamped.append(found[0])
            elif style.is_level:
                for word, y in self._parts(found, style):
                    self._add(lines, word, y)
            else:
                turned.append((found, style))
        self.remarks.append(" ".join(stamped))
        close_justified_gaps(lines)
        mark_cells(lines)
        return with_drawn_signs(lines, self.drawing.marks) + self._turned_lines(turned, len(lines))

    def _is_watermark(self, found: re.Match[str], style: Style, body: float, others: list[_Styled]) -> bool:
        if style.is_slanted:
            return style.size > max(1.5 * body, 16) or self._is_pale(found.start())
        if style.size < min(2 * body, 30) or not self._is_pale(found.start()):
            return False
        frame, (left, y) = self.drawing.frame, self._origin(found.start())
        may_be_title = style.size < 30 or (style.is_level and y > frame.top - 2 * MARGIN * frame.height)
        if not may_be_title:
            return True
        letters = Box(left, y, self._box(found.end() - 1).right, y + 0.6 * style.size)
        return any(letters.holds(*self._origin(word.start())) for word, own in others if own.size <= body)

    def _is_pale(self, index: int) -> bool:
        """White is not: it is printed on a colour."""
        channels = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(self._text, index, *channels)
        red, green, blue, opacity = (each.value / 255 for each in channels)
        ink = opacity * (1 - (0.3 * red + 0.6 * green + 0.1 * blue))
        return 0.01 < ink < 0.42 or opacity < 0.6

    def _add(self, lines: list[Line], word: Word, y: float) -> None:
        """Puts a word on the last line, or starts one. Raised small type is a mark."""
        line = lines[-1] if lines else Line(self._number, math.inf, [word])
        first, last, rise = line.words[0], line.words[-1], y - line.y
        is_alone = len(line.words) == 1
        size = first.size if is_alone else line.words[1].size
        # A cell that is centred beside a taller one stands half a line up, as a mark does, but is no smaller.
        is_offset = word.size == size and abs(rise) > 0.4 * size
        is_far = abs(rise) > 0.1 and abs(word.left - last.right) > (0.2 if is_offset else 2) * size
        goes_back = word.right < last.left
        if abs(rise) > 0.6 * max(size, word.size if is_alone else 0) or is_far or goes_back:
            lines.append(Line(self._number, y, [word], len(lines)))
            return
        if rise > 0.15 * size and word.size < 0.9 * size:
            word = word._replace(text=as_superscript(word.text), size=size, bold=last.bold)
        elif is_alone and -rise > 0.15 * word.size and size < 0.9 * word.size:
            last = line.words[0] = last._replace(text=as_superscript(last.text), size=word.size)
            line.y = y
        if abs(word.left - last.right) < 0.1 * size and (abs(rise) > 0.1 or last.text[-1] in SUPERSCRIPTS):
            line.words[-1] = last._replace(text=last.text + word.text, right=word.right)
        else:
            line.words.append(word)

    def _parts(self, found: re.Match[str], style: Style) -> Iterator[tuple[Word, float]]:
        """What shows of a word, with its baseline. It is cut where the baseline moves."""
        kept, (left, y) = list(range(*found.span())), self._origin(found.start())
        low, high = y + 0.15 * style.size, y + 0.55 * style.size
        if through := [each for each in self._strokes if low < (each.bottom + each.top) / 2 < high]:
            kept = [n for n in kept if not any(e.left < self._box(n).middle[0] < e.right for e in through)]
        if found[0].isascii() and found[0].isalpha() and len(kept) == len(found[0]) > 1:
            yield Word(found[0], left, self._box(kept[-1]).right, style.size, style.bold), y
            return
        for baseline, run in groupby(kept, key=lambda n: round(self._origin(n)[1], 1)):
            part = list(run)
            words = "".join(found.string[n] for n in part)
            if len(words) == 1 or not words.isascii():
                words = "".join(as_shown(found.string[n], self._style(n).font) for n in part)
            own = self._style(part[0])
            left, right = self._origin(part[0])[0], self._box(part[-1]).right
            code = ord(found.string[part[0]])
            yield Word(words.translate(_LIGATURES), left, right, own.size, own.bold, code=code), baseline

    def _turned_lines(self, turned: list[_Styled], order: int) -> list[Line]:
        """Text that runs up the page, as a narrow column's header may. Each phrase stands as one word."""
        phrases: list[tuple[str, Box, Style]] = []
        for found, style in turned:
            words, box = found[0].translate(_LIGATURES), around(map(self._box, range(*found.span())))
            if phrases and phrases[-1][1].touches(box, 0.5 * style.size):
                before, whole, _ = phrases.pop()
                words, box = f"{before} {words}", around([whole, box])
            phrases.append((words, box, style))
        lines, frame = [], self.drawing.frame
        for words, box, style in phrases:
            if min(box.right - frame.left, frame.right - box.left) < 0.07 * frame.width:
                self.remarks.append(words)
            else:
                word = Word(words, box.left, box.right, style.size, style.bold)
                lines.append(Line(self._number, box.bottom + 0.2 * style.size, [word], order, doubt=TURNED))
        return lines

    def _read_annotations(self) -> None:
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, number)
            kind, quad = raw.FPDFAnnot_GetSubtype(note), raw.FS_QUADPOINTSF()
            struck = raw.FPDFAnnot_CountAttachmentPoints(note) if kind == raw.FPDF_ANNOT_STRIKEOUT else 0
            for part in range(struck):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                self._strokes.append(Box(*self._upright.on_rect(min(xs), min(ys), max(xs), max(ys))))
            if kind != raw.FPDF_ANNOT_LINK:
                words = (ctypes.c_ushort * 2000)()
                key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
                raw.FPDFAnnot_GetStringValue(note, key, words, ctypes.sizeof(words))
                self.remarks.append(bytes(words).decode("utf-16-le", "replace").partition("\0")[0])
            raw.FPDFPage_CloseAnnot(note)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._text.raw, index, x, y)
        return self._upright.on_point(x.value, y.value) if self._turns else (x.value, y.value)

    def _box(self, index: int) -> Box:
        sides = self._text.get_charbox(index, loose=True)
        return Box(*(self._upright.on_rect(*sides) if self._turns else sides))

    def _style(self, index: int) -> Style:
        """Looked up once for each text object, since doing so for every word is slow."""
        address = bytes(raw.FPDFText_GetTextObject(self._text.raw, index))
        if address not in self._styles:
            matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
            raw.FPDFText_GetMatrix(self._text.raw, index, matrix)
            raw.FPDFText_GetFontInfo(self._text.raw, index, name, len(name), None)
            size = raw.FPDFText_GetFontSize(self._text.raw, index) * math.hypot(matrix.c, matrix.d)
            angle = (math.degrees(math.atan2(matrix.b, matrix.a)) - 90 * self._turns + 180) % 360 - 180
            font = name.value.decode("latin-1").lower()
            self._styles[address] = Style(max(round(size * 2) / 2, 1), font, "bold" in font, angle)
        return self._styles[address]
