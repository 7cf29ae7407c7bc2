"""A batch's two output formats. In both a row is one line, so a line that was cut short spoils no other."""

import codecs
import csv
import json
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple, Protocol

from onlyif.batch.writing.decided import DEPENDS, ERROR, Decided, amount_in, outcome_of, with_figures
from onlyif.result import Result
from onlyif.rules.answers import Answer
from onlyif.rules.working import Figures
from onlyif.views.summary import deciding_quotes, headline, lacking_variables, next_to_ask, one_line, premises

CSV_FORMAT = "1"
COLUMNS = (
    "id",
    "status",
    "answer",
    "summary",
    "missing",
    "next_question",
    "quotes",
    "warnings",
    "error",
    "format",
    "fingerprint",
)
MAX_CELL = 30_000  # spreadsheets hold 32,767 characters
_TODAY = re.compile(r"Today is taken to be ([0-9]{4}-[0-9]{2}-[0-9]{2})\.$")
_CAVEAT = re.compile(r"(.*?)(?: \((assumed|not certain)\))?")


class Written(NamedTuple):
    key: str
    fingerprint: str | None
    """None for an error row."""
    decided: Decided
    quotes: tuple[str, ...] = ()
    today: date | None = None
    """If the answer turned on it."""


class Rendered(NamedTuple):
    """All of a line but its id and its fingerprint, so that people with the same answer can share it."""

    before: str
    after: str
    decided: Decided

    def filled(self, figures: Figures) -> "Rendered":
        return Rendered(with_figures(self.before, figures), self.after, self.decided.filled(figures))


class Format(Protocol):
    header: bytes
    holds_whole_results: bool

    def rendered(self, result: Result) -> Rendered: ...

    def joined(self, name: str | int, rendered: Rendered, fingerprint: str) -> bytes: ...

    def failure(self, name: str | int, cause: str) -> bytes: ...

    def key(self, name: str | int) -> str:
        """An id as this format tells it from others."""

    def parse(self, line: bytes) -> Written | None:
        """None if a batch did not write the line."""

    def could_begin(self, part: bytes) -> bool:
        """Whether a batch could have been stopped while it wrote this."""


class JsonLines:
    header = b""
    holds_whole_results = True

    def key(self, name: str | int) -> str:
        return json.dumps(name)

    def rendered(self, result: Result) -> Rendered:
        fields = result.model_dump_json(ensure_ascii=True, exclude={"fingerprint"}).removesuffix("}")
        return Rendered(f',"result":{fields},"fingerprint":"', '"}}\n', outcome_of(result))

    def joined(self, name: str | int, rendered: Rendered, fingerprint: str) -> bytes:
        return f'{{"id":{json.dumps(name)}{rendered.before}{fingerprint}{rendered.after}'.encode()

    def failure(self, name: str | int, cause: str) -> bytes:
        return f"{json.dumps({'id': name, 'error': cause})}\n".encode()

    def parse(self, line: bytes) -> Written | None:
        try:
            match json.loads(line):
                case {"id": str() | int() as name, "error": str(cause), **rest} if not rest:
                    return Written(self.key(name), None, Decided(ERROR, reason=cause))
                case {
                    "id": str() | int() as name,
                    "result": {"format": 1, "fingerprint": str(mark)} as result,
                }:
                    whole = Result.model_validate(result)
                    quotes = tuple(each.text for each in deciding_quotes(whole))
                    return Written(self.key(name), mark, outcome_of(whole), quotes, whole.today)
        except (ValueError, RecursionError):
            pass
        return None

    def could_begin(self, part: bytes) -> bool:
        if not b'{"id":'.startswith(part[:6]):
            return False
        part = re.sub(rb'^\{"id": ?(?:"(?:[^"\\]|\\.)*(?:"|\\?$)|-?[0-9]*)(?:, ?|$)', b"", part)
        openings = (b'"result": {"format": 1', b'"result":{"format":1', b'"error": "', b'"error":"')
        return b'{"id": '.startswith(part) or any(each.startswith(part[: len(each)]) for each in openings)


