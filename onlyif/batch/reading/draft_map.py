"""What a staff list leaves unsaid, and a column map for its owner to say it in."""

import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path

from onlyif.batch.reading.column_map import ColumnEntry, ListEntry
from onlyif.batch.reading.columns import Column
from onlyif.batch.reading.headers import Names, squashed
from onlyif.batch.reading.staff_list import StaffList
from onlyif.english.values import wanted
from onlyif.rules.book import Book
from onlyif.rules.dependencies import expressions_in, reached_from
from onlyif.safe_write import Target
from onlyif.views.summary import one_line, safe_json

OPENING = """\
# A column map says what the columns of your list mean. Fill in what you can, and pass it as --columns.
# A `column` that stays empty means that the list does not have that fact. Put text in "quotation marks".
# Whatever follows a # is not read. To take up a "perhaps", delete the # and that word.
# Under any name you may also add `unit`, `dates`, `codes`, and `blank` for what an empty cell means."""
_CHOICES = {"dates": "day first, or month first", "unit": '"%" if 1 means 1%, or fraction if 1 means 100%'}


def needed_by(book: Book, decisions: Iterable[str], given: Collection[str] = ()) -> list[str]:
    """The facts that the decisions rest on. A condition that is `given` needs nothing below it."""
    expressions = [each for name in decisions for each in expressions_in(book.decisions[name])]
    return [
        name
        for name in reached_from(book, expressions, stop_at=given)
        if name in book.variables or (name in book.conditions and book.conditions[name].when is None)
    ]


def names_given(staff: StaffList) -> set[str]:
    return {each.name.partition("[")[0] for each in staff.columns} | {each.name for each in staff.lists}


def lacking(staff: StaffList, needed: Sequence[str]) -> list[str]:
    """The needed facts that have no column, unless the map says that there is none."""
    given = names_given(staff)
    names = [each for each in needed if each not in {*given, *staff.map.lists}]
    names = [each for each in names if not staff.map.columns.get(each, ColumnEntry()).has_no_column]
    for sheet in (each for each in staff.lists if each.name in needed):
        known = {*(each.name for each in sheet.columns), *sheet.entry.columns}
        names += [
            f"{sheet.name}.{each}" for each in staff.names.variables[sheet.name].fields if each not in known
        ]
    return names


def questions_about(staff: StaffList, needed: Sequence[str]) -> list[str]:
    """What its owner should be asked. With none, the list needs no draft."""
    names = lacking(staff, needed)
    asked = [f"{staff.path} has no column for {', '.join(names)}."] if names else []
    unneeded = staff.names.variables.keys() - set(needed) if needed else set()
    columns = [each for each in staff.columns if each.name not in unneeded]
    columns += [each for sheet in staff.lists if sheet.name not in unneeded for each in sheet.columns]
    return asked + [query.text for column in columns for query in column.queries()]


def write_draft(staff: StaffList, needed: Sequence[str], folder: Path) -> Path:
    """An earlier draft may have been corrected, so it is never written over."""
    text = draft_map(staff, needed, folder)
    for number in count(1):
        path = folder / f"{staff.path.stem}.columns{'' if number == 1 else f'-{number}'}.yaml"
        if not path.exists():
            Target(path, is_private=True).write_text(text)
            break
        if path.is_file() and path.read_text(encoding="utf-8", errors="replace") == text:
            break
    return path


def draft_map(staff: StaffList, needed: Sequence[str], folder: Path = Path()) -> str:
    """To be saved in `folder`. It holds all that the map in use says. A guess is only ever a comment."""
    lines = [OPENING, "", _comment(f"The list's columns: {_listed(staff.headings)}"), ""]
    if len(staff.sheet_names) > 1:
        lines.append(f"sheet: {_quoted(staff.found.table.name)}")
    if staff.id_place is not None:
        lines.append(f"id: {_quoted(staff.headings[staff.id_place])}")
    if staff.map.decimal_mark:
        lines.append(f"decimal_mark: {_quoted(staff.map.decimal_mark)}")
    variables, given = staff.names.variables, {each.name.partition("[")[0] for each in staff.columns}
    lists = [each for each in needed if each in variables and variables[each].fields and each not in given]
    lists = list(dict.fromkeys([*lists, *staff.map.lists]))
    names = [each for each in needed if each not in lists and each not in given]
    columns = [each for each in staff.columns if each.name in staff.names]
    lines += ["columns:", *_entries(names, columns, staff.map.columns, staff.names, staff.headings, "  ")]
    if lists:
        lines += ["lists:", *(line for name in lists for line in _list(staff, name, folder))]
    return "\n".join(lines) + "\n"


