"""Rebuilds headings, paragraphs, lists and tables from a PDF's lines."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.grid import loose_cell, table_blocks
from onlyif.documents.markers import MARKER, Nesting
from onlyif.documents.notes import SUPERSCRIPTS

MARGIN = 0.1
# Browsers print each link's address after it.
_PRINTED_LINK = re.compile(r" ?\((?:https?://|/[a-z])(?:[^\s()]|(?<=[-/?=&_.#]) | (?=\S*[-/]))*\)")


class Word(NamedTuple):
    text: str
    left: float
    right: float


@dataclass
class Line:
    page: int
    y: float
    height_share: float
    size: float
    bold: bool
    words: list[Word] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    def columns(self) -> list[Word]:
        """Runs of words with a wide gap between them. A list's marker is no column."""
        runs = [self.words[0]]
        for word in self.words[1:]:
            after_marker = len(runs) == 1 and MARKER.fullmatch(f"{runs[0].text} A"[:-1])
            if word.left - runs[-1].right > 1.1 * self.size and not after_marker:
                runs.append(word)
            else:
                runs[-1] = Word(f"{runs[-1].text} {word.text}", runs[-1].left, word.right)
        return runs


def layout_blocks(pages: list[list[Line]]) -> list[Block]:
    lines = _without_running_text(pages)
    layout, blocks, index = _Layout(lines), list[Block](), 0
    while index < len(lines):
        rows, end = layout.table_at(index)
        if not rows:
            while end < len(lines) and layout.continues(index, end) and not layout.table_at(end)[0]:
                end += 1
        for block in rows or [layout.block(lines[index:end], blocks[-1] if blocks else None)]:
            block.page = block.page or lines[index].page
            blocks.append(block)
        index = end
    return blocks


