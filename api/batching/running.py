"""Runs a batch: a few rows at a time, each written as it finishes."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError
from tqdm import tqdm

from onlyif.asking import graph_for
from onlyif.batching.fingerprints import Fingerprints
from onlyif.batching.output import Output
from onlyif.batching.rows import Row, Warn, read_rows
from onlyif.core.errors import InputError, KeyRefused, ModelError, NoSuchModel, OnlyIfError
from onlyif.core.lru_cache import LruCache
from onlyif.core.result import Result
from onlyif.documents import as_input, units_in
from onlyif.engines.adoption import as_book, fact_names
from onlyif.graphs.decider import Decider
from onlyif.nodes.read import check_request
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import GraphInput, Request
from onlyif.state.state import Json

GIVE_UP_AFTER = 20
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
    def __init__(self, source: Path, output: Output, shared: Json, options: GraphOptions) -> None:
        digests = [each.get("digest") for each in shared.get("documents", ())]
        shared = shared | ({"documents": as_input(shared["documents"])} if digests else {})
        self._source, self._output, self._shared = source, output, shared
        self._graph, self._marks = graph_for(options), Fingerprints(options.method, shared, digests)
        self._options, self._deciders = options, LruCache[str, Decider | None](64)
        self._rule = Request.model_validate({"question": "", "rule": shared.get("rule")}).rule
        self._names = fact_names(self._rule) if self._rule else ()

    def rows(self, warn: Warn = list) -> Iterator[tuple[str, Row]]:
        """Each with its key. A repeated id becomes an error row under an id of its own."""
        seen, key_of = set[str](), self._output.format.key
        for row in read_rows(self._source, warn, self._names):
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

    def decide(self, row: Row) -> Result | Exception | None:
        """Where the shared rule and code are enough. None for a row that must go through the graph."""
        if row.error or not self._rule or not row.given.keys() <= {"facts", "question", "today"}:
            return None
        try:
            given = self._shared | row.given
            request = Request.model_validate(
                {key: given[key] for key in ("facts", "question", "today") if key in given}
            )
            check_request(request)
            decider = self._deciders.get(request.question, lambda: self._decider(request.question.strip()))
            result = decider.decide(request.facts or {}, request.today) if decider else None
        except Exception as error:  # whatever one row does, the others go on
            return error
        if result:
            result.fingerprint = self._marks.of(row)
        return result

    def _decider(self, question: str) -> Decider | None:
        assert self._rule
        is_exact = as_book(self._rule).decision_for(question)
        if not (is_exact and "documents" in self._shared and self._options.method in ("auto", "conditions")):
            return None
        return Decider.on_documents(self._rule, question, *units_in(self._shared["documents"]), self._options)

    def answer(self, row: Row) -> Result | Exception:
        try:
            if row.error:
                raise InputError(row.error)
            given = self._shared | row.given | {"interactive": False}
            GraphInput.model_validate(given)
            result = Result.model_validate(self._graph.invoke(given)["result"])
        except Exception as error:  # whatever one row does, the others go on
            return error
        return result.model_copy(update={"fingerprint": self._marks.of(row)})


def run_batch(
    source: Path,
    out: Path,
    shared: Json,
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
    batch = _Batch(source, output, shared, options)
    with output.locked():
        finished = {each.key: each.fingerprint for each in output.finished()}
        total = batch.survey(finished, warn)
        output.tidy(drop_failed=retry_failed)
        finished = {key: mark for key, mark in finished.items() if mark or not retry_failed}
        failed = sum(mark is None for mark in finished.values())
        tally, in_a_row = Tally(len(finished) - failed, failed), 0
        waiting = (row for key, row in batch.rows() if key not in finished)
        bar = tqdm(total=total, initial=min(len(finished), total), unit="row", mininterval=0.5)
        with output.appending() as append, bar:
            for row, outcome in _as_they_finish(batch, waiting, concurrency):
                if isinstance(outcome, KeyRefused | NoSuchModel):
                    raise outcome
                append(row.id, outcome if isinstance(outcome, Result) else _message(outcome, row))
                bar.update()
                tally.answered += isinstance(outcome, Result)
                tally.failed += not isinstance(outcome, Result)
                in_a_row = in_a_row + 1 if isinstance(outcome, ModelError) else 0
                if in_a_row == GIVE_UP_AFTER:
                    raise ModelError(f"{in_a_row} rows in a row failed. {outcome} Then add --retry-failed.")
    return tally


def _as_they_finish(
    batch: _Batch, rows: Iterator[Row], concurrency: int
) -> Iterator[tuple[Row, Result | Exception]]:
    running: dict[Future[Result | Exception], Row] = {}
    pool = ThreadPoolExecutor(concurrency, thread_name_prefix="onlyif-batch")
    try:
        while True:
            while len(running) < concurrency and (row := next(rows, None)):
                if (outcome := batch.decide(row)) is None:
                    running[pool.submit(batch.answer, row)] = row
                else:
                    yield row, outcome
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        pool.shutdown(wait=False)


def _message(error: Exception, row: Row) -> str:
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        cause = f"{' '.join(map(str, problem['loc']))}: {problem['msg']}."
    else:
        cause = (
            str(error) if isinstance(error, OnlyIfError) else f"onlyif failed on it ({type(error).__name__})."
        )
    return f"Line {row.line}: {cause}"
