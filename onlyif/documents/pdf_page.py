"""The lines of one PDF page as they show: upright, without struck-out words, and with marks raised."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import raw

from onlyif.documents.notes import SUPERSCRIPTS, as_superscript
from onlyif.documents.pdf_layout import Line, Word

_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_LIGATURES = str.maketrans(
    {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl", "\ufffe": "-", "\x02": "-"}
)
SAMPLED = 40


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Page:
    def __init__(self, page: Any, number: int) -> None:
        self._page, self._number = page, number
        # PDFium orders text as the page is shown, so the page is turned until its text is upright.
        self._text = page.get_textpage()
        step = max(self._text.count_chars() // SAMPLED, 1)
        sampled = range(0, self._text.count_chars(), step)
        matrices = (self._matrix(n) for n in sampled if not raw.FPDFText_IsGenerated(self._text, n))
        turns = Counter(round(math.atan2(each.b, each.a) / (math.pi / 2)) % 4 for each in matrices)
        self._turns = max(turns, key=turns.__getitem__, default=0)
        if page.get_rotation() != 90 * self._turns:
            self._text.close()
            page.set_rotation(90 * self._turns)
            self._text = page.get_textpage()
        self._frame = self._upright(*page.get_bbox())
        shapes = page.get_objects(filter=[raw.FPDF_PAGEOBJ_PATH], max_depth=1)
        self._shapes = [self._upright(*each.get_bounds()) for each in shapes]
        self._strokes = [each for each in self._shapes if each.top - each.bottom < 3 < each.right - each.left]
        self.remarks: list[str] = []
        """What is typed over the page, such as a sticky note."""
        self._read_annotations()

    def has_picture(self) -> bool:
        return any(True for _ in self._page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for index, word, y in self._words():
            line = lines[-1] if lines else None
            rise = y - line.y if line else math.inf
            size, bold = (
                (line.size, False) if line and abs(rise) < 0.1 and not _unsettled(line) else self._type(index)
            )
            if line is None or abs(rise) > 0.6 * max(line.size, size if len(line.words) == 1 else 0):
                share = (y - self._frame.bottom) / (self._frame.top - self._frame.bottom or 1)
                lines.append(Line(self._number, y, share, size, bold, [word]))
                continue
            last = line.words[-1]
            if rise > 0.15 * line.size and size < 0.9 * line.size:
                word = word._replace(text=as_superscript(word.text))
            elif len(line.words) == 1:  # a bullet or a note's mark has a font of its own
                if -rise > 0.15 * size and line.size < 0.9 * size:
                    line.words[0], line.y = last._replace(text=as_superscript(last.text)), y
                line.size, line.bold = size, bold
            else:
                line.bold &= bold
            if abs(word.left - last.right) < 0.1 * line.size and (
                abs(rise) > 0.1 or last.text[-1] in SUPERSCRIPTS
            ):
                line.words[-1] = Word(line.words[-1].text + word.text, last.left, word.right)
            else:
                line.words.append(word)
        for line in lines:
            self._mend_bullet(line)
        return [line for line in lines if len(line.words) > 1 or any(map(str.isalnum, line.text))]

    def _words(self) -> Iterator[tuple[int, Word, float]]:
        """Each with its first character's index and its baseline. A word is cut where its baseline moves."""
        count, text = self._text.count_chars(), self._text.get_text_range()
        if len(text) != count:  # boxes are looked up by character
            text = "".join(chr(raw.FPDFText_GetUnicode(self._text, n) or 32) for n in range(count))
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)
        for found in _WORD.finditer(text):
            kept, y = list(range(*found.span())), self._origin(found.start())[1]
            if near := [each for each in self._strokes if 0 < each.bottom - y < 20]:
                size = self._type(found.start())[0]
                through = [
                    each for each in near if 0.15 * size < (each.bottom + each.top) / 2 - y < 0.55 * size
                ]
                kept = [
                    n for n in kept if not any(each.left < self._middle(n) < each.right for each in through)
                ]
            is_level = found[0].isalpha() and len(kept) == len(found[0])
            for baseline, run in (
                [(y, kept)] if is_level else groupby(kept, key=lambda n: round(self._origin(n)[1], 1))
            ):
                part = list(run)
                words = "".join(text[n] for n in part).translate(_LIGATURES)
                yield part[0], Word(words, self._origin(part[0])[0], self._box(part[-1]).right), baseline

    def _mend_bullet(self, line: Line) -> None:
        if line.words[0].text == "o":  # Word's second-level bullet
            line.words[0] = line.words[0]._replace(text="◦")
        for left, bottom, right, top in self._shapes:  # browsers draw bullets as shapes
            is_dot = 1.5 < right - left < 8 and abs((right - left) - (top - bottom)) < 1.5
            if (
                is_dot
                and 0 < line.left - right < 2 * line.size
                and 0 < (top + bottom) / 2 - line.y < 0.7 * line.size
            ):
                line.words.insert(0, Word("•", left, right))

    def _read_annotations(self) -> None:
        for number in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, number)
            kind, quad = raw.FPDFAnnot_GetSubtype(note), raw.FS_QUADPOINTSF()
            for part in range(raw.FPDFAnnot_CountAttachmentPoints(note) * (kind == raw.FPDF_ANNOT_STRIKEOUT)):
                raw.FPDFAnnot_GetAttachmentPoints(note, part, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
                box = self._upright(min(xs), min(ys), max(xs), max(ys))
                middle = (box.bottom + box.top) / 2
                self._strokes.append(box._replace(bottom=middle, top=middle))
            if kind != raw.FPDF_ANNOT_LINK:
                words, key = (
                    (ctypes.c_ushort * 2000)(),
                    b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents",
                )
                raw.FPDFAnnot_GetStringValue(note, key, words, ctypes.sizeof(words))
                self.remarks.append(bytes(words).decode("utf-16-le", "replace").partition("\0")[0])
            raw.FPDFPage_CloseAnnot(note)

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        return ((x, y), (y, -x), (-x, -y), (-y, x))[self._turns]

    def _upright(self, left: float, bottom: float, right: float, top: float) -> Box:
        xs, ys = zip(self._turned(left, bottom), self._turned(right, top), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._text, index, x, y)
        return self._turned(x.value, y.value)

    def _box(self, index: int) -> Box:
        return self._upright(*self._text.get_charbox(index, loose=True))

    def _middle(self, index: int) -> float:
        return (self._box(index).left + self._box(index).right) / 2

    def _matrix(self, index: int) -> Any:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        return matrix

    def _type(self, index: int) -> tuple[float, bool]:
        matrix, name = self._matrix(index), ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), None)
        size = raw.FPDFText_GetFontSize(self._text, index) * math.hypot(matrix.c, matrix.d)
        return max(round(size * 2) / 2, 1), b"bold" in name.value.lower()


def _unsettled(line: Line) -> bool:
    """Whether the next word's type can still change the line's. Looking it up for every word is slow."""
    return line.bold or len(line.words) == 1