def _without_running_text(pages: list[list[Line]]) -> list[Line]:
    def key(line: Line) -> tuple[str, int] | None:
        in_margin = not MARGIN < line.height_share < 1 - MARGIN
        words = re.sub(r"[0-9]+", "#", line.text.lower())
        return (words, round(line.height_share * 50)) if in_margin else None

    seen = Counter(found for page in pages for found in {key(line) for line in page})

    def is_running(line: Line) -> bool:
        found = key(line)
        numbered = found and re.fullmatch(r"(?:page )?-? ?#(?: ?(?:/|of) ?#)? ?-?|\w+://\S+ #/#", found[0])
        in_contents = re.search(r"\.{5} ?[0-9]+$", line.text)
        return bool(numbered or in_contents) or (
            found is not None and seen[found] >= max(2, 0.4 * len(pages))
        )

    return [line for page in pages for line in page if not is_running(line)]


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.words)
        self._body = max(sizes, key=lambda size: sizes[size], default=10)
        self._heading_sizes = sorted((size for size in sizes if size > 1.12 * self._body), reverse=True)
        body = [line for line in lines if line.size == self._body]
        rights = sorted(line.words[-1].right for line in body)
        self._right = rights[int(0.97 * len(rights))] if rights else 0
        steps = sorted(a.y - b.y for a, b in pairwise(body) if a.page == b.page and a.y - b.y > 0.8 * a.size)
        self._leading = min(steps[len(steps) // 10] / self._body, 2.4) if steps else 1.2
        self._vocabulary = {word.text.lower().strip(".,;:()") for line in lines for word in line.words}
        self._nesting = Nesting(tolerance=0.4 * self._body)
        self._paragraph_left = 0.0
        self._in_bare_list = False

    def continues(self, first: int, index: int) -> bool:
        opening, above, line = self._lines[first], self._lines[index - 1], self._lines[index]
        if abs(line.size - above.size) > 0.12 * above.size or (above.bold and opening.bold and not line.bold):
            return False
        if line.text[0] in f"{SUPERSCRIPTS}†":
            return False
        was_full = (
            above.words[-1].right + 1.3 * (line.words[0].right - line.left) + 2 * line.size > self._right
        )
        closed = above.text.endswith((".", ":", ";", "?", "!", "; or", "; and"))
        marker = MARKER.match(line.text)
        if marker and (marker["bullet"] or closed or not was_full or MARKER.match(opening.text)):
            return False
        if line.page != above.page or line.y > above.y:
            if closed or not (was_full or line.text[0].islower()):
                return False
        elif above.y - line.y > 1.2 * self._leading * line.size:
            return False
        if line.size > 1.12 * self._body:
            return True
        if MARKER.match(opening.text):
            return line.left > opening.left + 0.3 * line.size or (was_full and not closed)
        indented = line.left > above.left + 0.5 * line.size
        return not (closed and indented) and (was_full or not (closed or line.text[0].isupper()))

    def block(self, lines: list[Line], previous: Block | None) -> Block:
        first, text = lines[0], self._joined([line.text for line in lines])
        marker = MARKER.match(text)
        is_title = len(lines) <= 3 and not text.endswith((".", ",", ";", ":")) and len(text.split()) <= 25
        stands_out = first.size in self._heading_sizes or all(line.bold for line in lines)
        listed = previous is not None and (self._in_bare_list or previous.words.endswith(":"))
        self._in_bare_list = False
        if is_title and stands_out and not (marker and marker["bullet"]):
            block = loose_block("heading", text, 1 + sum(size > first.size for size in self._heading_sizes))
        elif marker:
            depth = self._nesting.depth(first.left, marker[0].strip())
            return loose_block("item", text[marker.end() :], depth, marker["label"] or "")
        elif listed and first.left > self._paragraph_left + 0.5 * first.size and len(lines) < 4:
            self._in_bare_list = True
            return loose_block("item", text, self._nesting.depth(first.left, ""))
        else:
            block, self._paragraph_left = loose_block("paragraph", text), first.left
        self._nesting.close()
        return block

    def table_at(self, index: int) -> tuple[list[Block], int]:
        """The rows that start at a line, if two or more line up, and the line after them."""
        columns = self._lines[index].columns()
        if len(columns) == 1 and self._lines[index].bold and index + 1 < len(self._lines):
            columns = self._lines[index + 1].columns()  # a wide header leaves only a narrow gap
        elif (
            index + 1 < len(self._lines)
            and len(below := self._lines[index + 1].columns()) == len(columns) + 1 > 2
        ):
            columns = below if below[0].right < columns[0].left else columns  # the header's corner is empty
        rows: list[tuple[int, list[list[str]]]] = []
        end, pitch = index, 0.0
        while len(columns) > 1 and end < len(self._lines):
            line, above = self._lines[end], self._lines[end - 1]
            runs = _cut(line, columns)
            close = line.page == above.page and above.y - line.y < 1.15 * self._leading * line.size
            if runs is None:
                break
            filled, step = [run for run in runs if run], above.y - line.y
            # With a cell empty, only its distance tells a row from the wrapped end of the one above.
            has_gaps = len(filled) > 1 and (not (rows and close) or step > 0.9 * pitch)
            if (all(runs) or has_gaps) and not (rows and close and filled[0][0].islower()):
                pitch = step if rows and line.page == above.page else pitch
                rows.append((line.page, [[] for _ in columns]))
            elif not (rows and close):
                break
            for cell, run in zip(rows[-1][1], runs, strict=True):
                cell += [run] if run else []
            end += 1
        if len(rows) < 2:
            return [], index + 1
        grid = [[loose_cell(self._joined(cell or [""])) for cell in row] for _, row in rows]
        owner = grid[0][0]
        for row in grid[1:]:  # a first cell that spans rows is printed once
            if row[0].words:
                owner = row[0]
            else:
                owner.rows += 1
                del row[0]
        blocks = list(table_blocks(grid))
        for block, (page, _) in zip(blocks, rows, strict=False):
            block.page = page
        return blocks, end

    def _joined(self, lines: list[str]) -> str:
        text = lines[0]
        for line in lines[1:]:
            if broken := re.search(r"(\w+)-$", text[-40:]):
                head, tail = broken[1].lower(), line.split()[0].lower().strip(".,;:()")
                compound = f"{head}-{tail}" in self._vocabulary or (
                    head + tail not in self._vocabulary
                    and (head in self._vocabulary or head in ("self", "non"))
                )
                text = (text if compound or not line[0].islower() else text[:-1]) + line
            else:
                text += f" {line}"
        return _PRINTED_LINK.sub("", text)


def _cut(line: Line, columns: list[Word]) -> list[str] | None:
    """The line's words under each column, or None if they run across columns as prose does."""
    runs = line.columns()
    under = [
        [n for n, each in enumerate(columns) if run.left < each.right and run.right > each.left]
        for run in runs
    ]
    if len(runs) == len(columns):
        return [run.text for run in runs] if all(n in own for n, own in enumerate(under)) else None
    if len(runs) > 1 and all(len(own) == 1 for own in under):  # cells are empty, and the rest may be centred
        return [
            " ".join(run.text for run, own in zip(runs, under, strict=True) if own == [n])
            for n in range(len(columns))
        ]
    cells = [""] * len(columns)
    for word, before in zip(line.words, [None, *line.words], strict=False):
        place = max((n for n, column in enumerate(columns) if column.left <= word.left + 2), default=0)
        opens_cell = place > 0 and not cells[place]
        if opens_cell and (abs(columns[place].left - word.left) > 2 and before is not None):
            return None
        cells[place] = f"{cells[place]} {word.text}".strip()
    return cells
