"""A batch whose output has a line for each row, written as it finishes."""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from onlyif.batch.by_code import Layout
from onlyif.batch.job import Answering, Job, Source, cause_of
from onlyif.batch.preparing import check_rows, notes_on
from onlyif.batch.reading.rows import Row, id_hash
from onlyif.batch.reading.staff_list import StaffList
from onlyif.batch.runner import as_they_finish
from onlyif.batch.writing.decided import ERROR, Decided
from onlyif.batch.writing.fingerprints import earlier_readings
from onlyif.batch.writing.line_formats import Rendered, Written
from onlyif.batch.writing.output import Output, locked
from onlyif.batch.writing.summary import Summary, Tally
from onlyif.errors import InputError

UNCHECKED = (
    "{path} has {count:,} rows from an earlier onlyif, which read these documents differently or "
    "had other input. "
    "They are kept as they are. To answer them again, choose another file."
)
SAME_ID = "An earlier row has the same id. Give each row its own."


def run_batch(job: Job, question: str | None, *, retry_failed: bool) -> Summary:
    """`question` is for the rows that have none."""
    output = Output(job.target())
    with locked(job.out):
        run = _LineRun(job, question, output)
        run.check_finished()
        if retry_failed:
            run.finished = {key: each for key, each in run.finished.items() if each.fingerprint}
        run.answer(retry_failed)
    return run.summary


