"""Tells whether a finished row answers the same input as this run's."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from onlyif.batch.reading.cells import Unclear
from onlyif.batch.reading.columns import TRUTH
from onlyif.batch.reading.figure_columns import FigureColumn
from onlyif.batch.reading.headers import is_a_question
from onlyif.batch.reading.rows import JsonRows, Row
from onlyif.batch.reading.staff_list import StaffList
from onlyif.english.names import as_name
from onlyif.nodes.state import Json

_ONCE_READ = TRUTH | dict.fromkeys(("", "?", "unknown", "don't know", "n/a"))
_as_json = json.JSONEncoder(sort_keys=True, check_circular=False).encode


class Fingerprints:
    """An "f" mark covers the documents' text. A "g" mark covers the bytes of each file that text is drawn
    from, so that it outlasts a better reader. The letter also keeps a spreadsheet from seeing a number.
    """

    def __init__(self, method: str, shared: Json, digests: Sequence[str | None]) -> None:
        # Earlier releases gave no `origin`.
        documents = [
            {key: each[key] for key in each.keys() - {"origin"}} for each in shared.get("documents", [])
        ]
        if documents:
            shared = shared | {"documents": documents}
        self._letter = "g" if any(digests) else "f"
        self._of_text = self._common = _digest("f", [method, shared])
        if any(digests):
            files = [
                [each["source"], own] if own else each for each, own in zip(documents, digests, strict=True)
            ]
            self._common = _digest("g", [method, shared | {"documents": files}])
        self._letters = _letters(" ".join(each["text"] for each in documents))

    def of_input(self, given: object) -> str:
        return _digest(self._letter, [self._common, given])

    def matches(self, readings: Iterable[Json], mark: str) -> bool:
        return any(mark in (self.of_input(each), _digest("f", [self._of_text, each])) for each in readings)

    def may_match(self, mark: str | None, quotes: Sequence[str]) -> bool:
        """For an "f" mark on files that may now be read differently. Only its quotes can be checked."""
        is_older = self._letter == "g" and (mark or "").startswith("f")
        found = (_letters(quote) in self._letters for quote in quotes)
        return is_older and (any(found) or not quotes)


def earlier_readings(row: Row, source: StaffList | JsonRows) -> Iterator[Json]:
    """The row as it is read now, and then as each earlier release read it."""
    yield row.given
    if not isinstance(source, StaffList) or source.map.model_fields_set:
        return
    worded = {key: value for key, value in row.given.items() if key != "facts"}
    names, cells = source.names, dict(zip(map(str, source.header), map(str, row.cells), strict=False))
    written: Json = {}
    for heading, cell in ((heading.strip(), cell.strip()) for heading, cell in cells.items()):
        name = as_name(heading)
        if not (is_a_question(heading) or name in names.variables or name in names.conditions):
            continue
        is_a_number = cell in ("0", "1") and not is_a_question(heading)
        value = cell if is_a_number else _ONCE_READ.get(cell.lower(), cell)
        if value is not None or name in names.with_assume:
            written[heading] = value
    settled = dict(written)
    for column in source.columns:
        heading = str(source.header[column.place]).strip()
        if isinstance(column, FigureColumn) and isinstance(written.get(heading), str):
            with suppress(Unclear):
                settled[heading] = column.in_english(written[heading])
    unnamed = {heading: value for heading, value in written.items() if is_a_question(heading)}
    for facts in (settled, written, unnamed):
        yield worded | ({"facts": facts} if facts else {})


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text)


def _digest(letter: str, value: Any) -> str:
    return letter + hashlib.sha256(_as_json(value).encode()).hexdigest()[:16]
