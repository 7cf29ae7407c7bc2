"""What a PDF page draws besides its text: rules, shading, small marks and pictures."""

import ctypes
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from pypdfium2 import PdfMatrix, raw

from onlyif.documents.pdf.lines import Box

THIN = 3
LARGEST_MARK = 24
MOST_SEGMENTS = 5000
MOST_SHAPES = 2000
"""A page with more of one kind has a chart or a map, and comparing them all would take minutes."""
Point = tuple[float, float]
Look = tuple[int, ...]
"""What tells one shape from another, such as its colour."""


@dataclass
class Drawing:
    frame: Box
    """The page itself."""
    rules: list[Box] = field(default_factory=list)
    shades: list[tuple[Box, Look]] = field(default_factory=list)
    """Filled boxes, with their colours."""
    marks: dict[Box, Look] = field(default_factory=dict)
    """Shapes and pictures about as large as a letter, such as a bullet or a tick."""
    pictures: list[Box] = field(default_factory=list)
    curves: int = 0
    """The segments of the shapes that are neither rules nor boxes, as letters drawn in outline are."""

    def upright_rules(self) -> list[Box]:
        return [rule for rule in self.rules if rule.height > rule.width]

    def level_rules(self) -> list[Box]:
        return [rule for rule in self.rules if rule.height <= rule.width]

    @cached_property
    def dividers(self) -> list[Box]:
        """What may part two rows: a rule, or the edge of shading. Word also shades each line in a cell."""
        found = self.level_rules()
        kept: list[tuple[Box, Look]] = []
        largest = sorted(self.shades, key=lambda shade: -shade[0].width * shade[0].height)[:MOST_SHAPES]
        for box, colour in largest:
            behind = next((own for other, own in reversed(kept) if other.encloses(box)), (255, 255, 255))
            if colour != behind:
                kept.append((box, colour))
                found += [box._replace(top=box.bottom), box._replace(bottom=box.top)]
        return found


def read_drawing(page: Any, upright: Any) -> Drawing:
    """`upright` is the matrix that turns the page until its text is level."""
    drawing = Drawing(Box(*upright.on_rect(*page.get_bbox())))
    sides = [ctypes.c_float() for _ in range(4)]
    objects = (raw.FPDFPage_GetObject(page, n) for n in range(raw.FPDFPage_CountObjects(page)))
    for each, kind, placing in _shapes_and_pictures(objects, upright):
        raw.FPDFPageObj_GetBounds(each, *sides)
        box = Box(*placing.on_rect(*(side.value for side in sides)))
        if kind == raw.FPDF_PAGEOBJ_IMAGE and max(box.width, box.height) < LARGEST_MARK:
            drawing.marks[box] = (raw.FPDFImageObj_GetImageDataRaw(each, None, 0),)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawing.pictures.append(box)
        elif min(box.width, box.height) < THIN < max(box.width, box.height):
            drawing.rules.append(box)
        elif max(box.width, box.height) > 1.5:
            _add_path(drawing, each, box, placing)
    return drawing


def _shapes_and_pictures(objects: Iterable[Any], placing: Any) -> Iterator[tuple[Any, int, Any]]:
    for each in objects:
        kind = raw.FPDFPageObj_GetType(each)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            inner = [raw.FPDFFormObj_GetObject(each, n) for n in range(raw.FPDFFormObj_CountObjects(each))]
            yield from _shapes_and_pictures(inner, _matrix(each).multiply(placing))
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            yield each, kind, placing


def _matrix(shape: Any) -> Any:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(shape, matrix)
    return PdfMatrix.from_raw(matrix)


def _add_path(drawing: Drawing, path: Any, box: Box, placing: Any) -> None:
    count = raw.FPDFPath_CountSegments(path)
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    channels = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPageObj_GetFillColor(path, *channels)
    colour = tuple(each.value for each in channels[:3])
    is_small = max(box.width, box.height) < LARGEST_MARK
    is_square = abs(box.width - box.height) < 0.4 * box.width
    if is_small and is_square and (count > 5 or box.width < 12):
        drawing.marks[box] = (count, *colour)
        drawing.curves += count
        return
    if count <= 5 and not stroked.value and not is_small:  # nearly always a box, and there may be thousands
        drawing.shades.append((box, colour))
        return
    for points in _outlines(path, min(count, MOST_SEGMENTS), _matrix(path).multiply(placing)):
        sides = [_between(pair) for pair in pairwise(points)]
        straight = [side for side in sides if min(side.width, side.height) < 1]
        whole = _between(points)
        if len(straight) < len(sides) and is_small:
            drawing.marks[box] = (count, *colour)
        elif stroked.value:
            drawing.rules += [side for side in straight if max(side.width, side.height) > THIN]
        elif len(points) > 6:
            drawing.curves += len(points)
        elif min(whole.width, whole.height) < THIN:
            drawing.rules.append(whole)
        else:
            drawing.shades.append((whole, colour))


def _outlines(path: Any, count: int, matrix: Any) -> list[list[Point]]:
    """The corners of each part of a path. One path may hold a whole table's rules."""
    outlines: list[list[Point]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for number in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(matrix.on_point(x.value, y.value))
        if raw.FPDFPathSegment_GetClose(segment) and outlines[-1][0] != outlines[-1][-1]:
            outlines[-1].append(outlines[-1][0])
    return [points for points in outlines if len(points) > 1]


def _between(points: tuple[Point, Point] | list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
