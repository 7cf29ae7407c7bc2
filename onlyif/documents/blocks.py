"""What every reader produces, and how blocks become linked units."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from onlyif.documents import limits
from onlyif.documents.units import Kind, Unit

_RUN = re.compile(r"[^\s\u00ad\u200b\ufeff]+(?: [^\s\u00ad\u200b\ufeff]+)*|(\s+)")
LONGEST_PARAGRAPH = 3000
SHORTEST_RULE = 4
_CELL_GAP = " | "


class Piece(NamedTuple):
    """Words, and where the document has them. The lengths differ for an entity or an escape."""

    start: int
    end: int
    words: str
    mark: str | None = None
    """For a footnote's mark, the name of its note."""


def words_of(pieces: Iterable[Piece]) -> str:
    return " ".join("".join(piece.words for piece in pieces).split())


@dataclass
class Block:
    kind: Kind
    cells: list[list[Piece]] = field(default_factory=lambda: [[]])
    """One cell, unless the block is a table row."""
    depth: int = 0
    """A heading's level, or an item's nesting from 1."""
    label: str = ""
    header: list[str] = field(default_factory=list)
    page: int | None = None
    anchors: list[str] = field(default_factory=list)
    """The names that a footnote's mark may link to it by."""
    is_note: bool = False
    is_skipped: bool = False
    """Text that the file holds but that is not read, such as a hidden paragraph."""
    closes: int | None = None
    """The level of heading that this ends, as clause 3 ends "2. Pets"."""
    in_sheet: bool = False
    """Part of a CSV or Excel file."""
    doubt: str | None = None
    """Why it may have been misread, worded to follow "Not certain, since". No answer from it is plain."""

    @classmethod
    def unread(cls, reason: str) -> "Block":
        """Stands for a part that could not be read, so that no answer from the document is plain."""
        return cls("paragraph", is_skipped=True, doubt=reason)

    @classmethod
    def skipped(cls, words: str) -> "Block":
        return cls("paragraph", [[Piece(0, 0, words)]], is_skipped=True)

    @property
    def words(self) -> str:
        return " ".join(_CELL_GAP.join(self.cell_words()).split())

    def cell_words(self) -> list[str]:
        return [words_of(cell) for cell in self.cells]


def loose_block(kind: Kind, words: str, depth: int = 0, label: str = "") -> Block:
    """A block of a format that has no text of its own to point into; see `extract`."""
    return Block(kind, [[Piece(0, 0, words)]], depth, label)


def skipped_in(blocks: Iterable[Block], source: str) -> list[str]:
    """A warning, if anything that was skipped is long enough to be a rule."""
    skipped = dict.fromkeys(each.words for each in blocks if each.is_skipped)
    texts = [text for text in skipped if len(text.split()) >= SHORTEST_RULE]
    shown = "; ".join(f'"{textwrap.shorten(text, 90, placeholder="…")}"' for text in texts[:3])
    more = f" and {len(texts) - 3} more" * (len(texts) > 3)
    return [
        f"{source} has hidden or marginal text that was not read. Check it for rules: {shown}{more}."
    ] * bool(texts)


def extract(blocks: Iterable[Block]) -> tuple[str, list[Block]]:
    """The blocks' words as one plain text, and the blocks pointing into it."""
    parts: list[str] = []
    placed, length = [], 0
    for block in blocks:
        if not any(words := block.cell_words()):
            continue
        gap = "  " * (block.depth - 1) + f"{block.label or '-'} " if block.kind == "item" else ""
        gap = ("" if not parts else "\n" if block.kind in ("item", "row") else "\n\n") + gap
        cells: list[list[Piece]] = []
        for cell in words:
            if not cell:
                cells.append([])
                continue
            parts += (gap, cell)
            length += len(gap) + len(cell)
            cells.append([Piece(length - len(cell), length, cell)])
            gap = _CELL_GAP
        placed.append(replace(block, cells=cells))
    return "".join(parts), placed


