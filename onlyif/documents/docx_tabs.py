"""Tables that were typed as paragraphs, with tabs between the columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from onlyif.documents.blocks import Block, Piece
from onlyif.documents.grid import Cell, split_at, table_blocks
from onlyif.documents.markers import MARKER

LONGEST_HEADER = 10
_UNEVEN = "the table is laid out with tabs, and its columns do not line up"
_CLAUSE_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)*")
_UNDERLINE = re.compile(r"[-_=—– ]{3,}")

Line = list[Cell]
"""What stands between one tab and the next, which may be nothing."""


class Typed(NamedTuple):
    """A block, and the lines of it that could instead be rows: none for a styled heading or a real list."""

    block: Block
    lines: Sequence[Line] = ()
    after_blank: bool = False

    @property
    def has_columns(self) -> bool:
        return any(_is_row(_filled(line)) for line in self.lines)


def lines_in(pieces: list[Piece]) -> list[Line]:
    lines = [[Cell(part) for part in split_at("\t", line)] for line in split_at("\n", pieces)]
    return [line for line in lines if _filled(line)]


def with_tab_tables(given: Iterable[Typed]) -> Iterator[Block]:
    paragraphs = list(given)
    table: list[Typed] = []
    for number, paragraph in enumerate(paragraphs):
        if table and not _goes_on(table, paragraph, paragraphs[number + 1 : number + 2]):
            yield from _table(table)
            table = []
        if table or paragraph.has_columns:
            table.append(paragraph)
        else:
            yield paragraph.block
    yield from _table(table)


def _goes_on(table: Sequence[Typed], paragraph: Typed, following: Sequence[Typed]) -> bool:
    if paragraph.has_columns:
        if not _may_open_a_table(_filled(table[0].lines[0])):  # as where a memo's "Subject:" comes before it
            return not _is_header(paragraph, following)
        is_set_apart = paragraph.after_blank and len(table) > 1 and not table[-1].after_blank
        return not is_set_apart or _has_figures(paragraph.lines[0])
    # A line with no columns may be a cell that wraps, the name of a group of rows, or a ruled line.
    if len(paragraph.lines) != 1 or _is_prose(paragraph.block.words):
        return False
    is_wrapped_cell = _places(paragraph.lines[0])[0] > _places(table[-1].lines[-1])[0]
    return is_wrapped_cell or _are_figures(following) or bool(_UNDERLINE.fullmatch(paragraph.block.words))


def _is_header(paragraph: Typed, following: Sequence[Typed]) -> bool:
    line = paragraph.lines[0]
    return _may_open_a_table(_filled(line)) and not _has_figures(line) and _are_figures(following)


def _are_figures(paragraphs: Sequence[Typed]) -> bool:
    return any(each.has_columns and _has_figures(each.lines[0]) for each in paragraphs)


def _filled(line: Line) -> Line:
    return [cell for cell in line if cell.words]


def _is_row(cells: Line) -> bool:
    """A tab also follows the number of a clause, or a bullet."""
    if len(cells) != 2:
        return len(cells) > 2
    first, second = (cell.words for cell in cells)
    if _CLAUSE_NUMBER.fullmatch(first) or MARKER.fullmatch(f"{first}  "):
        return first[0].isdigit() and first[-1].isdigit() and not _is_prose(second)
    return True


def _is_prose(words: str) -> bool:
    return len(words.split()) > LONGEST_HEADER or (len(words.split()) > 3 and words.endswith((".", ";", ":")))


def _has_figures(line: Line) -> bool:
    return any(character.isdigit() for cell in _filled(line)[1:] for character in cell.words)


def _table(paragraphs: Sequence[Typed]) -> Iterator[Block]:
    lines = [line for each in paragraphs for line in each.lines]
    lines = [line for line in lines if not _UNDERLINE.fullmatch(" ".join(cell.words for cell in line))]
    tabbed = [line for line in lines if len(_filled(line)) > 1]
    if len(tabbed) < 2 or not _may_open_a_table(_filled(tabbed[0])):
        yield from (each.block for each in paragraphs)
        return
    rows, lines_up = _in_columns(lines)
    for block in table_blocks(rows):
        block.doubt = None if lines_up else _UNEVEN
        yield block


def _may_open_a_table(cells: Line) -> bool:
    """Not a memo's "To:" and "From:", numbered clauses, or terms beside their definitions."""
    if len(cells) == 2 and _CLAUSE_NUMBER.fullmatch(cells[0].words) and cells[1].words[0].isalpha():
        return False
    is_memo = cells[0].words.endswith(":") and not cells[-1].words.endswith(":")
    return not is_memo and not any(_is_prose(cell.words) for cell in cells)


def _in_columns(lines: Sequence[Line]) -> tuple[list[Line], bool]:
    """The rows, and whether every value's column is certain."""
    width = max(len(_filled(line)) for line in lines)
    full = [_places(line) for line in lines if len(_filled(line)) == width]
    # Where one tab always leads to the next column, two of them leave a cell empty.
    columns = list(range(full[0][0], full[0][0] + width))
    is_one_tab_each = all(places == columns for places in full)
    rows, lines_up = list[Line](), True
    for number, line in enumerate(lines):
        cells, places = _filled(line), _places(line)
        if len(cells) == width:
            rows.append(cells)
        elif len(cells) == 1 and places[0] <= columns[0]:
            rows.append([Cell(cells[0].pieces, columns=width)])
        elif number == 0 and len(cells) == width - 1 and places[0] > columns[0]:  # nothing over the row names
            rows.append([Cell([]), *cells])
        elif is_one_tab_each and places[0] == columns[0] and places[-1] <= columns[-1]:
            rows.append(line[columns[0] : columns[-1] + 1])
        else:
            rows.append(cells)
            lines_up = False
    return rows, lines_up


def _places(line: Line) -> list[int]:
    return [number for number, cell in enumerate(line) if cell.words]
