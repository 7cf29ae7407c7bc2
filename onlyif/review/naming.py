"""Names for a book's conditions and variables. A model says which mean the same, and code checks."""

from collections.abc import Sequence

from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Named
from onlyif.english.names import as_name, name_for, unused
from onlyif.rules.book import Book
from onlyif.rules.logic import map_leaves, write
from onlyif.rules.syntax import is_name, parse

_COLUMNS = ("id", "question", "scenario", "today")


Names = dict[str, str]
"""By the name that each had in its own rule."""


def as_valid(name: str) -> str:
    return as_name(name) if is_name(as_name(name)) else name_for(name)


def shared_names(books: Sequence[Book], model: Model) -> list[Names]:
    variables = [(n, name, each) for n, book in enumerate(books) for name, each in book.variables.items()]
    conditions = [(n, name, each) for n, book in enumerate(books) for name, each in book.conditions.items()]
    things = [
        *(Named(name, each.question or "", _section(books[n])) for n, name, each in variables),
        *(
            Named(name_for(each.text), each.text, (each.found and each.found.section) or "")
            for _, _, each in conditions
        ),
    ]
    wished = iter(engine_for(model).writer.share_names(things) if things else ())
    names, taken = [Names() for _ in books], dict[object, str]()

    def granted(*fit: object) -> str:
        wish = as_valid(next(wished))
        return taken.setdefault((wish, *fit), unused(wish, [*_COLUMNS, *taken.values()]))

    for n, name, variable in variables:
        names[n][name] = granted(variable.type, variable.unit)
    for n, name, condition in conditions:
        names[n][name] = granted(renamed(condition.when, names[n]))
    return names


def renamed(expression: str | None, names: Names) -> str | None:
    return expression and write(map_leaves(parse(expression), lambda name: names.get(name, name)))


def _section(book: Book) -> str:
    return next(
        (each.found.section for each in book.decision.answers if each.found and each.found.section), ""
    )
