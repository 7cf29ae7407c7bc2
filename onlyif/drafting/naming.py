"""Names for a book's conditions and variables. Those in the same words share one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from onlyif.documents.quoting import plain
from onlyif.english.names import as_name, name_for, unused
from onlyif.rules.book import Book
from onlyif.rules.logic import map_leaves, write
from onlyif.rules.syntax import is_name, parse

_COLUMNS = ("id", "question", "scenario", "today")


Names = dict[str, str]
"""By the name that each had in its own rule."""


class Named(NamedTuple):
    name: str
    meaning: str
    section: str


def as_valid(name: str) -> str:
    return as_name(name) if is_name(as_name(name)) else name_for(name)


def shared_names(books: Sequence[Book]) -> list[Names]:
    variables = [(n, name, each) for n, book in enumerate(books) for name, each in book.variables.items()]
    conditions = [(n, name, each) for n, book in enumerate(books) for name, each in book.conditions.items()]
    things = [
        *(Named(name, each.question or "", _section(books[n])) for n, name, each in variables),
        *(
            Named(name_for(each.text), each.text, (each.found and each.found.section) or "")
            for _, _, each in conditions
        ),
    ]
    wished = iter(_names_by_words(things))
    names, taken = [Names() for _ in books], dict[object, str]()

    def granted(*fit: object) -> str:
        wish = as_valid(next(wished))
        return taken.setdefault((wish, *fit), unused(wish, [*_COLUMNS, *taken.values()]))

    for n, name, variable in variables:
        names[n][name] = granted(variable.type, variable.unit)
    for n, name, condition in conditions:
        names[n][name] = granted(renamed(condition.when, names[n]))
    return names


def _names_by_words(things: Sequence[Named]) -> list[str]:
    """Shared by those in the very same words. With an "it" or a "the", only within one section."""
    names: dict[tuple[str, str], str] = {}
    keys = [
        (
            plain(each.meaning),
            each.section * bool(re.search(r"(?i)\b(?:it|this|them|the)\b|: ", each.meaning)),
        )
        for each in things
    ]
    return [
        names.setdefault(key, unused(each.name, [*names.values()]))
        for key, each in zip(keys, things, strict=True)
    ]


def renamed(expression: str | None, names: Names) -> str | None:
    return expression and write(map_leaves(parse(expression), lambda name: names.get(name, name)))


def _section(book: Book) -> str:
    return next(
        (each.found.section for each in book.decision.answers if each.found and each.found.section), ""
    )
