"""One decision of a book, ready for many people. It gives what the graph would, with no graph or model."""

import time
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any

from onlyif.documents.doubts import doubt_warnings
from onlyif.engines.adoption import adopt
from onlyif.english.names import as_name
from onlyif.facts import Fact
from onlyif.loading import units_in
from onlyif.result import Result, doubts_of_book, quotes_of_book, solved_fields
from onlyif.rules.book import Book
from onlyif.rules.evaluator import Program
from onlyif.solving import solve_by_code
from onlyif.usage import Usage


class Decider:
    """Raises `InputError` where the documents no longer bear the decision out."""

    def __init__(
        self, book: Book, name: str, documents: Sequence[dict[str, Any]], names: Collection[str]
    ) -> None:
        """`documents` are as a graph takes them. `names` are those that the whole book knows facts by."""
        units, skipped = units_in(documents)
        own, warnings = adopt(book, name, units)
        for quote in quotes_of_book(own):
            if quote.document is not None and (metadata := documents[quote.document].get("metadata")):
                quote.metadata = metadata
        self.program = Program(own)
        self._name, self._names = name, names
        self._warnings, self._doubts = skipped + warnings, doubts_of_book(own, units)

    def result(
        self,
        question: str,
        facts: Mapping[str, Fact],
        today: date,
        *,
        explains: bool = True,
        cites: bool = False,
    ) -> Result | None:
        """None where a model has to read some of the facts."""
        started, book = time.time(), self.program.book
        solved = solve_by_code(self.program, facts, today, self._names, explains=explains, cites=cites)
        if solved is None:
            return None
        person, outcome = solved
        is_by_name = not book.one_question and as_name(question) == self._name
        warnings = [*self._warnings, *outcome.warnings, *doubt_warnings(self._doubts)]
        return Result(
            **solved_fields(outcome, today),
            question=question,
            understood_as=book.decision.question if is_by_name else None,
            decision=None if book.one_question else self._name,
            reviewed=True,
            doubts=self._doubts,
            usage=Usage(seconds=round(time.time() - started, 3)),
            warnings=list(dict.fromkeys(warnings)),
            book=book,
            person=person,
        )
