"""An Excel workbook's sheets: every row, hidden or not, with the values that are stored."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import cached_property, lru_cache
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from onlyif.batch.reading.cells import Cell, Stored, Unsaved
from onlyif.documents import limits
from onlyif.english.values import as_words
from onlyif.errors import InputError

DIGITS_IN_EXCEL = 15
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_LITERAL = re.compile(r'"[^"]*"|\\.')

Line = tuple[int, list[Cell]]


def sheets_in(path: Path) -> Sequence["Sheet"]:
    import openpyxl

    with _reading(path):
        data = path.read_bytes()
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", str(path))
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=each) for each in (True, False)
        )
        return [Sheet(path, each, formulas[each.title]) for each in values.worksheets]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            yield
    except InputError:
        raise
    except Exception as error:  # zip, XML and package errors share no base class
        raise InputError(
            f"{path} is not text, nor a readable Excel workbook: it is damaged, cut short or another kind "
            "of archive. Save it again as XLSX or CSV."
        ) from error


class Sheet:
    delimiter = ","

    def __init__(self, path: Path, values: Any, formulas: Any) -> None:
        self._path, self._values, self._formulas = path, values, formulas
        self.name: str = values.title
        self.is_hidden: bool = values.sheet_state != "visible"
        self.counts_from_1904: bool = values.parent.epoch.year == 1904
        for each in (values, formulas):
            each.reset_dimensions()  # some exports state a size that leaves rows out

    def opening(self, count: int) -> Iterator[Line]:
        with _reading(self._path):
            return iter(list(islice(self._read(), count)))

    def lines(self, first: int) -> Iterator[Line]:
        return (each for each in self._all if each[0] >= first)

    @cached_property
    def _all(self) -> list[Line]:
        with _reading(self._path):
            return list(self._read())

    def _read(self) -> Iterator[Line]:
        with self._values._get_source() as source:  # a sheet that is only read does not list its merges
            xml = source.read()
        merges = _merges_by_first_line(xml)
        formulas = self._formulas.iter_rows(values_only=True) if _FORMULA.search(xml) else repeat(())
        carried: dict[int, tuple[int, Cell]] = {}
        for line, (row, written) in enumerate(zip(self._values.iter_rows(), formulas, strict=False), 1):
            cells = [_cell(each, written[n] if written else None) for n, each in enumerate(row)]
            while cells and not cells[-1]:
                cells.pop()
            if not cells:
                continue
            for place, (last_line, cell) in carried.items():
                if line <= last_line:
                    cells += [""] * (place + 1 - len(cells))
                    cells[place] = cell
            for place, last_line in merges.get(line, ()):
                carried[place] = last_line, cells[place] if place < len(cells) else ""
            yield line, cells


def _merges_by_first_line(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """The place and the last line of each merged cell. It holds for each of its rows."""
    from openpyxl.utils import range_boundaries

    merges: dict[int, list[tuple[int, int]]] = {}
    for each in _MERGED.findall(xml):
        column, first, _, last = range_boundaries(each.decode())
        merges.setdefault(first, []).append((column - 1, last))
    return merges


def _cell(cell: Any, written: Any) -> Cell:
    if cell.value is None:
        is_unsaved = written is not None and cell.data_type == "n"  # one that gave empty text has a type
        return Unsaved(str(getattr(written, "text", written))) if is_unsaved else ""
    if not isinstance(cell.value, str):
        return _stored(cell.value, cell.number_format or "General")
    from openpyxl.utils.escape import unescape

    return str(unescape(cell.value))


@lru_cache(maxsize=16_384, typed=True)
def _stored(value: Any, number_format: str) -> Stored:
    if isinstance(value, bool):
        text = str(value).upper()
    elif isinstance(value, datetime):
        text = value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    elif isinstance(value, date | time):
        text = value.isoformat()
    elif isinstance(value, timedelta):
        text = f"{_digits(value / timedelta(hours=1))} hours"
    elif "%" in _LITERAL.sub("", number_format):
        text = f"{_digits(value * 100)}%"
    elif isinstance(value, int):
        text = str(value).zfill(len(number_format) if re.fullmatch("0+", number_format) else 0)
    else:
        text = _digits(value)
    return Stored(text, value, number_format)


def _digits(number: float) -> str:
    """As Excel compares it: 0.1 + 0.2 is 0.3."""
    return as_words(float(f"{number:.{DIGITS_IN_EXCEL}g}"))
