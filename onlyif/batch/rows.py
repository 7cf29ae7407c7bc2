"""Reads a batch's rows, one at a time, from JSON Lines or from CSV as spreadsheets save it."""

import csv
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, Literal, NamedTuple

from onlyif.batch.decimal_marks import DecimalMarks, UnclearNumber
from onlyif.documents.decoding import decode
from onlyif.documents.sheets import delimiter_of
from onlyif.english.names import as_name
from onlyif.errors import InputError
from onlyif.nodes.schemas import GraphInput
from onlyif.rules.book import Book, BookVariable

MAX_CELL = 30_000_000
_FIELDS = ("id", "question", "scenario")
MAX_TITLE_LINES = 10
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
    **dict.fromkeys(("", "?", "unknown", "don't know", "n/a"), None),
}

Warn = Callable[[Iterable[str]], object]


class Column(NamedTuple):
    name: str
    kind: Literal["field", "fact", "named"] | None
    """A "named" one is a fact too, headed by a name from the rule."""


class Row(NamedTuple):
    id: str | int
    line: int
    given: dict[str, Any]
    error: str | None = None
    as_written: dict[str, Any] | None = None
    """`given`, before its decimal marks were settled, where that made a difference."""


def without_named_columns(row: Row) -> Row:
    """As a row was read before a column could be named after a variable."""
    facts = row.given.get("facts")
    kept = {key: value for key, value in facts.items() if _is_fact(key)} if isinstance(facts, dict) else None
    rest = {key: value for key, value in row.given.items() if key != "facts"}
    return row._replace(given=rest | ({"facts": kept} if kept else {}))


