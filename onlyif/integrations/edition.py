"""A book and its documents as they were read at one moment."""

from collections.abc import Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Any

from onlyif.asking import make_request
from onlyif.decider import Decider
from onlyif.engines.adoption import fact_names
from onlyif.errors import InputError
from onlyif.facts import FactGiven, name_of
from onlyif.loading import as_input, units_in
from onlyif.nodes.read import check_request
from onlyif.result import Result
from onlyif.rules.book import Book

NAMES_SHOWN = 20


class Edition:
    def __init__(self, book: Book, loaded: Sequence[dict[str, Any]], warnings: Sequence[str] = ()) -> None:
        """`warnings` are those of loading the documents."""
        self.book, self.names = book, fact_names(book)
        self._documents, self._warnings = as_input(loaded), warnings
        self._deciders: dict[str, Decider] = {}
        units_in(self._documents)  # an empty document fails here, not at the first decision

    def name_for(self, decision: str) -> str:
        """From its name or its very question."""
        if not isinstance(decision, str):
            raise InputError(f"A decision is named by a str, not by {decision!r}.")
        if name := decision if decision in self.book.decisions else self.book.decision_for(decision):
            return name
        known = get_close_matches(decision, self.book.decisions, NAMES_SHOWN, cutoff=0)
        raise InputError(f"The rulebook has no decision {decision!r}. Use one of: {', '.join(known)}.")

    def decider(self, name: str) -> Decider:
        """Raises `InputError` where the book is out of date. Threads that race here make equal ones."""
        if name not in self._deciders:
            self._deciders[name] = Decider(self.book, name, self._documents, self.names)
        return self._deciders[name]

    def decide(
        self, decision: str, facts: Mapping[str, FactGiven] | None = None, today: date | None = None
    ) -> Result:
        decider = self.decider(self.name_for(decision))
        request = make_request(question=decision, facts=facts, today=today)
        check_request(request)
        given = request.facts or {}
        result = decider.result(decision.strip(), given, request.today or date.today())
        if result is None:
            strange = [key for key in given if not (key in self.names or name_of(decider.program, key))]
            raise InputError(
                f"The rulebook has no variable or condition {strange[0]!r}, and no model is here to read it. "
                f"This decision has: {', '.join(sorted(decider.program.book.names))}."
            )
        result.warnings[:0] = self._warnings
        return result
