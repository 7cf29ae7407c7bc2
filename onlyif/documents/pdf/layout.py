"""Rebuilds headings, paragraphs and lists from a PDF's lines, once they are in reading order."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.markers import MARKER, Nesting
from onlyif.documents.notes import SUPERSCRIPTS
from onlyif.documents.pdf.lines import Line, is_dingbat, is_full
from onlyif.documents.pdf.tables import Table, blocks_of

_TELLING_SIGNS = "✗✘✕✖❌☐☑☒"
"""At the head of an item, these are kept as a part of it."""
# Browsers print each link's address after it.
_PRINTED_LINK = re.compile(r" ?\((?:https?://|/[a-z])(?:[^\s()]|(?<=[-/?=&_.#]) | (?=\S*[-/]))*\)")


def layout_blocks(parts: Sequence[Line | Table]) -> list[Block]:
    layout = _Layout(parts)
    blocks: list[Block] = []
    for group in layout.grouped():
        if isinstance(group, Table):
            blocks += blocks_of(group, layout.joined)
        else:
            block = layout.block(group, blocks[-1] if blocks else None)
            block.page, block.doubt = group[0].page, next((line.doubt for line in group if line.doubt), None)
            blocks.append(block)
    return blocks


class _Layout:
    def __init__(self, parts: Sequence[Line | Table]) -> None:
        self._parts = parts
        lines = [line for part in parts for line in (part.lines if isinstance(part, Table) else [part])]
        sizes: Counter[float] = Counter()
        prose = [line for line in parts if isinstance(line, Line)]
        for line in prose if sum(len(line.words) for line in prose if not line.bold) > 30 else lines:
            sizes[line.size] += len(line.words)
        self._body = max(sizes, key=lambda size: sizes[size], default=10)
        self._heading_sizes = sorted((size for size in sizes if size > 1.12 * self._body), reverse=True)
        body = [line for line in parts if isinstance(line, Line) and line.size == self._body]
        rights = sorted(line.right for line in body or lines)
        self._right = rights[int(0.97 * len(rights))] if rights else 0
        steps = sorted(a.y - b.y for a, b in pairwise(body) if a.page == b.page and a.y - b.y > 0.8 * a.size)
        self._leading = min(steps[len(steps) // 10] / self._body, 2.4) if steps else 1.2
        self._vocabulary = {word.text.lower().strip(".,;:()") for line in lines for word in line.words}
        self._nesting = Nesting(tolerance=0.4 * self._body)
        self._paragraph_left = 0.0
        self._in_bare_list = False

    def grouped(self) -> list[list[Line] | Table]:
        """The lines of each paragraph, item or heading; and the tables."""
        groups: list[list[Line] | Table] = []
        for part in self._parts:
            last = groups[-1] if groups else None
            if isinstance(part, Table):
                groups.append(part)
            elif len(part.words) == 1 and not any(map(str.isalnum, part.text)):
                continue  # an ornament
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
        if line.size > 1.12 * self._body:
            return True
        if MARKER.match(opening.text) or is_dingbat(opening.words[0].text):
            return line.left > opening.left + 0.3 * line.size or (was_full and not closed)
        indented = line.left > above.left + 0.5 * line.size
        return not (closed and indented) and (was_full or not (closed or line.text[0].isupper()))

    def block(self, lines: list[Line], previous: Block | None) -> Block:
        first, text = lines[0], self.joined(lines)
        if is_dingbat(first.words[0].text) and not MARKER.match(text):
            text = f"• {text if text[0] in _TELLING_SIGNS else text[2:]}"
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

    def joined(self, lines: Sequence[Line]) -> str:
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
