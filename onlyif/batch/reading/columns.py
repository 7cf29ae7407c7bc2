"""One column of facts. It is shown all its cells first, since they say how each of them is to be read."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from onlyif.batch.reading.cells import Cell, Unclear, Unsaved
from onlyif.batch.reading.column_map import ColumnEntry
from onlyif.documents.quoting import plain
from onlyif.english.values import says_nothing, wanted
from onlyif.facts import Fact, as_fact
from onlyif.rules.book import BookVariable

CELLS_REMEMBERED = 16_384
CODES_ASKED = 30
TRUTH = {**dict.fromkeys(("yes", "y", "true", "1"), True), **dict.fromkeys(("no", "n", "false", "0"), False)}
_NOT_KNOWN = {"-", "--", "–", "—", "na", "n.a", "nan", "null"}
_SHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")


class Query(NamedTuple):
    """What only the list's owner can say, and the key of the map to say it under."""

    key: str
    text: str


class Column:
    """What all columns share: blanks, codes and cells that say nothing. Alone, it reads a list's JSON."""

    def __init__(self, name: str, place: int, heading: str, entry: ColumnEntry) -> None:
        self.name, self.place, self.heading, self.entry = name, place, heading, entry
        self._codes = {as_code(code): meaning for code, meaning in entry.codes.items() if meaning}
        self._examples: dict[str, str] = {}
        """The first cell of each kind that there is something to say about."""
        self.strange_codes: dict[str, None] = {}
        self.read = lru_cache(CELLS_REMEMBERED)(self._read)
        """A cell's fact, which is None where it is unknown, or else why the cell cannot be used."""

    def notice(self, cells: list[Cell]) -> None:
        for cell in dict.fromkeys(cells):
            text = str(cell).strip()
            if isinstance(cell, Unsaved):
                self._examples.setdefault("unsaved", text)
            elif self._codes and as_code(text) in self._codes:
                continue
            elif text.startswith("#") and _SHEET_ERROR.fullmatch(text):
                self._examples.setdefault("error", text)
            elif text:
                self._notice(cell, text)

    def queries(self) -> Iterator[Query]:
        return iter(())

    def remarks(self) -> Iterator[str]:
        """What was made of the column, where its owner may not expect it."""
        if formula := self._examples.get("unsaved"):
            yield (
                f'"{self.heading}" has formulas with no saved value, such as {formula}, which are taken as '
                "unknown. Open the workbook in Excel, and save it again."
            )
        if error := self._examples.get("error"):
            yield f'"{self.heading}" has errors, such as {error}, which are taken as unknown.'

    def meaning(self, text: str) -> Fact:
        """Of what the map gives for a code or a blank. Raises `Unclear`."""
        return self._fact_or_nothing(text, text)

    def _read(self, cell: Cell) -> Fact | Unclear:
        if isinstance(cell, Unsaved):
            return None
        text = str(cell).strip()
        meant = (self._codes and self._codes.get(as_code(text))) if text else self.entry.blank
        try:
            return self.meaning(meant) if meant else self._fact_or_nothing(cell, text)
        except Unclear as error:
            return error.with_traceback(None)

    def _fact_or_nothing(self, cell: Cell, text: str) -> Fact:
        if not text or (not text[0].isdigit() and self._says_nothing(text)):
            return None
        return self._fact(cell, text)

    def _says_nothing(self, text: str) -> bool:
        return as_code(text) in _NOT_KNOWN or says_nothing(text) or bool(_SHEET_ERROR.fullmatch(text))

    def _notice(self, cell: Cell, text: str) -> None:
        """Called with each different cell that is filled."""

    def _fact(self, cell: Cell, text: str) -> Fact:
        return [] if as_code(text) == "none" else self._checked(text)

    def _checked(self, value: object) -> Fact:
        try:
            fact: Fact = as_fact(value)
        except ValueError as error:
            raise Unclear(f'"{self.heading}" has a cell that cannot be used: {error}.') from None
        return fact


class ChoiceColumn(Column):
    """Of options, or of yes and no."""

    def __init__(
        self, name: str, place: int, heading: str, entry: ColumnEntry, variable: BookVariable
    ) -> None:
        super().__init__(name, place, heading, entry)
        self._variable = variable

    def queries(self) -> Iterator[Query]:
        if self.strange_codes:
            codes = ", ".join(f'"{each[:50]}"' for each in self.strange_codes)
            yield Query("codes", f'"{self.heading}" has {codes}, but must be {wanted(self._variable)}.')

    def _notice(self, cell: Cell, text: str) -> None:
        if len(self.strange_codes) < CODES_ASKED and isinstance(self.read(cell), Unclear):
            self.strange_codes[text] = None

    def _says_nothing(self, text: str) -> bool:
        return self._option(text) is None and super()._says_nothing(text)

    def _fact(self, cell: Cell, text: str) -> Fact:
        if (found := self._option(text)) is None:
            raise Unclear(
                f'"{self.heading}" must be {wanted(self._variable)}, not "{text[:50]}". Correct it, or say '
                "what it means under `codes` in a column map."
            )
        return found

    def _option(self, text: str) -> str | bool | None:
        if self._variable.type == "boolean":
            return TRUTH.get(as_code(text))
        for alike in (str, as_code, _loosely):
            if len(found := [each for each in self._variable.choices if alike(each) == alike(text)]) == 1:
                return found[0]
        return None


def as_code(text: str) -> str:
    """The form in which two spellings of a code compare equal. Some exports write 1 as 1.0."""
    return re.sub(r"^([0-9]+)\.0+$", r"\1", plain(unicodedata.normalize("NFKC", text))) or text


def _loosely(text: str) -> str | bool:
    """Y is the option "yes", and "Part-time" is "part time"."""
    code = as_code(text)
    return TRUTH[code] if code in TRUTH and code.isalpha() else re.sub(r"\b[ -]+\b|_", " ", code)
