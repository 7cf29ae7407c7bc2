"""What a batch is given, and how one of its rows is answered: by code if it can be, or else by a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from onlyif.asking import graph_for
from onlyif.batch.column_map import ColumnMap
from onlyif.batch.fingerprints import Fingerprints
from onlyif.batch.likeness import Likeness
from onlyif.batch.rows import JsonRows, Row, Warn
from onlyif.batch.staff_list import StaffList
from onlyif.batch.tables import is_table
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

T = TypeVar("T")
Source = StaffList | JsonRows

KINDS_REMEMBERED = 4096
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
    """`render` makes what is written of a result."""

    def __init__(
        self,
        job: Job,
        today: date,
        render: Callable[[Result], T],
        *,
        is_whole: bool = False,
        cites: bool = False,
    ) -> None:
        """Unless it `is_whole`, what is rendered must not echo the person's own figures, since those whom the
        book cannot tell apart will share it. With `cites`, a settled answer has its reason and its steps.
        """
        self._job, self._today, self._render = job, today, render
        self._is_whole, self._cites = is_whole, cites
        self._names = fact_names(job.book) if job.book else frozenset()
        self._decider = lru_cache(maxsize=1024)(self._adopted)
        self._likeness = lru_cache(maxsize=1024)(lambda own, day: Likeness(own.program, day, self._names))
        self._known: dict[object, T] = {}

    def refusal(self, question: str) -> InputError | None:
        """Why the book's decision cannot be made for anyone, as when its policy has changed."""
        decider = self._decider(question)
        return decider if isinstance(decider, InputError) else None

    def by_code(
        self,
        row: Row,
        question: str,
        recall: Callable[[Row, str, Callable[[], T | None]], T | None] | None = None,
    ) -> T | None:
        """None where a model is needed. `recall` may give what an earlier run made, in place of making it."""
        decider, given, today = self._decider(str(question)), row.given, self._today
        if decider is None or not given.keys() <= _FOR_CODE:
            return None
        if isinstance(decider, InputError):
            raise InputError(str(decider))
        if problem := (row.error or row.unclear) and row.problem(decider.program.book.names):
            raise InputError(problem)
        facts = given.get("facts", {})
        if not row.is_checked:
            request = Request.model_validate(given | {"question": question})
            check_request(request)
            facts, today = request.facts or {}, request.today or today
        kind = None if self._is_whole else self._likeness(decider, today).of(facts)
        if (found := self._known.get(key := (question, today, kind))) is not None:
            return found

        def made() -> T | None:
            result = decider.result(
                question.strip(), facts, today, explains=self._is_whole, cites=self._cites
            )
            if result is None:
                return None
            result.method = self._job.options.method
            return self._render(result)

        found = recall(row, question, made) if recall else made()
        if kind is not None and found is not None:
            if len(self._known) >= KINDS_REMEMBERED:
                self._known.clear()
            self._known[key] = found
        return found

    def by_the_graph(self, row: Row, question: str) -> T:
        decider = None if "rule" in row.given else self._decider(str(question))
        if problem := row.problem(decider.program.book.names if isinstance(decider, Decider) else None):
            raise InputError(problem)
        given = self._job.shared | {"today": self._today.isoformat()} | row.given
        given |= {"question": question, "interactive": False}
        GraphInput.model_validate(given)
        return self._render(Result.model_validate(graph_for(self._job.options).invoke(given)["result"]))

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
