"""The main content of a page or fragment, as a browser would show it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from justhtml import JustHTML

from onlyif.documents.blocks import Block, Piece
from onlyif.documents.grid import Cell, table_blocks
from onlyif.documents.html_sight import Sight, Sighting, descendants
from onlyif.documents.markers import MARKER, counter
from onlyif.documents.notes import raised

_BREAKS = {
    "p",
    "div",
    "section",
    "article",
    "main",
    "blockquote",
    "pre",
    "dd",
    "dl",
    "details",
    "figure",
    "hr",
}
_BREAKS |= {
    "body",
    "caption",
    "figcaption",
    "address",
    "form",
    "fieldset",
    "header",
    "footer",
    "aside",
    "center",
}
_BREAKS |= {"table", "tr", "td", "th"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7, "summary": 7}
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_SOURCE = re.compile(r"(?P<entity>&#?\w{1,32};?)|[^&<\r\0]+|(?P<tag></?[a-zA-Z!][^>]*>)|.", re.DOTALL)


@dataclass(frozen=True)
class _Place:
    sight: Sight = Sight.SEEN
    main: bool = False
    content: bool = False
    lists: int = 0
    within: str = ""
    """The nearest item, cell or heading."""
    is_raised: bool = False
    link: str | None = None


def looks_like_html(text: str) -> bool:
    opening = r"<(?:!doctype|\?xml|html|head|body|main|div|p|h[1-6]|ul|ol|li|table|tr|section|article|meta)\b"
    starts = re.match(rf"\ufeff?\s*(?:<!--.*?-->\s*)?{opening}", text, re.IGNORECASE | re.DOTALL)
    is_markdown = re.search(r"^(?:#{1,6}|[-*]) \w", text, re.MULTILINE) and "<html" not in text[:2000].lower()
    return bool(starts) and not is_markdown


def html_blocks(text: str, offset: int = 0) -> list[Block]:
    reader = _Reader(text, offset)
    found = [(block, in_main) for block, in_main in reader.blocks if block.words.strip(" |")]
    has_main = any(in_main and not block.is_skipped for block, in_main in found)
    blocks, rows = list[Block](), list[list[Cell]]()
    for block, in_main in found:
        if block.kind == "row" and len(block.cells) == 1:
            rows.append([Cell(pieces) for pieces in _split_at_bars(block.cells[0])])
            continue
        block.is_skipped |= has_main and not in_main
        blocks += [*table_blocks(rows), _as_typed(block)]
        rows = []
    return [*blocks, *table_blocks(rows)]


def _as_typed(block: Block) -> Block:
    """A list typed into paragraphs."""
    if block.kind == "paragraph" and (marker := MARKER.match(block.cells[0][0].words.lstrip())):
        start, end, words, _ = block.cells[0][0]
        skipped = len(words) - len(words.lstrip()) + marker.end()
        block.cells[0][0] = Piece(min(start + skipped, end) if words[skipped:] else end, end, words[skipped:])
        block.kind, block.depth, block.label = "item", 1, marker["label"] or ""
    return block


def _split_at_bars(pieces: list[Piece]) -> list[list[Piece]]:
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        start = piece.start
        for number, words in enumerate(piece.words.split("|")):
            cells += [[]] if number else []
            cells[-1].append(Piece(start, start + len(words), words) if "|" in piece.words else piece)
            start += len(words) + 1
    return cells


def _number(node: Any, name: str, default: int) -> int:
    found = re.match(r"\s*-?[0-9]{1,6}", node.attrs.get(name) or "")
    return int(found[0]) if found else default


class _Reader:
    """Each method yields the children to read next, so that no depth of tags can overflow the stack."""

    def __init__(self, text: str, offset: int) -> None:
        self.blocks: list[tuple[Block, bool]] = []
        self._text, self._base, self._at = text, offset, 0
        self._block: Block | None = None
        self._anchors: list[str] = []
        self._labels: dict[int, str] = {}
        # A browser ignores rows that are in no table, as in "<tr>Age | Fee</tr>". This keeps every offset.
        markup = text if re.search(r"(?i)<table", text) else re.sub(r"(?i)(</?)tr\b", r"\1dd", text)
        page = JustHTML(markup.replace("\ufeff", " "), sanitize=False, track_node_locations=True)
        self._sighting = Sighting(page)
        stack = [self._children(page.root, _Place())]
        while stack:
            if step := next(stack[-1], None):
                stack.append(self._element(*step))
            else:
                stack.pop()

    def _children(self, node: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        for child in node.children or ():
            if child.name == "#text":
                for piece in self._pieces(child):
                    self._add(raised(piece, place.link) if place.is_raised else piece, place)
            elif child.name[0] not in "#!":
                yield child, place

    def _element(self, node: Any, above: _Place) -> Iterator[tuple[Any, _Place]]:
        tag, attributes = node.name, node.attrs
        sight = self._sighting.of(node, in_content=above.content, in_heading=above.within in _HEADINGS)
        if sight == Sight.IGNORED:
            return
        is_main = above.main or tag == "main" or attributes.get("role") == "main"
        target = attributes.get("href") or ""
        place = replace(
            above,
            sight=max(sight, above.sight),
            main=is_main,
            content=above.content or is_main or tag == "article",
            lists=above.lists + (tag in ("ul", "ol")),
            is_raised=above.is_raised or self._sighting.is_raised(node),
            link=target if target.startswith("#") else above.link,
        )
        self._anchors += [f"#{name}" for key in ("id", "name") if (name := attributes.get(key))]
        if place.sight != above.sight:  # what is skipped stands apart, and the block around it carries on
            around, self._block = self._block, None
            yield from self._shown(node, replace(place, within=""))
            self._block = around
        else:
            yield from self._shown(node, place)

    def _shown(self, node: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        tag, within = node.name, place.within
        if tag in ("ul", "ol"):
            self._label_items(node)
        is_inline = tag not in _BREAKS and tag not in _HEADINGS and tag not in ("li", "ul", "ol")
        # In a cell, or an item of a real list, a paragraph only leaves a space.
        runs_on = within == "td" or (tag in _BREAKS and tag != "table" and within == "li" and place.lists > 0)
        if tag == "br":
            self._line_break(node, place)
        elif is_inline or runs_on:
            self._space(place, not is_inline)
            yield from self._children(node, place)
            self._space(place, not is_inline)
        elif tag == "table" and _holds_data(node):
            yield from self._table(node, place)
        else:
            self._block = None
            if tag in _HEADINGS:
                self._start(Block("heading", depth=_HEADINGS[tag]), place)
            elif tag == "li":
                self._start(
                    Block("item", depth=max(place.lists, 1), label=self._labels.get(id(node), "")), place
                )
            elif tag == "dd" and self._text[node.origin_offset or 0 :][:3].lower() == "<tr":
                self._start(Block("row"), place)
                tag = "td"
            is_holder = tag in _HEADINGS or tag == "li" or (tag == "td" and node.name == "dd")
            yield from self._children(node, replace(place, within=tag if is_holder else ""))
            self._block = None

    def _table(self, table: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        rows: list[list[Cell]] = []
        for caption in (each for each in table.children if each.name == "caption"):
            yield caption, replace(place, within="")
        for row in (each for each in descendants(table) if each.name == "tr"):
            if self._sighting.of(row, in_content=True, in_heading=False) == Sight.IGNORED:
                continue
            rows.append([])
            for node in (each for each in row.children if each.name in ("td", "th")):
                self._block = cell = Block("row")
                yield node, replace(place, within="td")
                spans = _number(node, "rowspan", 1) or len(row.parent.children), _number(node, "colspan", 1)
                rows[-1].append(Cell(cell.cells[0], *spans, node.name == "th" or row.parent.name == "thead"))
        for block in table_blocks(rows):
            self._start(block, place)
        self._block = None

    def _label_items(self, node: Any) -> None:
        items = [each for each in node.children if each.name == "li"] if node.name == "ol" else []
        step = -1 if "reversed" in node.attrs else 1
        number = _number(node, "start", len(items) if step < 0 else 1) - step
        for item in items:
            number = _number(item, "value", number + step)
            self._labels[id(item)] = f"{counter(number, _LIST_STYLES.get(node.attrs.get('type'), ''))}."

    def _line_break(self, node: Any, place: _Place) -> None:
        rest = self._text[node.origin_offset or 0 :][:40].partition(">")[2]
        if place.within or not (
            MARKER.match(html.unescape(rest).lstrip()) or rest.lstrip().startswith("<br")
        ):
            self._space(place, True)
        else:
            self._block = None

    def _space(self, place: _Place, is_wanted: bool) -> None:
        if is_wanted:
            self._add(Piece(self._base + self._at, self._base + self._at, " "), place)

    def _start(self, block: Block, place: _Place) -> Block:
        self._block, block.is_skipped = block, place.sight != Sight.SEEN
        self.blocks.append((block, place.main))
        return block

    def _add(self, piece: Piece, place: _Place) -> None:
        if self._block or piece.words.strip():
            block = self._block or self._start(Block("paragraph"), place)
            block.cells[-1].append(piece)
            if piece.words.strip():
                block.anchors += self._anchors
                self._anchors = []

    def _pieces(self, node: Any) -> Iterator[Piece]:
        """The parser says only where a text starts. It has resolved entities, and dropped stray tags."""
        words, done = node.data, 0
        at = self._at if node.origin_offset is None else node.origin_offset
        while done < len(words) and (found := _SOURCE.match(self._text, at)):
            shown, at = html.unescape(found[0]) if found["entity"] else found[0], found.end()
            if shown == "\r" and not self._text.startswith("\n", at):
                shown = "\n"
            if words.startswith(shown.replace("\ufeff", " "), done):
                done, self._at = done + len(shown), at
                yield Piece(self._base + found.start(), self._base + at, shown)
            elif not found["tag"] and len(shown) > 1:  # the text ends inside this run, or began inside it
                rest = words[done:]
                if (start := shown.find(rest)) >= 0:
                    done, first = len(words), self._base + found.start() + start
                    yield Piece(first, first + len(rest), rest)
                else:
                    at = found.start() + 1
        if done < len(words):
            yield Piece(self._base + self._at, self._base + self._at, words[done:])


def _holds_data(table: Any) -> bool:
    """Old pages and emails lay themselves out with tables."""
    inside = list(descendants(table))
    widths = [sum(cell.name in ("td", "th") for cell in row.children) for row in inside if row.name == "tr"]
    is_layout = table.attrs.get("role") == "presentation" or any(
        each.name in ("table", "h1", "h2") for each in inside
    )
    return not is_layout and max(widths, default=0) > 1
