"""A batch's rows, and those of a JSON Lines file."""

import json
from array import array
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from onlyif.batch.reading.cells import Cell
from onlyif.batch.reading.tables import encoding_of, text_of
from onlyif.nodes.schemas import GraphInput

Warn = Callable[[Iterable[str]], object]


class Row(NamedTuple):
    id: str | int
    line: int
    given: dict[str, Any]
    """As a graph takes it: `facts`, and perhaps a `question` and a `scenario`."""
    error: str | None = None
    unclear: Mapping[str, str] = MappingProxyType({})
    """Why a cell cannot be used, by its fact."""
    cells: Sequence[Cell] = ()
    """The whole row of a staff list, as it stands there."""
    is_checked: bool = False
    """`given` is known to be well formed."""

    def problem(self, names: Container[str] | None = None) -> str | None:
        """Why a decision that rests on these variables and conditions cannot be made. By default, on any."""
        if self.error or not self.unclear:
            return self.error
        causes = self.unclear.items()
        return (
            " ".join(why for name, why in causes if names is None or name.partition("[")[0] in names) or None
        )


def id_hash(name: str | int) -> int:
    """Alike for two ids that a CSV would write alike."""
    return hash(" ".join(str(name).split()).lstrip("'"))


def repeated(hashes: "array[int]") -> set[int]:
    """Those that occur twice. A set of all a long list's ids would take ten times the memory."""
    import numpy

    ordered = numpy.sort(numpy.asarray(hashes))
    return set(ordered[1:][ordered[1:] == ordered[:-1]].tolist())


class JsonRows:
    def __init__(self, path: Path) -> None:
        """Reads the file through once."""
        self.path, self._encoding = path, encoding_of(path)
        self.keys: set[str] = set()
        hashes = array("q")
        for row in self.rows():
            hashes.append(id_hash(row.id))
            self.keys.update(row.given)
        self.count, self.repeated_ids = len(hashes), repeated(hashes)
        unused = sorted(self.keys - GraphInput.model_fields.keys())
        self.warnings = [f'{path}: the key "{key}" is not used.' for key in unused]

    def rows(self) -> Iterator[Row]:
        """A row that has no id is named by its line."""
        with text_of(self.path, self._encoding) as file:
            yield from (_row(line, number) for number, line in enumerate(file, 1) if line.strip())


def _row(line: str, number: int) -> Row:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        return Row(f"line {number}", number, {}, "It is not a JSON object. Write one object on each line.")
    if isinstance(name := given.pop("id", f"line {number}"), bool) or not isinstance(name, str | int):
        return Row(f"line {number}", number, {}, "Its id must be text or a whole number.")
    return Row(name, number, given)