class Csv:
    holds_whole_results = False

    def __init__(self, delimiter: str = ",") -> None:
        self._delimiter = delimiter
        # Without the byte-order mark, Excel reads "£" as "Â£".
        self.header = codecs.BOM_UTF8 + f"{delimiter.join(COLUMNS)}\r\n".encode()

    def key(self, name: str | int) -> str:
        text = str(name)
        return text if text.isalnum() and len(text) < MAX_CELL else _cell(text)

    def rendered(self, result: Result) -> Rendered:
        return Rendered(self._middle(_cells(result)), '"\r\n', outcome_of(result))

    def joined(self, name: str | int, rendered: Rendered, fingerprint: str) -> bytes:
        key = self.key(name).replace('"', '""')
        return f'"{key}{rendered.before}{fingerprint}{rendered.after}'.encode()

    def failure(self, name: str | int, cause: str) -> bytes:
        middle = self._middle({"status": "error", "error": cause})
        return self.joined(name, Rendered(middle, '"\r\n', Decided(ERROR)), "")

    def _middle(self, cells: dict[str, str]) -> str:
        """All are quoted, or a spreadsheet that splits on ";" would find a formula in mid-cell."""
        texts = [_cell(cells.get(column, "")).replace('"', '""') for column in COLUMNS[1:-2]]
        return f'"{self._delimiter}"'.join(["", *texts, CSV_FORMAT, ""])

    def parse(self, line: bytes) -> Written | None:
        try:
            cells = next(csv.reader([line.decode()], delimiter=self._delimiter, strict=True))
            row = dict(zip(COLUMNS, cells, strict=True))
        except (ValueError, csv.Error):
            return None
        if row["format"] != CSV_FORMAT:
            return None
        quotes, today = tuple(filter(None, row["quotes"].split(" | "))), _TODAY.search(row["summary"])
        decided = _read_back(row["status"], row["answer"], row["missing"], row["error"])
        if row["warnings"]:
            decided = decided._replace(warning=row["warnings"].partition(" | ")[0])
        day = date.fromisoformat(today[1]) if today else None
        return Written(row["id"], row["fingerprint"] or None, decided, quotes, day)

    def could_begin(self, part: bytes) -> bool:
        return part.startswith(b'"')


def _cells(result: Result) -> dict[str, str]:
    missing = {name for answer in result.answers for name in answer.missing}
    return {
        "status": result.status,
        "answer": " | ".join(_answer_cell(each, result) for each in result.answers),
        "summary": " ".join([headline(result), *premises(result)]),
        "missing": " | ".join(
            [
                *(each.question for each in result.conditions if each.id in missing),
                *(each.asked for each in lacking_variables(result)),
            ]
        ),
        "next_question": result.next_question or next_to_ask(result) or "",
        "quotes": " | ".join(quote.words for quote in deciding_quotes(result)),
        "warnings": " | ".join(result.warnings),
    }


@lru_cache(maxsize=1024)
def _read_back(status: str, answer: str, missing: str, error: str) -> Decided:
    """As much as a summary needs of a row that an earlier run wrote."""
    if status == "error":
        return Decided(ERROR, reason=error)
    if status != "answered":
        asked = tuple(filter(None, missing.split(" | ")))
        return Decided(DEPENDS, missing=asked) if status == "conditional" else Decided("not covered")
    found = _CAVEAT.fullmatch(answer.removeprefix("'"))
    assert found
    return Decided(found[1], *amount_in(found[1]), caveat=found[2] or "")


def _answer_cell(answer: Answer, result: Result) -> str:
    """A bare "yes" in a column would be read, and filtered, as a settled one."""
    text = answer.amount or answer.text
    if answer.missing:
        return f"{text} (conditional)"
    if result.assumed and not answer.amount:
        return f"{text} (assumed)"
    return f"{text} (not certain)" if result.doubts or (text == "yes" and not result.is_yes) else text


@lru_cache(maxsize=1024)
def _cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    text = one_line(text).encode(errors="replace").decode()[:MAX_CELL]
    return re.sub(r"(?:^|(?<=;))(?=[ \"]*[=+\-@＝＋－＠])", "'", text)
