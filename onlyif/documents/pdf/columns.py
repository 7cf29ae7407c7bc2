"""Puts a page's lines in reading order. Text that stands side by side is a table, or columns read in turn."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from onlyif.documents.markers import MARKER
from onlyif.documents.pdf.gutters import Stretch, as_table_only, stretch_at
from onlyif.documents.pdf.lines import LARGER, Box, Line, Word, as_one, is_marker, is_value, levels, top_down
from onlyif.documents.pdf.pairs import UNPAIRED, in_pairs, pairing
from onlyif.documents.pdf.rows import is_stored_by_cell, rules_across
from onlyif.documents.pdf.tables import Field, Table, filled, is_bold, may_be_header, rows_under
from onlyif.documents.pdf.unruled import ACROSS_COLUMNS, unruled_table

SCATTERED = "the passage is set out in columns that could not be read as a table"
_CLAUSE = re.compile(r"[A-Z]?[0-9]{1,3}(?:\.[0-9]{1,3})*[A-Z]?\.?")
Part = Line | Table
Found = tuple[int, int, list[Part]]
"""The rows of the page that something takes up, and what they hold."""


def in_reading_order(
    lines: Sequence[Line], tables: Sequence[Table], dividers: Sequence[Box], before: Table | None = None
) -> list[Part]:
    """`tables` are the page's ruled ones, and `before` is the table that ended the page before."""
    stand_ins = [_stand_in(table, number) for number, table in enumerate(tables)]
    parts = _Order(tables, dividers, before).read([*lines, *stand_ins])
    for table in [part for part in parts if isinstance(part, Table)]:
        if all(each.doubt == ACROSS_COLUMNS for row in table.rows for each in row):
            parts = _with_its_strays_doubted(table, parts)
    return parts


def _with_its_strays_doubted(table: Table, parts: list[Part]) -> list[Part]:
    """Where a table's columns were not made out, what is stored in its midst was torn from it."""
    orders = [line.order for line in table.lines]
    own = range(min(orders), max(orders) + 1)
    return [
        _doubted(part, SCATTERED) if isinstance(part, Line) and part.order in own else part for part in parts
    ]


