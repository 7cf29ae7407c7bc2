"""A column map: what a staff list's headers and codes mean. docs/batch.md describes each key."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PrivateAttr, ValidationError

from onlyif.documents.decoding import decode
from onlyif.errors import InputError
from onlyif.rules.book_file import Lines, parse_yaml

DateOrder = Literal["day first", "month first"]
FRACTION = "fraction"
"""The unit of a column in which 0.4 is 40%."""


def _or_empty(given: object) -> object:
    """A key with nothing below it."""
    return {} if given is None else given


def _as_entry(given: object) -> object:
    return {"column": given} if given is None or isinstance(given, str) else given


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class ColumnEntry(_Part):
    column: str | None = None
    """Left out, the header that matches the name. Left empty, the list has no such column."""
    unit: str | None = None
    dates: DateOrder | None = None
    blank: str | None = None
    codes: Annotated[dict[str, str | None], BeforeValidator(_or_empty)] = {}

    @property
    def has_no_column(self) -> bool:
        return self.column is None and "column" in self.model_fields_set


Entries = Annotated[dict[str, Annotated[ColumnEntry, BeforeValidator(_as_entry)]], BeforeValidator(_or_empty)]


class TableEntry(_Part):
    sheet: str | None = None
    id: str | None = None
    columns: Entries = {}


class ListEntry(TableEntry):
    file: str | None = None
    no_rows: Literal["unknown", "none"] | None = None


class ColumnMap(TableEntry):
    format: Literal["1"] = "1"
    decimal_mark: Literal[".", ","] | None = None
    lists: Annotated[
        dict[str, Annotated[ListEntry, BeforeValidator(_or_empty)]], BeforeValidator(_or_empty)
    ] = {}
    _lines: Lines = PrivateAttr(default_factory=lambda: Lines("the column map"))
    _folder: Path | None = PrivateAttr(default=None)

    def error(self, cause: str, *where: str) -> InputError:
        return InputError(self._lines.message(where, cause))

    def file_of(self, name: str) -> Path | None:
        """Only a map that was itself read from a file may name one, since a stranger may write any other."""
        if not (file := self.lists.get(name, ListEntry()).file):
            return None
        if self._folder is None:
            raise self.error("this map cannot name a file. Put the rows on a sheet", "lists", name, "file")
        return self._folder / file

    @property
    def files(self) -> list[Path]:
        return [file for name in self.lists if (file := self.file_of(name))]


def load_column_map(path: Path) -> ColumnMap:
    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(
            f"The column map {path} cannot be read ({error.strerror}). Check the path."
        ) from error
    data, lines = parse_yaml(text, str(path))
    if not isinstance(data, dict):
        raise InputError(f"{path} is not a column map. Leave out --columns to get a draft of one.")
    try:
        found = ColumnMap.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["type"] == "model_type":
            cause = "it must be a set of keys, each with a colon. Check the indentation"
            raise InputError(lines.message(problem["loc"], cause)) from None
        raise lines.error(error) from None
    found._lines, found._folder = lines, path.parent
    return found
