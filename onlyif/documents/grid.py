"""The one model of a table. Readers give cells and their spans; this puts every value under its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from onlyif.documents.blocks import Block, Piece, words_of

MAX_COLUMNS = 200


@dataclass(eq=False)
class Cell:
    pieces: list[Piece]
    rows: int = 1
    columns: int = 1
    is_header: bool = False

    @property
    def words(self) -> str:
        return words_of([piece for piece in self.pieces if piece.mark is None])


def loose_cell(words: str) -> Cell:
    return Cell([Piece(0, 0, words)])


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
    grid = [row for row in _spread(rows) if any(cell.words for cell in row)]
    width = max((sum(bool(cell.words) for cell in set(row)) for row in grid), default=0)
    header: list[list[Cell]] = []
    seen: set[Cell] = set()
    in_body = False
    for number, row in enumerate(grid):
        filled = [cell for cell in dict.fromkeys(row) if cell.words]
        spans_all = len(filled) == 1 and row.count(filled[0]) == len(row)
        # A cell alone is a title, a group's name or a remark, unless it is a row with its values left out.
        if (
            len(filled) == 1
            and width > 1
            and (spans_all or not (header or in_body) or _is_sentence(filled[0]))
        ):
            if filled[0] not in seen:
                yield Block("paragraph", [filled[0].pieces])
        elif not in_body and _continues_header(row, header, is_last=number == len(grid) - 1):
            header.append(row)
            yield Block("row", _placed(row, seen))
        else:
            in_body = True
            names = [
                " ".join(dict.fromkeys(filter(None, (each.words for each in column))))
                for column in zip(*header, strict=True)
            ]
            yield Block("row", _placed(row, seen), header=names)
        seen.update(row)


def _spread(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
    """A cell stands in every place that it spans. All rows are equally long, and no column is empty."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in places[number]:
                column += 1
            spanned = range(column, column + max(min(cell.columns, MAX_COLUMNS - column), 1))
            for below in places[number : number + max(cell.rows, 1)]:
                below.update(dict.fromkeys(spanned, cell))
    filled = {cell for row in rows for cell in row if cell.words}
    used = sorted(
        {min(n for n in row if row[n] is cell) for row in places for cell in set(row.values()) & filled}
    )
    return [[row.get(column) or Cell([]) for column in used] for row in places]


def _is_sentence(cell: Cell) -> bool:
    return len(cell.words.split()) > 4 and cell.words.endswith(".")


def _continues_header(row: list[Cell], header: list[list[Cell]], *, is_last: bool) -> bool:
    if all(cell.is_header for cell in row if cell.words) and not (header and is_last):
        return True
    has_figures = any(re.match(r"[£$€]?[0-9][0-9,.]*(?:%| [a-z]+)?$", cell.words) for cell in row[1:])
    # Under a header that spans columns comes the row that names each.
    return not has_figures and (not header or (len(set(header[-1])) < len(row) and not is_last))


def _placed(row: list[Cell], seen: set[Cell]) -> list[list[Piece]]:
    """A spanning cell's words stand once in the document. Its copies take no room there."""
    own = [cell not in seen and cell not in row[:n] for n, cell in enumerate(row)]
    at = next(
        (cell.pieces[0].start for cell, is_own in zip(row, own, strict=True) if is_own and cell.pieces), 0
    )
    cells = []
    for cell, is_own in zip(row, own, strict=True):
        cells.append(cell.pieces if is_own else [Piece(at, at, cell.words)])
        at = cell.pieces[-1].end if is_own and cell.pieces else at
    return cells
