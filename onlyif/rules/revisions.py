"""What a book was reviewed against, and how its documents differ from that now."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from onlyif.documents.sentences import sentences
from onlyif.documents.units import Unit, by_document
from onlyif.rules import ceilings
from onlyif.rules.book import Book, Reviewed
from onlyif.rules.citing import file_name, fingerprint_of, line_of

_WORD_OR_SIGN = re.compile(r"\w+(?:[.,]\d+)*|[^\w\s.,;:|•()'\"‘’“”-]")


class Edit(NamedTuple):
    """A run of passages that gave way to another. Either may be empty."""

    before: list[Unit]
    after: list[Unit]

    def sentences(self) -> tuple[list[str], list[str]]:
        """Those that are gone, and those that are new. All of them, where only their order changed."""
        before, after = ([each for unit in side for each in sentences(unit.text)] for side in self)
        gone, new = [e for e in before if e not in after], [e for e in after if e not in before]
        return (gone, new) if gone or new else (before, after)


class Revision(NamedTuple):
    """A document that is not the one reviewed. With no `edits`, nothing says how it differs."""

    source: str
    before: list[Unit]
    after: list[Unit]
    edits: list[Edit]
    is_new: bool = False
    """It was not among the documents at all. One that is no longer among them has no `after`."""


def review_of(units: Sequence[Unit], documents: Collection[int | None] | None = None) -> dict[str, Any]:
    """The keys of a book that was reviewed against these documents as they stand."""
    sources, records, room = dict[str, str](), dict[str, Reviewed](), ceilings.FILE_BYTES // 2
    for own in by_document(units):
        if documents is None or own[0].document in documents:
            name = own[0].source if own[0].source not in sources else f"{own[0].source} {own[0].document}"
            # A sheet may list people, whose rows must reach neither the book nor a refusal.
            lines = [] if any(unit.in_sheet for unit in own) else [_recorded(unit) for unit in own]
            size = sum(len(line.encode()) for line in lines)
            lines, room = (lines, room - size) if size <= room else ([], room)
            sources[name], records[name] = fingerprint_of(own), Reviewed(file=_hash_of(own), text=lines)
    return {"sources": sources, "reviewed_against": records}


def revisions_since(book: Book, units: Sequence[Unit]) -> list[Revision]:
    pairs, unmatched = _paired(book, units)
    revisions = [each for source, after in pairs.items() if (each := _revision_of(book, source, after))]
    # A rule file, like an older book, names only the documents that it quotes.
    if book.reviewed_against and book.sources and not book.one_question:
        revisions += (Revision(own[0].source, [], own, [], is_new=True) for own in unmatched)
        revisions += (Revision(source, [], [], []) for source in book.sources if source not in pairs)
    return revisions


def _revision_of(book: Book, source: str, after: list[Unit]) -> Revision | None:
    record, mark = book.reviewed_against.get(source, Reviewed()), book.sources[source]
    is_unchanged = fingerprint_of(after) == mark
    if is_unchanged and (not record.text or record.text == [_recorded(unit) for unit in after]):
        return None
    before = _units_in(record.text)
    # There is no record, it was edited, or its differences may not be shown.
    if fingerprint_of(before) != mark or any(unit.in_sheet for unit in after):
        return None if is_unchanged else Revision(after[0].source, [], after, [])
    after = _with_headings(after)
    edits = list(_edits(before, after, record.text))
    if record.file and record.file == _hash_of(after):
        edits = list(_newly_read(edits))
    return Revision(after[0].source, before, after, edits) if edits else None


def _recorded(unit: Unit) -> str:
    """After a tab comes what a fingerprint misses: a clause's number, and which cells are empty."""
    blanks = [f"cell {n} is empty" for n, (start, end) in enumerate(unit.cells, 1) if start == end]
    number = [unit.label] if any(map(str.isalnum, unit.label)) else []
    return "\t".join([line_of(unit), *number, *blanks])


def _paired(book: Book, units: Sequence[Unit]) -> tuple[dict[str, list[Unit]], list[list[Unit]]]:
    """Each source with the document that it now is, if any; and the documents that are left over."""
    documents = [(fingerprint_of(own), own) for own in by_document(units)]
    # A document that is given twice is still the one that was reviewed.
    same = dict(reversed(documents))
    pairs = {source: same[mark] for source, mark in book.sources.items() if mark in same}
    left = [own for mark, own in documents if mark not in book.sources.values()]

    def likeness(source: str, own: list[Unit]) -> tuple[bool, bool, bool, int]:
        record = book.reviewed_against.get(source, Reviewed())
        return (
            bool(record.file) and record.file == _hash_of(own),
            source == own[0].source,
            file_name(source) == file_name(own[0].source),
            len(set(record.text).intersection(map(_recorded, own))),
        )

    changed = [source for source in book.sources if source not in pairs]
    ranked = [(likeness(source, own), source, n) for source in changed for n, own in enumerate(left)]
    places: dict[str, int] = {}
    for _, source, n in sorted(ranked, reverse=True):
        if source not in places and n not in places.values():
            places[source] = n
    unmatched = [own for n, own in enumerate(left) if n not in places.values()]
    return pairs | {source: left[n] for source, n in places.items()}, unmatched


def _hash_of(document: Sequence[Unit]) -> str | None:
    return document[0].file_hash


def _units_in(lines: Sequence[str]) -> list[Unit]:
    found = [
        re.fullmatch(r"(?s)(heading|paragraph|item|row) (-?[0-9]{1,4}) ([^\t]*).*", line) for line in lines
    ]
    return _with_headings(
        [
            Unit.model_validate({"id": n, "kind": each[1], "depth": each[2], "text": each[3]})
            for n, each in enumerate(found)
            if each
        ]
    )


def _with_headings(units: Sequence[Unit]) -> list[Unit]:
    """Worked out alike for both versions, whatever title a document was given."""
    above: list[Unit] = []
    placed = []
    for unit in units:
        if unit.kind == "heading":
            above = [*(each for each in above if each.depth < unit.depth), unit]
        placed.append(unit.model_copy(update={"headings": [each.text for each in above]}))
    return placed


def _edits(before: list[Unit], after: list[Unit], record: Sequence[str]) -> Iterator[Edit]:
    """A passage that now stands under another heading has changed too."""
    old = [(record[unit.id], *unit.headings) for unit in before]
    new = [(_recorded(unit), *unit.headings) for unit in after]
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            yield Edit(before[start:end], after[new_start:new_end])


def _newly_read(edits: Sequence[Edit]) -> Iterator[Edit]:
    """Of one file read in two ways, the passages with words that the earlier reading lacked."""
    spare = Counter(word for edit in edits for unit in edit.before for word in _words(unit))
    for unit in (unit for edit in edits for unit in edit.after):
        words = _words(unit)
        if unit.kind == "row":  # a merged cell is said again in each of its rows
            is_known = all(each in spare for each in words)
        else:
            is_known = all(spare[each] >= count for each, count in Counter(words).items())
            spare.subtract(words if is_known else ())
        if not is_known:
            yield Edit([], [unit])


def _words(unit: Unit) -> list[str]:
    return _WORD_OR_SIGN.findall(unit.text.lower())