class _LineRun:
    def __init__(self, job: Job, question: str | None, output: Output) -> None:
        self._job, self._question, self._output, self.summary = job, question or "", output, Summary()
        self._marks = job.fingerprints(question, job.today)
        self._begun: date | None = None
        """The date that the finished rows took for today, if any of them turned on it."""
        self.finished: dict[str, Written] = {}
        self._plausible: set[str] = set()
        """Those that cannot be checked by their fingerprints, but quote these documents."""
        for each in output.finished():
            self.finished[each.key] = each._replace(quotes=())
            if self._marks.may_match(each.fingerprint, each.quotes):
                self._plausible.add(each.key)
        self._source = job.open_source(takes_questions=job.column_map is None)
        # Earlier releases knew only a column named "id".
        is_by_line = bool(self.finished) and all(key.lstrip('"').startswith("line ") for key in self.finished)
        self._is_id_stated = not isinstance(self._source, StaffList) or self._source.is_id_stated
        self._is_by_line = is_by_line and not self._is_id_stated
        job.warn(_unused(self._source))
        asked = [question] if question else []
        self.summary.asked = check_rows(job, self._source, asked, then=" and a new name for the output")
        self._tally = lru_cache(maxsize=1024)(self._tally_for)

    def check_finished(self) -> None:
        """Refuses an output that holds answers to anything else, and finds the date that it was begun on."""
        job, count = self._job, sum(each.fingerprint is not None for each in self.finished.values())
        if not count:
            return
        # The date is in a fingerprint only if it was given, which it need not be both times.
        days = {each.today for each in self.finished.values() if each.today}
        others = ([None] if days == {job.today} else []) if job.today else sorted(days)[:1]
        for day in (job.today, *others):
            self._marks = job.fingerprints(self._question, day)
            if self._accounts_for(count):
                self._begun = day or self._begun
                return
        raise InputError(
            f"{job.out} holds results for other rows, documents or options. Choose another file."
        )

    def _accounts_for(self, count: int) -> bool:
        """Whether that many finished rows answer this input."""
        matched, unchecked, absent, reads_alike = 0, 0, count, False
        self._begun = None
        for key, row in self._rows():
            if not (written := self.finished.get(key)) or not written.fingerprint:
                continue
            absent -= 1
            if self._marks.matches(earlier_readings(row, self._source), written.fingerprint):
                matched, reads_alike = matched + 1, reads_alike or key in self._plausible
                self._begun = self._begun or (None if "today" in row.given else written.today)
            else:
                unchecked += key in self._plausible
        if matched and isinstance(self._source, StaffList):  # earlier releases answered for totals too
            matched += min(absent, len(self._source.asides))
        # One row that matches shows that the text is read as it was, so the others must match too.
        if reads_alike or not unchecked or matched + unchecked < count:
            return matched >= count
        self._job.warn([UNCHECKED.format(count=unchecked, path=self._job.out)])
        return True

    def answer(self, drop_failed: bool) -> None:
        job, summary, form, marks = self._job, self.summary, self._output.format, self._marks
        today = job.today or self._begun or date.today()
        answering = Answering(job, today, Layout(form.rendered, is_whole=form.holds_whole_results))
        has_own_questions = not isinstance(self._source, StaffList) or "question" in self._source.worded
        is_left = self._source.count > len(self.finished)
        if is_left and not has_own_questions and (refusal := answering.refusal(self._question)):
            raise refusal
        summary.notes += notes_on(self._source, today, is_resumed=bool(self._begun and not job.today))
        self._output.tidy(drop_failed=drop_failed)
        with job.out.open("ab") as file:
            outcomes = as_they_finish(
                self._waiting(),
                lambda row: answering.by_the_graph(row, row.given.get("question", self._question)),
                at_once=lambda row: answering.by_code(row, row.given.get("question", self._question)),
                concurrency=job.concurrency,
                progress={"total": self._source.count, "initial": len(self.finished), "unit": "row"},
                advice="Then add --retry-failed.",
            )
            for row, outcome in outcomes:
                if isinstance(outcome, Rendered):
                    file.write(form.joined(row.id, outcome, marks.of_input(row.given)))
                    self._count(row, outcome.decided)
                else:
                    cause = f"Line {row.line}: {cause_of(outcome)}"
                    file.write(form.failure(row.id, cause))
                    self._count(row, Decided(ERROR, reason=cause))
                if answering.has_asked_a_model:  # code fills the buffer within a millisecond
                    file.flush()
        summary.refused = answering.refused

    def _waiting(self) -> Iterator[Row]:
        for key, row in self._rows():
            if written := self.finished.get(key):
                self._count(row, self._with_names(written))
            else:
                yield row

    def _rows(self) -> Iterator[tuple[str, Row]]:
        """Each with its key. A repeated id becomes an error row under an id of its own."""
        seen, key_of, repeated = set[str](), self._output.format.key, self._source.repeated_ids
        for row in self._source.rows():
            if self._is_by_line:
                row = row._replace(id=f"line {row.line}")
            key = key_of(row.id)
            if repeated and id_hash(row.id) in repeated:
                while key in seen:
                    own = f"line {row.line}, repeating {row.id}"
                    row = Row(own, row.line, {}, SAME_ID) if self._is_id_stated else row._replace(id=own)
                    key = key_of(row.id)
                seen.add(key)
            yield key, row

    def _count(self, row: Row, decided: Decided) -> None:
        self._tally(str(row.given.get("question", self._question))).add(decided)
        if decided.text == ERROR:
            self.summary.failed += 1
        else:
            self.summary.answered += 1

    def _tally_for(self, question: str) -> Tally:
        book = self._job.book
        name = book.decision_for(question) if book and not book.one_question else None
        return self.summary.tally(name or question or "No question")

    def _with_names(self, written: Written) -> Decided:
        """A CSV holds what is missing as questions."""
        decided, book = written.decided, self._job.book
        if not (decided.missing and book and isinstance(self._source, StaffList)):
            return decided
        names, missing = self._source.names, []
        for asked in decided.missing:
            name = names.matching(asked) or names.matching(asked.rpartition(" (")[0]) or asked
            is_named = name in names.variables or not book.one_question
            missing.append(names.conditions.get(name) or (name if is_named else asked))
        return decided._replace(missing=tuple(missing))


def _unused(source: Source) -> Iterator[str]:
    if not isinstance(source, StaffList):
        return
    if source.found.above:
        yield f"{source.path}: the header is on line {source.found.line}, and what is above it is not used."
    used = {source.id_place, *source.worded.values(), *(each.place for each in source.columns)}
    for place, heading in enumerate(source.headings):
        if heading and place not in used and len(used) > 1:
            yield f'{source.path}: the column "{heading}" is not used.'
