"""The one model of a table. Readers give cells and their spans; this puts every value under its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from onlyif.documents.blocks import Block, Piece, words_of

MAX_COLUMNS = 200
_VALUE = re.compile(r"[£$€]?[0-9][0-9,.]*(?:[%pkm]| [a-z]+)?|[✓✔✗✘☑☒☐]")


@dataclass(eq=False)
class Cell:
    pieces: list[Piece]
    rows: int = 1
    columns: int = 1
    is_header: bool = False
    doubt: str | None = None
    """Why it may have been misread, which then holds for its row."""
    inner: list[Block] = field(default_factory=list)
    """The rows of a table inside it."""

    @property
    def words(self) -> str:
        return words_of([piece for piece in self.pieces if piece.mark is None])

    @property
    def is_filled(self) -> bool:
        return bool(self.words or self.inner)


def loose_cell(words: str) -> Cell:
    return Cell([Piece(0, 0, words)])


def as_one_cell(blocks: Sequence[Block]) -> Cell:
    """Paragraphs and lists run on, each item behind its number or bullet. A table stays a table."""
    rows = [number for number, block in enumerate(blocks) if block.kind == "row"]
    start, end = (rows[0], rows[-1] + 1) if rows else (0, 0)
    cell, after_item = Cell([], inner=list(blocks[start:end])), False
    for block in (*blocks[:start], *blocks[end:]):
        if not any(piece.words.strip() or piece.mark for piece in block.cells[0]):
            continue
        gap = " "
        if after_item and not cell.words.endswith((".", ",", ";", ":", " or", " and")):
            cell.pieces, gap = _trimmed(cell.pieces), "; "
        if block.kind == "item":
            gap += f"{block.label or ('•' if block.depth <= 1 else '◦')} "
        at = block.cells[0][0].start
        cell.pieces += [Piece(at, at, gap), *block.cells[0]]
        cell.doubt, after_item = cell.doubt or block.doubt, block.kind == "item"
    return cell


def _trimmed(pieces: list[Piece]) -> list[Piece]:
    """Without the white space at their end."""
    last = max(number for number, piece in enumerate(pieces) if piece.words.strip() or piece.mark)
    start, end, words, mark = pieces[last]
    is_literal = end - start == len(words)
    return [
        *pieces[:last],
        Piece(start, start + len(words.rstrip()) if is_literal else end, words.rstrip(), mark),
    ]


def table_blocks(rows: Sequence[Sequence[Cell]]) -> Iterator[Block]:
    grid = [row for row in _spread(rows) if any(cell.is_filled for cell in row)]
    width = max((sum(cell.is_filled for cell in set(row)) for row in grid), default=0)
    header: list[list[Cell]] = []
    seen: set[Cell] = set()
    in_body = False
    for number, row in enumerate(grid):
        filled = [cell for cell in dict.fromkeys(row) if cell.is_filled]
        spans_all = len(filled) == 1 and row.count(filled[0]) == len(row)
        below = grid[number + 1 : number + 2]
        has_table = any(cell.inner for cell in row)
        doubt = next((cell.doubt for cells in (row, *header) for cell in cells if cell.doubt), None)
        # A cell alone is a title, a group's name or a remark, unless it is a row with its values left out.
        if (
            len(filled) == 1
            and width > 1
            and (spans_all or not (header or in_body) or _is_sentence(filled[0]))
        ):
            if filled[0] not in seen:
                yield Block("paragraph", [filled[0].pieces], doubt=doubt)
                yield from filled[0].inner
        elif not (in_body or has_table) and _continues_header(row, header, below):
            if header and _names_a_gap(row, header[-1], below):
                header[-1] = _over_its_gaps(header[-1])
            header.append(row)
            yield Block("row", _placed(row, seen), doubt=doubt)
        else:
            in_body = True
            names = [
                " ".join(dict.fromkeys(filter(None, (each.words for each in column))))
                for column in zip(*header, strict=True)
            ]
            if has_table:
                yield from _with_inner_rows(row, names, seen)
            else:
                yield Block("row", _placed(row, seen), header=names, doubt=doubt)
        seen.update(row)


def tables_in(rows: Sequence[Sequence[Cell]]) -> Iterator[list[int]]:
    """The row numbers of each table on a sheet. A title or a header after an empty row starts a new one."""
    table: list[int] = []
    for is_filled, group in groupby(range(len(rows)), key=lambda n: any(cell.words for cell in rows[n])):
        run = list(group)
        if is_filled and not any(_has_digits(cell) for cell in rows[run[0]][1:]):
            yield table
            table = []
        table += run
    yield table


def split_at(separator: str, pieces: list[Piece]) -> list[list[Piece]]:
    """The cells of a row that was typed as one line."""
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        if separator not in piece.words:
            cells[-1].append(piece)
            continue
        start = piece.start
        for number, words in enumerate(piece.words.split(separator)):
            if number:
                cells.append([])
            cells[-1].append(Piece(start, start + len(words), words))
            start += len(words) + 1
    return cells


def _with_inner_rows(row: list[Cell], names: list[str], seen: set[Cell]) -> Iterator[Block]:
    """A row for each row of a table in a cell, with the outer row's other cells, and under both headers."""
    names = names or [""] * len(row)
    for holder in dict.fromkeys(cell for cell in row if cell.inner):
        column = row.index(holder)
        before = [n for n in range(column + 1) if row[n].words]
        after = [n for n in range(column + 1, len(row)) if row[n].words and row[n] is not holder]
        has_header = any(block.header for block in holder.inner)
        for block in holder.inner:
            inner = [Cell(pieces) for pieces in block.cells]
            cells = [*(row[n] for n in before), *inner, *(row[n] for n in after)]
            own = [f"{names[column]} {name}".strip() for name in block.header or [""] * len(inner)]
            header = [*(names[n] for n in before), *own, *(names[n] for n in after)]
            is_header = has_header and block.kind == "row" and not block.header
            yield Block("row", _placed(cells, seen), header=[] if is_header else header, doubt=block.doubt)
            seen.update(cells)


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
    filled = {cell for row in rows for cell in row if cell.is_filled or cell.doubt}
    used = sorted(
        {min(n for n in row if row[n] is cell) for row in places for cell in set(row.values()) & filled}
    )
    return [[row.get(column) or Cell([]) for column in used] for row in places]


def _is_sentence(cell: Cell) -> bool:
    return len(cell.words.split()) > 4 and cell.words.endswith(".")


def _continues_header(row: list[Cell], header: list[list[Cell]], below: list[list[Cell]]) -> bool:
    if all(cell.is_header for cell in row if cell.words) and (below or not header):
        return True
    if any(_VALUE.fullmatch(cell.words) for cell in row[1:]):
        return False
    if not header:
        return True
    # Under a header that spans columns comes the row that names each.
    return bool(below) and (len(set(header[-1])) < len(row) or _names_a_gap(row, header[-1], below))


def _names_a_gap(row: list[Cell], above: list[Cell], below: list[list[Cell]]) -> bool:
    """A CSV file has no spans: a header over several columns of figures leaves all but the first empty."""
    for column in range(1, len(row)):
        is_named_here = not above[column].words and row[column].words and not _has_digits(row[column])
        if is_named_here and below and _has_digits(below[0][column]):
            return True
    return False


def _over_its_gaps(header: list[Cell]) -> list[Cell]:
    cells = header[:1]
    for cell in header[1:]:
        cells.append(cell if cell.words else cells[-1])
    return cells


def _has_digits(cell: Cell) -> bool:
    return any(character.isdigit() for character in cell.words)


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
