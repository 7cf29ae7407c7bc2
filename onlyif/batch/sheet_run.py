"""A batch whose output is the owner's own sheet, with three more columns for each decision."""

import glob
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache

from onlyif.batch.by_code import Layout
from onlyif.batch.job import Answering, Job, Source, cause_of
from onlyif.batch.preparing import check_rows, notes_on
from onlyif.batch.reading.cells import Cell
from onlyif.batch.reading.figure_columns import FigureColumn
from onlyif.batch.reading.rows import Row
from onlyif.batch.reading.staff_list import StaffList
from onlyif.batch.runner import as_they_finish
from onlyif.batch.writing.decided import ERROR, Decided, with_its_reason
from onlyif.batch.writing.journal import Journal, hash_of
from onlyif.batch.writing.output import locked
from onlyif.batch.writing.sheet_writer import Value, check_suffix, fill
from onlyif.batch.writing.summary import Summary
from onlyif.engines.adoption import names_like
from onlyif.errors import InputError, NoSuchModel

OWN_QUESTION = ""
"""Stands for the question that each row brings."""


def run_sheet(job: Job, questions: Sequence[str]) -> Summary:
    """With no `questions`, each row brings its own."""
    check_suffix(job.out)
    target = job.target()
    with locked(job.out):
        journal = Journal(job.out)
        source = job.open_source(takes_questions=not job.book or job.book.one_question)
        same_input = job.fingerprints(None, None).of_input([hash_of(job.source), *questions])
        begun = journal.begun_on(same_input)
        today = job.today or begun or date.today()
        run = _SheetRun(job, source, questions, journal, today)
        run.summary.notes += notes_on(source, today, is_resumed=bool(begun and not job.today))
        real = job.out.resolve()
        for left in real.parent.glob(f".{glob.escape(real.name)}.{'?' * 8}.part"):  # by a run that was killed
            left.unlink()
        with journal.kept(today, same_input), target.replacing() as draft:
            fill(draft, job.out.suffix, run.header(), run.rows(), run.notes())
            journal.add_sheet(draft)
        journal.finish(is_all_done=not run.has_model_failures)
    return run.summary


