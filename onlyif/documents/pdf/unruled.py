"""Tables whose columns are told apart only by the space between them."""

from collections.abc import Sequence
from itertools import pairwise

from onlyif.documents.pdf.lines import Box, Line, as_one, levels
from onlyif.documents.pdf.pairs import in_pairs
from onlyif.documents.pdf.rows import rows_of
from onlyif.documents.pdf.tables import Row, Span, Table, filled, has_values

ACROSS_COLUMNS = "it is not clear which of the table's columns some of its words belong to"


def unruled_table(lines: Sequence[Line], dividers: Sequence[Box]) -> Table | None:
    rows = [[run for line in level for run in line.runs] for level in levels(lines)]
    columns, strays = _columns([as_one(row).runs for row in rows])
    if len(columns) < 2:
        return None
    placed: list[list[Line]] = [[] for _ in columns]
    spans: dict[float, list[list[int]]] = {}
    for run in (run for row in rows for run in row):
        for part in _cut(run, columns):
            under = _under(part, columns) or [_nearest(part, columns)]
            placed[under[0]].append(part)
            if len(under) > 1 or any(part.left == each.left and part.y == each.y for each in strays):
                spans.setdefault(part.y, []).append(under)
    table = Table(columns, rows_of(placed, dividers))
    for row in table.rows:
        for y in {line.y for each in row for line in each.lines} & spans.keys():
            for under in spans[y]:
                _merge(row, under)
    if len(table.rows) == 2 and len(set(table.rows[1])) == len(columns):  # a header over one tall row
        table.rows[1:] = in_pairs(table.rows[1])
    crossing = sum(any(each.doubt == ACROSS_COLUMNS for each in row) for row in table.rows)
    if crossing > 1:
        table.put_in_doubt(ACROSS_COLUMNS)  # the columns themselves may be wrong
    _fill_down(table.rows)
    return table


def _columns(rows: list[list[Line]]) -> tuple[list[Span], list[Line]]:
    """The fullest rows show where they are. Also the words that stand between two."""
    columns: list[Span] = []
    for row in sorted(rows, key=lambda row: -len(row)):
        for run in row:
            under = _under(run, columns)
            if not under:
                columns = sorted([*columns, (run.left, run.right)])
            elif len(under) == 1:
                left, right = columns[under[0]]
                columns[under[0]] = (min(left, run.left), max(right, run.right))
    # A header on the left of its column may not reach the figures on its right.
    taken = [{under[0] for run in row if len(under := _under(run, columns)) == 1} for row in rows]
    apart = [any({n, n + 1} <= row for row in taken) for n in range(len(columns) - 1)]
    stray = [n for n in range(1, len(columns) - 1) if not (apart[n - 1] or apart[n])]
    strays = [run for row in rows for run in row if _under(run, columns) in [[n] for n in stray]]
    merged = columns[:1]
    for number, column in enumerate(columns[1:], 1):
        if number in stray:
            continue
        if apart[number - 1] or number - 1 in stray:
            merged.append(column)
        else:
            merged[-1] = (merged[-1][0], column[1])
    return merged, strays


def _under(run: Line, columns: Sequence[Span]) -> list[int]:
    return [n for n, (left, right) in enumerate(columns) if run.left < right and run.right > left]


def _nearest(run: Line, columns: Sequence[Span]) -> int:
    distances = [max(left - run.right, run.left - right) for left, right in columns]
    return distances.index(min(distances))


def _cut(run: Line, columns: Sequence[Span]) -> list[Line]:
    """A wide cell leaves only a narrow gap before the next, whose first word then starts with its column."""
    starts = [columns[n][0] for n in _under(run, columns)[1:]]
    if not starts:
        return [run]
    parts = [[run.words[0]]]
    for before, word in pairwise(run.words):
        is_apart = word.left - before.right > 0.5 * word.size and any(
            before.right < x < word.right for x in starts
        )
        if is_apart or any(abs(word.left - x) < 1 for x in starts):
            parts.append([])
        parts[-1].append(word)
    return [run.part(words) for words in parts]


def _merge(row: Row, under: list[int]) -> None:
    """With no rules, how far a merged cell reaches is a guess. A group's name in the first column is not."""
    cell = row[under[0]]
    if under[0] == 0 and len(filled(row)) == 1:
        row[:] = [cell] * len(row)
        return
    cell.doubt = ACROSS_COLUMNS
    for column in under[1:]:
        if not row[column].lines:
            row[column] = cell


def _fill_down(rows: list[Row]) -> None:
    """A first cell that spans rows is printed once."""
    for above, row in pairwise(rows[1:] if not has_values(rows[0]) else rows):
        if not row[0].lines and len(set(above)) > 1:
            row[0] = above[0]
