"""The hidden file beside a sheet: the date taken for today, the slow answers so far, and the sheet's hash.

A workbook can only be written whole, so this is what lets a stopped run carry on. It also tells a sheet that
a batch wrote, which may be replaced, from one that somebody has edited, which may not.
"""

import hashlib
import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Literal, TextIO

from pydantic import BaseModel, TypeAdapter, ValidationError

from onlyif.batch.writing.decided import Decided
from onlyif.batch.writing.output import beside
from onlyif.errors import InputError
from onlyif.safe_write import Target

_ENTRY = TypeAdapter[tuple[str, bool, Decided] | str](tuple[str, bool, Decided] | str)
"""An answer, after its fingerprint and whether a model gave it. Or else the hash of a sheet."""


class _Opening(BaseModel):
    format: Literal[1] = 1
    today: date
    input: str
    is_finished: bool = False


class Journal:
    def __init__(self, out: Path) -> None:
        """Only reads. Raises `InputError` if `out` is a file that must not be replaced."""
        self._path, self._lock = beside(out, "onlyif"), threading.Lock()
        self._opening: _Opening | None = None
        self._answers: dict[str, tuple[bool, Decided]] = {}
        self._hashes: list[str] = []
        self._file: TextIO | None = None
        if self._path.is_file():
            self._read()
        if not out.exists() or not out.stat().st_size:
            self._hashes = []
            if self._opening and self._opening.is_finished:
                self._answers = {}
        elif hash_of(out) not in self._hashes:
            raise InputError(f"{out} exists and is not a batch's sheet, or was edited. Choose another file.")

    def begun_on(self, same_input: str) -> date | None:
        """The date of a run on that input which did not finish."""
        opening = self._opening
        return opening.today if opening and opening.input == same_input and not opening.is_finished else None

    @contextmanager
    def kept(self, today: date, own_input: str) -> Iterator[None]:
        if self._opening and self._opening.today != today:
            self._answers = {}
        self._opening = _Opening(today=today, input=own_input)
        self._write()
        with self._path.open("a", encoding="utf-8") as self._file:
            yield

    def answer(self, mark: str) -> Decided | None:
        found = self._answers.get(mark)
        return found[1] if found else None

    def add(self, mark: str, decided: Decided, *, is_by_a_model: bool) -> None:
        if is_by_a_model:
            self._answers[mark] = True, decided
        # Code fills the buffer within a millisecond.
        self._append([mark, is_by_a_model, decided], is_urgent=is_by_a_model)

    def add_sheet(self, draft: Path) -> None:
        """Before it takes the output's place, or a kill could leave a sheet that looks like a stranger's."""
        self._hashes.append(hash_of(draft))
        self._append(self._hashes[-1], is_urgent=True)

    def finish(self, *, is_all_done: bool) -> None:
        """What code decided is quicker to decide again than to keep."""
        assert self._opening
        self._opening.is_finished, self._hashes = is_all_done, self._hashes[-1:]
        self._answers = {mark: each for mark, each in self._answers.items() if each[0]}
        self._write()

    def _append(self, entry: object, *, is_urgent: bool) -> None:
        assert self._file
        with self._lock:
            self._file.write(f"{json.dumps(entry)}\n")
            if is_urgent:
                self._file.flush()

    def _read(self) -> None:
        with self._path.open("rb") as file:
            try:
                self._opening = _Opening.model_validate_json(file.readline())
                for entry in map(_ENTRY.validate_json, file):
                    if isinstance(entry, str):
                        self._hashes.append(entry)
                    else:
                        self._answers[entry[0]] = entry[1:]
            except ValidationError:  # the line that a kill cut short
                return

    def _write(self) -> None:
        assert self._opening
        target = Target(self._path, is_private=True)
        with target.replacing() as draft, draft.open("w", encoding="utf-8") as file:
            file.write(f"{self._opening.model_dump_json()}\n")
            file.writelines(f"{json.dumps(each)}\n" for each in self._hashes)
            file.writelines(f"{json.dumps([mark, *each])}\n" for mark, each in self._answers.items())


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
