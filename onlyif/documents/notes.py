"""Takes footnote marks out of the text, and puts each note straight after the rule that it marks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from onlyif.documents.blocks import Block, Piece, words_of

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(SUPERSCRIPTS, "0123456789")
_RAISED = str.maketrans("0123456789", SUPERSCRIPTS)
_MARKS = re.compile(r"[\[(]?(?:[0-9]{1,3}|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})(?: ?, ?[0-9]{1,3})*[\])]?")
_TYPED = re.compile(rf"[{SUPERSCRIPTS}]+|[†‡]+")
_TAKES_A_POWER = re.compile(r"(?:(?:\b|[0-9])(?:[kcm]?m|ft|yd)|[×x] ?10)$")
_NOTES_HEADING = re.compile(r"(?i)(?:foot|end)?notes?:?")


def raised(piece: Piece, key: str | None = None) -> Piece:
    """Superscript text, as a mark if it can be one: the "st" of "1st" cannot. `key` is where it links to."""
    words = piece.words.strip()
    return piece._replace(mark=key or words.strip("[]()")) if _MARKS.fullmatch(words) else piece


def as_superscript(text: str) -> str:
    """The same for a format that is read as bare text. A mark that is no number becomes a dagger."""
    if not _MARKS.fullmatch(text):
        return text
    return "\u200b".join(re.findall(r"[0-9]+", text)).translate(_RAISED) or "†"


def with_notes(blocks: Iterable[Block]) -> list[Block]:
    placed = [replace(block, cells=[list(_marks_in(cell)) for cell in block.cells]) for block in blocks]
    keys = [list(_keys(block)) for block in placed]
    homes: dict[str, list[int]] = {}
    for number, block in enumerate(placed):
        for key in keys[number]:
            homes.setdefault(key, []).append(number)
        block.cells = [
            [piece for piece in cell if piece.mark is None or piece is not _opening(block)]
            for cell in block.cells
        ]
    under_notes = False
    for number, block in enumerate(placed):
        under_notes = bool(_NOTES_HEADING.fullmatch(block.words)) or (under_notes and block.kind != "heading")
        if under_notes and block.label:
            homes.setdefault(block.label.strip("()."), []).append(number)
    # Marks may start again on each page, so a mark's note is the next of its name.
    notes = [
        [
            home
            for key in _marked(block)
            for home in [each for each in homes.get(key, ()) if each > number][:1]
        ]
        for number, block in enumerate(placed)
    ]
    moved = {home for each in notes for home in each}
    result, waiting = list[Block](), list[int]()

    def flush() -> None:
        result.extend(
            replace(_bare(placed[n]), kind="paragraph", label="", is_note=True)
            for n in dict.fromkeys(waiting)
        )
        waiting.clear()

    for number, block in enumerate(placed):
        if number not in moved:
            if block.kind not in ("item", "row"):  # a note waits for the end of its list or table
                flush()
            result.append(_bare(block))
            waiting += notes[number]
    flush()
    return result


def _marks_in(cell: list[Piece]) -> Iterator[Piece]:
    before = ""
    for piece in (part for each in cell for part in _split_at_typed_marks(each)):
        if (
            piece.mark is not None
            and piece.words.translate(_LOWERED).isdigit()
            and _TAKES_A_POWER.search(before)
        ):
            piece = Piece(piece.start, piece.end, piece.words.translate(_RAISED))
        before = (before + piece.words)[-8:]
        yield piece


def _split_at_typed_marks(piece: Piece) -> Iterator[Piece]:
    start, is_literal = 0, len(piece.words) == piece.end - piece.start

    def part(first: int, last: int, mark: str | None = None) -> Piece:
        span = (piece.start + first, piece.start + last) if is_literal else (piece.start, piece.end)
        return Piece(*span, piece.words[first:last], mark)

    for found in _TYPED.finditer(piece.words) if piece.mark is None else ():
        yield part(start, found.start())
        yield part(*found.span(), found[0].translate(_LOWERED))
        start = found.end()
    yield part(start, len(piece.words)) if start else piece


def _opening(block: Block) -> Piece | None:
    return next((piece for piece in block.cells[0] if piece.mark is not None or piece.words.strip()), None)


def _keys(block: Block) -> Iterator[str]:
    """The names by which the block may be a note."""
    if block.kind in ("paragraph", "item"):
        yield from block.anchors
        if (opening := _opening(block)) and opening.mark is not None:
            yield from (opening.mark, words_of([opening]))


def _marked(block: Block) -> list[str]:
    return [
        key.strip() for cell in block.cells for piece in cell if piece.mark for key in piece.mark.split(",")
    ]


def _bare(block: Block) -> Block:
    return replace(block, cells=[[piece for piece in cell if piece.mark is None] for cell in block.cells])
