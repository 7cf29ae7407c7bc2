"""Finds a model's quotation in the documents. Only typography and white space may differ."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from onlyif.documents.sentences import Span, sentence_spans
from onlyif.documents.units import Quote, Unit

_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛′`", "'"),
    **dict.fromkeys("“”„″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("\u00ad\u200b\ufeff", ""),
    **{"…": "...", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"},
}
# A match may not stop or start inside a word or a figure: "can" in "can't", "£1" in "£1,200".
_JOINED = re.compile(r"(?<=\w)(?=\w|'t\b|[.,]\d)|(?<=\d[.,])(?=\d)|(?<=\bnon-)")
_NOT_PLAIN = re.compile(r"[^ -_a-~£€]|  |^ ")


class Passage(NamedTuple):
    unit: Unit
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.unit.text[self.start : self.end]

    def quote(self) -> Quote:
        """The whole row, for a cell whose words stand in a row above and span this one."""
        quote = self.unit.quote(self.start, self.end)
        return quote if quote.text or not self.unit.cells else self.unit.quote()

    def whole_sentences(self) -> "Passage":
        """Widened, so that a "not" just outside the quotation is not lost."""
        spans = [(a, b) for a, b in sentence_spans(self.unit.text) if a < self.end and b > self.start]
        return Passage(self.unit, spans[0][0], spans[-1][1])


def _plain(text: str) -> tuple[str, Sequence[int]]:
    """The text in plain typography, and where each of its characters came from."""
    if not _NOT_PLAIN.search(text):
        return text.lower(), range(len(text))
    characters: list[str] = []
    origins: list[int] = []
    for index, character in enumerate(text):
        if character.isspace():
            plain = " " if characters and characters[-1] != " " else ""
        else:
            plain = unicodedata.normalize("NFD", _TYPOGRAPHY.get(character, character)).lower()
        characters += plain
        origins += [index] * len(plain)
    return "".join(characters), origins


def folded(text: str) -> str:
    """The form in which a quotation and its source compare equal."""
    return _plain(text)[0]


def occurrences(words: str, text: str) -> Iterator[Span]:
    wanted = _plain(words)[0].strip()
    haystack, origins = _plain(text)
    # A model often closes a fragment with a stop, or wraps it in quotation marks.
    for needle in (wanted, wanted.strip("\"' ").rstrip(".,;: ")):
        start, found = haystack.find(needle) if any(map(str.isalnum, needle)) else -1, False
        while start >= 0:
            end = start + len(needle)
            if not _JOINED.match(haystack, start) and not _JOINED.match(haystack, end):
                found = True
                yield origins[start], origins[end - 1] + 1
            start = haystack.find(needle, start + 1)
        if found:
            return


def find_words(words: str, text: str) -> Span | None:
    return next(occurrences(words, text), None)


def locate(words: str, units: Sequence[Unit], cited: int | None = None) -> Passage | None:
    for unit in sorted(units, key=lambda unit: unit.id != cited):
        if span := find_words(words, unit.text):
            return Passage(unit, *span)
        if unit.cells and find_words(words, unit.labelled()):
            return Passage(unit, 0, len(unit.text))
    return None


def sentences_of(units: Sequence[Unit]) -> list[Passage]:
    """Every sentence outside the headings. A table row counts as one."""
    return [
        Passage(unit, *span)
        for unit in units
        if unit.kind != "heading"
        for span in ([(0, len(unit.text))] if unit.kind == "row" else sentence_spans(unit.text))
    ]


def passage_of(quote: Quote, units: Sequence[Unit]) -> Passage | None:
    """The reverse of `Passage.quote`."""
    for unit in units:
        start = quote.start - unit.start
        if (
            unit.source == quote.source
            and quote.document in (None, unit.document)
            and start >= 0
            and (unit.raw or unit.text).startswith(quote.text, start)
        ):
            offsets = range(len(unit.text) + 1)
            first = bisect_left(offsets, quote.start, key=lambda at: unit.quote(at, at).start)
            last = bisect_left(offsets, quote.end, key=lambda at: unit.quote(0, at).end)
            return Passage(unit, first, last)
    return None


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """A question or statement in the form in which two spellings of it compare equal."""
    return " ".join(text.lower().replace("’", "'").strip(" .?\n").split())
