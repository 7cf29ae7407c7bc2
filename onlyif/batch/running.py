"""Runs a batch: a few rows at a time, each written as it finishes."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from pydantic import ValidationError

from onlyif.asking import graph_for
from onlyif.batch.fingerprints import Fingerprints
from onlyif.batch.output import Output
from onlyif.batch.rows import Row, Warn, names_with_assume, read_rows
from onlyif.batch.runner import as_they_finish
from onlyif.engines.adoption import adopt, fact_names
from onlyif.english.names import as_name
from onlyif.errors import InputError, OnlyIfError
from onlyif.loading import LoadedRule, as_input, units_in
from onlyif.lru_cache import LruCache
from onlyif.migrations.books import as_fingerprinted
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.read import check_request
from onlyif.nodes.schemas import GraphInput, Request
from onlyif.nodes.state import Json
from onlyif.result import Result, solved_fields
from onlyif.rules.evaluator import Program
from onlyif.solving import solve_by_code
from onlyif.usage import Usage

UNCHECKED = (
    "{path} has {count:,} rows from an earlier onlyif, which read these documents differently or "
    "had other input. "
    "They are kept as they are. To answer them again, choose another file."
)


@dataclass
class Tally:
    answered: int = 0
    failed: int = 0


class _Batch:
    def __init__(
        self, source: Path, output: Output, shared: Json, rule: LoadedRule | None, options: GraphOptions
    ) -> None:
        digests = [each.get("digest") for each in shared.get("documents", ())]
        shared = shared | ({"documents": as_input(shared["documents"])} if digests else {})
        covered = shared | ({"rule": as_fingerprinted(rule.as_written) or rule.content} if rule else {})
        self._source, self._output, self._options = source, output, options
        self._shared: Json = shared | ({"rule": rule.content} if rule else {})
        self._graph, self._marks = graph_for(options), Fingerprints(options.method, covered, digests)
        self._book, self._adopted = (
            rule and rule.book,
            LruCache[str, tuple[str, Program, list[str]] | None](64),
        )
        self._names = fact_names(rule.book) if rule else ()
        self._blanks = names_with_assume(rule.book) if rule else ()

    def rows(self, warn: Warn = list) -> Iterator[tuple[str, Row]]:
        """Each with its key. A repeated id becomes an error row under an id of its own."""
        seen, key_of = set[str](), self._output.format.key
        variables = self._book.variables if self._book else None
        for row in read_rows(self._source, warn, self._names, self._blanks, variables):
            while key_of(row.id) in seen:
                cause = "An earlier row has the same id. Give each row its own."
                row = Row(f"line {row.line}, repeating {row.id}", row.line, {}, cause)
            seen.add(key_of(row.id))
            yield key_of(row.id), row

    def survey(self, finished: dict[str, str | None], warn: Warn) -> int:
        """Counts the rows, and refuses an output that holds answers to anything else."""
        total, matched, lacking = 0, 0, {"documents", "question"} - self._shared.keys()
        reads_alike = False
        plausible, unchecked = (
            {each.key for each in self._output.finished() if self._marks.may_match(each)},
            0,
        )
        for key, row in self.rows(warn):
            total += 1
            lacking -= row.given.keys()
            if (mark := finished.get(key)) and self._marks.matches(row, mark):
                matched, reads_alike = matched + 1, reads_alike or key in plausible
            elif key in plausible:
                unchecked += 1
        if not total:
            raise InputError(f"{self._source} has no rows.")
        if lacking:
            options = " and ".join(f"--{name}" for name in sorted(lacking))
            raise InputError(f"No row of {self._source} has {' or '.join(sorted(lacking))}. Add {options}.")
        # One row that matches shows that the text is read as it was, so the others must match too.
        if (matched if reads_alike else matched + unchecked) < sum(
            mark is not None for mark in finished.values()
        ):
            raise InputError(
                f"{self._output.path} holds results for other rows, documents or options. Choose "
                f"another file."
            )
        if unchecked:
            warn([UNCHECKED.format(count=unchecked, path=self._output.path)])
        return total

    def by_code(self, row: Row) -> Result | None:
        """Where the shared rule and code are enough. A run of the graph costs many times as much."""
        if row.error or not self._book or not row.given.keys() <= {"facts", "question", "today"}:
            return None
        started, given = time.time(), self._shared | row.given
        request = Request.model_validate(
            {key: given[key] for key in ("facts", "question", "today") if key in given}
        )
        check_request(request)
        question, today = request.question.strip(), request.today or date.today()
        if not (adopted := self._adopted.get(question, lambda: self._adopt(question))):
            return None
        name, program, warnings = adopted
        explains = self._output.format.holds_whole_results
        if not (solved := solve_by_code(program, request.facts or {}, today, self._names, explains=explains)):
            return None
        person, outcome = solved
        book = program.book
        return Result.model_construct(
            **solved_fields(outcome, today),
            question=question,
            understood_as=book.decision.question
            if not book.one_question and as_name(question) == name
            else None,
            decision=None if book.one_question else name,
            reviewed=True,
            method=self._options.method,
            joint_facts=[],
            usage=Usage(seconds=round(time.time() - started, 3)),
            warnings=warnings + outcome.warnings,
            fingerprint=self._marks.of(row),
            book=book,
            person=person,
        )

    def _adopt(self, question: str) -> tuple[str, Program, list[str]] | None:
        assert self._book
        name = self._book.decision_for(question)
        if not (name and "documents" in self._shared and self._options.method in ("auto", "conditions")):
            return None
        units, skipped = units_in(self._shared["documents"])
        book, warnings = adopt(self._book, name, units)
        return name, Program(book), skipped + warnings

    def by_the_graph(self, row: Row) -> Result:
        if row.error:
            raise InputError(row.error)
        given = self._shared | row.given | {"interactive": False}
        GraphInput.model_validate(given)
        result = Result.model_validate(self._graph.invoke(given)["result"])
        return result.model_copy(update={"fingerprint": self._marks.of(row)})


def run_batch(
    source: Path,
    out: Path,
    shared: Json,
    rule: LoadedRule | None,
    options: GraphOptions,
    *,
    concurrency: int,
    retry_failed: bool,
    warn: Warn,
) -> Tally:
    """`shared` is graph input that every row gets unless it has its own."""
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"{out} is the input. Choose another file for the output.")
    if source.exists() and not source.is_file():
        raise InputError(f"{source} must be a file, since a batch reads it twice. Save the rows first.")
    output = Output(out)
    batch = _Batch(source, output, shared, rule, options)
    with output.locked():
        finished = {each.key: each.fingerprint for each in output.finished()}
        total = batch.survey(finished, warn)
        output.tidy(drop_failed=retry_failed)
        finished = {key: mark for key, mark in finished.items() if mark or not retry_failed}
        failed = sum(mark is None for mark in finished.values())
        tally = Tally(len(finished) - failed, failed)
        waiting = (row for key, row in batch.rows() if key not in finished)
        outcomes = as_they_finish(
            waiting,
            batch.by_the_graph,
            at_once=batch.by_code,
            concurrency=concurrency,
            progress={"total": total, "initial": min(len(finished), total), "unit": "row"},
            advice="Then add --retry-failed.",
        )
        with output.appending() as append:
            for row, outcome in outcomes:
                append(row.id, outcome if isinstance(outcome, Result) else _message(outcome, row))
                tally.answered += isinstance(outcome, Result)
                tally.failed += not isinstance(outcome, Result)
    return tally


def _message(error: Exception, row: Row) -> str:
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        cause = f"{' '.join(map(str, problem['loc']))}: {problem['msg']}."
    else:
        cause = (
            str(error) if isinstance(error, OnlyIfError) else f"onlyif failed on it ({type(error).__name__})."
        )
    return f"Line {row.line}: {cause}"
