"""A whole staff list through both versions of a book: who gains, who loses, and by how much."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from tqdm import tqdm

from onlyif.batch.reading.column_map import ColumnMap
from onlyif.batch.reading.draft_map import names_given, needed_by, questions_about
from onlyif.batch.reading.rows import JsonRows, Row, Warn
from onlyif.batch.reading.staff_list import StaffList
from onlyif.batch.reading.tables import is_table
from onlyif.batch.writing.decided import Decided
from onlyif.batch.writing.sheet_writer import Value, write_sheet
from onlyif.errors import InputError
from onlyif.review.comparing import paired
from onlyif.review.impact import Effect, Impact, Side
from onlyif.rules.amounts import as_amount
from onlyif.rules.book import Book, BookVariable
from onlyif.safe_write import Target

Pair = tuple[str | None, str | None]
_COLUMNS = ("before", "now", "effect", "difference")
_UNMOVED = ("no change", "not known", "failed")


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    totals: dict[str, Decimal] = field(default_factory=dict)
    """Of the differences, by unit."""
    moved: list[str] = field(default_factory=list)
    """A sentence for each person whose outcome changes, unless a sheet has them."""

    def lines(self) -> Iterator[str]:
        yield from self.moved
        yield f"People: {', '.join(f'{name} {count:,}' for name, count in sorted(self.counts.items()))}."
        yield from (
            f"In all, that is {_more_or_less(total, unit)}." for unit, total in self.totals.items() if total
        )


class StaffEffects:
    def __init__(
        self,
        books: tuple[Book, Book],
        path: Path,
        column_map: ColumnMap | None,
        today: date,
        warn: Warn,
    ) -> None:
        """Raises `InputError` where the list cannot be used."""
        self._warn, self._today, self._people = warn, today, _opened(books, path, column_map, warn)
        self._impacts = {pair: Impact(*books, pair, today) for pair in paired(*books)}
        self.tallies = {pair: Tally() for pair in self._impacts}

    def run(self, sheet: Target | None = None) -> None:
        if sheet:
            own = self._people.header if isinstance(self._people, StaffList) else ["id"]
            header = [*own, *(f"{new or old}: {each}" for old, new in self._impacts for each in _COLUMNS)]
            write_sheet(sheet, header, self._sheet_rows(len(own)), self._notes())
            return
        for row, effects in self._each_person():
            for pair, effect in effects.items():
                if effect.direction not in _UNMOVED:
                    self.tallies[pair].moved.append(_in_words(row, effect))

    def _each_person(self) -> Iterator[tuple[Row, dict[Pair, Effect]]]:
        people = self._people
        for row in tqdm(people.rows(), total=people.count, unit="row", disable=None, leave=False):
            effects = {pair: _effect(impact, row) for pair, impact in self._impacts.items()}
            errors = (side.error for each in effects.values() for side in (each.before, each.after))
            self._warn(f"{people.path}, line {row.line}: {each}" for each in dict.fromkeys(errors) if each)
            for pair, effect in effects.items():
                tally = self.tallies[pair]
                tally.counts[effect.direction] += 1
                if effect.difference:
                    tally.totals[effect.unit] = tally.totals.get(effect.unit, 0) + effect.difference
            yield row, effects

    def _sheet_rows(self, width: int) -> Iterator[list[Value]]:
        for row, effects in self._each_person():
            cells: list[Value] = list(row.cells[:width]) or [str(row.id)]
            for each in effects.values():
                difference = None if each.difference is None else _cell(Side("", each.difference, each.unit))
                cells += [_cell(each.before), _cell(each.after), each.direction, difference]
            yield cells

    def _notes(self) -> Iterator[str]:
        for (old, new), tally in self.tallies.items():
            yield f"{new or old}: {' '.join(tally.lines())}"
        yield f"Today is taken to be {self._today}."
        yield from self._people.warnings


def _opened(
    books: tuple[Book, Book],
    path: Path,
    column_map: ColumnMap | None,
    warn: Warn,
) -> StaffList | JsonRows:
    if column_map and not is_table(path):
        raise InputError(f"{path} has no columns to map. Leave out --columns, or give a CSV.")
    old, new = books
    wide = new.model_copy(update={"variables": _widened(new.variables, old.variables)})
    people = StaffList(path, [old, wide], column_map) if is_table(path) else JsonRows(path)
    if not people.count:
        raise InputError(f"{path} has no rows.")
    warn(people.warnings)
    if isinstance(people, StaffList):
        needed = (name for book in books for name in needed_by(book, book.decisions, names_given(people)))
        asked = questions_about(people, list(dict.fromkeys(needed)))
        fix = "Name each column after its fact, or give a column map as --columns."
        if not (people.columns or people.lists):
            raise InputError(" ".join([*(asked or [f"{path} has no fact column."]), fix]))
        warn([*asked, fix] if asked else [])
    if "scenario" in (people.worded if isinstance(people, StaffList) else people.keys):
        warn([f"{path}: a scenario is not read here. Give each fact a column."])
    return people


def _widened(own: dict[str, BookVariable], other: dict[str, BookVariable]) -> dict[str, BookVariable]:
    """With the other book's options and fields too, so that the list is read for both."""
    wide = dict(own)
    for name in own.keys() & other.keys():
        first, second = own[name], other[name]
        if first.type == second.type:
            options = list(dict.fromkeys([*first.options, *second.choices] if first.options else []))
            fields = second.fields | _widened(first.fields, second.fields)
            wide[name] = first.model_copy(update={"options": options, "fields": fields})
    return wide


def _effect(impact: Impact, row: Row) -> Effect:
    facts = row.given.get("facts") or {}
    problem = row.problem(impact.names) if isinstance(facts, dict) else "Its facts must be a JSON object."
    if problem:
        return Effect("failed", Side("an error", error=problem), Side("an error", error=problem))
    return impact.on(facts)


def _cell(side: Side) -> Value:
    if side.figure is None:
        return f"Error: {side.error}" if side.error else side.words
    return Decided(side.words, f"{side.figure:f}", side.unit).cells()[0]


def _in_words(row: Row, effect: Effect) -> str:
    said = f"{row.id} {effect.direction}: {effect.before.words} before, {effect.after.words} now."
    return f"{said} That is {_more_or_less(effect.difference, effect.unit)}." if effect.difference else said


def _more_or_less(difference: Decimal, unit: str) -> str:
    return f"{as_amount(abs(Fraction(difference)), unit)} {'more' if difference > 0 else 'less'}"
