"""Finds the pictures of text in a PDF page, and reads them if the `ocr` extra is installed."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any, NamedTuple

from onlyif.documents.pdf.drawing import Drawing
from onlyif.documents.pdf.lines import MARGIN, Box, Line, Word, around

BY_OCR = "the passage was read from a scan by OCR, which can mistake a word or a figure"
LEAST_CONFIDENCE = 0.8
STRAY_PIXELS = 200
LOOKING_PIXELS, READING_PIXELS = 1100, 2000
"""Along the page's longer side."""
A_FEW_WORDS, MORE_THAN_A_LOGO = 15, 40
"""The strokes that a line across them meets."""
OUTLINED_TEXT = 400
"""The segments that a few words take, when their letters are drawn as shapes."""


def scanned_part(page: Any, drawing: Drawing, lines: Sequence[Line]) -> Box | None:
    """Where the page has words that are not text. A photograph or a logo on a page of text is no scan."""
    frame = drawing.frame
    body = frame._replace(bottom=frame.bottom + MARGIN * frame.height, top=frame.top - MARGIN * frame.height)
    pictures = [each for each in drawing.pictures if each.touches(body)]
    area = sum(each.width * each.height for each in pictures) / (frame.width * frame.height or 1)
    if not any(body.bottom < line.y < body.top for line in lines):
        has_picture = area > 0.03 or (bool(drawing.pictures) and not lines)
        if has_picture or drawing.curves > OUTLINED_TEXT:
            return frame
    if area > 0.5:  # a scanner may cut a page into strips or tiles
        places, strokes = [around(pictures)], A_FEW_WORDS
    else:
        places = [each for each in pictures if each.width > 0.3 * frame.width and each.height > 8]
        strokes = MORE_THAN_A_LOGO
    if not places:
        return None
    pixels = _without_text(page, frame, lines)
    written = [each for each in places if _has_writing(_crop(pixels, frame, _within(each, body)), strokes)]
    return around(written) if written else None


def _within(box: Box, body: Box) -> Box:
    return box._replace(bottom=max(box.bottom, body.bottom), top=min(box.top, body.top))


def _rendered(page: Any, frame: Box, pixels: int, *, grayscale: bool) -> Any:
    scale = pixels / max(frame.width, frame.height, 1)
    return page.render(scale=scale, grayscale=grayscale, draw_annots=False).to_numpy().copy()


def _crop(pixels: Any, frame: Box, box: Box) -> Any:
    scale = pixels.shape[0] / frame.height
    left, right = (max(round((x - frame.left) * scale), 0) for x in (box.left, box.right))
    top, bottom = (max(round((frame.top - y) * scale), 0) for y in (box.top, box.bottom))
    return pixels[top:bottom, left:right]


def _without_text(page: Any, frame: Box, lines: Sequence[Line]) -> Any:
    """The page in shades of grey, with -1 wherever there is text: typed, or laid over a scan by OCR."""
    pixels = _rendered(page, frame, LOOKING_PIXELS, grayscale=True).astype("int16")
    pixels = pixels.reshape(pixels.shape[:2])
    for line in lines:
        size = max(word.size for word in line.words)
        typed = Box(line.left - size, line.y - 0.4 * size, line.right + size, line.y + size)
        _crop(pixels, frame, typed).fill(-1)
    return pixels


def _ink(pixels: Any) -> Any:
    """How far each pixel stands out from the paper. None does in a photograph, which has no even ground."""
    import numpy

    shown = pixels >= 0
    ground = numpy.median(pixels[shown]) if shown.any() else 0
    distance = numpy.where(shown, abs(pixels - ground), 0)
    is_paper = distance.size > 0 and (distance < 30).mean() > 0.6
    return distance if is_paper else numpy.zeros_like(distance)


def _has_writing(pixels: Any, strokes: int) -> bool:
    inked = _ink(pixels) > 60
    crossed = (inked[:, 1:] & ~inked[:, :-1]).sum(axis=1)
    return bool((crossed >= strokes).sum() >= 4)


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "Global.text_score": 0.0})


class _Found(NamedTuple):
    box: Box
    height: float
    """Of its letters, which is less than its box's where the page lies askew."""
    confidence: float
    words: list[tuple[str, Box]]


def read_scan(
    page: Any, number: int, frame: Box, part: Box, typed: Sequence[Line]
) -> tuple[list[Line], bool]:
    """The lines in that part of the page that are not typed, and whether all that is there was legible."""
    found = [
        each
        for each in _recognised(page, frame)
        if part.holds(*each.box.middle) and not any(line.box.holds(*each.box.middle) for line in typed)
    ]
    legible = [each for each in found if each.confidence >= LEAST_CONFIDENCE]
    if not legible:  # a photograph or a blank sheet, unless it has marks that could not be made out
        return [], bool(
            (_ink(_crop(_without_text(page, frame, typed), frame, part)) > 20).sum() < STRAY_PIXELS
        )
    usual = median(each.height for each in legible)
    lines: list[Line] = []
    for box, height, _, words in legible:
        size = max(round(0.8 * (height if height > 1.35 * usual else usual)), 1)
        own = [Word(text, each.left, each.right, size) for text, each in words]
        lines.append(Line(number, box.middle[1] - 0.3 * size, own, len(typed) + len(lines), doubt=BY_OCR))
    return lines, all(each in legible or each.box.width < 3 * each.height for each in found)


def _recognised(page: Any, frame: Box) -> Iterator[_Found]:
    pixels = _rendered(page, frame, READING_PIXELS, grayscale=False)
    result, scale = _engine()(pixels, return_word_box=True), pixels.shape[0] / frame.height

    def placed(corners: Any) -> Box:
        points = [(frame.left + float(x) / scale, frame.top - float(y) / scale) for x, y in corners]
        return around(Box(x, y, x, y) for x, y in points)

    if not result.txts:
        return
    for corners, confidence, words in zip(result.boxes, result.scores, result.word_results, strict=True):
        height = abs(float(corners[3][1] - corners[0][1])) / scale
        if own := [(text, placed(box)) for text, _, box in words if text.strip()]:
            yield _Found(placed(corners), height, confidence, own)
