"""An uploaded staff list, given to the functions of `onlyif batch` and `onlyif diff`."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from onlyif.batch.job import Job
from onlyif.batch.reading.column_map import ColumnMap, load_column_map
from onlyif.batch.reading.draft_map import draft_map, names_given, needed_by
from onlyif.batch.reading.staff_list import StaffList
from onlyif.batch.sheet_run import run_sheet
from onlyif.engines.choice import Model
from onlyif.english.completion import complete
from onlyif.errors import InputError
from onlyif.nodes.graph_options import GraphOptions
from onlyif.review.comparing import Change
from onlyif.review.staff_effects import StaffEffects
from onlyif.rules.book import Book
from onlyif.web.limits import PEOPLE_SHOWN
from onlyif.web.reviewing.desk import Opened
from onlyif.web.reviewing.matching import Layout, layout_of

_MAP = ".columns"
"""No upload's name starts with a dot."""


class Sheet(NamedTuple):
    name: str
    content: bytes
    version: str
    """Of the book and the policy that decided it."""
    answered: int
    failed: int
    summary: list[str]


@dataclass(frozen=True)
class Upload:
    name: str
    files: dict[str, bytes]
    """By a name that is safe in a path: the list itself, and any that hold a list variable's items."""
    column_map: dict[str, Any] = field(default_factory=dict)

    def layout(self, book: Book) -> Layout:
        book = book.model_copy(deep=True)
        complete(book)
        with self._on_disk() as (path, column_map):
            staff = StaffList(path, [book], column_map)
            needed = needed_by(book, book.decisions, names_given(staff))
            warnings = [_without_folder(each, path) for each in staff.warnings]
            return layout_of(staff, book, needed, warnings, draft_map(staff, needed, path.parent))

    def sheet(self, opened: Opened, model: Model, suffix: str) -> Sheet:
        with self._on_disk() as (path, column_map), TemporaryDirectory(dir=path.parent) as folder:
            out, book = Path(folder, f"{path.stem}-decided{suffix}"), opened.book
            options = GraphOptions(model=model, only_the_book=True)
            job = Job(path, out, opened.policy.loaded, opened.rule, options, column_map, drafts_a_map=False)
            summary = run_sheet(job, [book.decision.question] if book.one_question else list(book.decisions))
            lines = [_without_folder(each, path) for each in summary.lines()]
            return Sheet(out.name, out.read_bytes(), opened.version, summary.answered, summary.failed, lines)

    def effects(self, old: Book, new: Book, touched: Sequence[Change]) -> dict[str, list[str]]:
        with self._on_disk() as (path, column_map):
            staff = StaffEffects((old, new), path, column_map, date.today(), list)
            staff.run()
        told = {}
        for change in touched:
            tally = staff.tallies[change.old, change.new]
            if (rest := len(tally.moved) - PEOPLE_SHOWN) > 0:
                tally.moved[PEOPLE_SHOWN:] = [f"And {rest:,} more."]
            told[change.question] = list(tally.lines())
        return told

    @contextmanager
    def _on_disk(self) -> Iterator[tuple[Path, ColumnMap]]:
        """A list can be read only from a file. The folder is private, and is removed straight after."""
        with TemporaryDirectory(prefix="onlyif-") as folder:
            path, map_path = Path(folder, self.name), Path(folder, _MAP)
            for name, content in self.files.items():
                Path(folder, name).write_bytes(content)
            map_path.write_text(json.dumps(self.column_map, ensure_ascii=False), encoding="utf-8")
            try:
                yield path, load_column_map(map_path)
            except InputError as error:
                words = str(error).replace(f"{map_path}, line 1: ", "")
                raise InputError(_without_folder(words, path)) from None


def _without_folder(words: str, path: Path) -> str:
    return words.replace(f"{path.parent}{os.sep}", "")
