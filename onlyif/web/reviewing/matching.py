"""The form that says which of a staff list's columns holds which fact, and the column map that it makes."""

import hashlib
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from onlyif.batch.reading.column_map import ColumnEntry, ListEntry, TableEntry
from onlyif.batch.reading.columns import Column
from onlyif.batch.reading.staff_list import StaffList
from onlyif.engines.adoption import fact_names
from onlyif.rules.book import Book, BookVariable
from onlyif.web.asking.controls import variable_for


class Fact(NamedTuple):
    name: str
    variable: BookVariable
    heading: str
    """Empty where no column holds it."""
    entry: ColumnEntry
    queries: dict[str, str]
    """What only the list's owner can say, by the map's key for it."""
    codes: dict[str, str | None]


class Part(NamedTuple):
    """The table of people, or that of a list variable's items."""

    name: str
    """The list variable's, and empty for the people."""
    sheet: str
    headings: list[str]
    id: str
    facts: list[Fact]
    entry: TableEntry


class Layout(NamedTuple):
    people: int
    has_facts: bool
    sheets: list[str]
    parts: list[Part]
    warnings: list[str]
    as_a_file: str
    """For `onlyif batch --columns`."""

    @property
    def mark(self) -> str:
        """Tells a form that was drawn from another layout, whose codes would be in other places."""
        return hashlib.sha256(repr(self.parts).encode()).hexdigest()[:16]

    @property
    def queries(self) -> list[str]:
        return [text for part in self.parts for fact in part.facts for text in fact.queries.values()]

    def column_map(self, sent: Mapping[str, str], book: Book) -> dict[str, Any]:
        """Without the facts that the book has lost since the form was drawn."""
        people, *others = self.parts
        lists = {
            part.name: _entry_of(part, sent, book.variables[part.name].fields)
            for part in others
            if part.name in book.variables
        }
        return _entry_of(people, sent, fact_names(book)) | {"lists": lists}


def layout_of(
    staff: StaffList, book: Book, needed: Sequence[str], warnings: list[str], as_a_file: str
) -> Layout:
    in_columns = [each.name.partition("[")[0] for each in staff.columns]
    variables = {name: variable_for(book, name) for name in (*needed, *in_columns) if name in book.names}
    lists = {name: each for name, each in variables.items() if each.type == "list"}
    own = {name: each for name, each in variables.items() if name not in lists}
    id_heading = "" if staff.id_place is None else staff.headings[staff.id_place]
    facts = _facts(own, staff.columns, staff.map)
    parts = [Part("", staff.found.table.name, _named(staff.headings), id_heading, facts, staff.map)]
    sheets = {each.name: each for each in staff.lists}
    for name in (each for each in lists if each not in in_columns):
        entry = staff.map.lists.get(name, ListEntry())
        if sheet := sheets.get(name):
            facts, found = _facts(lists[name].fields, sheet.columns, entry), sheet.found
            parts.append(Part(name, found.table.name, _named(found.headings), sheet.id_heading, facts, entry))
        else:
            parts.append(Part(name, entry.sheet or "", [], "", [], entry))
    has_facts = bool(staff.columns or staff.lists or staff.worded)
    return Layout(staff.count, has_facts, staff.sheet_names, parts, warnings, as_a_file)


def _named(headings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, headings)))


def _facts(variables: Mapping[str, BookVariable], columns: Sequence[Column], table: TableEntry) -> list[Fact]:
    by_name, facts = {each.name: each for each in columns}, []
    for name, variable in variables.items():
        entry = table.columns.get(name, ColumnEntry())
        if column := by_name.get(name):
            codes = dict.fromkeys(column.strange_codes) | entry.codes
            facts.append(Fact(name, variable, column.heading, entry, dict(column.queries()), codes))
        else:
            facts.append(Fact(name, variable, "", entry, {}, {}))
    return facts


def _entry_of(part: Part, sent: Mapping[str, str], known: Container[str]) -> dict[str, Any]:
    def said(*keys: str | int) -> str | None:
        return sent.get(".".join(map(str, (part.name, *keys))), "").strip() or None

    entry: dict[str, Any] = {"sheet": said("sheet")}
    if isinstance(part.entry, ListEntry):
        entry |= {"file": part.entry.file, "no_rows": said("no_rows")}
    if (entry["sheet"] or part.sheet) != part.sheet:  # the columns that were offered are another sheet's
        return entry
    columns: dict[str, dict[str, Any]] = {}
    for fact in (each for each in part.facts if each.name in known):
        own = columns[fact.name] = {"column": said("columns", fact.name, "column")}
        if own["column"] == fact.heading:
            own |= {key: said("columns", fact.name, key) for key in ("unit", "dates", "blank")}
            own["codes"] = {code: said("columns", fact.name, n) for n, code in enumerate(fact.codes)}
    return entry | {"id": said("id"), "columns": columns}
