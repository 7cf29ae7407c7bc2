"""A list variable's items: from a sheet of their own, or from columns such as `trips[1].miles`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from onlyif.batch.reading.cells import Cell, Unclear
from onlyif.batch.reading.column_map import ColumnMap, ListEntry
from onlyif.batch.reading.columns import Column
from onlyif.batch.reading.finding import Found
from onlyif.batch.reading.headers import Names
from onlyif.batch.reading.matching import Matcher, surveyed
from onlyif.errors import InputError
from onlyif.facts import Fact
from onlyif.rules.book import BookVariable

IDS_SHOWN = 5


def item_matcher(name: str, variable: BookVariable, column_map: ColumnMap) -> Matcher:
    entry = column_map.lists.get(name, ListEntry())
    return Matcher(Names.of_fields(variable), column_map, entry, "lists", name)


class ItemSheet:
    """It has one row for each item, joined to the people by id."""

    def __init__(self, name: str, found: Found, source: str, id_place: int, matcher: Matcher) -> None:
        assert isinstance(matcher.entry, ListEntry)
        self.name, self.found, self.source, self.entry = name, found, source, matcher.entry
        self.id_heading = found.headings[id_place]
        self.columns = matcher.columns(found, source, [id_place], takes_questions=False)
        self._totals: list[int] = []
        rows = list(found.rows(id_place, self._totals.append))
        for _ in surveyed(iter(rows), self.columns):
            pass
        self._items: dict[str, list[dict[str, Any] | None]] = {}
        self._unclear: dict[str, Unclear] = {}
        self._spellings: dict[str, str] = {}
        self._owners = Counter[str]()
        for line, cells in rows:
            if not (key := _joining(cells[id_place])):
                raise InputError(f'{source}, line {line}: "{self.id_heading}" is empty. Say whose row it is.')
            self._spellings.setdefault(key, str(cells[id_place]))
            item = {column.name: column.read(cells[column.place]) for column in self.columns}
            self._items.setdefault(key, []).append(item)
            if found.is_too_wide(cells):
                self._unclear[key] = Unclear(f"{source}, line {line} has more cells than the header.")
            for each in item.values():
                if isinstance(each, Unclear):
                    self._unclear.setdefault(key, Unclear(f"{source}, line {line}: {each}"))

    def notice(self, ids: Iterable[Cell]) -> None:
        """Those of the people."""
        self._owners.update(key for key in map(_joining, ids) if key in self._items)

    def of(self, person: Cell) -> Fact | Unclear:
        key = _joining(person)
        if self._owners[key] > 1:
            return Unclear(
                f"Another row has the same id, so {self.source} cannot tell whose {self.name} are whose."
            )
        if key in self._items:
            return self._unclear.get(key) or self._items[key]
        return [] if key and self.entry.no_rows == "none" else None

    def remarks(self) -> Iterator[str]:
        if strays := [self._spellings[key] for key in self._items if key not in self._owners]:
            shown = ", ".join(strays[:IDS_SHOWN]) + (", …" if len(strays) > IDS_SHOWN else "")
            if len(strays) == len(self._items) and self.entry.no_rows == "none":
                raise InputError(
                    f"No id of {self.source} is in the list of people ({shown}), so everyone would have no "
                    f"{self.name}. Check `id` in the column map."
                )
            yield f"{self.source} has ids that are not among the people, whose rows are left out: {shown}."
        for line in self._totals[:1]:
            yield f"{self.source}, line {line} is taken for a row of totals or a note, and left out."


def _joining(cell: Cell) -> str:
    """Excel drops the zeros of 00101 on one sheet, and keeps them on another."""
    text = str(cell).strip().casefold().removesuffix(".0")
    return text.lstrip("0") or text[:1]


def items_across(
    columns: Sequence[Column], cells: Sequence[Cell], others: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    """Each fact. A list ends with the last item that has a cell filled. `others` are the other facts."""
    lengths = Counter[str]()
    for column in columns:
        for name, place in _lists_in(column.name) if str(cells[column.place]).strip() else ():
            lengths[name] = max(lengths[name], place + 1)
    for column in columns:
        fact, whole = column.read(cells[column.place]), column.name.partition("[")[0]
        is_held = all(place < lengths[name] for name, place in _lists_in(column.name))
        if is_held and (fact is not None or others.get(whole) is None):
            yield column.name, fact
        elif not lengths[whole] and whole not in others:
            yield whole, None


def _lists_in(path: str) -> Iterator[tuple[str, int]]:
    """Each list on the way to a field, with the place of the item."""
    return ((path[: each.start()], int(each[1])) for each in re.finditer(r"\[([0-9]+)\]", path))
