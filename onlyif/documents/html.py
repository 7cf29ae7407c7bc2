"""The main content of a page or fragment, as a browser would show it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from justhtml import JustHTML

from onlyif.documents.blocks import Block, Piece
from onlyif.documents.grid import Cell, as_one_cell, split_at, table_blocks
from onlyif.documents.html_icons import is_icon
from onlyif.documents.html_nodes import (
    attribute,
    has_text,
    is_element,
    is_undisplayed,
    item_labels,
    number_in,
    tag_of,
)
from onlyif.documents.html_sight import Sight, Sighting
from onlyif.documents.html_source import Source
from onlyif.documents.html_tables import cells_of, holds_data, rows_of
from onlyif.documents.markers import MARKER
from onlyif.documents.notes import raised
from onlyif.documents.symbols import TICK, UNLABELLED_ICON, UNREAD_EQUATION, from_font, with_doubts

_BREAKS = {"p", "div", "section", "article", "main", "blockquote", "pre", "dd", "dl", "details", "figure"}
_BREAKS |= {"hr", "body", "caption", "figcaption", "address", "form", "fieldset", "header", "footer", "aside"}
_BREAKS |= {"center", "table", "tr", "td", "th"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7, "summary": 7}
_STACKED_MATHS = {"mfrac", "msup", "msub", "msubsup", "msqrt", "mroot", "munderover", "mtable"}
_FONT = re.compile(r"""font-family\s*:\s*["']?([^,;"']+)""")
_HIDDEN_ROWS = "the table has hidden rows, which were not read and may still apply"
_UNREAD_BULLET = "an entry of a list has an icon with no label, which may say that it does not apply"
_HIDDEN_SECTION = "hidden text under a heading or a button was not read, though a click may show it"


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
    in_cell: bool = False
    font: str | None = None
    under: int = 0
    """The level of the title of the panel that this is in. The panel's own headings rank below it."""


def looks_like_html(text: str) -> bool:
    opening = r"<(?:!doctype|\?xml|html|head|body|main|div|p|h[1-6]|ul|ol|li|table|tr|section|article|meta)\b"
    starts = re.match(rf"\ufeff?\s*(?:<!--.*?-->\s*)?{opening}", text, re.IGNORECASE | re.DOTALL)
    is_markdown = re.search(r"^(?:#{1,6}|[-*]) \w", text, re.MULTILINE) and "<html" not in text[:2000].lower()
    return bool(starts) and not is_markdown


def html_blocks(text: str, offset: int = 0) -> list[Block]:
    reader = _Reader(text, offset)
    found = list(_with_words(reader.blocks))
    has_main = any(in_main and not block.is_skipped for block, in_main in found)
    blocks, rows = list[Block](), list[list[Cell]]()
    for block, in_main in found:
        if block.kind == "row" and len(block.cells) == 1:
            rows.append([Cell(pieces) for pieces in split_at("|", block.cells[0])])
            continue
        block.is_skipped |= has_main and not in_main
        blocks += [*table_blocks(rows), _as_typed(block)]
        rows = []
    return [*with_doubts([*blocks, *table_blocks(rows)]), *reader.unread]


def _with_words(blocks: list[tuple[Block, bool]]) -> Iterator[tuple[Block, bool]]:
    """The end of a panel has no words, and passes to the next block that is read."""
    closes = None
    for block, in_main in blocks:
        if block.words.strip(" |"):
            if not block.is_skipped:
                block.closes, closes = closes, None
            yield block, in_main
        elif block.closes is not None:
            closes = min(block.closes, closes or block.closes)


def _as_typed(block: Block) -> Block:
    """A list typed into paragraphs."""
    if block.kind == "paragraph" and (marker := MARKER.match(block.cells[0][0].words.lstrip())):
        start, end, words, _ = block.cells[0][0]
        skipped = len(words) - len(words.lstrip()) + marker.end()
        block.cells[0][0] = Piece(min(start + skipped, end) if words[skipped:] else end, end, words[skipped:])
        block.kind, block.depth, block.label = "item", 1, marker["label"] or ""
    return block


class _Reader:
    """Each method yields the children to read next, so that no depth of tags can overflow the stack."""

    def __init__(self, text: str, offset: int) -> None:
        self.blocks: list[tuple[Block, bool]] = []
        self.unread: list[Block] = []
        self._source = Source(text, offset)
        self._block: Block | None = None
        self._anchors: list[str] = []
        self._labels: dict[int, str] = {}
        self._unread_entries: set[int] = set()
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
                for piece in self._source.pieces(child):
                    if place.font or place.in_cell:
                        piece = piece._replace(words=from_font(piece.words, place.font))
                    self._add(raised(piece, place.link) if place.is_raised else piece, place)
            elif is_element(child):
                yield child, place

    def _element(self, node: Any, above: _Place) -> Iterator[tuple[Any, _Place]]:
        tag, attributes, panels = node.name, node.attrs, self._sighting.panels
        if is_icon(node):
            self._icon(node, above)
            return
        is_title = panels.is_title(node)
        in_heading = above.within in (*_HEADINGS, "title") or (is_title and above.in_cell)
        sight = self._sighting.of(node, in_content=above.content, in_heading=in_heading)
        if sight == Sight.IGNORED or (is_title and not above.in_cell):  # it is read with its panel
            return
        if sight > above.sight and panels.may_open(node):
            self.unread.append(Block.unread(_HIDDEN_SECTION))
        family = _FONT.search(attribute(node, "style"))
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
            font=family[1].strip() if family else attributes.get("face") or above.font,
        )
        self._anchors += [f"#{name}" for key in ("id", "name") if (name := attributes.get(key))]
        if place.sight != above.sight:  # what is skipped stands apart, and the block around it carries on
            around, self._block = self._block, None
            yield from self._shown(node, replace(place, within=""))
            self._block = around
        elif (title := panels.title_of(node)) and not place.in_cell:
            yield from self._panel(node, title, place)
        else:
            yield from self._shown(node, place)

    def _panel(self, panel: Any, title: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        """Its button or tab is its heading, wherever that stands."""
        level = place.under + _HEADINGS["summary"]
        self._start(Block("heading", depth=level), place)
        yield from self._children(title, replace(place, within="title"))
        self._block = None
        yield from self._shown(panel, replace(place, within="", under=level))
        self._start(Block("paragraph", closes=level), place)
        self._block = None

    def _icon(self, icon: Any, place: _Place) -> None:
        if place.within == "title":
            return
        words = self._sighting.icons.beside_words(icon, in_entry=place.in_cell or place.within == "li")
        is_bullet = words == TICK and not place.in_cell and not (self._block and self._block.words)
        if words and not is_bullet:
            self._add_in_place_of(icon, words, place)

    def _add_in_place_of(self, node: Any, words: str, place: _Place) -> None:
        self._space(place, True)
        self._add(self._source.in_place_of(node, words), place)
        self._space(place, True)

    def _shown(self, node: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        tag, within = tag_of(node), place.within
        if tag in _STACKED_MATHS:
            self._add_in_place_of(node, UNREAD_EQUATION, place)
        if tag == "ol":
            self._labels |= item_labels(node)
        if tag in ("ul", "ol"):
            self._unread_entries |= self._sighting.icons.unread_entries(node)
        is_inline = tag not in _BREAKS and tag not in _HEADINGS and tag not in ("li", "ul", "ol")
        # In a row of one line, a title or an item of a real list, a paragraph only leaves a space.
        in_item = within == "li" and place.lists > 0
        runs_on = within in ("td", "title") or (in_item and tag in _BREAKS and tag != "table")
        if tag == "br":
            self._line_break(node, place)
        elif is_inline or runs_on:
            self._space(place, not is_inline)
            yield from self._children(node, place)
            self._space(place, not is_inline)
        elif tag == "table" and holds_data(node):
            yield from self._table(node, place)
        else:
            self._block = None
            if tag in _HEADINGS:
                self._start(Block("heading", depth=place.under + _HEADINGS[tag]), place)
            elif tag == "li":
                item = Block("item", depth=max(place.lists, 1), label=self._labels.get(id(node), ""))
                item.doubt = _UNREAD_BULLET if id(node) in self._unread_entries else None
                self._start(item, place)
            elif tag == "dd" and self._source.markup_at(node, 3).lower() == "<tr":
                self._start(Block("row"), place)
                tag = "td"
            is_holder = tag in _HEADINGS or tag == "li" or (tag == "td" and node.name == "dd")
            yield from self._children(node, replace(place, within=tag if is_holder else ""))
            self._block = None

    def _table(self, table: Any, place: _Place) -> Iterator[tuple[Any, _Place]]:
        rows: list[list[Cell]] = []
        for caption in (each for each in table.children if each.name == "caption"):
            yield caption, replace(place, within="")
        doubt = None
        for row in rows_of(table):
            self._block = None
            if self._sighting.is_hidden_row(row):
                doubt = _HIDDEN_ROWS if has_text(row) else doubt
                yield row, replace(place, sight=Sight.SKIPPED, within="td")
            elif self._sight_in_table(row) != Sight.IGNORED:
                rows.append([])
                for node in cells_of(row):
                    yield from self._cell(node, rows, place)
        for block in table_blocks(rows):
            block.doubt = block.doubt or doubt
            self._start(block, place)
        self._block = None

    def _sight_in_table(self, node: Any) -> Sight:
        return self._sighting.of(node, in_content=True, in_heading=False)

    def _cell(self, node: Any, rows: list[list[Cell]], place: _Place) -> Iterator[tuple[Any, _Place]]:
        """Adds it to the last row."""
        first, self._block = len(self.blocks), None
        yield node, replace(place, within="", lists=0, in_cell=True)
        own, self.blocks[first:] = [block for block, _ in self.blocks[first:]], []
        is_skipped = place.sight != Sight.SEEN
        cell = as_one_cell([block for block in own if block.is_skipped == is_skipped])
        skipped = [block for block in own if block.is_skipped != is_skipped]
        if words := self._icon_for(node, cell, is_corner=rows == [[]]):
            cell.pieces = [self._source.in_place_of(node, words)]
            skipped = [block for block in skipped if block.words != words]
        self.blocks += [(block, place.main) for block in skipped]
        group = node.parent.parent
        cell.rows = number_in(node, "rowspan", 1) or len(group.children)
        cell.columns = number_in(node, "colspan", 1)
        cell.is_header = tag_of(node) == "th" or group.name == "thead"
        if not is_undisplayed(node):  # the cells after it close up
            rows[-1].append(cell)

    def _icon_for(self, node: Any, cell: Cell, *, is_corner: bool) -> str:
        """What a cell says that has no words, or only a sign."""
        if cell.inner or any(map(str.isalnum, cell.words)) or self._sight_in_table(node) != Sight.SEEN:
            return ""
        if cell.words:
            return self._sighting.icons.label_in(node)
        words = self._sighting.icons.in_place_of_words(node)
        return "" if is_corner and words == UNLABELLED_ICON else words  # the corner is where a logo goes

    def _line_break(self, node: Any, place: _Place) -> None:
        rest = self._source.markup_at(node, 40).partition(">")[2]
        if place.within or not (
            MARKER.match(html.unescape(rest).lstrip()) or rest.lstrip().startswith("<br")
        ):
            self._space(place, True)
        else:
            self._block = None

    def _space(self, place: _Place, is_wanted: bool) -> None:
        if is_wanted:
            self._add(self._source.space(), place)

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
