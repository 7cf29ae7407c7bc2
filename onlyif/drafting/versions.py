"""Two versions of a document as two books, which differ only where the document does."""

from onlyif.drafting.by_question import Loaded
from onlyif.drafting.compiling import compile_book
from onlyif.drafting.finishing import read_back
from onlyif.engines.choice import Model
from onlyif.rules.book import Book


def books_of(old: Loaded, new: Loaded, model: Model, warnings: list[str]) -> tuple[Book, Book]:
    """The second is an update of the first, since a model that wrote it afresh would word it all anew."""
    first = compile_book(old, model, with_second_reader=False)
    before = read_back(first.text)
    second = compile_book(new, model, before, with_second_reader=False)
    warnings += [*first.warnings, *second.warnings]
    return before.book, read_back(second.text).book
