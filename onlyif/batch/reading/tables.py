"""A file's tables, before it is known which row is the header."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol, TextIO

import chardet

from onlyif.batch.reading.cells import Cell
from onlyif.batch.reading.workbooks import sheets_in
from onlyif.documents.formats import UNREAD
from onlyif.errors import InputError

MAX_CELL = 30_000_000
BLOCK = 2**18
DELIMITERS = ",;\t|"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Lines = Iterator[tuple[int, Sequence[Cell]]]
"""Each row, after the number of the line that it starts on."""


class Table(Protocol):
    name: str
    """A sheet's, and empty for a CSV."""
    delimiter: str
    is_hidden: bool
    counts_from_1904: bool

    def opening(self, count: int) -> Lines:
        """The first rows, read however they are quoted, since a title may hold anything."""

    def lines(self, first: int) -> Lines: ...


def is_table(path: Path) -> bool:
    """Anything else is taken for JSON Lines."""
    opening, suffix = _opening_bytes(path), path.suffix.lower()
    if suffix == ".txt":  # as Excel names a table with tabs
        return b"{" not in opening
    return suffix in (".csv", ".tsv", ".xlsx", ".xlsm", ".xls") or opening.startswith((_ZIP, _OLD_OFFICE))


def tables_in(path: Path) -> Sequence[Table]:
    """A workbook's sheets, or a CSV as each delimiter would split it."""
    opening, suffix = _opening_bytes(path), path.suffix.lower()
    if suffix == ".ods":
        raise InputError(f"{path} is not read, as it is {UNREAD[suffix]}.")
    if opening.startswith(_ZIP):
        return sheets_in(path)
    if opening.startswith(_OLD_OFFICE) or suffix == ".xls":
        raise InputError(
            f"{path} has a password, or is in an old Excel format. Save it as plain XLSX or CSV."
        )
    encoding = encoding_of(path)
    return [_Csv(path, encoding, each) for each in DELIMITERS]


def encoding_of(path: Path) -> str:
    """Told from the first part that is not plain ASCII, so that a long file is never held whole."""
    sample = _opening_bytes(path, BLOCK)
    with path.open("rb") as file:
        if block := next((each for each in iter(partial(file.read, BLOCK), b"") if not each.isascii()), None):
            sample = block + file.read(BLOCK)
    found = chardet.detect(sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=2 * BLOCK)
    return found["encoding"] or "utf-8"  # a control character makes a short file look binary


@contextmanager
def text_of(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise InputError(f"{path} is not text, or is damaged. Save it again as UTF-8.") from error


def _opening_bytes(path: Path, size: int = 16) -> bytes:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} must be a file, since it is read twice. Save the rows first.")
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from error


class _Csv:
    name, is_hidden, counts_from_1904 = "", False, False

    def __init__(self, path: Path, encoding: str, delimiter: str) -> None:
        self._path, self._encoding, self.delimiter = path, encoding, delimiter

    def opening(self, count: int) -> Lines:
        return islice(self.lines(1, is_strict=False), count)

    def lines(self, first: int, is_strict: bool = True) -> Lines:
        csv.field_size_limit(MAX_CELL)
        with text_of(self._path, self._encoding) as file:
            text, line = islice(file, first - 1, None), first
            reader = csv.reader(text, delimiter=self.delimiter, skipinitialspace=True, strict=is_strict)
            try:
                for cells in reader:
                    yield line, cells
                    line = first + reader.line_num
            except csv.Error as error:
                raise InputError(
                    f"{self._path}, line {line}: a quotation mark is unclosed or out of place ({error}). "
                    "Save it again as CSV."
                ) from error
