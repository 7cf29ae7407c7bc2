"""A table found in a PDF, how it goes on over a page, and its blocks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from onlyif.documents.blocks import Block, Piece, loose_block
from onlyif.documents.markers import MARKER
from onlyif.documents.pdf.lines import Line, is_value, top_down

BORROWED_HEADER = "the table has no header of its own, so that of the table before it was used"
NO_HEADER = "the table seems to go on from an earlier one, but its columns do not match"
LONGEST_HEADER = 14
Span = tuple[float, float]


@dataclass(eq=False)
class Field:
    """A table's cell. One that is merged stands in each place that it covers."""

    lines: list[Line] = field(default_factory=list)
    doubt: str | None = None

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


Row = list[Field]


@dataclass
class Table:
    columns: list[Span]
    rows: list[Row]
    is_ruled: bool = False

    @property
    def lines(self) -> list[Line]:
        return [
            line for each in dict.fromkeys(each for row in self.rows for each in row) for line in each.lines
        ]

    def put_in_doubt(self, reason: str | None) -> None:
        for row in self.rows:
            for each in row:
                each.doubt = each.doubt or reason


def filled(row: Row) -> list[Field]:
    return [each for each in dict.fromkeys(row) if each.lines]


def is_bold(row: Row) -> bool:
    return len(filled(row)) > 0 and all(line.bold for each in filled(row) for line in each.lines)


def has_values(row: Row) -> bool:
    return any(is_value(each.text) for each in row[1:])


def may_be_header(row: Row) -> bool:
    """Not if it holds a sentence, or an item of a list."""
    return is_bold(row) or not any(
        len(each.text.split()) > LONGEST_HEADER
        or (each.text.endswith(".") and len(each.text.split()) > 3)
        or (MARKER.match(each.text) and len(each.text) > 3)
        for each in filled(row)
    )


def rows_under(table: Table, before: Table) -> list[Row] | None:
    """The table's rows in the columns of the table before it, if they fit."""
    homes: list[int | None] = []
    for left, right in before.columns:
        under = [
            number
            for number, (start, end) in enumerate(table.columns)
            if min(right, end) - max(left, start) > 0.5 * min(right - left, end - start)
        ]
        if len(under) > 1:
            return None
        homes.append(under[0] if under else None)
    if set(homes) - {None} != set(range(len(table.columns))) or table.is_ruled != before.is_ruled:
        return None
    return [[Field() if home is None else row[home] for home in homes] for row in table.rows]


def carry_on(before: Table, table: Table) -> bool:
    """Adds a table at the top of a page to the one that ended the page before, if it is a part of that."""
    rows = rows_under(table, before)
    if rows is None:
        if has_values(table.rows[0]) and not is_bold(table.rows[0]):
            table.put_in_doubt(NO_HEADER)
        return False
    repeated = 0
    for row, earlier in zip(rows, before.rows, strict=False):
        if _texts(row) != _texts(earlier):
            break
        repeated += 1
    if not repeated and _has_own_header(table, before):
        return False
    rows = rows[repeated:]
    if rows and _is_rest_of(rows[0], before.rows[-1]):
        for above, rest in dict(zip(before.rows[-1], rows.pop(0), strict=True)).items():
            above.lines, above.doubt = above.lines + rest.lines, above.doubt or rest.doubt
    for row in rows:
        if row[0].lines:
            break
        row[0] = before.rows[-1][0]
    before.rows += rows
    return True


def take_rest_of_cell(before: Table, lines: list[Line], floor: float) -> list[Line]:
    """A page may open with the end of one cell, such as a last exclusion. Gives the page's other lines."""
    taken: list[Line] = []
    column = None
    for line in top_down(line for line in lines if line.y > floor):
        home = _column_of(line, before)
        if not home or column not in (None, home) or len(line.runs) > 1:
            break
        column = home
        taken.append(line)
    if not column or not before.rows[-1][column].lines:
        return lines
    before.rows[-1][column].lines += taken
    return [line for line in lines if line.y < taken[-1].y - 0.5 * taken[-1].size]


def _column_of(line: Line, table: Table) -> int | None:
    """The one whose lines it is set like."""
    for row in table.rows:
        for column, cell in enumerate(row):
            if any(abs(line.left - each.left) < 2 and line.size == each.size for each in cell.lines):
                return column
    return None


