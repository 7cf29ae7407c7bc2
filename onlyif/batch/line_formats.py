"""A batch's two output formats. In both a row is one line, so a line that was cut short spoils no other."""

import codecs
import csv
import io
import json
import re
from functools import lru_cache
from typing import NamedTuple, Protocol

from onlyif.result import Result
from onlyif.rules.answers import Answer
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


class Written(NamedTuple):
    key: str
    fingerprint: str | None
    """None for an error row."""
    quotes: tuple[str, ...] = ()


class Format(Protocol):
    header: bytes
    holds_whole_results: bool

    def key(self, name: str | int) -> str:
        """An id as this format tells it from others."""

    def line(self, name: str | int, outcome: Result | str) -> bytes: ...

    def parse(self, line: bytes) -> Written | None:
        """None if a batch did not write the line."""

    def could_begin(self, part: bytes) -> bool:
        """Whether a batch could have been stopped while it wrote this."""


class JsonLines:
    header = b""
    holds_whole_results = True

    def key(self, name: str | int) -> str:
        return json.dumps(name)

    def line(self, name: str | int, outcome: Result | str) -> bytes:
        if isinstance(outcome, str):
            return f"{json.dumps({'id': name, 'error': outcome})}\n".encode()
        return f'{{"id":{json.dumps(name)},"result":{outcome.model_dump_json(ensure_ascii=True)}}}\n'.encode()

    def parse(self, line: bytes) -> Written | None:
        try:
            match json.loads(line):
                case {"id": str() | int() as name, "error": str(), **rest} if not rest:
                    return Written(self.key(name), None)
                case {
                    "id": str() | int() as name,
                    "result": {"format": 1, "fingerprint": str(mark)} as result,
                }:
                    quotes = deciding_quotes(Result.model_validate(result))
                    return Written(self.key(name), mark, tuple(each.text for each in quotes))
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
        return _cell(str(name))

    def line(self, name: str | int, outcome: Result | str) -> bytes:
        cells = {"status": "error", "error": outcome} if isinstance(outcome, str) else _cells(outcome)
        cells |= {"id": str(name), "format": CSV_FORMAT}
        text = io.StringIO()
        # All are quoted, or a spreadsheet that splits on ";" would find a formula in mid-cell.
        csv.writer(text, delimiter=self._delimiter, quoting=csv.QUOTE_ALL).writerow(
            _cell(cells.get(column, "")) for column in COLUMNS
        )
        return text.getvalue().encode(errors="replace")

    def parse(self, line: bytes) -> Written | None:
        try:
            row = dict(
                zip(
                    COLUMNS,
                    next(csv.reader([line.decode()], delimiter=self._delimiter, strict=True)),
                    strict=True,
                )
            )
        except (ValueError, csv.Error):
            return None
        quotes = tuple(filter(None, row["quotes"].split(" | ")))
        return Written(row["id"], row["fingerprint"] or None, quotes) if row["format"] == CSV_FORMAT else None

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
        "fingerprint": result.fingerprint or "",
    }


def _answer_cell(answer: Answer, result: Result) -> str:
    """A bare "yes" in a column would be read, and filtered, as a settled one."""
    text = answer.amount or answer.text
    if answer.missing:
        return f"{text} (conditional)"
    if result.assumed and not answer.amount:
        return f"{text} (assumed)"
    return f"{text} (not certain)" if text == "yes" and not result.is_yes else text


@lru_cache(maxsize=1024)
def _cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    text = one_line(text).encode(errors="replace").decode()[:MAX_CELL]
    return re.sub(r"(?:^|(?<=;))(?=[ \"]*[=+\-@＝＋－＠])", "'", text)
