"""A spreadsheet's cell: text, or a value that a workbook stores."""

import re
from typing import Any, NamedTuple

_CURRENCY = re.compile(r"\[\$([^\]-]+)|([£€¥₹])")


class Unclear(ValueError):
    """A cell that cannot be used. It fails the decisions that need it, for its own row and no other."""


class Stored(NamedTuple):
    """A number, a date, or true or false."""

    text: str
    """The whole value, however the sheet rounds it."""
    value: Any
    number_format: str = "General"

    def __str__(self) -> str:
        return self.text

    @property
    def currency(self) -> str:
        """A bare "$" is left out, since Excel shows the reader's own currency in its place."""
        found = _CURRENCY.search(self.number_format)
        return found[1] or found[2] if found else ""


class Unsaved(NamedTuple):
    """A formula whose value the workbook does not hold."""

    formula: str

    def __str__(self) -> str:
        return self.formula


Cell = str | Stored | Unsaved
