"""Says which of a table's columns holds which fact, by its headers and the column map."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from onlyif.batch.reading.cells import Cell, Unclear
from onlyif.batch.reading.column_map import FRACTION, ColumnEntry, ColumnMap, TableEntry
from onlyif.batch.reading.column_units import fit, is_percent
from onlyif.batch.reading.columns import ChoiceColumn, Column
from onlyif.batch.reading.decimal_marks import DecimalMarks
from onlyif.batch.reading.figure_columns import FigureColumn, OpenColumn, Writing
from onlyif.batch.reading.finding import Found, Line
from onlyif.batch.reading.headers import Heading, Names, is_a_question, squashed
from onlyif.errors import InputError
from onlyif.rules.book import BookVariable
from onlyif.rules.standings import variable_at

ROWS_AT_A_TIME = 5000
_YES_OR_NO, _ANY_FIGURE = BookVariable(type="boolean"), BookVariable(type="number")


class Matcher:
    """`entry` is this table's part of the map, and lies at `where` in it."""

    def __init__(self, names: Names, column_map: ColumnMap, entry: TableEntry, *where: str) -> None:
        self._names, self._map, self.entry, self._where = names, column_map, entry, where
        self._mapped = {squashed(each.column) for each in entry.columns.values() if each.column}
        self._mapped.update([squashed(entry.id)] if entry.id else [])
        for name in entry.columns:
            if name not in names:
                known = ", ".join([*names.variables, *names.conditions])
                raise self.error(f"the book has no such name. Use one of {known}", "columns", name)

    def error(self, cause: str, *where: str) -> InputError:
        return self._map.error(cause, *self._where, *where)

    def is_known(self, heading: str) -> bool:
        return squashed(heading) in self._mapped or bool(self._names.matching(heading))

    def place_of(self, found: Found, heading: str, *where: str) -> int:
        """Of a column that the map names."""
        if len(places := found.place_of(heading)) == 1:
            return places[0]
        if places:
            raise self.error(f'the list has two columns named "{heading}". Rename one', *where)
        known = ", ".join(f'"{each}"' for each in found.headings if each)
        raise self.error(f'the list has no column "{heading}". Use one of {known}', *where)

    def columns(self, found: Found, source: str, taken: Iterable[int], takes_questions: bool) -> list[Column]:
        """`taken` are the places of columns that are no facts."""
        entries, places = self.entry.columns, dict[str, int]()
        for name, entry in entries.items():
            if entry.column:
                places[name] = self.place_of(found, entry.column, "columns", name)
        settled = {*places, *(name for name, entry in entries.items() if entry.has_no_column)}
        used = {*taken, *places.values()}
        for place, heading in enumerate(found.headings):
            name = self._names.matching(heading) or ""
            if not name and takes_questions and is_a_question(heading):
                name = heading
            if not name or place in used or name in settled:
                continue
            if name in places:
                raise InputError(
                    f'{source} has two columns named "{found.headings[places[name]]}" and "{heading}". Keep '
                    f"one, or say in a column map which of them is {name}."
                )
            places[name] = place
        table = found.table
        writing = Writing(DecimalMarks(table.delimiter, self._map.decimal_mark), table.counts_from_1904)
        return [self._column(name, place, found.headings[place], writing) for name, place in places.items()]

    def _column(self, name: str, place: int, heading: str, writing: Writing) -> Column:
        entry, names = self.entry.columns.get(name, ColumnEntry()), self._names
        variable, column = variable_at(names.variables, name), Column(name, place, heading, entry)
        if variable and variable.type in ("number", "date"):
            self._check_unit(name, heading, entry, variable)
            column = FigureColumn(name, place, heading, entry, variable, writing)
        elif variable and variable.type != "list":
            column = ChoiceColumn(name, place, heading, entry, variable)
        elif name in names.conditions and not names.conditions[name]:
            column = ChoiceColumn(name, place, heading, entry, _YES_OR_NO)
        elif not variable:
            if entry.unit:
                raise self.error("only a number has a unit. Delete it", "columns", name, "unit")
            column = OpenColumn(name, place, heading, entry, _ANY_FIGURE, writing)
        meanings = {("codes", code): meaning for code, meaning in entry.codes.items()}
        for where, meaning in (meanings | {("blank",): entry.blank}).items():
            try:
                column.meaning(meaning or "")
            except Unclear as error:
                raise self.error(str(error).partition(". ")[0], "columns", name, *where) from None
        return column

    def _check_unit(self, name: str, heading: str, entry: ColumnEntry, variable: BookVariable) -> None:
        unit = entry.unit or Heading.of(heading).unit
        if unit == FRACTION:
            fits = is_percent(variable.unit) or not variable.unit
        else:
            fits = not unit or fit(unit, name, variable) != "differs"
        if not fits:
            raise self.error(
                f'"{heading}" is in {unit}, which does not convert to {variable.unit}. Add a column in '
                f"{variable.unit} to the list, or correct `unit`",
                *("columns", name, "unit"),
            )


def surveyed(rows: Iterator[Line], columns: Sequence[Column]) -> Iterator[list[Sequence[Cell]]]:
    """Shows every cell to its column, and gives the rows back, some thousands at a time."""
    while some := [cells for _, cells in islice(rows, ROWS_AT_A_TIME)]:
        for column in columns:
            place = column.place
            column.notice([cells[place] for cells in some])
        yield some
