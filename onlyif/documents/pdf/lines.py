"""Words and lines on a PDF page. Places are in points, from the bottom left of the upright page."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from onlyif.documents.markers import MARKER
from onlyif.documents.symbols import UNLABELLED_ICON

MARGIN = 0.1
"""The share of a page's height in which its header or footer may stand."""
LARGER = 1.12
"""Type, or a step from line to line, that is this many times another is meant to stand out."""
WIDE_GAP = 0.85
"""As a share of the type's size. Words that are further apart may be in two columns."""
_SIGNS = "✓✔✗✘✕✖×☑☒☐-–—"
_FIGURE = re.compile(r"(?:[A-Z]{3} ?|Rs\.? ?|[£$€₹])?[0-9][0-9,.]*(?:[%pkm]| ?%| [a-z]+)?\W?")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.bottom <= y < self.top

    def encloses(self, other: "Box", slack: float = 1) -> bool:
        return (
            self.left - slack <= other.left
            and self.bottom - slack <= other.bottom
            and other.right <= self.right + slack
            and other.top <= self.top + slack
        )

    def touches(self, other: "Box", slack: float = 0) -> bool:
        return (
            self.left - slack <= other.right
            and other.left <= self.right + slack
            and self.bottom - slack <= other.top
            and other.bottom <= self.top + slack
        )


def around(boxes: Iterable[Box]) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))


class Word(NamedTuple):
    text: str
    left: float
    right: float
    size: float = 10
    bold: bool = False
    opens_cell: bool = False
    code: int = 0
    """Of its first character as stored, which tells two unknown signs apart."""


@dataclass(eq=False)
class Line:
    """Words on one baseline. They are not changed once the page has been read."""

    page: int
    y: float
    words: list[Word] = field(default_factory=list)
    order: int = 0
    """Its place among the page's lines as the file stores them."""
    edge: float | None = None
    """Where its column ends, if the page has several."""
    doubt: str | None = None
    table: int | None = None
    """Set on a line that only stands in for one of the page's ruled tables."""

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @cached_property
    def size(self) -> float:
        return self._worded[0].size

    @cached_property
    def bold(self) -> bool:
        return all(word.bold for word in self._worded)

    @property
    def _worded(self) -> list[Word]:
        """A bullet or a note's mark has a font of its own."""
        first = self.words[0].text
        is_mark = not any(map(str.isalpha, first)) or is_marker(first)
        return self.words[1:] if is_mark and len(self.words) > 1 else self.words

    @property
    def box(self) -> Box:
        return Box(self.left, self.y - 0.25 * self.size, self.right, self.y + 0.9 * self.size)

    @property
    def is_closed(self) -> bool:
        return self.text.endswith((".", ":", ";", "?", "!", "; or", "; and"))

    def part(self, words: list[Word]) -> "Line":
        return self if len(words) == len(self.words) else replace(self, words=words)

    @cached_property
    def runs(self) -> list["Line"]:
        """Its parts that have a wide gap between them. A list's marker stays with its item."""
        gaps = [(after.left - before.right) / self.size for before, after in pairwise(self.words)]
        cuts = [_are_two_cells(before, after) for before, after in pairwise(self.words)]
        if max(gaps, default=0) < WIDE_GAP and not any(cuts):
            return [self]
        usual = sorted(gaps)[len(gaps) // 3]
        is_justified = len(gaps) >= 3 and usual > 0.5 and max(gaps) < min(2.5, 1.3 * usual)
        runs = [[self.words[0]]]
        for gap, is_cut, word in zip(gaps, cuts, self.words[1:], strict=True):
            is_wide = is_cut or (not is_justified and gap > (WIDE_GAP if usual < 0.35 else 1.1))
            if is_wide and not _leads(runs[-1], word, gap, is_first=len(runs) == 1):
                runs.append([word])
            else:
                runs[-1].append(word)
        return [self.part(words) for words in runs]


def _are_two_cells(word: Word, after: Word) -> bool:
    """However close they are. Two figures in one cell have a word or a comma between them."""
    if after.opens_cell:
        return True
    if after.left - word.right < 0.45 * word.size:
        return False
    return all(each.text[-1].isdigit() and is_value(each.text) for each in (word, after))


def _leads(run: list[Word], word: Word, gap: float, *, is_first: bool) -> bool:
    """Whether the run is the marker of an item that starts at the word. A tick or a dash may be a cell."""
    if len(run) > 1 or not is_marker(run[0].text) or word.text in _SIGNS:
        return False
    if run[0].text in _SIGNS:
        return gap < (3 if is_first else 1.5)
    return gap < (7 if is_first else 3)


def is_marker(text: str) -> bool:
    found = MARKER.match(f"{text} A")
    return is_dingbat(text) or (found is not None and found.end() > len(text))


def is_dingbat(text: str) -> bool:
    """An arrow, a box, a star, a tick or a cross."""
    return len(text) == 1 and ("\u25a0" <= text <= "\u27bf" or text in "→⇒⇨")


def is_value(text: str) -> bool:
    """A figure or a tick, alone."""
    return text == UNLABELLED_ICON or (len(text) == 1 and text in _SIGNS) or bool(_FIGURE.fullmatch(text))


def levels(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that stand side by side, from the top of the page down and from the left."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: -line.y):
        if found and found[-1][0].y - line.y < 0.4 * min(line.size, found[-1][0].size):
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(level, key=lambda line: line.left) for level in found]


def as_one(level: Sequence[Line]) -> Line:
    if len(level) == 1:
        return level[0]
    words = sorted((word for line in level for word in line.words), key=lambda word: word.left)
    doubt = next((line.doubt for line in level if line.doubt), None)
    return replace(max(level, key=lambda line: len(line.text)), words=words, doubt=doubt)


def top_down(lines: Iterable[Line]) -> list[Line]:
    """As they are seen, whatever the order in which they are stored."""
    return [as_one(level) for level in levels(lines)]


def is_full(line: Line, following: Line, edge: float) -> bool:
    """Whether the first word of the following line would not have fitted on this one."""
    return line.right + 1.3 * (following.words[0].right - following.left) + 2 * line.size > edge


def leading_of(*columns: Sequence[Line]) -> float:
    """The distance between the lines of a paragraph."""
    size = min(line.size for column in columns for line in column)
    steps = [a.y - b.y for column in columns for a, b in pairwise(column) if a.y - b.y > 0.9 * size]
    return min([*steps, 1.6 * size])
