"""A rulebook for a long-running program: loaded once, and again only when one of its files changes."""

import os
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from onlyif.facts import FactGiven
from onlyif.integrations.edition import Edition
from onlyif.loading import Documents, RuleFile, load, load_rule, units_in
from onlyif.result import Result
from onlyif.rules.book import Book
from onlyif.rules.revisions import review_of
from onlyif.watching import Watched


class Rulebook:
    """Decides from typed facts, with no model. Any number of threads may share one.

    Raises `InputError` for a book or a document that cannot be read.
    """

    def __init__(self, documents: Documents, *, rule: RuleFile) -> None:
        self._documents: list[Any] = list(documents) if isinstance(documents, list | tuple) else [documents]
        self._rule, self._folder = rule, Path.cwd()
        load_rule(rule)  # refuses what is no path
        paths = [rule, *(each for each in self._documents if isinstance(each, os.PathLike))]
        self._first_seen: tuple[Book, list[dict[str, Any]]] | None = None
        self._editions = Watched(map(self._anchored, paths), self._read)
        self.edition()

    @property
    def decisions(self) -> dict[str, str]:
        """The question of each decision, by its name."""
        return {name: each.question for name, each in self.edition().book.decisions.items()}

    def decide(
        self, decision: str, facts: Mapping[str, FactGiven] | None = None, *, today: date | None = None
    ) -> Result:
        """What `ask` gives for this decision and these facts. Results share their `book` and their quotes.

        Raises `InputError` for a decision or a fact that the book does not have, or a book out of date.
        """
        return self.edition().decide(decision, facts, today)

    def edition(self) -> Edition:
        """As the files now stand. While one cannot be read, this raises: the old edition may be wrong."""
        return self._editions.now()

    def _read(self) -> Edition:
        rule, documents = self._rule, self._documents
        if Path.cwd() != self._folder:  # else quotes name their files as the caller did
            rule = self._anchored(rule)
            documents = [self._anchored(e) if isinstance(e, os.PathLike) else e for e in documents]
        book, (loaded, warnings) = load_rule(rule).book, load(documents)
        return Edition(self._tied_to_its_text(book, loaded), loaded, warnings)

    def _tied_to_its_text(self, book: Book, loaded: list[dict[str, Any]]) -> Book:
        """A book with no `sources` cannot tell that its policy has changed, but this object saw it happen."""
        if book.sources:
            return book
        if self._first_seen is None or self._first_seen[0] != book:
            self._first_seen = book, loaded
            return book
        return book.model_copy(update=review_of(units_in(self._first_seen[1])[0]))

    def _anchored(self, path: RuleFile) -> Path:
        return self._folder / Path(path).expanduser()
