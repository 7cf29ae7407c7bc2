"""One question of a benchmark. Its gold labels live only inside `score`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from onlyif.documents.decoding import decode
from onlyif.errors import InputError
from onlyif.evaluation.metrics import Scores
from onlyif.loading import Documents
from onlyif.result import Result


@dataclass
class Item:
    id: str
    documents: Documents
    request: dict[str, Any]
    score: Callable[[Result], Scores]
    groups: list[str] = field(default_factory=list)
    expected: str = ""
    """In words, for a user's own case."""


def first_answer(result: Result) -> str:
    return result.answers[0].text if result.answers else ""


def says_plain_yes(result: Result) -> bool:
    return any(answer.text == "yes" and not answer.missing for answer in result.answers)


def read_file(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error


def read_records(path: Path) -> Any:
    """A JSON file, or a list from JSON Lines."""
    text = read_file(path)
    if path.suffix.lower() != ".jsonl":
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if not error.msg.startswith("Extra data"):
                raise InputError(f"{path}, line {error.lineno}, is not JSON: {error.msg}.") from error
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}, is not JSON: {error.msg}.") from error
    return records
