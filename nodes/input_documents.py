"""A graph's `documents` as numbered units, and its `rule` as a book."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from onlyif.documents.text import read_with_warnings
from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache
from onlyif.migrations.books import book_from
from onlyif.nodes.schemas import DocumentInput
from onlyif.rules.book import Book
from onlyif.rules.book_file import Lines

_read: LruCache[bytes, tuple[list[Unit], list[str]]] = LruCache(4)
_books: LruCache[bytes, Book] = LruCache(8)


def read_documents(documents: Sequence[str | DocumentInput]) -> tuple[list[Unit], list[str]]:
    """Units numbered across all the documents, and warnings. The last few sets are not parsed again."""
    digest = hashlib.sha256()
    for each in documents:
        digest.update((json.dumps(each) if isinstance(each, str) else each.model_dump_json()).encode())
    units, warnings = _read.get(digest.digest(), lambda: _units(documents))
    return list(units), list(warnings)


def book_in(rule: dict[str, Any], known: Book | None = None) -> Book:
    """The last few are not checked again, nor is one that is `known`. It must not be changed."""
    digest = hashlib.sha256(to_json(rule)).digest()
    return _books.get(digest, lambda: known or book_from(rule, Lines()))


def _units(documents: Sequence[str | DocumentInput]) -> tuple[list[Unit], list[str]]:
    units: list[Unit] = []
    warnings: list[str] = []
    for number, given in enumerate(documents):
        document = DocumentInput(text=given) if isinstance(given, str) else given
        source = (
            document.source
            or document.title
            or ("document" if len(documents) == 1 else f"document {number + 1}")
        )
        if own := document.units:
            _check_ready_made(own, document.text, source)
        else:
            own, skipped = read_with_warnings(document.text, source, document.title, document.format)
            warnings += skipped
        first = len(units)
        for unit in own:
            parent = None if unit.parent is None else first + unit.parent
            units.append(
                unit.model_copy(
                    update={"id": len(units), "parent": parent, "document": number, "source": source}
                )
            )
        if own:
            units[first].file_hash = document.file_hash
        else:
            warnings.append(f"{source} has no text.")
    if not units:
        raise InputError("There is no text to read. Pass at least one document that is not empty.")
    return units, warnings


def _check_ready_made(units: Sequence[Unit], text: str, source: str) -> None:
    for number, unit in enumerate(units):
        in_place = (
            unit.start >= 0 and unit.text == text[unit.start : unit.end] and not (unit.raw or unit.edits)
        )
        if not (in_place and unit.text.strip() and (unit.parent is None or 0 <= unit.parent < number)):
            raise InputError(f"Unit {number} of {source} does not match its text. Leave `units` out.")