def borrow_header(table: Table, before: Table) -> None:
    """For a ruled table that a title parts from the one that it goes on from."""
    alike = len(table.columns) == len(before.columns) and all(
        abs(own[0] - other[0]) < 8 for own, other in zip(table.columns, before.columns, strict=True)
    )
    if alike and table.is_ruled and is_bold(before.rows[0]) and not may_be_header(table.rows[0]):
        table.put_in_doubt(BORROWED_HEADER)
        table.rows.insert(0, before.rows[0])


def _texts(row: Row) -> list[str]:
    return [each.text for each in row]


def _has_own_header(table: Table, before: Table) -> bool:
    first = table.rows[0]
    if len(filled(first)) < 2 or has_values(first) or not may_be_header(first):
        return False
    if is_bold(before.rows[0]):
        return is_bold(first)
    return len(table.rows) > 1 and all(has_values(row) for row in (*table.rows[1:], before.rows[-1]))


def _is_rest_of(row: Row, above: Row) -> bool:
    """Whether a page's first row is the end of the one that the page before cut."""
    pairs = [(a, b) for a, b in zip(above, row, strict=True) if a.lines and b.lines]
    if any(is_value(a.text) and is_value(b.text) for a, b in pairs) or len(set(row)) < len(set(above)):
        return False
    is_numbered = above[0].text[:1].isdigit() and bool(MARKER.match(above[0].text))
    if not row[0].lines or (is_numbered and not row[0].text[0].isdigit()):
        return True
    return any(
        b.text[0].islower() and len(a.lines[-1].words) > 2 and not a.lines[-1].is_closed for a, b in pairs
    )


def blocks_of(table: Table, joined: Callable[[Sequence[Line]], str]) -> Iterator[Block]:
    """`joined` gives the words of a cell's lines."""
    rows = [row for row in table.rows if filled(row)]
    starts = [n for n in range(2, len(rows) - 1) if _starts_again(rows[n - 1], rows[n], rows[n + 1])]
    for start, end in pairwise([0, *starts, len(rows)]):
        yield from _blocks(rows[start:end], joined)


def _starts_again(above: Row, title: Row, header: Row) -> bool:
    """A title with a header under it starts another table."""
    is_header = is_bold(header) and len(filled(header)) > 1 and not has_values(header)
    return is_header and len(filled(title)) == 1 and len(filled(above)) > 1


def _blocks(rows: list[Row], joined: Callable[[Sequence[Line]], str]) -> Iterator[Block]:
    """Unlike in `grid.py`, there may be no header, and a sentence alone in a row keeps its column."""
    first = next((n for n, row in enumerate(rows) if len(set(row)) > 1), 0)
    header = rows[first : first + _header_rows(rows[first:])]
    words = {each: joined(each.lines) for row in rows for each in row}
    seen: set[Field] = set()
    for number, row in enumerate(rows):
        above = header[: max(number - first, 0)]
        if len(set(row)) == 1:
            block, above = loose_block("paragraph", words[row[0]]), []
        else:
            block = Block("row", [[Piece(0, 0, words[each])] for each in row])
        # "Limit | $500 | $900" under the plans' names is a rule, as well as a header.
        if len(above) == len(header) or has_values(row):
            for column in zip(*above, strict=True):
                block.header.append(" ".join(words[each].rstrip(":") for each in filled(list(column))))
        own = [each for each in filled(row) if each not in seen] or filled(row)
        block.page = own[0].lines[0].page
        fields = [each for part in (row, *above) for each in part]
        doubts = [each.doubt for each in fields] + [line.doubt for each in fields for line in each.lines]
        block.doubt = next(filter(None, doubts), None)
        seen.update(row)
        yield block


def _header_rows(rows: list[Row]) -> int:
    """How many there are. The row under a merged cell names each of its columns."""
    first = rows[0]
    stands_out = is_bold(first) and not all(map(is_bold, rows))
    # Years or ages may name the columns, under an empty corner.
    if not may_be_header(first) or (has_values(first) and filled(first[:1]) and not stands_out):
        return 0
    is_label = first[0].text.endswith(":") and not first[-1].text.endswith(":")
    if not stands_out and (is_label or is_value(first[0].text)):
        return 0
    count = 1
    for above, row in pairwise(rows[:-1]):
        is_divided = len(set(above)) < len(row) and len(set(row)) > len(set(above))
        is_named = is_bold(row) or row[0] is above[0] or not row[0].lines
        if not (is_divided and (is_named or not (stands_out or has_values(row)))):
            break
        count += 1
    return count
