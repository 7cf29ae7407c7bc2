"""Names a place in the documents by its words, and finds the place again from them."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any

from onlyif.documents.quoting import Passage, folded, occurrences, passage_of
from onlyif.documents.units import Quote, Unit, by_document
from onlyif.rules.book import Book, Cited

_ALL = object()


def line_of(unit: Unit) -> str:
    return f"{unit.kind} {unit.depth} {unit.text}"


def fingerprint_of(document: Iterable[Unit]) -> str:
    """Only words and nesting count, so a renamed or re-saved file keeps its own."""
    return hashlib.sha256("\n".join(map(line_of, document)).encode()).hexdigest()[:16]


def core_of(quote: str) -> str:
    """What any text that holds the quote must hold, once folded."""
    return folded(quote).strip("\"' .,;:")


def quoting(quote: Quote | None) -> dict[str, Any]:
    """The keys of a line that a model has just tied to these words."""
    return {"quote": quote.words[:10_000], "found": quote} if quote else {}


def for_saving(book: Book, units: Sequence[Unit]) -> Book:
    """With each quote named by its words and section, since a file outlasts the places that were found."""
    book = book.model_copy(deep=True)
    cited = [
        (line, passage)
        for _, line in book.lines()
        if line.found and (passage := passage_of(line.found, units))
    ]
    sources = {passage.unit.source for _, passage in cited}
    for line, passage in cited:
        unit = passage.unit
        section = [each for each in units if (each.document, each.section) == (unit.document, unit.section)]
        places = [(each.unit.id, each.start) for each in _matches(passage.text, section)]
        line.quote, line.section, line.found = passage.text, unit.section, None
        line.source = unit.source if len(sources) > 1 else None
        line.occurrence = 1 + sum(each < (unit.id, passage.start) for each in places)
    for condition in book.conditions.values():
        condition.context = ""
    return book


class Sources:
    """The documents that a book was written from, among those given."""

    def __init__(self, sources: Mapping[str, str], units: Sequence[Unit]) -> None:
        self._units = units
        prints = {own[0].document: fingerprint_of(own) for own in by_document(units)}
        names = {unit.document: file_name(unit.source) for unit in units}
        self._documents = {
            source: {number for number in prints if prints[number] == mark}
            or {number for number in names if names[number] == file_name(source)}
            for source, mark in sources.items()
        }
        self._sections: dict[str | None, dict[str | None, list[Unit]]] = {}
        self._texts: dict[tuple[str | None, object], _Text] = {}

    def find(self, cited: Cited) -> Passage | None:
        if not cited.quote:
            return None
        sections = self._sections_of(cited.source)
        # The same words under another heading are another rule's, unless the heading was renamed.
        found = self._text(cited.source, cited.section).first(cited.quote, cited.occurrence)
        if found or (cited.section and cited.section in sections):
            return found
        return self._text(cited.source, _ALL).first(cited.quote, cited.occurrence)

    def _sections_of(self, source: str | None) -> dict[str | None, list[Unit]]:
        if source not in self._sections:
            named = [source] if source else list(self._documents)
            documents = {number for each in named for number in self._documents.get(each, ())}
            sections = self._sections[source] = {}
            for unit in [unit for unit in self._units if unit.document in documents] or self._units:
                sections.setdefault(unit.section, []).append(unit)
        return self._sections[source]

    def _text(self, source: str | None, section: object) -> "_Text":
        if (source, section) not in self._texts:
            sections = self._sections_of(source)
            own = (
                sections.values()
                if section is _ALL
                else [each for key, each in sections.items() if key == section]
            )
            self._texts[source, section] = _Text(sorted(chain(*own), key=lambda unit: unit.id))
        return self._texts[source, section]


class _Text:
    """Some units as one string, so that a quote is sought closely only in those that may hold it."""

    def __init__(self, units: Sequence[Unit]) -> None:
        lines = [f"{folded(unit.text)}\n" for unit in units]
        self._units, self._whole, self._ends = units, "".join(lines), list(accumulate(map(len, lines)))

    def first(self, words: str, occurrence: int) -> Passage | None:
        """That occurrence, or the last if there are fewer."""
        core, found, start = core_of(words), list[Passage](), 0
        while core and len(found) < occurrence and (start := self._whole.find(core, start)) >= 0:
            place = bisect_right(self._ends, start)
            found += _matches(words, [self._units[place]])
            start = self._ends[place]
        return found[min(occurrence, len(found)) - 1] if found else None


def file_name(source: str) -> str:
    return re.split(r"[/\\]", source)[-1]


def _matches(words: str, units: Sequence[Unit]) -> list[Passage]:
    return [Passage(unit, *span) for unit in units for span in occurrences(words, unit.text)]