class _SheetRun:
    def __init__(
        self, job: Job, source: Source, questions: Sequence[str], journal: Journal, today: date
    ) -> None:
        self._source = source
        self._job, self._journal, self._marks = job, journal, job.fingerprints(None, today)
        self._answering = Answering(job, today, Layout(with_its_reason, cites=True))
        self._questions = {_heading(job, each): each for each in questions} or {"answer": OWN_QUESTION}
        self.summary, self.has_model_failures = Summary(), False
        refusals = {name: self._answering.refusal(each) for name, each in self._questions.items()}
        self.summary.refused = {name: str(error) for name, error in refusals.items() if error}
        if len(self.summary.refused) == len(refusals):
            raise InputError(" ".join(dict.fromkeys(self.summary.refused.values())))
        self._asked = [each for name, each in self._questions.items() if not refusals[name]]
        self.summary.asked = check_rows(job, self._source, [each for each in self._asked if each])
        self._own_header: Sequence[Cell] = (
            self._source.header if isinstance(self._source, StaffList) else ["id"]
        )

    def header(self) -> list[Cell]:
        header = list(self._own_header)
        for name in self._questions:
            while name.casefold() in {str(each).strip().casefold() for each in header}:
                name = f"{name} (decided)"
            header += [name, f"{name}: reason", f"{name}: missing"]
        return header

    def notes(self) -> Iterator[str]:
        if isinstance(self._source, StaffList):
            yield from (" ".join(map(str, cells)).strip() for _, cells in self._source.found.above)
        for line in (*self.summary.lines(), *self._source.warnings):
            for path in self._job.files_read:  # a sheet gets passed on
                line = line.replace(str(path), path.name or str(path))
            yield line

    def rows(self) -> Iterator[list[Value]]:
        summary, own_cells, cells_of = self.summary, self._own_cells(), lru_cache(4096)(Decided.cells)
        for row, answers in self._in_order():
            cells, made, has_failed = own_cells(row), iter(answers), False
            for name, question in self._questions.items():
                if question not in self._asked:
                    cells += [None, f"Not decided: {summary.refused[name]}", None]
                    continue
                decided = next(made)
                cells += cells_of(decided)
                has_failed |= decided.text == ERROR
                tally = (
                    summary.tallies[name] if question else summary.tally(str(row.given.get("question", name)))
                )
                tally.add(decided)
            summary.failed += has_failed
            summary.answered += not has_failed
            if extra := row.cells[len(self._own_header) :]:  # they have no header, and so come last
                cells += extra if any(extra) else ()
            yield cells
        summary.refused |= self._answering.refused

    def _own_cells(self) -> Callable[[Row], list[Value]]:
        """In a workbook, a CSV's figure becomes a number if it is read as one and would be shown the same."""
        width, staff = len(self._own_header), self._source
        if not isinstance(staff, StaffList) or staff.sheet_names or self._job.out.suffix.lower() != ".xlsx":
            return lambda row: list(row.cells[:width]) or [str(row.id)]
        columns = [each for each in staff.columns if isinstance(each, FigureColumn)]

        def own_cells(row: Row) -> list[Value]:
            cells: list[Value] = list(row.cells[:width])
            for column in columns:
                if column.is_a_plain_number(text := row.cells[column.place]):
                    cells[column.place] = Decimal(str(text))
            return cells

        return own_cells

    def _in_order(self) -> Iterator[tuple[Row, list[Decided]]]:
        early: dict[int, tuple[Row, list[Decided]]] = {}
        due = 0
        for (place, row), outcome in as_they_finish(
            enumerate(self._source.rows()),
            lambda task: [self._by_any_means(task[1], each) for each in self._asked],
            at_once=self._by_code,
            concurrency=self._job.concurrency,
            progress={"total": self._source.count, "unit": "row", "disable": None},
        ):
            if isinstance(outcome, Exception):
                self.has_model_failures = True
                outcome = [self._recalled(row, each) or _failure(outcome, row) for each in self._asked]
            early[place] = row, outcome
            while due in early:
                yield early.pop(due)
                due += 1

    def _by_code(self, task: tuple[int, Row]) -> list[Decided] | None:
        answers = []
        for question in self._asked:
            if (decided := self._one_by_code(task[1], question)) is None:
                return None
            answers.append(decided)
        return answers

    def _one_by_code(self, row: Row, question: str) -> Decided | None:
        try:
            return self._answering.by_code(row, question or row.given.get("question", ""), self._kept)
        except OSError:  # of the journal
            raise
        except Exception as error:  # whatever one decision does, the others go on
            return _failure(error, row)

    def _kept(self, row: Row, question: str, make: Callable[[], Decided | None]) -> Decided | None:
        mark = self._marks.of_input([question, row.given])
        if (decided := self._journal.answer(mark)) is None and (decided := make()):
            self._journal.add(mark, decided, is_by_a_model=False)
        return decided

    def _recalled(self, row: Row, question: str) -> Decided | None:
        mark = self._marks.of_input([question or row.given.get("question", ""), row.given])
        return self._one_by_code(row, question) or (None if row.problem() else self._journal.answer(mark))

    def _by_any_means(self, row: Row, question: str) -> Decided:
        if decided := self._recalled(row, question):
            return decided
        question = question or row.given.get("question", "")
        try:
            decided = self._answering.by_the_graph(row, question)
        except NoSuchModel:
            raise
        except (InputError, ValueError) as error:
            return _failure(error, row)
        self._journal.add(self._marks.of_input([question, row.given]), decided, is_by_a_model=True)
        return decided


def _heading(job: Job, question: str) -> str:
    """A mistyped name is an error here, and not a column of answers from a model's best guess."""
    book = job.book
    if not book or book.one_question:
        return question
    if name := book.decision_for(question):
        return name
    if (near := names_like(book, question)) is not None:
        advice = f"Did you mean {' or '.join(near)}?" if near else f"It decides: {', '.join(book.decisions)}."
        raise InputError(f"The rulebook has no decision {question}. {advice}")
    return question


def _failure(error: Exception, row: Row) -> Decided:
    return Decided(ERROR, reason=f"Line {row.line}: {cause_of(error)}")