def to_units(blocks: Iterable[Block], text: str, source: str, title: str | None = None) -> list[Unit]:
    units: list[Unit] = []
    headings: list[tuple[int, str]] = [(-9, title)] if title else []
    open_items: list[tuple[int, Unit]] = []
    lead_in: Unit | None = None
    pieces = ((each, piece) for each in blocks for piece in _in_pieces(_flatten(each, text)))
    for block, unit in pieces:
        unit.id, unit.source = len(units), source
        if block.kind == "heading":
            headings = [*(each for each in headings if each[0] < block.depth), (block.depth, unit.text)]
        elif block.closes is not None:
            headings, lead_in = [each for each in headings if each[0] < block.closes], None
        unit.headings = [name for _, name in headings]
        if block.kind == "item":
            parent = _parent_item(open_items, block.depth, unit) or lead_in
            unit.depth, unit.parent = len(open_items), parent.id if parent else None
            limits.check(unit.depth, limits.MAX_LIST_DEPTH, "levels of nested lists", source)
        elif block.kind == "row":
            unit.header = block.header
            unit.parent = lead_in.id if lead_in else None
        elif not (open_items and unit.text.lower().strip(" ,:") in ("or", "and")):
            lead_in, open_items = unit, []
        if unit.parent is not None:
            unit.doubt = unit.doubt or units[unit.parent].doubt
        units.append(unit)
    return units


def _in_pieces(unit: Unit | None) -> Iterator[Unit]:
    """Cuts an endless paragraph between sentences, so that retrieval can choose among its parts."""
    start = 0
    while unit and unit.kind == "paragraph" and len(unit.text) - start > LONGEST_PARAGRAPH:
        window = unit.text[start : start + LONGEST_PARAGRAPH]
        length = window.rfind(". ") + 1 or max(window.rfind(" "), 0) or len(window)
        yield unit.piece(start, start + length)
        start += length + (unit.text[start + length] == " ")
    if unit:
        yield unit.piece(start, len(unit.text)) if start else unit


def _parent_item(open_items: list[tuple[int, Unit]], depth: int, item: Unit) -> Unit | None:
    """Updates the chain of open items. In a flat list, an item ending in a colon owns those after it."""
    while open_items and open_items[-1][0] >= depth:
        level, above = open_items[-1]
        if level == depth and above.text.endswith(":") and above.label == "" and not item.text.endswith(":"):
            break
        open_items.pop()
    if open_items and open_items[-1][0] < depth:  # it has a real sub-list, so it adopts no siblings
        open_items[-1] = (open_items[-1][0], open_items[-1][1].model_copy(update={"text": ""}))
    parent = open_items[-1][1] if open_items else None
    open_items.append((depth, item))
    return parent


def _flatten(block: Block, document: str) -> Unit | None:
    parts: list[str] = []
    edits: list[tuple[int, int, int, int]] = []
    cells: list[tuple[int, int]] = []
    first = last = length = 0

    def add(words: str, start: int, end: int) -> None:
        nonlocal length, last
        if len(words) != end - start:
            edits.append((length, length + len(words), start - first, end - first))
        parts.append(words)
        length, last = length + len(words), end

    for cell in block.cells:
        gap, opened = _CELL_GAP, None
        for piece in cell:
            literal = len(piece.words) == piece.end - piece.start
            for run in _RUN.finditer(piece.words):
                if run[1]:
                    gap = gap or " "
                    continue
                start, end = (
                    (piece.start + run.start(), piece.start + run.end())
                    if literal
                    else (piece.start, piece.end)
                )
                if parts:
                    add(gap, last, max(start, last))
                else:
                    first = last = start
                opened, gap = length if opened is None else opened, ""
                add(run[0], last, max(end, last))
        cells.append((length if opened is None else opened, length))
    if not parts:
        return None
    text, raw = "".join(parts), document[first:last]
    return Unit(
        kind=block.kind,
        text=text,
        start=first,
        raw=None if raw == text else raw,
        edits=edits,
        depth=block.depth if block.kind == "heading" else 0,
        label=block.label,
        cells=cells if block.kind == "row" else [],
        page=block.page,
        is_note=block.is_note,
        in_sheet=block.in_sheet,
        doubt=block.doubt,
    )