class _Order:
    def __init__(self, tables: Sequence[Table], dividers: Sequence[Box], before: Table | None) -> None:
        self._tables, self._dividers, self._before = tables, dividers, before

    def read(self, lines: Sequence[Line]) -> list[Part]:
        rows = levels(lines)
        parts: list[Part] = []
        done = seed = 0
        while seed < len(rows):
            found = None
            for stretch in stretch_at(rows, seed, done):
                if found := self._side_by_side(stretch):
                    break
            if found:
                start, end, own = found
                parts += self._plain(rows[done:start]) + own
                done = seed = end
            else:
                seed += 1
        return parts + self._plain(rows[done:])

    def _side_by_side(self, stretch: Stretch) -> Found | None:
        left, right = stretch.sides()
        if _is_numbering(top_down(left), top_down(right)):
            return None
        has_table = any(line.table is not None for line in (*left, *right))
        columns = stretch.as_columns_only()
        if has_table or _are_passages(left, right) or _are_passages(*columns.sides()):
            paired = None if has_table else self._in_rows(stretch) or self._paired(columns)
            if paired or not all(columns.sides()):
                return paired
            return columns.start, columns.end, self._in_turn(*columns.sides())
        stretch = as_table_only(stretch)
        table = unruled_table(stretch.lines, self._dividers)
        if table is None:
            return None
        if _has_side_headings(table):
            return stretch.start, stretch.end, _under_side_headings(table)
        if self._goes_on(table, stretch) or sum(len(filled(row)) > 1 for row in table.rows) > 1:
            return stretch.start, stretch.end, [table]
        if len(table.rows) == 1 and sum(len(each.lines) > 1 for each in table.rows[0]) > 1:
            lines = [replace(line, doubt=SCATTERED) for line in table.lines]
            return stretch.start, stretch.end, list(lines)
        return None

    def _goes_on(self, table: Table, stretch: Stretch) -> bool:
        return self._before is not None and stretch.start == 0 and rows_under(table, self._before) is not None

    def _in_rows(self, stretch: Stretch) -> Found | None:
        """Passages are a table's cells if they are stored row by row, or if rules part their rows."""
        stretch = as_table_only(stretch)
        has_rows = is_stored_by_cell(stretch.sides()) or len(rules_across(stretch.lines, self._dividers)) > 1
        table = unruled_table(stretch.lines, self._dividers) if has_rows else None
        if table is None or len(table.rows) < 2:
            return None
        if _has_side_headings(table):
            return stretch.start, stretch.end, _under_side_headings(table)
        if any(_has_heading(each.lines) for row in table.rows for each in row):
            return None
        pairs = [row for row in table.rows if len(filled(row)) > 1]
        has_header = pairs[:1] == table.rows[:1] and may_be_header(pairs[0])
        is_table = has_header or len(pairs) > 2 or self._goes_on(table, stretch)
        return (stretch.start, stretch.end, [table]) if is_table else None

    def _paired(self, stretch: Stretch) -> Found | None:
        """Two columns of passages are a table if each passage was set beside another."""
        if not all(stretch.sides()):
            return None
        inner = stretch.from_its_first_pair()
        left, right = map(top_down, inner.sides())
        if not (left and right):
            return None
        header = [_header_of(left), _header_of(right)]
        if not all(header) or abs(left[0].y - right[0].y) > left[0].size:
            header = [[], []]
        body = [left[len(header[0]) :], right[len(header[1]) :]]
        if _are_running_text(*body):
            return None
        found = pairing(*body)
        if found.misses > 1 / 3:
            return None
        rows = [[Field(lines) for lines in header]] if header[0] else []
        rows += in_pairs([Field(lines) for lines in body])
        table = Table(
            [(min(e.left for e in side), max(e.right for e in side)) for side in (left, right)], rows
        )
        is_named = is_bold(rows[0]) or (bool(header[0]) and not found.misses)
        has_header = is_named and left[0].size < 1.25 * left[-1].size  # larger ones are two headings
        is_meant = found.is_meant and len(rows) > 2
        if self._goes_on(table, inner) or is_meant or (found.cuts and has_header):
            return inner.start, inner.end, [table]
        if (len(found.cuts) > 1 and not found.misses) or (found.cuts and found.is_meant):
            parts = self._in_turn(*stretch.sides())
            return stretch.start, stretch.end, [_doubted(part, UNPAIRED) for part in parts]
        return None

    def _in_turn(self, left: list[Line], right: list[Line]) -> list[Part]:
        """The right column is moved under the left one, so that a list keeps its depth across them."""
        parts: list[Part] = []
        margin = min(line.left for line in left)
        for side in (left, right):
            shift, edge = margin - min(line.left for line in side), max(line.right for line in side)
            if not any(line.text[0].islower() for line in side):  # no line shows where the column ends
                edge = max(edge, min(line.left for line in right) - shift)
            for part in self.read(side):
                if isinstance(part, Line):
                    words = [w._replace(left=w.left + shift, right=w.right + shift) for w in part.words]
                    parts.append(replace(part, words=words, edge=(part.edge or edge) + shift))
                else:
                    part.columns = [(start + shift, end + shift) for start, end in part.columns]
                    parts.append(part)
        return parts

    def _plain(self, rows: Sequence[list[Line]]) -> list[Part]:
        parts: list[Part] = []
        for level in rows:
            parts += [self._tables[line.table] for line in level if line.table is not None]
            if own := [line for line in level if line.table is None]:
                line = as_one(own)
                wide = sum(after.left - run.right > 2.5 * line.size for run, after in pairwise(line.runs))
                is_scattered = wide > 1 or any(run.words[0].opens_cell for run in line.runs[1:])
                parts.append(_doubted(line, SCATTERED) if is_scattered else line)
        return parts


def _stand_in(table: Table, number: int) -> Line:
    """A ruled table takes its turn as one line that is as wide as it is."""
    first = max(table.lines, key=lambda line: line.y)
    word = Word("Table", table.columns[0][0], table.columns[-1][1], min(line.size for line in table.lines))
    return Line(first.page, first.y, [word], first.order, table=number)


