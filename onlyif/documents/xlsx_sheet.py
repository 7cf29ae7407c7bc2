"""An Excel sheet. What is hidden is not read, but puts its table in doubt: a filter may have hidden it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from onlyif.documents.blocks import Block
from onlyif.documents.grid import Cell, table_blocks, tables_in
from onlyif.documents.xlsx_cells import shown_cell

_RESTYLED = "conditional formatting may change what the row shows"


class Sheet:
    def __init__(self, sheet: Any, formulas: Any) -> None:
        self._title = sheet.title
        self._cells = {(each.row, each.column): shown_cell(each) for row in sheet.iter_rows() for each in row}
        self._rows = sorted({row for row, _ in self._cells})
        self._columns = sorted({column for _, column in self._cells})
        self._hidden_rows = {n for n, row in sheet.row_dimensions.items() if _is_hidden(row)}
        self._hidden_columns: set[int] = set()
        for columns in sheet.column_dimensions.values():  # neighbours of one width are stored as one
            if columns.hidden or columns.width == 0:
                self._hidden_columns.update(n for n in self._columns if columns.min <= n <= columns.max)
        self._unworked = list(_unworked(sheet, formulas))
        for each in self._unworked:
            self._cells[each.row, each.column].doubt = f"the formula in {each.coordinate} has no saved value"
        for formatting in sheet.conditional_formatting:
            if any(_changes_what_shows(rule) for rule in formatting.rules):
                self._doubt(formatting.sqref.ranges)
        self._covered: set[tuple[int, int]] = set()
        for merged in sheet.merged_cells.ranges:
            self._merge(merged)

    def blocks(self) -> Iterator[Block]:
        numbers = [row for row in self._rows if row not in self._hidden_rows or self._hidden_in([row])]
        for table in tables_in([self._row(number) for number in numbers]):
            rows = [numbers[n] for n in table]
            hidden = self._hidden_in(rows)
            for block in table_blocks([self._row(row) for row in rows if row not in self._hidden_rows]):
                if hidden:
                    block.doubt = f"the table has hidden {hidden}, which were not read and may still apply"
                yield block
        if hidden := self._hidden_in(self._rows):
            yield Block.skipped(f"The sheet {self._title} has hidden {hidden}")
        for each in self._unworked:
            yield Block.skipped(f"The formula in {each.coordinate} of {self._title} has no saved value")

    def _row(self, row: int) -> list[Cell]:
        columns = (column for column in self._columns if column not in self._hidden_columns)
        return [self._cells[row, column] for column in columns if (row, column) not in self._covered]

    def _hidden_in(self, rows: list[int]) -> str:
        """Whether "rows", "columns" or both hide any words of these rows."""
        hidden_rows = self._hidden_rows.intersection(rows)
        places = {
            "rows": ((row, column) for row in hidden_rows for column in self._columns),
            "columns": ((row, column) for row in rows for column in self._hidden_columns),
        }
        return " and ".join(name for name, own in places.items() if any(self._cells[at].words for at in own))

    def _merge(self, merged: Any) -> None:
        """A merged cell shows as long as any part of it does."""
        rows = [n for n in range(merged.min_row, merged.max_row + 1) if n not in self._hidden_rows]
        columns = [n for n in range(merged.min_col, merged.max_col + 1) if n not in self._hidden_columns]
        if rows and columns:
            stored, first = (merged.min_row, merged.min_col), (rows[0], columns[0])
            cell = replace(self._cells[stored], rows=len(rows), columns=len(columns))
            self._cells[stored] = Cell([])
            self._cells[first] = cell
            self._covered.update(place for place in merged.cells if place != first)

    def _doubt(self, areas: Any) -> None:
        for area in areas:
            for row in self._rows[area.min_row - 1 : area.max_row]:
                for column in self._columns[area.min_col - 1 : area.max_col]:
                    if self._cells[row, column].words:
                        self._cells[row, column].doubt = _RESTYLED


def _is_hidden(row: Any) -> bool:
    return bool(row.hidden) or (row.height is not None and row.height < 1)


def _changes_what_shows(rule: Any) -> bool:
    """An icon in place of the value, another number format, or a line through the words."""
    if rule.iconSet is not None:
        return rule.iconSet.showValue is False
    return rule.dxf is not None and bool(rule.dxf.numFmt or (rule.dxf.font and rule.dxf.font.strike))


def _unworked(sheet: Any, formulas: Any) -> Iterator[Any]:
    for row in formulas.iter_rows():
        for each in row:
            if each.data_type == "f":
                saved = sheet[each.coordinate]
                if saved.value is None and saved.data_type != "str":  # that is a result of ""
                    yield saved
