"""Tables with rules between their columns. pdfplumber finds the cells among the rules that PDFium read."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from onlyif.documents.pdf.drawing import MOST_SHAPES, Drawing
from onlyif.documents.pdf.lines import Box, Line, Word, around, is_value, top_down
from onlyif.documents.pdf.page import TURNED
from onlyif.documents.pdf.pairs import in_pairs
from onlyif.documents.pdf.rows import is_stored_by_cell, rows_of
from onlyif.documents.pdf.tables import Field, Row, Table, filled, has_values, is_bold, rows_under

SLACK = 3
MOST_CROSSINGS = 20_000
"""More rules than that cross in a chart or a map, where looking for cells would take minutes."""
NESTED = "the table has another table inside it"
CROWDED = "a cell of the table seems to hold several columns"


def ruled_tables(lines: list[Line], drawing: Drawing, before: Table | None) -> tuple[list[Table], list[Line]]:
    """The tables, and the lines that are in none. `before` is the table that ended the page before."""
    upright = [rule for rule in drawing.upright_rules() if rule.height > 5]
    goes_on = bool(upright) and before is not None and before.is_ruled  # though a column may now be empty
    if not (goes_on or any(_parts_words(rule, lines) for rule in upright)):
        return [], lines
    found: list[tuple[Box, Table]] = []
    for cells in sorted(_grids(upright, drawing.dividers), key=lambda cells: around(cells).width):
        whole = around(cells)
        table, rest = _table(_with_missing_rules(cells, lines), lines)
        if table and _is_table(table, before):
            for box, inner in found:
                if whole.encloses(box):
                    table.put_in_doubt(NESTED)
                    inner.put_in_doubt(NESTED)
            found.append((whole, table))
            lines = rest
    return [table for _, table in found], lines


def _parts_words(rule: Box, lines: Sequence[Line]) -> bool:
    """A frame around the page or a passage has no words outside it."""
    beside = [line for line in lines if rule.bottom < line.y < rule.top]
    return any(line.left < rule.left for line in beside) and any(line.right > rule.right for line in beside)


def _grids(upright: list[Box], level: list[Box]) -> Iterator[list[Box]]:
    """The cells of each table."""
    from pdfplumber import table as plumber

    def merged(boxes: list[Box]) -> Any:
        return plumber.merge_edges([_edge(box) for box in boxes], SLACK, SLACK, SLACK, SLACK)

    rules = [Box(e["x0"], -e["bottom"], e["x1"], -e["top"]) for e in merged([*upright, *level])]
    count = sum(rule.height > rule.width for rule in rules)
    if count * (len(rules) - count) > MOST_CROSSINGS or len(rules) > MOST_SHAPES:
        return
    for group in _joined_up(rules):
        left, bottom, right, top = around(group)
        # A table may be open at its sides, or where a page cuts it.
        outline = [Box(x, bottom, x, top) for x in (left, right)]
        outline += [Box(left, y, right, y) for y in (bottom, top)]
        crossings = plumber.edges_to_intersections(merged(group + outline), SLACK, SLACK)
        cells = [Box(a, -d, c, -b) for a, b, c, d in plumber.intersections_to_cells(crossings)]
        yield from _stacked(cells)


def _edge(box: Box) -> dict[str, Any]:
    """As pdfplumber has it, measuring downwards."""
    x, y = box.middle
    is_upright = box.height > box.width
    box = Box(x, box.bottom, x, box.top) if is_upright else Box(box.left, y, box.right, y)
    return {
        "orientation": "v" if is_upright else "h",
        "x0": box.left,
        "x1": box.right,
        "top": -box.top,
        "doctop": -box.top,
        "bottom": -box.bottom,
        "width": box.width,
        "height": box.height,
    }


def _joined_up(rules: list[Box]) -> list[list[Box]]:
    groups: list[list[Box]] = []
    for rule in rules:
        touching = [group for group in groups if any(rule.touches(each, SLACK) for each in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([rule, *(each for group in touching for each in group)])
    return [group for group in groups if len(group) > 1]


def _stacked(cells: list[Box]) -> Iterator[list[Box]]:
    """The cells of each run of rows. A page's frame, and the slivers between it and a table, are no cells."""
    cells = [cell for cell in cells if cell.width > 8 and cell.height > 5]
    large = [cell for cell in cells if cell.height > 40]
    frames = {
        cell for cell in large if any(cell.holds(*each.middle) for each in cells if each.top < cell.top)
    }
    stack: list[Box] = []
    bottom = float("inf")
    for cell in sorted(set(cells) - frames, key=lambda cell: (-cell.top, cell.left)):
        if stack and cell.top < bottom - 2 * SLACK:
            yield stack
            stack = []
        stack.append(cell)
        bottom = min(bottom, cell.bottom)
    if stack:
        yield stack


def _with_missing_rules(cells: list[Box], lines: Sequence[Line]) -> list[Box]:
    """Some styles rule the columns of every other row. A cell is cut if its words keep to those columns."""
    sides = sorted({cell.left for cell in cells})
    cut: list[Box] = []
    for cell in cells:
        inside = [x for x in sides if cell.left + SLACK < x < cell.right - SLACK]
        level = [line for line in lines if cell.bottom < line.y < cell.top] if inside else []
        runs = [run for line in level for run in line.runs if cell.left < run.left < cell.right]
        places = {(bisect_left(inside, run.left), bisect_left(inside, run.right)) for run in runs}
        # Words that could have run across the whole table, but wrap at a column, are in that column.
        is_wrapped = cell.left == sides[0] and cell.right > sides[-1] + SLACK and len(level) > 1
        if (len(places) > 1 or is_wrapped) and all(start == end for start, end in places):
            cut += [cell._replace(left=a, right=b) for a, b in pairwise([cell.left, *inside, cell.right])]
        else:
            cut.append(cell)
    return cut