def _doubted(part: Part, reason: str) -> Part:
    return replace(part, doubt=part.doubt or reason) if isinstance(part, Line) else part


def _is_numbering(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """Whether all that stands on the left is the bullets or the clause numbers of what is on the right."""
    if all(is_marker(line.text) for line in left):
        return True
    if not all(is_marker(line.text) or _CLAUSE.fullmatch(line.text) for line in left):
        return False
    return _flows(right) or all(len(line.words) > 4 for line in right)


def _flows(lines: Sequence[Line]) -> bool:
    """Whether it is sentences that run from line to line, or a list."""
    runs = [run for line in lines for run in line.runs]
    items = sum(is_marker(run.words[0].text) and len(run.words) > 1 for run in runs)
    wrapped = sum(run.text[0].islower() for run in runs)
    is_wordy = sum(len(run.words) for run in runs) >= 3.5 * len(runs)
    return 2 * items > len(runs) or (is_wordy and wrapped + items >= 0.25 * len(runs))


def _are_passages(left: list[Line], right: list[Line]) -> bool:
    """Rather than the cells of a table."""
    if not (left and right):
        return False
    sides = [top_down(left), top_down(right)]
    first, second = sorted((left, right), key=lambda side: side[0].order)
    is_in_turn = max(line.order for line in first) <= min(line.order for line in second)
    if is_in_turn and all(map(_has_heading, sides)):  # though one may have a table in it
        return True
    values = sum(is_value(run.text) for line in sides[1] for run in line.runs)
    if 4 * values > len(sides[1]) and not (values == 1 and _flows(sides[1])):
        return False
    if all(map(_flows, sides)):
        return True
    # What is stored one column after the other, and does not line up, was written to be read so.
    unmatched = min(
        sum(all(abs(line.y - each.y) > 1.5 for each in other) for line in side) / len(side)
        for side, other in (sides, sides[::-1])
    )
    return is_in_turn and len(sides[0]) > 2 and (unmatched > 0.4 or _flows(sides[0]))


def _are_running_text(left: Sequence[Line], right: Sequence[Line]) -> bool:
    """No table has a sentence that runs from one column into the next, or headings in its cells."""
    if not (left and right):
        return True
    runs_on = right[0].text[0].islower() and not left[-1].is_closed
    has_columns = any(4 * sum(len(line.runs) > 1 for line in side) > len(side) for side in (left, right))
    return runs_on or _has_heading(right) or has_columns


def _header_of(lines: Sequence[Line]) -> list[Line]:
    """A short first line that does not run on, or the first two if they are bold."""
    first = lines[0]
    if len(lines) < 2 or MARKER.match(first.text) or first.text.endswith(".") or len(first.words) > 8:
        return []
    if first.bold:
        is_wrapped = lines[1].bold and len(lines) > 2 and first.y - lines[1].y < 1.4 * first.size
        return list(lines[:2]) if is_wrapped else [first]
    is_short = first.right < max(line.right for line in lines) - 3 * first.size
    return [first] if is_short and not lines[1].text[0].islower() else []


def _has_heading(lines: Sequence[Line]) -> bool:
    """Then it is a column of text, and no cell."""
    sizes = [line.size for line in lines]
    return len(sizes) > 1 and max(sizes) > LARGER * median(sizes)


def _has_side_headings(table: Table) -> bool:
    """Terms or titles in bold, each with its passage beside it, and no header."""
    if len(table.columns) != 2 or is_bold(table.rows[0]):
        return False
    names, passages = ([line for row in table.rows for line in row[n].lines] for n in (0, 1))
    is_long = len(table.rows[0][1].text.split()) > 5
    return is_long and all(line.bold for line in names) and _flows(passages)


def _under_side_headings(table: Table) -> list[Part]:
    parts: list[Part] = []
    for name in dict.fromkeys(row[0] for row in table.rows):
        edge = max((line.right for line in name.lines), default=0)
        parts += [replace(line, edge=edge) for line in name.lines]
        parts += [
            line for row in table.rows if row[0] is name and row[1] is not name for line in row[1].lines
        ]
    return parts