def is_csv(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def names_with_assume(*books: Book) -> set[str]:
    """A blank cell is unknown, and must not take these."""
    variables = (name for book in books for name, each in book.variables.items() if each.assume is not None)
    conditions = (name for book in books for name, each in book.conditions.items() if each.assume is not None)
    return {*variables, *conditions}


def read_rows(
    path: Path,
    warn: Warn = list,
    names: Collection[str] = (),
    blanks: Collection[str] = (),
    variables: Mapping[str, BookVariable] | None = None,
) -> Iterator[Row]:
    """A row that has no id is named by its line. `names` are the rule's variables and conditions.

    A blank cell is left out, unless its column is among `blanks`.
    """
    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    if not is_csv(path):
        yield from _from_json(_lines(text), path, warn)
        return

    def cells() -> Iterator[tuple[str, str]]:
        rows = _from_csv(_lines(text), path, list, names, blanks)
        return (each for row in rows for each in _worded_facts(row))

    opening, first = _opening(_lines(text), names)
    marks = DecimalMarks(cells, delimiter_of(opening[first]), variables or {})
    yield from (_settled(row, marks) for row in _from_csv(_lines(text), path, warn, names, blanks))


def _lines(text: str) -> Iterator[str]:
    return (each[0] for each in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _worded_facts(row: Row) -> list[tuple[str, str]]:
    return [(column, cell) for column, cell in row.given.get("facts", {}).items() if isinstance(cell, str)]


def _settled(row: Row, marks: DecimalMarks) -> Row:
    try:
        changed = {
            column: own for column, cell in _worded_facts(row) if (own := marks.settled(column, cell)) != cell
        }
    except UnclearNumber as error:
        return row._replace(given=row.given | {"facts": {}}, error=str(error), as_written=row.given)
    if not changed:
        return row
    return row._replace(given=row.given | {"facts": row.given["facts"] | changed}, as_written=row.given)


def _from_json(lines: Iterator[str], path: Path, warn: Warn) -> Iterator[Row]:
    known = set(GraphInput.model_fields)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            given = json.loads(line)
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            yield Row(f"line {number}", number, {}, "It is not a JSON object. Write one object on each line.")
        elif isinstance(name := given.pop("id", f"line {number}"), bool) or not isinstance(name, str | int):
            yield Row(f"line {number}", number, {}, "Its id must be text or a whole number.")
        else:
            warn(f'{path}: the key "{key}" is not used.' for key in sorted(given.keys() - known))
            known |= given.keys()
            yield Row(name, number, given)


def _is_fact(column: str) -> bool:
    return bool(re.fullmatch(r"(?is)c[0-9]+|.*\?", column))


def _is_header(line: str, names: Collection[str]) -> bool:
    cells = (as_name(each.strip(' "\r\n')) for each in re.split(r"[,;\t|]", line))
    return any(each in _FIELDS or each in names or re.fullmatch(r"c[0-9]+", each) for each in cells)


def _opening(lines: Iterator[str], names: Collection[str]) -> tuple[list[str], int]:
    """The first lines, and which of them is the header."""
    opening = list(islice(lines, MAX_TITLE_LINES + 1)) or [""]
    return opening, next((n for n, line in enumerate(opening) if _is_header(line, names)), 0)


def _from_csv(
    lines: Iterator[str], path: Path, warn: Warn, names: Collection[str], blanks: Collection[str]
) -> Iterator[Row]:
    opening, first = _opening(lines, names)
    if any(line.strip(",;\t\r\n") and not line.startswith("sep=") for line in opening[:first]):
        warn([f"{path}: the header is on line {first + 1}, and what is above it is not used."])
    delimiter = delimiter_of(opening[first])
    csv.field_size_limit(MAX_CELL)
    reader = csv.reader(chain([""] * first, opening[first:], lines), delimiter=delimiter, strict=True)
    columns, line = list[Column](), 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and columns:
                yield _csv_row(columns, cells, line, blanks)
            elif any(cells):
                columns = _columns(cells, path, warn, names)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quotation mark is unclosed or out of place ({error}). Save it "
            f"again as CSV."
        ) from error


def _columns(cells: list[str], path: Path, warn: Warn, names: Collection[str]) -> list[Column]:
    columns = []
    for cell in cells:
        if cell.lower() in _FIELDS:
            columns.append(Column(cell.lower(), "field"))
        else:
            columns.append(
                Column(cell, "fact" if _is_fact(cell) else "named" if as_name(cell) in names else None)
            )
    used = [as_name(each.name) if each.kind == "named" else each.name for each in columns if each.kind]
    if not set(used) - {"id"}:
        raise InputError(
            f'{path} has no "scenario", "question" or fact column. Name the columns in its first row.'
        )
    if len(set(used)) < len(used):
        raise InputError(f'{path} has two columns named "{max(used, key=used.count)}". Keep one.')
    warn(f'{path}: the column "{each.name}" is not used.' for each in columns if each.name and not each.kind)
    return columns


def _csv_row(columns: list[Column], cells: list[str], line: int, blanks: Collection[str]) -> Row:
    fields, facts = {}, dict[str, bool | str | None]()
    for (column, kind), cell in zip(columns, chain(cells, repeat("")), strict=False):
        if kind == "field":
            fields[column] = cell
        elif kind and (value := _TRUTH.get(cell.lower(), cell)) is not None:
            # Under a variable's name, 1 and 0 are numbers.
            facts[column] = cell if kind == "named" and cell in ("0", "1") else value
        elif kind and as_name(column) in blanks:
            facts[column] = None
    name = fields.get("id") or f"line {line}"
    if any(cells[len(columns) :]):
        return Row(
            name,
            line,
            {},
            "It has more cells than the header. Put text that holds a comma in quotation marks.",
        )
    for column, value in facts.items():
        if column.endswith("?") and isinstance(value, str) and not re.search(r"\d", value):
            return Row(name, line, {}, f'"{column}" must be yes, no, a figure or empty, not "{value[:50]}".')
    given: dict[str, Any] = {key: fields[key] for key in ("question", "scenario") if fields.get(key)}
    return Row(name, line, given | ({"facts": facts} if facts else {}))