def _table(cells: list[Box], lines: list[Line]) -> tuple[Table | None, list[Line]]:
    """And the lines outside it. A title or a passage that is boxed in above or below it is outside."""
    shared = [c for c in cells if any(o is not c and o.bottom < c.middle[1] < o.top for o in cells)]
    if not shared:
        return None, lines
    whole = around(shared)
    cells = [cell for cell in cells if whole.bottom < cell.middle[1] < whole.top]
    fields, rest = _sorted_into(cells, lines)
    xs = sorted({cell.left for cell in shared} | {whole.right})
    ys = sorted({cell.bottom for cell in cells} | {whole.top})
    rows: list[Row] = [[Field() for _ in xs[1:]] for _ in ys[1:]]
    for cell, own in fields.items():
        for row in rows[bisect_left(ys, cell.bottom) : bisect_left(ys, cell.top)]:
            for column in range(bisect_left(xs, cell.left), min(bisect_left(xs, cell.right), len(row))):
                row[column] = own
    rows = _without_slivers(rows[::-1])
    if not rows or len(xs) < 3:
        return None, lines
    rest += _title_in(rows[0])
    return Table(list(pairwise(xs)), _divided([row for row in rows if filled(row)]), is_ruled=True), rest


def _without_slivers(rows: list[Row]) -> list[Row]:
    """A stray edge makes a row that has nothing but a part of its neighbour."""
    kept: list[Row] = []
    for row in rows:
        if kept and set(filled(kept[-1])) <= set(filled(row)):
            kept[-1] = row
        elif not set(filled(row)) <= set(filled(kept[-1]) if kept else ()):
            kept.append(row)
    return kept


def _sorted_into(cells: list[Box], lines: list[Line]) -> tuple[dict[Box, Field], list[Line]]:
    """What each cell holds, and what none does."""
    held: dict[Box | None, list[Line]] = {cell: [] for cell in (*cells, None)}
    for line in lines:
        level = [cell for cell in cells if cell.bottom <= line.y + 0.25 * line.size < cell.top]
        for cell, words in groupby(line.words, key=partial(_home, level)):
            part = line.part(list(words))
            is_placed = cell is not None and part.doubt == TURNED  # its rules show where it belongs
            held[cell].append(replace(part, doubt=None) if is_placed else part)
    return {cell: Field(top_down(held[cell])) for cell in cells}, held[None]


def _home(cells: Sequence[Box], word: Word) -> Box | None:
    return next((cell for cell in cells if cell.left <= (word.left + word.right) / 2 < cell.right), None)


def _title_in(row: Row) -> list[Line]:
    """Takes a title in larger type out of the first cell of a header."""
    others = [line.size for each in filled(row[1:]) if each is not row[0] for line in each.lines]
    title = [line for line in row[0].lines[:-1] if others and line.size > 1.2 * max(others)]
    row[0].lines = [line for line in row[0].lines if line not in title]
    return title


def _is_table(table: Table, before: Table | None) -> bool:
    """Not if it is a page's columns with a rule between them, or if only some of its columns have rules."""
    crowded = [row for row in table.rows if any(_apart(each) for each in filled(row))]
    if len(crowded) > 1 and (2 * len(crowded) > len(table.rows) or crowded[0] is table.rows[0]):
        return False
    for row in crowded:
        if any(is_value(run.text) for each in filled(row) for run in _apart(each)):
            row[0].doubt = row[0].doubt or CROWDED
    if before and rows_under(table, before) is not None:
        return True
    if len(table.rows) == 1:
        return has_values(table.rows[0])
    return any(len(filled(row)) > 1 for row in table.rows)


def _apart(cell: Field) -> list[Line]:
    """The words in a cell that stand well apart from others. A number or a currency sign is no column."""
    pairs = [pair for line in cell.lines for pair in pairwise(line.runs)]
    for above, line in pairwise(cell.lines):  # cells of unequal height may be centred
        if above.y - line.y < 0.9 * line.size and (above.right < line.left or line.right < above.left):
            pairs.append((above, line) if above.left < line.left else (line, above))
    return [after for run, after in pairs if run.text not in "£$€" and not run.text.isdigit()]


def _divided(rows: list[Row]) -> list[Row]:
    """Cuts the rows in which several entries stand one under another, with no rule between them."""
    has_row_rules = sum(len(set(row)) > 1 and not is_bold(row) for row in rows) > 2
    divided: list[Row] = []
    for row in rows:
        is_merged = len(set(row)) < len(row) or any(
            other is not row and set(other) & set(row) for other in rows
        )
        columns = [each.lines for each in row]
        if is_merged or is_bold(row) or len(row[0].lines) < 2:
            divided.append(row)
        elif is_stored_by_cell(columns) or _is_stack_of_values(row, is_sure=has_row_rules):
            divided += rows_of(columns, [])
        else:
            divided += in_pairs(row, only_numbered=has_row_rules)
    return divided


def _is_stack_of_values(row: Row, *, is_sure: bool) -> bool:
    """Whether a cell has several figures, each with its own name beside it."""
    for cell in row[1:]:
        values = [line for line in cell.lines if is_value(line.text)]
        names = [name for name in row[0].lines if any(abs(name.y - each.y) < 2 for each in values)]
        if sum(not name.text[0].islower() for name in names) > (2 if is_sure else 1):
            return True
    return False
