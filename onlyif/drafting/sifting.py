"""Tells a reply's answers to a change from its mere rewritings, which would undo the owner's corrections."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from onlyif.documents.quoting import find_words
from onlyif.drafting.merging import SHARED_LISTS, only_extending
from onlyif.drafting.replies import NAMED_PARTS, lines_in
from onlyif.english.figures.numbers import numbers_in
from onlyif.rules.book_file import EXPRESSION_KEYS
from onlyif.rules.book_writing import Data
from onlyif.rules.revisions import Edit

_NOT_LOGIC = (
    "question",
    "quote",
    "section",
    "source",
    "occurrence",
    "ruling",
    "approved",
    "note",
    "see",
    "limit",
)


class Sieve:
    def __init__(self, base: Data, locked: Collection[str], edits: Sequence[Edit] | None) -> None:
        """`locked` names entries as "values.rate". With no `edits`, anything may have changed."""
        self._base, self._locked, self._is_blind = base, locked, edits is None
        gone, self._new = (
            [text for each in edits or () for text in each.sentences()[side]] for side in (0, 1)
        )
        before, after = _terms_of(" ".join(gone)), _terms_of(" ".join(self._new))
        self._dropped, self._brought = before - after, after - before
        self.overruled: list[str] = []
        """Of the last reply, the entries whose other logic was not taken."""

    def sift(self, entries: Data) -> Data:
        grounded = {
            name
            for part in ("conditions", "values")
            for name, entry in entries.get(part, {}).items()
            if any(self._is_new(line.get("quote")) for line in lines_in({part: {name: entry}}))
        }
        taken: Data = {part: {} for part in NAMED_PARTS}
        rest = {key: dict(each) if key in NAMED_PARTS else each for key, each in entries.items()}
        for key in SHARED_LISTS:
            if key in rest and self._is_called_for(self._base.get(key), rest[key], grounded):
                taken[key] = rest.pop(key)
        for part in NAMED_PARTS:
            for name, entry in entries.get(part, {}).items():
                old = (self._base.get(part) or {}).get(name)
                if entry is not None and old is not None and self._is_called_for(old, entry, grounded):
                    taken[part][name] = rest[part].pop(name)
                elif f"{part}.{name}" in self._locked:
                    rest[part][name] = old
        rest = only_extending(self._base, rest)
        self.overruled = [
            f"{part}.{name}"
            for part in NAMED_PARTS
            for name, entry in rest.get(part, {}).items()
            if _logic_of(entry) != _logic_of(entries[part][name])
        ]
        return rest | taken | {part: rest.get(part, {}) | taken[part] for part in NAMED_PARTS}

    def _is_new(self, quote: object) -> bool:
        return isinstance(quote, str) and any(find_words(quote, each) for each in self._new)

    def _is_called_for(self, old: Any, new: Any, grounded: Collection[str]) -> bool:
        """It gains a figure, an option or a line that the change brought, or loses one that it took away."""
        if self._is_blind:
            return isinstance(new, list) and not self._locked
        before, after = (set(_terms_in(each)) for each in (old, new))
        names_before, names_after = (set(re.findall(r"\w+", str(_logic_of(each)))) for each in (old, new))
        return bool(
            (after - before) & self._brought
            or (before - after) & self._dropped
            or (names_after - names_before).intersection(grounded)
        )


def _terms_of(text: str) -> set[object]:
    """A share or a sum in pence is written in a formula as a hundredth of its figure."""
    figures = numbers_in(text)
    return {*re.findall(r"[^\W\d_]+", text.lower()), *figures, *(each / 100 for each in figures)}


def _terms_in(entry: Any, key: str = "") -> Iterator[object]:
    """Its figures and options, but not its names or its prose."""
    if isinstance(entry, dict):
        for name, each in entry.items():
            yield from _terms_in(each, name) if name not in _NOT_LOGIC else ()
    elif isinstance(entry, list):
        for each in entry:
            yield from _terms_in(each, key)
    elif isinstance(entry, str):
        yield from numbers_in(entry.replace(",", ", ") if key in EXPRESSION_KEYS else entry)
        is_prose = key in ("text", "type", "unit", "hedge")
        options = (
            " ".join(re.findall(r'"([^"]*)"', entry)) if key in EXPRESSION_KEYS else "" if is_prose else entry
        )
        yield from re.findall(r"[^\W\d_]+", options.lower())


def _logic_of(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _logic_of(each) for key, each in entry.items() if key not in (*_NOT_LOGIC, "text")}
    return [_logic_of(each) for each in entry] if isinstance(entry, list) else entry
