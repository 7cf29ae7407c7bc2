"""Names a place in the documents by its words, and finds the place again from them."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from onlyif.documents.quoting import Passage, folded, occurrences, passage_of
from onlyif.documents.units import Quote, Unit
from onlyif.rules.book import Book, Cited


def fingerprints(units: Sequence[Unit]) -> dict[int, str]:
    """For each document. Only words and nesting count, so a renamed or re-saved file keeps its own."""
    return {
        document: hashlib.sha256(
            "\n".join(f"{unit.kind} {unit.depth} {unit.text}" for unit in own).encode()
        ).hexdigest()[:16]
        for document, own in groupby(units, key=lambda unit: unit.document)
    }


def quoting(quote: Quote | None) -> dict[str, Any]:
    """The keys of a line that a model has just tied to these words."""
    return {"quote": quote.words[:10_000], "found": quote} if quote else {}


def for_saving(book: Book, units: Sequence[Unit]) -> Book:
    """With each quote named by its words and section, since a file outlasts the places that were found."""
    book, prints = book.model_copy(deep=True), fingerprints(units)
    cited = [
        (line, passage)
        for _, line in book.lines()
        if line.found and (passage := passage_of(line.found, units))
    ]
    book.sources = {passage.unit.source: prints[passage.unit.document] for _, passage in cited}
    for line, passage in cited:
        unit = passage.unit
        section = [each for each in units if (each.document, each.section) == (unit.document, unit.section)]
        places = [(each.unit.id, each.start) for each in _matches(passage.text, section)]
        line.quote, line.section, line.found = passage.text, unit.section, None
        line.source = unit.source if len(book.sources) > 1 else None
        line.occurrence = 1 + sum(each < (unit.id, passage.start) for each in places)
    for condition in book.conditions.values():
        condition.context = ""
    return book


class Sources:
    """The documents that a book was written from, among those given."""

    def __init__(self, sources: Mapping[str, str], units: Sequence[Unit]) -> None:
        prints, self._units = fingerprints(units), units
        names = {unit.document: _file_name(unit.source) for unit in units}
        self.changed = [source for source, mark in sources.items() if mark not in prints.values()]
        self._documents = {
            source: {number for number in prints if prints[number] == mark}
            or {number for number in names if names[number] == _file_name(source)}
            for source, mark in sources.items()
        }
        self._folded: dict[int, str] = {}

    def find(self, cited: Cited) -> Passage | None:
        if not cited.quote:
            return None
        named = [cited.source] if cited.source else list(self._documents)
        documents = {number for source in named for number in self._documents.get(source, ())}
        units = [unit for unit in self._units if unit.document in documents] or self._units
        # The same words under another heading are another rule's, unless the heading was renamed.
        section = [unit for unit in units if unit.section == cited.section]
        found = self._holding(cited.quote, section)
        if not found and not (cited.section and section):
            found = self._holding(cited.quote, units)
        return found[min(cited.occurrence, len(found)) - 1] if found else None

    def _holding(self, words: str, units: Sequence[Unit]) -> list[Passage]:
        """Looks closely only at the units that may hold them."""
        core = folded(words).strip("\"' .,;:")
        for unit in units:
            if unit.id not in self._folded:
                self._folded[unit.id] = folded(unit.text)
        return _matches(words, [unit for unit in units if core in self._folded[unit.id]])


def _file_name(source: str) -> str:
    return re.split(r"[/\\]", source)[-1]


def _matches(words: str, units: Sequence[Unit]) -> list[Passage]:
    return [Passage(unit, *span) for unit in units for span in occurrences(words, unit.text)]
