"""An update records a new review, which lifts the refusal. What it left undone must not lift with it."""

from collections.abc import Iterator

from onlyif.drafting.drafts import loaded
from onlyif.drafting.updating import Update
from onlyif.english.figures.numbers import numbers_in
from onlyif.english.invented_figures import numbers_of
from onlyif.review.checking import check_book
from onlyif.rules.book import Book
from onlyif.rules.book_writing import Data
from onlyif.rules.dependencies import every_expression, only

NOTE = "{} Correct the book if it needs it, then delete this note."


def with_loose_ends_noted(data: Data, update: Update) -> Data:
    """A decision with a `note` gives no plain yes."""
    decisions = {name: dict(each) for name, each in data["decisions"].items()}
    for name, words in _loose_ends(loaded(data), update):
        if name in decisions:
            decisions[name].setdefault("note", NOTE.format(words))
    return data | {"decisions": decisions}


def _loose_ends(book: Book, update: Update) -> Iterator[tuple[str, str]]:
    report = check_book(book, update.units, flaws=())  # the book still has the earlier record
    for fault in (each for each in report.faults if each.where[0] != "examples"):
        section, entry = fault.where[:2]
        users = (name for name in book.decisions if entry in getattr(only(book, name), str(section)))
        yield from ((name, fault.message) for name in users)
    gained = _figures_in(book) - _figures_in(update.book)
    unused = [each.passage.text for each in report.findings if each.kind == "unused" and each.passage]
    for change in update.changes:
        for sentence in change.edit.sentences()[1] if change.edit else ():
            if sentence in unused and gained.isdisjoint(numbers_in(sentence)):
                words = f'The policy now says "{sentence}", which no line of the book quotes.'
                yield from ((name, words) for name in change.decisions)


def _figures_in(book: Book) -> set[object]:
    return {number for each in every_expression(book) for number in numbers_of(each)}
