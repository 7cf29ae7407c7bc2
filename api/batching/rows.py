"""Reads a batch's rows, one at a time, from JSON Lines or from CSV as spreadsheets save it."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from onlyif.core.errors import InputError
from onlyif.readers.decoding import decode
from onlyif.readers.sheets import delimiter_of
from onlyif.state.schemas import GraphInput

MAX_CELL = 30_000_000
_FIELDS = ("id", "question", "scenario")
MAX_TITLE_LINES = 10
_NAMES_A_FIELD = re.compile(rf'(?i)(?:^|[,;\t|]) *"?(?:{"|".join(_FIELDS)}|c[0-9]+) *"? *(?:[,;\t|]|\r?$)')
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
    **dict.fromkeys(("", "?", "unknown", "don't know", "n/a"), None),
}

Warn = Callable[[Iterable[str]], object]


class Row(NamedTuple):
    id: str | int
    line: int
    given: dict[str, Any]
    error: str | None = None


def is_csv(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def read_rows(path: Path, warn: Warn = list) -> Iterator[Row]:
    """A row that has no id is named by its line."""
    try:
        lines = io.StringIO(decode(path.read_bytes(), str(path)), newline="")
        yield from _from_csv(lines, path, warn) if is_csv(path) else _from_json(lines, path, warn)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error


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


def _from_csv(lines: Iterator[str], path: Path, warn: Warn) -> Iterator[Row]:
    opening = list(islice(lines, MAX_TITLE_LINES + 1)) or [""]
    first = next((n for n, line in enumerate(opening) if _NAMES_A_FIELD.search(line)), 0)
    if any(line.strip(",;\t\r\n") and not line.startswith("sep=") for line in opening[:first]):
        warn([f"{path}: the header is on line {first + 1}, and what is above it is not used."])
    delimiter = delimiter_of(opening[first])
    csv.field_size_limit(MAX_CELL)
    reader = csv.reader(chain([""] * first, opening[first:], lines), delimiter=delimiter, strict=True)
    columns, line = list[str](), 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells) and columns:
                yield _csv_row(columns, cells, line)
            elif any(cells):
                columns = _columns(cells, path, warn)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quotation mark is unclosed or out of place ({error}). Save it "
            f"again as CSV."
        ) from error


def _columns(cells: list[str], path: Path, warn: Warn) -> list[str]:
    columns = [cell.lower() if cell.lower() in _FIELDS else cell for cell in cells]
    used = [each for each in columns if each in _FIELDS or _is_fact(each)]
    if not set(used) - {"id"}:
        raise InputError(
            f'{path} has no "scenario", "question" or fact column. Name the columns in its first row.'
        )
    if len(set(used)) < len(used):
        raise InputError(f'{path} has two columns named "{max(used, key=used.count)}". Keep one.')
    warn(f'{path}: the column "{each}" is not used.' for each in columns if each and each not in used)
    return columns


def _csv_row(columns: list[str], cells: list[str], line: int) -> Row:
    named = dict(zip(columns, cells, strict=False))
    name = named.get("id") or f"line {line}"
    if any(cells[len(columns) :]):
        return Row(
            name,
            line,
            {},
            "It has more cells than the header. Put text that holds a comma in quotation marks.",
        )
    facts = {}
    for column, cell in named.items():
        if _is_fact(column) and cell.lower() not in _TRUTH:
            return Row(name, line, {}, f'"{column}" must be yes, no or empty, not "{cell[:50]}".')
        if _is_fact(column) and (value := _TRUTH[cell.lower()]) is not None:
            facts[column] = value
    given: dict[str, Any] = {key: named[key] for key in ("question", "scenario") if named.get(key)}
    return Row(name, line, given | ({"facts": facts} if facts else {}))
