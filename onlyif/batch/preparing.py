"""What a batch says of its rows before it answers any, and the draft column map that it may write."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from onlyif.batch.job import Job, Source
from onlyif.batch.reading.draft_map import names_given, needed_by, questions_about, write_draft
from onlyif.batch.reading.headers import squashed
from onlyif.batch.reading.rows import JsonRows
from onlyif.batch.reading.staff_list import StaffList
from onlyif.english.completion import complete
from onlyif.errors import InputError

DRAFT = "A draft column map is in {path}. Correct it, and run this again with --columns {path}{then}."


def check_rows(job: Job, source: Source, questions: Sequence[str], then: str = "") -> list[str]:
    """Raises `InputError` unless the rows can be answered. Gives what to say again at the end.

    With no `questions`, each row brings its own. `then` is what else a run with a new map must do.
    """
    job.warn(source.warnings)
    if not source.count:
        raise InputError(f"{source.path} has no rows.")
    has = source.keys if isinstance(source, JsonRows) else source.worded
    given = {"documents": job.documents, "question": questions}
    if absent := [name for name, shared in given.items() if not shared and name not in has]:
        options = " and ".join(f"--{name}" for name in absent)
        every = ", or --all for every decision" if job.book and not questions else ""
        raise InputError(f"No row of {source.path} has {' or '.join(absent)}. Add {options}{every}.")
    if isinstance(source, JsonRows):
        return []
    needed = _needed(job, source, questions or source.questions)
    asked = questions_about(source, needed)
    if asked and job.book and job.drafts_a_map:
        asked.append(DRAFT.format(path=write_draft(source, needed, job.out.parent), then=then))
    if not (source.columns or source.lists or source.worded):
        fix = " ".join(asked) or "Name the columns in its first row."
        raise InputError(f'{source.path} has no "scenario", "question" or fact column. {fix}')
    return asked


def notes_on(source: Source, today: date, *, is_resumed: bool) -> Iterator[str]:
    """How the rows were read."""
    if isinstance(source, StaffList):
        renamed = [each for each in source.every_column() if squashed(each.heading) != squashed(each.name)]
        if renamed:
            yield "Read " + ", ".join(f'"{each.heading}" as {each.name}' for each in renamed) + "."
        for sheet in source.lists:
            without = "has none" if sheet.entry.no_rows == "none" else "is unknown"
            yield f'Read {sheet.name} from {sheet.source}, by "{sheet.id_heading}".'
            yield f"A person with no rows there {without}."
    yield f"Today is taken to be {today}{', as when this run was begun' if is_resumed else ''}."


def _needed(job: Job, staff: StaffList, questions: Iterable[str]) -> list[str]:
    """Nothing is, where a model reads the facts from words."""
    if (
        not job.book
        or "scenario" in staff.worded
        or any(each.name not in staff.names for each in staff.columns)
    ):
        return []
    book = job.book.model_copy(deep=True)
    complete(book)
    return needed_by(book, filter(None, map(book.decision_for, questions)), names_given(staff))
