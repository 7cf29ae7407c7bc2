"""Something that may be wrong with a book, named so that its owner can accept it."""

import hashlib
import json
from typing import Any, NamedTuple

from pydantic import BaseModel

from onlyif.documents.quoting import Passage
from onlyif.rules.book import Book, Where
from onlyif.rules.dependencies import expressions_in, expressions_of, reached_from, section_of

_NOT_LOGIC = {"quote", "source", "section", "occurrence", "approved", "question"}


class Remark(NamedTuple):
    """About a line of the book. Unlike a finding, it cannot be accepted."""

    message: str
    where: Where


class Finding(NamedTuple):
    kind: str
    message: str
    about: object
    """What it was found in. When that changes so does the id, and the finding is no longer accepted."""
    where: Where = ()
    """The line of the book, if it is about one."""
    passage: Passage | None = None
    """The sentence of the document, if it is about one."""

    @property
    def id(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.about], default=_logic_of).encode())
        return f"{self.kind}-{digest.hexdigest()[:6]}"


def entry_and_all_below(book: Book, section: str, name: str) -> list[Any]:
    """A gap in a decision can come from any line that the decision rests on."""
    entry = getattr(book, section)[name]
    own = expressions_in(entry) if section == "decisions" else expressions_of(book, name)
    return [name, entry, *(getattr(book, section_of(book, e) or "")[e] for e in reached_from(book, own))]


def _logic_of(entry: BaseModel) -> Any:
    return entry.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_LOGIC)