def _list(staff: StaffList, name: str, folder: Path) -> Iterator[str]:
    sheet = next((each for each in staff.lists if each.name == name), None)
    entry, fields = staff.map.lists.get(name, ListEntry()), staff.names.variables[name].fields
    own = sheet.found.table.name if sheet else entry.sheet
    file = os.path.relpath(path, folder) if (path := staff.map.file_of(name)) else None
    yield f"  {name}:"
    yield f"    sheet: {_quoted(own)}  # the sheet that has one row for each item"
    yield f"    file: {_quoted(file)}  # only if the rows are in another file, beside this map"
    whose = sheet.id_heading if sheet else entry.id
    yield f"    id: {_quoted(whose)}  # the column that says whose row it is"
    yield f"    no_rows: {entry.no_rows or 'unknown'}  # or none, if a person with no rows has no {name}"
    yield "    columns:"
    if sheet:
        yield from _entries(
            fields, sheet.columns, entry.columns, Names(fields), sheet.found.headings, " " * 6
        )
        return
    for field, variable in fields.items():  # an empty `column` would stop a header from matching
        about = _comment(f"Give {wanted(variable)}. Write its header here, if it has another.")
        yield f"      {field}: {{}}  {about}"


def _entries(
    names: Iterable[str],
    columns: Sequence[Column],
    entries: Mapping[str, ColumnEntry],
    known: Names,
    headings: Sequence[str],
    indent: str,
) -> Iterator[str]:
    by_name, used = {each.name: each for each in columns}, {each.heading for each in columns}
    spare = [each for each in headings if each and each not in used]
    for name in dict.fromkeys([*names, *by_name, *entries]):
        variable = known.variables.get(name)
        about = f"{variable.question} Give {wanted(variable)}." if variable else known.questions.get(name, "")
        yield f"{indent}{_quoted(name) if '[' in name else name}:  {_comment(about)}".rstrip()
        if name in by_name:
            yield from (f"{indent}  {line}" for line in _settings(by_name[name]))
        elif near := _likest(name, spare):
            yield f"{indent}  column:  {_comment(f'perhaps {_quoted(near)}')}"
        else:
            yield f"{indent}  column:"


def _likest(name: str, headings: Sequence[str]) -> str | None:
    """Of the headers that share a word with the name, or are spelt much like it."""
    likeness = {}
    for heading in headings:
        ratio = SequenceMatcher(None, squashed(name), squashed(heading)).ratio()
        words = re.findall(r"[^\W_]{3,}", heading.lower())
        if ratio >= 0.75 or set(words) & set(name.split("_")):
            likeness[heading] = ratio
    return max(likeness, key=likeness.__getitem__, default=None)


def _settings(column: Column) -> Iterator[str]:
    entry, queries = column.entry, {each.key: each.text for each in column.queries()}
    yield f"column: {_quoted(column.heading)}"
    for key, value in (("unit", entry.unit), ("dates", entry.dates), ("blank", entry.blank)):
        if value:
            yield f"{key}: {_quoted(value)}"
        elif key in queries:
            yield f"{key}:  {_comment(f'{queries[key]} Write {_CHOICES[key]}.')}"
    if codes := dict.fromkeys(column.strange_codes) | entry.codes:
        yield f"codes:  {_comment(queries.get('codes', ''))}".rstrip()
        yield from (
            f"  {_quoted(code[:500])}: {_quoted(meaning)}".rstrip() for code, meaning in codes.items()
        )


def _quoted(text: str | None) -> str:
    return safe_json(json.dumps(text, ensure_ascii=False)) if text else ""


def _listed(headings: Iterable[str]) -> str:
    return ", ".join(map(_quoted, filter(None, headings)))


def _comment(text: str) -> str:
    return f"# {one_line(text)}" if text else ""
