"""Compiling for the local engine, which can write only one question's rule at a time."""

from typing import Any

from onlyif.engines.choice import Model
from onlyif.engines.protocol import Topic
from onlyif.loading import units_in
from onlyif.review.compiling import as_one_book, topics_in, write_rules
from onlyif.review.naming import shared_names
from onlyif.rules.book import Book
from onlyif.rules.book_writing import Data, as_data

Loaded = list[dict[str, Any]]


def compiled(documents: Loaded, model: Model, warnings: list[str]) -> Data:
    book = book_of(topics_in([units_in(documents)[0]], model), documents, model, warnings)
    return dict(as_data(book.as_json())) if book else {}


def book_of(topics: list[Topic], documents: Loaded, model: Model, warnings: list[str]) -> Book | None:
    if not (written := write_rules(documents, topics, model, warnings)):
        return None
    return as_one_book(written, shared_names([each.book for each in written], model), units_in(documents)[0])
