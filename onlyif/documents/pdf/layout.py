"""Rebuilds headings, paragraphs and lists from a PDF's lines, once they are in reading order."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.grid import as_one_cell
from onlyif.documents.markers import BULLETS, MARKER, Nesting
from onlyif.documents.notes import SUPERSCRIPTS
from onlyif.documents.pdf.lines import LARGER, Line, is_dingbat, is_full, is_marker
from onlyif.documents.pdf.tables import Table, blocks_of
from onlyif.documents.symbols import CROSSES, EMPTY_BOX, TICKS

_TELLING_SIGNS = CROSSES | {EMPTY_BOX, "☑"}
"""At the head of an item, these are kept as a part of it."""
# Browsers print each link's address after it.
_PRINTED_LINK = re.compile(r" ?\((?:https?://|/[a-z])(?:[^\s()]|(?<=[-/?=&_.#]) | (?=\S*[-/]))*\)")


def layout_blocks(parts: Sequence[Line | Table]) -> list[Block]:
    layout = _Layout(parts)
    blocks: list[Block] = []
    groups = layout.grouped([part for part in parts if not _is_ornament(part)])
    openings = [None if isinstance(group, Table) else group[0] for group in groups]
    for number, group in enumerate(groups):
        if isinstance(group, Table):
            blocks += blocks_of(group, layout.cell_words)
            continue
        neighbours = [line for line in openings[max(number - 1, 0) : number + 2] if line]
        block = layout.block(group, blocks[-1] if blocks else None, neighbours)
        block.page, block.doubt = group[0].page, next((line.doubt for line in group if line.doubt), None)
        blocks.append(block)
    return blocks


def _is_ornament(part: Line | Table) -> bool:
    return isinstance(part, Line) and len(part.words) == 1 and not any(map(str.isalnum, part.text))


class _Layout:
    def __init__(self, parts: Sequence[Line | Table]) -> None:
        lines = [line for part in parts for line in (part.lines if isinstance(part, Table) else [part])]
        sizes: Counter[float] = Counter()
        prose = [line for line in parts if isinstance(line, Line)]
        for line in prose if sum(len(line.words) for line in prose if not line.bold) > 30 else lines:
            sizes[line.size] += len(line.words)
        self._body = max(sizes, key=lambda size: sizes[size], default=10)
        self._heading_sizes = sorted((size for size in sizes if size > LARGER * self._body), reverse=True)
        body = [line for line in parts if isinstance(line, Line) and line.size == self._body]
        rights = sorted(line.right for line in body or lines)
        self._right = rights[int(0.97 * len(rights))] if rights else 0
        steps = sorted(a.y - b.y for a, b in pairwise(body) if a.page == b.page and a.y - b.y > 0.8 * a.size)
        self._leading = min(steps[len(steps) // 10] / self._body, 2.4) if steps else 1.2
        self._vocabulary = {word.text.lower().strip(".,;:()") for line in lines for word in line.words}
        self._nesting = Nesting(tolerance=0.4 * self._body)
        self._paragraph_left = 0.0
        self._in_bare_list = False

    def grouped(self, parts: Sequence[Line | Table]) -> list[list[Line] | Table]:
        """The lines of each paragraph, item or heading; and the tables."""
        groups: list[list[Line] | Table] = []
        for part in parts:
            last = groups[-1] if groups else None
            if isinstance(part, Table):
                groups.append(part)
            elif isinstance(last, list) and self._continues(last[0], last[-1], part):
                last.append(part)
            else:
                groups.append([part])
        return groups

    def _continues(self, opening: Line, above: Line, line: Line) -> bool:
        if abs(line.size - above.size) > 0.12 * above.size or (above.bold and opening.bold and not line.bold):
            return False
        if line.text[0] in f"{SUPERSCRIPTS}†":
            return False
        if is_dingbat(line.words[0].text):
            return False
        was_full, closed = is_full(above, line, above.edge or self._right), above.is_closed
        marker = MARKER.match(line.text)
        if marker and (marker["bullet"] or closed or not was_full or MARKER.match(opening.text)):
            return False
        if line.page != above.page or line.y > above.y:
            if closed or not (was_full or line.text[0].islower()):
                return False
        elif above.y - line.y > 1.2 * self._leading * line.size:
            return False
        if line.size > LARGER * self._body:
            return True
        if MARKER.match(opening.text) or is_dingbat(opening.words[0].text):
            return line.left > opening.left + 0.3 * line.size or (was_full and not closed)
        indented = line.left > above.left + 0.5 * line.size
        return not (closed and indented) and (was_full or not (closed or line.text[0].isupper()))

    def block(self, lines: list[Line], previous: Block | None, neighbours: Sequence[Line]) -> Block:
        """`neighbours` are the first lines of the passages before and after it."""
        first, text = lines[0], self._joined(lines)
        if is_dingbat(first.words[0].text) and not MARKER.match(text):
            text = f"• {text if text[0] in _TELLING_SIGNS else text[2:]}"
        marker = MARKER.match(text)
        is_title = len(lines) <= 3 and not text.endswith((".", ",", ";", ":")) and len(text.split()) <= 25
        stands_out = first.size in self._heading_sizes or all(line.bold for line in lines)
        listed = previous is not None and (self._in_bare_list or previous.words.endswith(":"))
        self._in_bare_list = False
        has_bullet = bool(marker and marker["bullet"])
        if is_title and stands_out and (not has_bullet or self._is_title_with_icon(first, neighbours)):
            depth = 1 + sum(size > first.size for size in self._heading_sizes)
            block = loose_block("heading", self._joined(lines).removeprefix("• "), depth)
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

    def _is_title_with_icon(self, line: Line, neighbours: Sequence[Line]) -> bool:
        """As "✗ What is not covered" is. An item of a list in bold has another like it above or below."""
        sign = line.words[0].text
        if not (sign in TICKS | CROSSES or line.size in self._heading_sizes):
            return False
        alike = [each for each in neighbours if (each.size, each.bold) == (line.size, line.bold)]
        return not any(each is not line and is_marker(each.words[0].text) for each in alike)

    def cell_words(self, lines: Sequence[Line]) -> str:
        """A list in a cell runs on as it does in other formats, showing its depth and where it ends."""
        if not any(line.words[0].text in BULLETS and len(line.words) > 1 for line in lines):
            return self._joined(lines)
        edge = max(line.right for line in lines)
        nesting, blocks = Nesting(tolerance=0.4 * self._body), []
        groups = self.grouped([replace(line, edge=edge) for line in lines])
        for group in (each for each in groups if isinstance(each, list)):
            text = self._joined(group)
            marker = MARKER.match(text)
            if marker and marker["bullet"] and marker["bullet"] not in TICKS:
                depth = nesting.depth(group[0].left, marker[0].strip())
                blocks.append(loose_block("item", text[marker.end() :], depth))
            else:
                nesting.close()
                blocks.append(loose_block("paragraph", text))
        return as_one_cell(blocks).words

    def _joined(self, lines: Sequence[Line]) -> str:
        text = lines[0].text if lines else ""
        for line in (each.text for each in lines[1:]):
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
