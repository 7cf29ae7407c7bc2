"""Tells a table's next row from the wrapped end of the one above, where no rule is drawn between them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from onlyif.documents.pdf.lines import LARGER, Box, Line, is_marker, is_value, levels, top_down
from onlyif.documents.pdf.tables import Field, Row

UNEVEN_ROWS = "it is not clear where the table's rows begin and end"


class _Level(NamedTuple):
    """What each column has on one baseline."""

    y: float
    size: float
    parts: dict[int, Line]

    @property
    def is_bold(self) -> bool:
        return all(line.bold for line in self.parts.values())

    @property
    def values(self) -> set[int]:
        return {column for column, line in self.parts.items() if column and is_value(line.text)}


def is_stored_by_cell(columns: Sequence[Sequence[Line]]) -> bool:
    """Word processors and browsers store a table row by row, and each cell whole before the next."""
    stored = sorted((line.order, column, line.y) for column, lines in enumerate(columns) for line in lines)
    moves = [(b[1] - a[1], b[2] - a[2]) for a, b in pairwise(stored)]
    goes_up = any(across > 0 and rise > 3 for across, rise in moves)
    returns = [rise for across, rise in moves if across < 0]
    return goes_up and stored[0][1] == 0 and len(returns) > 0 and all(rise < 0 for rise in returns)


def _stored_rows(columns: dict[Line, int]) -> dict[Line, int]:
    """A row ends where the file goes back to an earlier column."""
    stored = sorted(columns, key=lambda line: (line.order, columns[line]))
    rows = {stored[0]: 0}
    for before, line in pairwise(stored):
        rows[line] = rows[before] + (columns[line] < columns[before])
    return rows


def rows_of(columns: Sequence[Sequence[Line]], dividers: Sequence[Box]) -> list[Row]:
    reader = _Rows(columns, dividers)
    rows: list[list[_Level]] = []
    unsure: set[int] = set()
    for number, level in enumerate(reader.levels):
        starts = reader.starts_row(number, rows[-1], is_first=len(rows) == 1) if rows else True
        if starts is None:
            unsure.add(len(rows) - 1)
        if starts:
            rows.append([level])
        else:
            rows[-1].append(level)
    return [_as_row(row, len(columns), UNEVEN_ROWS if n in unsure else None) for n, row in enumerate(rows)]


def _as_row(own: Sequence[_Level], columns: int, doubt: str | None) -> Row:
    return [Field([each.parts[n] for each in own if n in each.parts], doubt) for n in range(columns)]


class _Rows:
    def __init__(self, columns: Sequence[Sequence[Line]], dividers: Sequence[Box]) -> None:
        homes = {line: column for column, lines in enumerate(columns) for line in top_down(lines)}
        self.levels = [
            _Level(level[0].y, level[0].size, {homes[line]: line for line in level})
            for level in levels(homes)
        ]
        self._stored_rows = _stored_rows(homes) if is_stored_by_cell(columns) else {}
        self._edges = [max((line.right for line in lines), default=0) for lines in columns]
        heights = rules_across(list(homes), dividers)
        pairs = list(pairwise(self.levels))
        self._is_ruled = [False] + [any(b.y + 0.5 * b.size < y < a.y for y in heights) for a, b in pairs]
        self._steps = [0.0] + [(a.y - b.y) / b.size for a, b in pairs]
        self._tightest = min([step for step in self._steps if step > 0.95] + [1.45])
        loose = sum(self._is_loose(n) for n in range(2, len(self.levels)))
        ruled = sum(self._is_ruled[2:])
        self._has_row_rules = ruled > 1 and ruled >= loose / 2
        self._has_row_gaps = loose > 0 and 4 * (loose + 1) >= len(self.levels)

    def _is_loose(self, number: int) -> bool:
        return self._steps[number] > LARGER * self._tightest

    def starts_row(self, number: int, row: list[_Level], *, is_first: bool) -> bool | None:
        """None if there is no telling."""
        level, above = self.levels[number], row[-1]
        opening = level.parts[min(level.parts)]
        if self._is_ruled[number]:
            return True
        has_second_value = any(level.values & each.values for each in row)
        if self._stored_rows:
            if self._stored_row(level) != self._stored_row(above):
                return True
            if all(set(each.parts) == {0} for each in row):
                return self._ends_bare_row(number)
            # A lone tall row is left whole, to be cut into pairs.
            is_spaced_out = max(self._stored_rows.values()) > 1 and _is_spaced_out(level, row)
            return self._is_loose(number) and (has_second_value or is_spaced_out)
        if has_second_value and not opening.text[0].islower():
            return True
        if self._steps[number] < 0.95:  # cells of unequal height are centred
            return False
        if is_first and above.is_bold and not level.is_bold:
            return True
        if self._is_loose(number) and not self._has_row_rules:
            return not self._goes_on(level, above, opening)
        if self._has_row_rules or (is_first and level.is_bold and above.is_bold):
            return False
        if self._has_row_gaps:  # though they may only part groups of rows
            return not is_first and self._is_whole_row(level, row)
        return self._starts_tight_row(number, row, is_first=is_first)

    def _stored_row(self, level: _Level) -> int:
        return min(self._stored_rows[line] for line in level.parts.values())

    def _ends_bare_row(self, number: int) -> bool | None:
        """A row with only its first cell filled is stored as if that were a part of the next row's."""
        above = self.levels[number - 1].parts[0]
        name = next((each.parts[0] for each in self.levels[number:] if 0 in each.parts), None)
        if name is None or self._stored_rows[name] != self._stored_rows[above]:
            return False
        if above.y - name.y > LARGER * self._tightest * name.size:
            return True
        if name.text[0].islower() or name.text[0] == "(":
            return False
        if above.is_closed or self._had_room(above, name):
            return True
        return False if self._has_row_gaps or self._has_row_rules else None

    def _had_room(self, above: Line, name: Line) -> bool:
        """Whether the first column's line above could have taken the next word."""
        return above.right + 0.3 * above.size + name.words[0].right - name.left < self._edges[0]

    def _is_whole_row(self, level: _Level, row: list[_Level]) -> bool:
        """Whether it has a name and more beside it, where the name above had ended."""
        names = [each.parts[0] for each in row if 0 in each.parts]
        if 0 not in level.parts or len(level.parts) < 2 or not names:
            return False
        if 0 not in row[-1].parts:
            return names[-1].y - level.y > 1.9 * level.size
        starts_afresh = not any(
            line.text[0].islower() or line.text[0] == "(" for line in level.parts.values()
        )
        return starts_afresh and (len(level.parts[0].words) == 1 or self._had_room(names[-1], level.parts[0]))

    def _goes_on(self, level: _Level, above: _Level, opening: Line) -> bool:
        """After a gap: a further paragraph of a cell, or its wrapped end in widely spaced lines."""
        if len(level.parts) > 1 or level.values:
            return False
        return opening.text[0].islower() or (0 not in level.parts and not above.is_bold)

    def _starts_tight_row(self, number: int, row: list[_Level], *, is_first: bool) -> bool | None:
        """Where every line is as close to the next, only the words can tell."""
        level, above = self.levels[number], row[-1]
        below = self.levels[number + 1 :]
        column, opening = min(level.parts.items(), key=lambda part: part[0])
        if any(level.values & each.values for each in row):
            return True
        is_header = is_first and not level.values and not any(each.values for each in row)
        if is_header and below and set(level.parts) - {0} and set(level.parts) - {0} <= below[0].values:
            return False
        if opening.text[0].islower() or opening.text[0] == "(":
            return len(level.parts) == len(self._edges) and all(
                line.text[0].islower() and len(line.words) < 3 for line in above.parts.values()
            )
        if len(level.parts) > 1 or (level.values and is_first):
            return True
        if column:
            return False
        over = above.parts.get(0)
        wraps = bool(below) and 0 in below[0].parts and below[0].parts[0].text[0].islower()
        if is_marker(opening.words[0].text) or over is None or (wraps and below[0].values):
            return True
        return True if self._had_room(over, opening) else None


def _is_spaced_out(level: _Level, row: list[_Level]) -> bool:
    """Whether blank lines in the first cell bring another name level with another passage."""
    names = [each.y for each in row if 0 in each.parts]
    return (
        0 in level.parts and len(level.parts) > 1 and bool(names) and names[-1] - level.y > 3.2 * level.size
    )


def rules_across(lines: Sequence[Line], dividers: Sequence[Box]) -> list[float]:
    """The heights of the rules between the lines that cross most of their width. An underline does not."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    bottom, top = min(line.y for line in lines), max(line.y for line in lines)
    widths: dict[int, float] = {}
    for rule in dividers:
        if bottom < (y := round(rule.middle[1])) < top:
            widths[y] = widths.get(y, 0) + max(min(rule.right, right) - max(rule.left, left), 0)
    return [y for y, width in widths.items() if width > 0.7 * (right - left)]
