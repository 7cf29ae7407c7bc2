"""What a batch is given, and how one of its rows is answered: by code if it can be, or else by a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Generic

from pydantic import ValidationError

from onlyif.asking import graph_for
from onlyif.batch.by_code import ByCode, Layout, T
from onlyif.batch.reading.column_map import ColumnMap
from onlyif.batch.reading.rows import JsonRows, Row, Warn
from onlyif.batch.reading.staff_list import StaffList
from onlyif.batch.reading.tables import is_table
from onlyif.batch.writing.fingerprints import Fingerprints
from onlyif.decider import Decider
from onlyif.engines.adoption import fact_names
from onlyif.errors import InputError, OnlyIfError
from onlyif.loading import LoadedRule, as_input
from onlyif.migrations.books import as_fingerprinted
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.read import check_request
from onlyif.nodes.schemas import GraphInput, Request
from onlyif.nodes.state import Json
from onlyif.result import Result
from onlyif.rules.book import Book
from onlyif.safe_write import Target

Keeping = Callable[[Row, str, Callable[[], T | None]], T | None]
"""Gives what an earlier run made for that row and question, or else makes it and keeps it."""
Source = StaffList | JsonRows

QUESTIONS_REMEMBERED = 1024
_FOR_CODE = {"facts", "question", "today"}


@dataclass
class Job:
    source: Path
    out: Path
    documents: list[dict[str, Any]]
    """As `load` gives them."""
    rule: LoadedRule | None = None
    options: GraphOptions = field(default_factory=lambda: GraphOptions(only_the_book=True))
    column_map: ColumnMap | None = None
    today: date | None = None
    reads: Sequence[Path] = ()
    """The files that the documents, the rule and the map came from, which must not be written over."""
    concurrency: int = 4
    warn: Warn = list
    drafts_a_map: bool = True
    """Beside the output, where the list leaves something open."""

    @property
    def book(self) -> Book | None:
        return self.rule.book if self.rule else None

    @cached_property
    def shared(self) -> Json:
        """The graph's input that every row gets, unless it has its own."""
        shared: Json = {"documents": as_input(self.documents)} if self.documents else {}
        return shared | ({"rule": self.rule.content} if self.rule else {})

    @property
    def files_read(self) -> list[Path]:
        return [self.source, *self.reads, *(self.column_map.files if self.column_map else ())]

    def target(self) -> Target:
        """The output. It holds personal data."""
        if self.out.exists() and self.source.exists() and self.out.samefile(self.source):
            raise InputError(f"{self.out} is the input. Choose another file for the output.")
        return Target(self.out, self.files_read, is_private=True)

    def open_source(self, *, takes_questions: bool) -> Source:
        if is_table(self.source):
            books = [self.book] if self.book else []
            return StaffList(self.source, books, self.column_map, takes_questions=takes_questions)
        if self.column_map:
            raise InputError(f"{self.source} has no columns to map. Leave out --columns, or give a CSV.")
        return JsonRows(self.source)

    def fingerprints(self, question: str | None, today: date | None) -> Fingerprints:
        covered = self.shared | ({"question": question} if question else {})
        if self.column_map:
            covered["columns"] = self.column_map.model_dump(exclude_unset=True)
        if today:
            covered["today"] = today.isoformat()
        if self.rule:
            covered["rule"] = as_fingerprinted(self.rule.as_written) or self.rule.content
        return Fingerprints(self.options.method, covered, [each.get("digest") for each in self.documents])


class Answering(Generic[T]):
    def __init__(self, job: Job, today: date, layout: Layout[T]) -> None:
        self._job, self._today, self._layout = job, today, layout
        self._names = fact_names(job.book) if job.book else frozenset()
        self.has_asked_a_model = False
        self.refused: dict[str, str] = {}
        """The `refusal` of each question that a row has asked."""
        self._decider = lru_cache(QUESTIONS_REMEMBERED)(self._adopted)
        self._by_code = lru_cache(QUESTIONS_REMEMBERED)(self._ready)

    def refusal(self, question: str) -> InputError | None:
        """Why the book's decision cannot be made for anyone, as when its policy has changed."""
        decider = self._decider(question)
        return decider if isinstance(decider, InputError) else None

    def by_code(self, row: Row, question: str, kept: Keeping[T] | None = None) -> T | None:
        """None where a model is needed."""
        decider, given, today = self._decider(str(question)), row.given, self._today
        if isinstance(decider, InputError) and not ("rule" in given or "documents" in given):
            self.refused[str(question)] = str(decider)
            raise InputError(str(decider))
        if not (isinstance(decider, Decider) and given.keys() <= _FOR_CODE):
            return None
        if problem := (row.error or row.unclear) and row.problem(decider.program.book.names):
            raise InputError(problem)
        facts = given.get("facts", {})
        if not row.is_checked:
            request = Request.model_validate(given | {"question": question})
            check_request(request)
            facts, today = request.facts or {}, request.today or today
        ready = self._by_code(decider, question, today)
        return ready.answer(facts, kept and partial(kept, row, question))

    def by_the_graph(self, row: Row, question: str) -> T:
        decider = None if "rule" in row.given else self._decider(str(question))
        if problem := row.problem(decider.program.book.names if isinstance(decider, Decider) else None):
            raise InputError(problem)
        given = self._job.shared | {"today": self._today.isoformat()} | row.given
        given |= {"question": question, "interactive": False}
        GraphInput.model_validate(given)
        self.has_asked_a_model = True
        return self._layout.render(
            Result.model_validate(graph_for(self._job.options).invoke(given)["result"])
        )

    def _ready(self, decider: Decider, question: str, today: date) -> ByCode[T]:
        return ByCode(decider, question, today, self._names, self._layout, self._job.options.method)

    def _adopted(self, question: str) -> Decider | InputError | None:
        job = self._job
        name = job.book.decision_for(question) if job.book else None
        if not (job.book and name and job.documents and job.options.method in ("auto", "conditions")):
            return None
        try:
            return Decider(job.book, name, job.shared["documents"], self._names)
        except InputError as error:
            return error


def cause_of(error: Exception) -> str:
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        return f"{' '.join(map(str, problem['loc']))}: {problem['msg']}."
    return str(error) if isinstance(error, OnlyIfError) else f"onlyif failed on it ({type(error).__name__})."
