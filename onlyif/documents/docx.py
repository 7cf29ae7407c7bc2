"""Word files as they show: numbering, tables, text boxes and notes, with tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

from onlyif.documents.blocks import Block, Piece, loose_block, words_of
from onlyif.documents.docx_numbering import Numbering, W, value
from onlyif.documents.grid import Cell, table_blocks
from onlyif.documents.markers import MARKER, Nesting, looks_like_heading
from onlyif.documents.notes import raised

_FALLBACK = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a copy, for old programs
)
_NOT_TEXT = {f"{W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "instrText", "sdtPr")} | {_FALLBACK}
_WRAPPERS = {f"{W}{tag}" for tag in ("sdt", "sdtContent", "ins", "moveTo", "customXml")}
_CHARACTERS = {f"{W}tab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_ON = ("", "1", "true", "on")


def docx_blocks(data: bytes) -> list[Block]:
    import docx
    from docx.oxml import parse_xml

    document = docx.Document(io.BytesIO(data))
    parts: dict[str, list[Any]] = {}
    for link in document.part.rels.values():
        kind = link.reltype.rpartition("/")[2]
        if kind in ("numbering", "footnotes", "endnotes", "header", "footer", "comments"):
            parts.setdefault(kind, []).append(parse_xml(link.target_part.blob))
    reader = _Reader(document.styles.element, Numbering(parts.get("numbering", [parse_xml("<none/>")])[0]))
    blocks = list(reader.blocks(document.element.body))
    marked = {piece.mark for block in blocks for cell in block.cells for piece in cell}
    for note in (note for kind in ("footnotes", "endnotes") for part in parts.get(kind, ()) for note in part):
        if (key := f"{note.tag} {note.get(f'{W}id')}") in marked:
            blocks.append(Block("paragraph", [list(reader.pieces(note))], anchors=[key]))
    margins = (part for kind in ("header", "footer", "comments") for part in parts.get(kind, ()))
    skipped = [*(list(reader.pieces(part)) for part in margins), reader.hidden]
    return blocks + [Block("paragraph", [pieces], is_skipped=True) for pieces in skipped]


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """Children, through content controls and tracked insertions."""
    for child in element:
        if child.tag in _WRAPPERS:
            yield from _within(child, *tags)
        elif child.tag in [W + tag for tag in tags]:
            yield child


class _Reader:
    def __init__(self, styles: Any, numbering: Numbering) -> None:
        self.hidden: list[Piece] = []
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._numbering = numbering
        self._nesting = Nesting(tolerance=100)
        self._boxes: list[Any] = []

    def blocks(self, body: Any) -> Iterator[Block]:
        waiting: list[Any] = []
        for element in _within(body, "p", "tbl"):
            blocks = list(self._paragraph(element) if element.tag == f"{W}p" else self._table(element))
            boxes, self._boxes = self._boxes, []
            if blocks and blocks[0].kind != "item":  # a text box waits for the end of its list
                yield from (block for box in waiting for block in self.blocks(box))
                waiting = []
            yield from blocks
            waiting += boxes
        yield from (block for box in waiting for block in self.blocks(box))

    def pieces(self, element: Any, paragraph: Any = None) -> Iterator[Piece]:
        if element.tag == f"{W}txbxContent":
            self._boxes.append(element)
        elif element.tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
            yield Piece(0, 0, "", f"{element.tag.removesuffix('Reference')} {element.get(f'{W}id')}")
        elif element.tag == f"{W}t" or element.tag in _CHARACTERS:
            yield Piece(0, 0, _CHARACTERS.get(element.tag) or element.text or "")
        elif element.tag not in _NOT_TEXT:
            paragraph = element if element.tag == f"{W}p" else paragraph
            inside = [piece for child in element for piece in self.pieces(child, paragraph)]
            yield from self._as_shown(inside, element, paragraph) if element.tag == f"{W}r" else inside
            yield from [Piece(0, 0, " ")] * (element.tag == f"{W}p")

    def _as_shown(self, pieces: list[Piece], run: Any, paragraph: Any) -> list[Piece]:
        owners = [*self._with_styles(run, "rPr/rStyle"), *self._with_styles(paragraph, "pPr/pStyle")[1:]]

        def setting(name: str) -> str | None:
            return next(
                (found for owner in owners if (found := value(owner, f"rPr/{name}")) is not None), None
            )

        if setting("vanish") in _ON:
            self.hidden += pieces
        if any(setting(name) in _ON for name in ("vanish", "strike", "dstrike")):
            return []
        is_raised = setting("vertAlign") == "superscript"
        return [raised(piece) if is_raised and piece.mark is None else piece for piece in pieces]

    def _with_styles(self, element: Any, path: str) -> list[Any]:
        """The element, its style, and the styles that that is based on."""
        owners, style = [element], None if element is None else self._styles.get(value(element, path))
        while style is not None and style not in owners:
            owners.append(style)
            style = self._styles.get(value(style, "basedOn"))
        return owners

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [
            (row, list(_within(row, "tc"))) for row in _within(table, "tr") if value(row, "trPr/del") is None
        ]
        if (
            all(len(cells) == 1 for _, cells in rows) or table.find(f".//{W}tbl") is not None
        ):  # boxes around text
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
                    above[column] = Cell(
                        list(self.pieces(cell)), 1, span, value(row, "trPr/tblHeader") in _ON
                    )
                    grid[-1].append(above[column])
                column += span
        yield from table_blocks(grid)

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        pieces, owners = list(self.pieces(paragraph)), self._with_styles(paragraph, "pPr/pStyle")
        words = words_of([piece for piece in pieces if piece.mark is None])
        names = " ".join(value(owner, "name") or "" for owner in owners[1:]).lower()

        def inherited(path: str, attribute: str = "val") -> str | None:
            return next((found for owner in owners if (found := value(owner, path, attribute))), None)

        list_id, level = inherited("pPr/numPr/numId") or "", int(inherited("pPr/numPr/ilvl") or 0)
        definition = self._numbering.levels.get(list_id, {}).get(level)
        # A struck-out clause keeps its number; one that was deleted with tracking does not.
        is_numbered = definition is not None and value(paragraph, "pPr/rPr/del") is None
        label = self._numbering.next_label(list_id, level) if is_numbered else ""
        if not words or names.startswith("toc"):
            return
        owners[1:1] = [] if definition is None else [definition]
        indent = float(inherited("pPr/ind", "left") or inherited("pPr/ind", "start") or 360 * level)
        outline, named = inherited("pPr/outlineLvl"), re.search(r"heading ([1-9])|^title", names)
        runs = [run for run in paragraph.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
        title = [Piece(0, 0, f"{label} "), *pieces]
        if named or (outline and outline != "9"):
            block = Block("heading", [title], (int(named[1] or 0) if named else int(outline or 0) + 1) + 1)
        elif looks_like_heading(words) and all(value(run, "rPr/b") in _ON for run in runs):
            block = Block("heading", [title], 11 + (definition is not None))
        elif definition is not None and value(definition, "numFmt") != "none":
            block = Block("item", [pieces], self._nesting.depth(indent + 300 * level, label), label)
        elif marker := MARKER.match(words):
            depth = self._nesting.depth(indent, marker[0].strip())
            block = loose_block("item", words[marker.end() :], depth, marker["label"] or "")
            block.cells[0] += [piece for piece in pieces if piece.mark is not None]
        else:
            block = Block("paragraph", [pieces])
        if block.kind != "item":
            self._nesting.close()
        yield block
