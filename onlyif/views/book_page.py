"""What a page shows of a rulebook, for a reviewer who does not read YAML. `templates/book.html` draws it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from markupsafe import Markup

from onlyif.documents.quoting import Passage
from onlyif.documents.units import Unit
from onlyif.english.values import as_words
from onlyif.rules.book import Book, BookVariable, Cell, Cited, Example, Value, Where
from onlyif.rules.branches import Branch, bounds_in, branches_of
from onlyif.rules.citing import Sources
from onlyif.rules.places import as_address, entries_of, place_in_words
from onlyif.rules.syntax import parse
from onlyif.rules.wording import path_in_words
from onlyif.views.formulas import Wording, day_in_words, spaced
from onlyif.views.source import Mark, marked_source
from onlyif.views.summary import place
from onlyif.views.templating import templates

Group = Literal["changed", "mistakes", "examples", "rulings", "findings", "unused"]
_PAGES_OWN = ("main", "source")
_TRUTHS = {"true": "yes", "yes": "yes", "false": "no", "no": "no"}
_BANDS = {"<=": "at most", ">=": "at least", "<": "under", ">": "over", "==": "exactly", "!=": "not"}


class Task(NamedTuple):
    group: Group
    words: str
    where: Where = ()
    finding: str = ""
    """Its id, if it can be accepted."""
    passage: Passage | None = None
    refused: Sequence[str] = ()
    """The questions that are not answered until it is done."""

    @property
    def is_an_error(self) -> bool:
        return not self.finding and self.group != "rulings"

    @property
    def sentence(self) -> Passage | None:
        """Never a row of a sheet, which may list people."""
        return self.passage if self.passage and not self.passage.unit.in_sheet else None


class BookView:
    parse, spaced, day_in_words = staticmethod(parse), staticmethod(spaced), staticmethod(day_in_words)
    label, address, place = staticmethod(place_in_words), staticmethod(as_address), staticmethod(place)

    def __init__(self, book: Book, units: Sequence[Unit], tasks: Sequence[Task] = (), page: str = "") -> None:
        """`page` is the address of the whole book, where links must lead to another page than this."""
        self.book, self.tasks, self.page, self._units = book, tasks, page, units
        self.documents = list(dict.fromkeys(unit.source for unit in units))
        self.wording = Wording(book, lambda section, name: f"{page}#{section}.{name}")
        self.entries, sources = entries_of(book), Sources(book.sources, units)
        self.found = {
            where: sources.find(entry) for where, entry in self.entries.items() if isinstance(entry, Cited)
        }

    def tasks_in(self, group: Group) -> list[Task]:
        return [each for each in self.tasks if each.group == group]

    def tasks_at(self, where: Where) -> list[Task]:
        """A draft ruling is left out, since its line shows it."""
        return [each for each in self.tasks if each.where == where and each.group != "rulings"]

    def mark_of(self, where: Where) -> str:
        """The id of its words in the document."""
        is_named = where[0] == "conditions" and len(where) == 2 and where[1] not in _PAGES_OWN
        return str(where[1]) if is_named else f"words.{as_address(where)}"

    def source(self, within: Where = ()) -> Markup:
        """The documents, with the quotes of that part of the book marked."""
        marks = [
            Mark(passage, "condition" if where[0] == "conditions" else "evidence", *self._tag(where))
            for where, passage in self.found.items()
            if passage and where[: len(within)] == within
        ]
        for task in self.tasks:
            if task.sentence and not within:
                marks.append(Mark(task.sentence, "not_mentioned", task.finding, "not used"))
        if within and not marks:  # its words are yet to be chosen
            return self.source()
        return Markup(marked_source(marks, self._units, folded=bool(within)))

    def _tag(self, where: Where) -> tuple[str, str]:
        return self.mark_of(where), place_in_words(where)

    def branches(self, name: str) -> list[Branch]:
        return branches_of(name, self.book.values[name])

    def choosing_cell(self, cell: Cell, value: Value) -> Markup:
        if not isinstance(cell, str):
            return Markup.escape(" or ".join(map(spaced, cell)))
        if not (bounds := bounds_in(cell)):
            return Markup.escape(spaced(cell))
        words = (f"{_BANDS[sign]} " + self.wording.words(parse(limit), value.of) for sign, limit in bounds)
        return Markup(" and ").join(words)

    def variables(self) -> list[tuple[Where, BookVariable]]:
        return [(where, each) for where, each in self.entries.items() if isinstance(each, BookVariable)]

    def examples(self, decision: str) -> list[tuple[Where, Example]]:
        return [
            (("examples", n), each) for n, each in enumerate(self.book.examples) if each.decision == decision
        ]

    def holidays(self) -> Iterator[tuple[int, str]]:
        for year, days in groupby(sorted(self.book.holidays or ()), key=lambda day: day.year):
            yield year, ", ".join(f"{day.day} {day:%B}" for day in days)

    @staticmethod
    def given(value: object) -> str:
        """A fact as a book or a proof has it."""
        words = "unknown" if value is None else "none" if value == [] else as_words(value)
        return _TRUTHS.get(words.lower(), spaced(words))

    @staticmethod
    def facts(facts: Mapping[str, object]) -> list[str]:
        """A line for each, and for each item of a list."""
        return [_fact(*each) for each in _by_item(facts)]


def book_page(book: Book, units: Sequence[Unit], tasks: Sequence[Task]) -> str:
    """One file, which needs nothing else."""
    return templates().get_template("saved_book.html").render(view=BookView(book, units, tasks))


def _by_item(facts: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in facts.items():
        if isinstance(value, list) and value:
            yield from ((f"{key}[{n}]", item) for n, item in enumerate(value))
        else:
            yield str(key), value


def _fact(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{path_in_words(key)} ({'; '.join(_fact(*each) for each in _by_item(value))})"
    return f"{path_in_words(key)}: {BookView.given(value)}"
