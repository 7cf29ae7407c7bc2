"""A staff list in CSV or Excel, read into each person's facts. A CSV is never held whole."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from onlyif.batch.reading.cells import Unclear
from onlyif.batch.reading.column_map import ColumnMap, ListEntry
from onlyif.batch.reading.columns import Column
from onlyif.batch.reading.finding import Found, best_of, header_in
from onlyif.batch.reading.headers import Names, is_an_id, squashed
from onlyif.batch.reading.items import ItemSheet, item_matcher, items_across
from onlyif.batch.reading.matching import Matcher, surveyed
from onlyif.batch.reading.rows import Row, id_hash, repeated
from onlyif.batch.reading.tables import Table, tables_in
from onlyif.errors import InputError
from onlyif.rules.book import Book

ROWS_TO_TELL_AN_ID = 1000
MOST_QUESTIONS = 1000
TOO_WIDE = "It has more cells than the header. Put text that holds a comma in quotation marks."
_WORDED = ("question", "scenario")


class StaffList:
    def __init__(
        self,
        path: Path,
        books: Sequence[Book] = (),
        column_map: ColumnMap | None = None,
        *,
        takes_questions: bool = False,
    ) -> None:
        """Reads the file through once. Raises `InputError` where it cannot be used at all.

        With `takes_questions`, a header that ends in "?" is a fact for a model, if no book has it.
        """
        self.path, self.map, self.names = path, column_map or ColumnMap(), Names.of_books(books)
        self._matcher, self._tables = Matcher(self.names, self.map, self.map), tables_in(path)
        self.warnings: list[str] = []
        self.sheet_names = [each.name for each in self._tables if each.name]
        lists = self._lists_found()
        self.found = self._people_found([each.table for each in lists.values()])
        self.header, self.headings = self.found.header, self.found.headings
        self.worded = {key: place for key in _WORDED if (place := self._place_of(key)) is not None}
        """The places of the columns `question` and `scenario`."""
        stated = (
            self._matcher.place_of(self.found, self.map.id, "id") if self.map.id else self._place_of("id")
        )
        taken = [*self.worded.values(), *([] if stated is None else [stated])]
        self.columns = self._matcher.columns(self.found, str(path), taken, takes_questions)
        self.is_id_stated, self.id_place = stated is not None, self._likely_id() if stated is None else stated
        self.lists = [sheet for name, found in lists.items() if (sheet := self._joined(name, found))]
        self.count = 0
        self.questions: dict[str, None] = {}
        """Those that its rows ask."""
        self.repeated_ids: set[int] = set()
        """Their hashes."""
        self.asides: list[int] = []
        """The lines of totals and notes."""
        self._survey()

    def every_column(self) -> Iterator[Column]:
        yield from self.columns
        for sheet in self.lists:
            yield from sheet.columns

    def rows(self) -> Iterator[Row]:
        """In the file's order. A row that has no id is named by its line."""
        width, id_place, worded = len(self.header), self.id_place, list(self.worded.items())
        readers = [(each.name, each.place, each.read) for each in self.columns if "[" not in each.name]
        item_columns = [each for each in self.columns if "[" in each.name]
        assumable = self.names.assumable
        for line, cells in self.found.rows(id_place):
            facts: dict[str, Any] = {}
            unclear: dict[str, str] = {}
            found = [(name, read(cells[place])) for name, place, read in readers]
            if id_place is not None and self.lists:
                found += [(sheet.name, sheet.of(cells[id_place])) for sheet in self.lists]
            if item_columns:
                found += items_across(item_columns, cells, dict(found))
            for name, fact in found:
                if type(fact) is Unclear:
                    unclear[name], facts[name] = str(fact), None
                elif fact is not None or name in assumable or "[" in name:
                    facts[name] = fact
            given: dict[str, Any] = {"facts": facts} if facts else {}
            for key, place in worded:
                if text := str(cells[place]).strip():
                    given[key] = text
            own = "" if id_place is None else str(cells[id_place]).strip()
            error = TOO_WIDE if len(cells) > width and self.found.is_too_wide(cells) else None
            yield Row(own or f"line {line}", line, given, error, unclear, cells, is_checked=True)

    def _lists_found(self) -> dict[str, Found]:
        """The table of each list that the map places, or that has a sheet of its own."""
        variables = {name: each for name, each in self.names.variables.items() if each.type == "list"}
        for name in self.map.lists.keys() - variables.keys():
            known = ", ".join(variables) or "it has none"
            raise self.map.error(f"the book has no such list. Use one of its lists: {known}", "lists", name)
        lists = {}
        for name, variable in variables.items():
            entry, matcher = self.map.lists.get(name, ListEntry()), item_matcher(name, variable, self.map)
            tables = tables_in(file) if (file := self.map.file_of(name)) else self._tables
            if entry.sheet:
                tables = _sheet_named(entry.sheet, tables, matcher)
            elif not file:
                tables = self._sheets_for(name, matcher)
            if candidates := [found for each in tables if (found := header_in(each, matcher.is_known))]:
                lists[name] = best_of(candidates)
        return lists

    def _sheets_for(self, name: str, matcher: Matcher) -> list[Table]:
        """The one of the list's name, or else the only one that has its fields and no fact of a person."""
        others = [each for each in self._tables if self.sheet_names[1:] and each.name != self.map.sheet]
        if named := [each for each in others if squashed(each.name) == squashed(name)]:
            return named
        fields, fitting = len(self.names.variables[name].fields), []
        for found in filter(
            None, (header_in(each, matcher.is_known) for each in others if not each.is_hidden)
        ):
            if found.score >= fields and not any(map(self.names.matching, found.headings)):
                fitting.append(found.table)
        return fitting if len(fitting) == 1 else []

    def _people_found(self, of_lists: Sequence[Table]) -> Found:
        def is_known(heading: str) -> bool:
            return heading.lower() in _WORDED or is_an_id(heading) or self._matcher.is_known(heading)

        tables = [each for each in self._tables if each not in of_lists]
        if self.map.sheet and self.sheet_names:  # the same map serves the list as CSV
            tables = _sheet_named(self.map.sheet, self._tables, self._matcher)
        if not (candidates := [found for each in tables if (found := header_in(each, is_known))]):
            raise InputError(f"{self.path} has no rows.")
        best = best_of(candidates)
        rivals = [each.table.name for each in candidates if each is not best and each.score >= best.score > 0]
        if best.table.name and rivals:
            self.warnings.append(
                f'{self.path}: only the sheet "{best.table.name}" is read, though "{rivals[0]}" has such '
                "columns too. To read another, give `sheet` in a column map."
            )
        return best

    def _place_of(self, field: str) -> int | None:
        places = [n for n, heading in enumerate(self.headings) if heading.lower() == field]
        if len(places) > 1:
            raise InputError(f'{self.path} has two columns named "{field}". Keep one.')
        return places[0] if places else None

    def _likely_id(self) -> int | None:
        """Of "Employee ID" and "Manager ID", the one that repeats least."""
        facts = {each.place for each in self.columns}
        places = [n for n, heading in enumerate(self.headings) if is_an_id(heading) and n not in facts]
        if not places and 0 not in facts and re.search(r"(?i)\b(?:no|number)\W*$|#$", self.headings[0]):
            return 0
        rows = [cells for _, cells in islice(self.found.rows(), ROWS_TO_TELL_AN_ID if places else 0)]
        counts = {place: len({cells[place] for cells in rows} - {""}) for place in places}
        best = max(places, key=counts.__getitem__, default=None)
        return best if best is not None and counts[best] > len(rows) / 2 else None

    def _joined(self, name: str, found: Found) -> ItemSheet | None:
        matcher = item_matcher(name, self.names.variables[name], self.map)
        source = str(self.map.file_of(name) or self.path)
        source += f', sheet "{found.table.name}"' if found.table.name else ""
        if any(each.name.partition("[")[0] == name for each in self.columns):
            raise InputError(f"{name} is given both by a column of {self.path} and by {source}. Keep one.")
        if self.id_place is None:  # the first header that the two tables share
            shared = (
                n
                for n, each in enumerate(self.headings)
                if each and found.place_of(each) and not matcher.is_known(each)
            )
            self.id_place = next(shared, None)
        if self.id_place is not None and matcher.entry.id:
            return ItemSheet(name, found, source, matcher.place_of(found, matcher.entry.id, "id"), matcher)
        if self.id_place is not None and (places := found.place_of(self.headings[self.id_place])):
            return ItemSheet(name, found, source, places[0], matcher)
        self.warnings.append(
            f"{source} is not read, since it has no id column with the same header as that of the people. "
            "Give `id` for both in a column map."
        )
        return None

    def _survey(self) -> None:
        hashes = array("q")
        for rows in surveyed(self.found.rows(self.id_place, self.asides.append), self.columns):
            self.count += len(rows)
            if (place := self.id_place) is not None:
                ids = [text for cells in rows if (text := str(cells[place]).strip())]
                hashes.extend(map(id_hash, ids))
                for sheet in self.lists:
                    sheet.notice(ids)
            if (place := self.worded.get("question")) is not None and len(self.questions) < MOST_QUESTIONS:
                self.questions |= dict.fromkeys(str(cells[place]).strip() for cells in rows)
        self.repeated_ids = repeated(hashes)
        if self.repeated_ids:
            heading = self.headings[self.id_place or 0]
            self.warnings.append(f'{self.path}: some rows share one "{heading}". Is someone listed twice?')
        if self.id_place is not None and 0 < len(hashes) < self.count:
            count, heading = self.count - len(hashes), self.headings[self.id_place]
            self.warnings.append(
                f'{self.path}: "{heading}" is empty in {count:,} of its rows. Is each a person?'
            )
        if self.asides:
            lines = ", ".join(map(str, self.asides[:5])) + (", …" if self.asides[5:] else "")
            self.warnings.append(f"{self.path}: a row of totals or a note is left out (line {lines}).")
        self.warnings += (each for column in self.every_column() for each in column.remarks())
        self.warnings += (each for sheet in self.lists for each in sheet.remarks())


def _sheet_named(name: str, tables: Sequence[Table], matcher: Matcher) -> list[Table]:
    for alike in (str, squashed):
        if found := [each for each in tables if alike(each.name) == alike(name)]:
            return found[:1]
    known = ", ".join(f'"{each.name}"' for each in tables if each.name)
    fix = f"Use one of {known}" if known else "A CSV has none, so name the other CSV as `file`"
    raise matcher.error(f'there is no sheet "{name}". {fix}', "sheet")
