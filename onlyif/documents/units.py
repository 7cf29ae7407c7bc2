"""The numbered pieces of a document, and exact quotes from them."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

Kind = Literal["heading", "paragraph", "item", "row"]
Seldom = Annotated[str | None, Field(exclude_if=lambda value: value is None)]
"""Written only where it is set, so that what is stored of other documents stays the same."""


class Quote(BaseModel):
    """Always `text[start:end]` of the document named by `source`."""

    source: str
    text: str
    start: int
    end: int
    section: str | None = None
    page: int | None = None
    plain: str | None = None
    """The words without their markup, such as a link's address, where `text` has any."""
    document: int | None = None
    """Its place among those given, since several may have one source."""
    metadata: dict[str, Any] = {}
    doubt: Seldom = None
    """Why the passage may have been misread."""

    @property
    def words(self) -> str:
        return self.plain or self.text


class Unit(BaseModel):
    id: int = 0
    document: int = 0
    source: str = ""
    kind: Kind = "paragraph"
    text: str
    """The words alone, with no markup and on one line."""
    start: int = 0
    raw: str | None = None
    """The document's own characters from `start`, where they differ from `text`."""
    edits: list[tuple[int, int, int, int]] = []
    """Where `text` and `raw` differ in length: start and end in `text`, then in `raw`."""
    depth: int = 0
    parent: int | None = None
    """The lead-in of a list item or a table row."""
    label: str = ""
    headings: list[str] = []
    header: list[str] = []
    cells: list[tuple[int, int]] = []
    page: int | None = None
    is_note: bool = False
    """A footnote, placed after the rule that it marks."""
    in_sheet: bool = Field(default=False, exclude_if=lambda value: not value)
    """Part of a CSV or Excel file, which may list people: a page shows it only where it is quoted."""
    doubt: Seldom = None
    """Why it may have been misread."""
    unread: Seldom = None
    """On a document's first unit: what part of the document was not read."""
    file_hash: Seldom = None
    """On a document's first unit: the SHA-256 of the file that it was read from."""

    @property
    def end(self) -> int:
        return self.start + len(self.raw or self.text)

    @property
    def section(self) -> str | None:
        return self.headings[-1] if self.headings else None

    def quote(self, start: int = 0, end: int | None = None) -> Quote:
        """The document's own words for `text[start:end]`."""
        first = self._in_raw(start, opening=True)
        last = self._in_raw(len(self.text) if end is None else end, opening=False)
        text, words = (self.raw or self.text)[first:last], self.text[start:end]
        return Quote(
            source=self.source,
            text=text,
            plain=None if text.split() == words.split() else words,
            start=self.start + first,
            end=self.start + last,
            section=self.section,
            page=self.page,
            document=self.document,
            doubt=self.doubt,
        )

    def piece(self, start: int, end: int) -> "Unit":
        """`text[start:end]` as a unit of its own."""
        quote, words = self.quote(start, end), self.text[start:end]
        shift = quote.start - self.start
        edits = [
            (a - start, b - start, c - shift, d - shift) for a, b, c, d in self.edits if start < b and a < end
        ]
        raw = None if quote.text == words else quote.text
        return self.model_copy(update={"text": words, "start": quote.start, "raw": raw, "edits": edits})

    def _in_raw(self, offset: int, *, opening: bool) -> int:
        shift = 0
        for start, end, raw_start, raw_end in self.edits:
            if offset < start or (offset == start and (end > start or not opening)):
                break
            if offset < end:
                return raw_start if opening else raw_end
            shift = raw_end - end
        return offset + shift

    def labelled(self) -> str:
        """The text, with each cell of a row named by its column."""
        if len(self.header) != len(self.cells) or not self.cells:
            return self.text
        values = (self.text[start:end] for start, end in self.cells)
        return "; ".join(
            f"{name}: {value}".lstrip(": ") for name, value in zip(self.header, values, strict=True) if value
        )


def by_document(units: Iterable[Unit]) -> list[list[Unit]]:
    return [list(own) for _, own in groupby(units, key=lambda unit: unit.document)]


def word_count(units: Iterable[Unit]) -> int:
    return sum(len(unit.text.split()) for unit in units)


def fingerprint(units: Iterable[Unit]) -> bytes:
    digest = hashlib.sha256()
    for unit in units:
        digest.update(unit.model_dump_json(exclude={"file_hash"}).encode())
    return digest.digest()


def children_of(units: Sequence[Unit]) -> dict[int, list[Unit]]:
    children: dict[int, list[Unit]] = {}
    for unit in units:
        if unit.parent is not None:
            children.setdefault(unit.parent, []).append(unit)
    return children


def outline(units: Sequence[Unit], *, numbered: bool = False) -> str:
    """The units as a model reads them."""
    lines = []
    for unit in units:
        marker = {"heading": "# ", "item": "  " * max(unit.depth - 1, 0) + f"{unit.label or '-'} "}
        marker["paragraph"] = "Note: " * unit.is_note
        lines.append((f"[{unit.id}] " if numbered else "") + marker.get(unit.kind, "") + unit.labelled())
    return "\n".join(lines)
