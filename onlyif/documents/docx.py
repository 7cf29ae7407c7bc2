"""Word files as they show: numbering, tables, text boxes and notes, with tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

from onlyif.documents.blocks import Block, Piece, loose_block, words_of
from onlyif.documents.docx_numbering import Numbering, W, bullet_sign, value
from onlyif.documents.docx_tabs import Typed, lines_in, with_tab_tables
from onlyif.documents.docx_text import ON, Text, picture_in
from onlyif.documents.grid import Cell, as_one_cell, table_blocks
from onlyif.documents.markers import MARKER, Nesting, looks_like_heading
from onlyif.documents.symbols import TICK, UNLABELLED_ICON, with_doubts

_WRAPPERS = {f"{W}{tag}" for tag in ("sdt", "sdtContent", "ins", "moveTo", "customXml")}


def docx_blocks(data: bytes) -> list[Block]:
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(io.BytesIO(data))
    parts: dict[str, list[Any]] = {}
    for link in document.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("numbering", "footnotes", "endnotes", "header", "footer", "comments"):
            parts.setdefault(kind, []).append(parse_xml(link.target_part.blob))
    text = Text(document.styles.element)
    reader = _Reader(text, Numbering(parts.get("numbering", [parse_xml("<none/>")])[0]))
    blocks = list(reader.blocks(document.element.body))
    marked = {piece.mark for block in blocks for cell in block.cells for piece in cell}
    for note in (note for kind in ("footnotes", "endnotes") for part in parts.get(kind, ()) for note in part):
        if (key := f"{note.tag} {note.get(f'{W}id')}") in marked:
            blocks.append(Block("paragraph", [list(text.pieces(note))], anchors=[key]))
    margins = (part for kind in ("header", "footer", "comments") for part in parts.get(kind, ()))
    skipped = [*(list(text.pieces(part)) for part in margins), text.hidden]
    return with_doubts(blocks) + [Block("paragraph", [pieces], is_skipped=True) for pieces in skipped]


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """Children, through content controls and tracked insertions."""
    for child in element:
        if child.tag in _WRAPPERS:
            yield from _within(child, *tags)
        elif child.tag in [W + tag for tag in tags]:
            yield child


class _Reader:
    def __init__(self, text: Text, numbering: Numbering) -> None:
        self._text, self._numbering = text, numbering
        self._nesting = Nesting(tolerance=100)

    def blocks(self, body: Any) -> Iterator[Block]:
        return with_tab_tables(self._typed(body))

    def _typed(self, body: Any) -> Iterator[Typed]:
        waiting: list[Any] = []
        after_blank = False
        for element in _within(body, "p", "tbl"):
            if element.tag == f"{W}p":
                found = list(self._paragraph(element, after_blank))
            else:
                found = [Typed(block) for block in self._table(element)]
            boxes, self._text.boxes, after_blank = self._text.boxes, [], not found
            if found and found[0].block.kind != "item":  # a text box waits for the end of its list
                yield from (Typed(block) for box in waiting for block in self.blocks(box))
                waiting = []
            yield from found
            waiting += boxes
        yield from (Typed(block) for box in waiting for block in self.blocks(box))

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [
            (row, list(_within(row, "tc"))) for row in _within(table, "tr") if value(row, "trPr/del") is None
        ]
        if self._is_a_frame([cells for _, cells in rows]):
            yield from (block for _, cells in rows for cell in cells for block in self.blocks(cell))
            return
        grid, above = list[list[Cell]](), dict[int, Cell]()
        for row, cells in rows:
            column = int(value(row, "trPr/gridBefore") or 0)
            grid.append([Cell([], columns=column)] if column else [])
            for cell in cells:
                span = int(value(cell, "tcPr/gridSpan") or 1)
                if value(cell, "tcPr/vMerge") in ("", "continue") and column in above:
                    above[column].rows += 1
                elif value(cell, "tcPr/hMerge") in ("", "continue") and grid[-1]:
                    grid[-1][-1].columns += span
                else:
                    own = above[column] = self._cell(cell, is_corner=not above)
                    own.columns, own.is_header = span, value(row, "trPr/tblHeader") in ON
                    grid[-1].append(own)
                column += span
        yield from table_blocks(grid)

    def _is_a_frame(self, rows: list[list[Any]]) -> bool:
        """Boxes around text, or a page that is laid out with a table and holds the real ones."""
        if all(len(cells) == 1 for cells in rows):
            return True
        holders = [n for n, cells in enumerate(rows) for cell in cells if list(_within(cell, "tbl"))]
        if not holders:
            return False
        paragraphs = (each for cells in rows[1:] for cell in cells for each in _within(cell, "p"))
        return holders[0] == 0 or any(self._heading_level(each) for each in paragraphs)

    def _cell(self, element: Any, *, is_corner: bool) -> Cell:
        self._nesting.close()
        inside: list[Typed] = []
        for child in _within(element, "p", "tbl"):
            if child.tag == f"{W}p":
                inside += self._paragraph(child, in_cell=True)
            else:
                inside += map(Typed, self._table(child))
        self._nesting.close()
        cell = as_one_cell(list(with_tab_tables(inside)))
        picture = None if cell.is_filled else picture_in(element)
        if picture is not None and not is_corner:  # the corner is where a logo goes
            cell.pieces.append(Piece(0, 0, picture or UNLABELLED_ICON))
        return cell

    def _heading_level(self, paragraph: Any) -> int | None:
        owners = self._text.with_styles(paragraph, "pPr/pStyle")
        if named := re.search(r"heading ([1-9])|^title", _style_names(owners)):
            return int(named[1] or 0) + 1
        outline = _inherited(owners, "pPr/outlineLvl")
        return int(outline) + 2 if outline and outline != "9" else None

    def _paragraph(self, paragraph: Any, after_blank: bool = False, in_cell: bool = False) -> Iterator[Typed]:
        pieces, owners = list(self._text.pieces(paragraph)), self._text.with_styles(paragraph, "pPr/pStyle")
        words = words_of([piece for piece in pieces if piece.mark is None])
        list_id = _inherited(owners, "pPr/numPr/numId") or ""
        level = int(_inherited(owners, "pPr/numPr/ilvl") or 0)
        definition = self._numbering.levels.get(list_id, {}).get(level)
        # A struck-out clause keeps its number; one that was deleted with tracking does not.
        is_numbered = definition is not None and value(paragraph, "pPr/rPr/del") is None
        label = self._numbering.next_label(list_id, level) if is_numbered else ""
        sign = bullet_sign(definition) if is_numbered else ""
        if in_cell and not words and not any(each.text for each in paragraph.iter(f"{W}t")):
            # A column of numbers, or of ticks, may be an empty list.
            yield Typed(Block("paragraph", [[Piece(0, 0, label or sign), *pieces]]))
        if not words or _style_names(owners).startswith("toc"):
            return
        if sign and sign != TICK:  # a tick is often mere decoration, and changes nothing where it is not
            pieces.insert(0, Piece(0, 0, f"{sign} "))
        if definition is not None:
            owners.insert(1, definition)
        margin = _inherited(owners, "pPr/ind", "left") or _inherited(owners, "pPr/ind", "start")
        indent, heading_level = float(margin or 360 * level), self._heading_level(paragraph)
        runs = [run for run in paragraph.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
        is_bold = bool(runs) and all(value(run, "rPr/b") in ON for run in runs)
        title = [Piece(0, 0, f"{label} "), *pieces]
        if heading_level:
            block = Block("heading", [title], heading_level)
        elif is_bold and looks_like_heading(words):
            block = Block("heading", [title], 11 + (definition is not None))
        elif definition is not None and value(definition, "numFmt") != "none":
            block = Block("item", [pieces], self._nesting.depth(indent + 300 * level, label), label)
        elif not in_cell and (marker := MARKER.match(words)):
            depth = self._nesting.depth(indent, marker[0].strip())
            block = loose_block("item", words[marker.end() :], depth, marker["label"] or "")
            block.cells[0] += [piece for piece in pieces if piece.mark is not None]
        else:
            block = Block("paragraph", [pieces])
        if block.kind != "item":
            self._nesting.close()
        has_tabs = any("\t" in piece.words for piece in pieces)
        is_typed = not heading_level and definition is None and (has_tabs or block.kind != "item")
        yield Typed(block, lines_in(pieces) if is_typed else (), after_blank)


def _inherited(owners: list[Any], path: str, attribute: str = "val") -> str | None:
    return next((found for owner in owners if (found := value(owner, path, attribute))), None)


def _style_names(owners: list[Any]) -> str:
    return " ".join(value(owner, "name") or "" for owner in owners[1:]).lower()
