"""Tells whether a finished row answers the same input as this run's."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

from onlyif.batch.line_formats import Written
from onlyif.batch.rows import Row, without_named_columns
from onlyif.nodes.state import Json


class Fingerprints:
    """An "f" mark covers the documents' text. A "g" mark covers the bytes of each file that text is drawn
    from, so that it outlasts a better reader. The letter also keeps a spreadsheet from seeing a number.
    """

    def __init__(self, method: str, shared: Json, digests: Sequence[str | None]) -> None:
        # Earlier releases gave no `origin`.
        documents = [
            {key: each[key] for key in each.keys() - {"origin"}} for each in shared.get("documents", [])
        ]
        if documents:
            shared = shared | {"documents": documents}
        self._letter = "g" if any(digests) else "f"
        self._of_text = self._common = _digest("f", [method, shared])
        if any(digests):
            files = [
                [each["source"], own] if own else each for each, own in zip(documents, digests, strict=True)
            ]
            self._common = _digest("g", [method, shared | {"documents": files}])
        self._letters = _letters(" ".join(each["text"] for each in documents))

    def of(self, row: Row) -> str:
        return _digest(self._letter, [self._common, row.given])

    def matches(self, row: Row, mark: str) -> bool:
        # Older output covers the cells as they were written.
        older = row._replace(given=row.as_written or row.given)
        forms = (row, older, without_named_columns(older))
        return any(mark in (self.of(each), _digest("f", [self._of_text, each.given])) for each in forms)

    def may_match(self, written: Written) -> bool:
        """For an "f" mark on files that may now be read differently. Only its quotes can be checked."""
        is_older = self._letter == "g" and (written.fingerprint or "").startswith("f")
        found = (_letters(quote) in self._letters for quote in written.quotes)
        return is_older and (any(found) or not written.quotes)


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text)


def _digest(letter: str, value: Any) -> str:
    return letter + hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
