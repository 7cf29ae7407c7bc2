"""Finds the list in a file: which table it is, and which of its rows is the header."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from onlyif.batch.reading.cells import Cell
from onlyif.batch.reading.column_units import is_a_unit
from onlyif.batch.reading.headers import squashed
from onlyif.batch.reading.tables import Table

OPENING_ROWS = 50
_TOTAL = re.compile(r"(?i)(?:.* )?(?:sub-?)?totals?(?:\W*| \(.*\)| for .*)")

Line = tuple[int, Sequence[Cell]]


@dataclass
class Found:
    table: Table
    header: list[Cell]
    """As it is written."""
    headings: list[str]
    """Each with its unit, where a row of units lies below the header."""
    line: int
    score: int
    """How many of its headers are known."""
    above: list[Line]
    units_line: int = 0

    def rows(self, id_place: int | None = None, on_aside: Callable[[int], object] = int) -> Iterator[Line]:
        """Those that hold a person or an item, at least as wide as the header.

        `on_aside` is given the line of each row of totals, and of each note such as a footer.
        """
        width, lead = len(self.header), id_place or 0
        for line, cells in self.table.lines(self.line):
            if len(cells) < width:
                cells = [*cells, *[""] * (width - len(cells))]
            first = str(cells[lead])
            if first[-1:].isdigit() and first.isalnum() and line != self.line:  # as most ids are
                yield line, cells
            elif line in (self.line, self.units_line) or not _has_words(cells):
                continue
            elif _is_a_total(cells, lead) or (id_place is not None and _is_a_note(first, cells)):
                on_aside(line)
            elif list(cells[:width]) != self.header:  # some exports repeat it on each page
                yield line, cells

    def is_too_wide(self, cells: Sequence[Cell]) -> bool:
        """In a CSV, that shows that a comma has moved the later cells to other columns."""
        return (
            len(cells) > len(self.header) and not self.table.name and bool(_filled(cells[len(self.header) :]))
        )

    def place_of(self, heading: str) -> list[int]:
        """Each column that has that header, by its very spelling if any has."""
        for alike in (str.strip, squashed):
            spellings = enumerate(zip(self.headings, map(str, self.header), strict=True))
            if places := [n for n, own in spellings if alike(heading) in map(alike, own)]:
                return places
        return []


def header_in(table: Table, is_known: Callable[[str], bool]) -> Found | None:
    """The row with the most known headers, or else the fullest. None for an empty table."""
    opening = [(line, cells) for line, cells in table.opening(OPENING_ROWS) if _has_words(cells)]
    if not opening:
        return None
    scores = [sum(map(is_known, _filled(cells))) for _, cells in opening]
    best = max(range(len(opening)), key=lambda n: (scores[n], len(_filled(opening[n][1]))))
    line, header = opening[best]
    above = [each for each in opening[:best] if not re.match(r'"?sep=', str(each[1][0]))]  # Excel's own hint
    header = list(header)
    if table.name:  # a column may have no header
        header += [""] * (max(len(cells) for _, cells in opening[best:]) - len(header))
    found = Found(table, header, [" ".join(str(each).split()) for each in header], line, scores[best], above)
    if best + 1 < len(opening):
        _add_units(found, *opening[best + 1])
    return found


def best_of(candidates: Sequence[Found]) -> Found:
    """A CSV's own delimiter splits its header into the most cells. Of equal sheets, the first."""

    def merit(found: Found) -> tuple[int, ...]:
        width = len(_filled(found.header))
        return not found.table.is_hidden, found.score, min(width, 2) if found.table.name else width

    return max(candidates, key=merit)


def _add_units(found: Found, line: int, cells: Sequence[Cell]) -> None:
    units = [str(each).strip(" ()[]") for each in cells]
    named = [each for each in units if squashed(each) or each in ("%", "£", "$", "€")]
    if named and all(map(is_a_unit, named)) and not any(map(str.isdigit, "".join(named))) and not units[0]:
        found.units_line = line
        pairs = zip_longest(found.headings, units[: len(found.headings)], fillvalue="")
        found.headings = [f"{heading} ({unit})" if unit in named else heading for heading, unit in pairs]


def _filled(cells: Sequence[Cell]) -> list[str]:
    return [text for each in cells if (text := str(each).strip())]


def _has_words(cells: Sequence[Cell]) -> bool:
    """A row of dashes has none."""
    return any(re.search(r"[^\W_]|[%£$€]", str(each)) for each in cells)


def _is_a_note(name: str, cells: Sequence[Cell]) -> bool:
    """A sentence stands where the id should, with nothing beside it."""
    return (": " in name or len(name.split()) > 4) and len(_filled(cells)) == 1


def _is_a_total(cells: Sequence[Cell], lead: int) -> bool:
    """Its id says so, or it has none. Someone in the department "Total Rewards" has an id."""
    if name := str(cells[lead]).strip():
        return "total" in name.lower() and _names_a_total(name, cells)
    return any(_names_a_total(each, cells) for each in _filled(cells))


def _names_a_total(text: str, cells: Sequence[Cell]) -> bool:
    """Beside it there are only figures."""
    worded = [each for each in _filled(cells) if re.search(r"[^\W\d_]{4}", each)]
    return worded == [text] and len(text.split()) <= 4 and bool(_TOTAL.fullmatch(text))
