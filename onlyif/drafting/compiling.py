"""Compiles a policy with a model: a part at a time, or only what has changed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from onlyif.documents.units import Unit, word_count
from onlyif.drafting import by_question, rewriting
from onlyif.drafting.drafts import CONTEXT_WORDS, Draft, book_for_a_model, document_for_a_model, loaded
from onlyif.drafting.finishing import Drafted, finished
from onlyif.drafting.second_reader import people_for
from onlyif.drafting.updating import Update
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Drafter
from onlyif.loading import LoadedRule, units_in
from onlyif.prompts.drafting import ONE_PART, WRITE_BOOK
from onlyif.rules.book_writing import Data

PART_WORDS = 3_000
"""A book is about as long as its policy, and a reply has a limit."""

Progress = Callable[[str], None]


def compile_book(
    documents: by_question.Loaded,
    model: Model,
    old: LoadedRule | None = None,
    say: Progress = lambda _: None,
    *,
    with_second_reader: bool = True,
) -> Drafted:
    """A model's accepted replies are kept on disk, so a run that was stopped carries on from them."""
    units, drafter = units_in(documents)[0], engine_for(model).drafter
    update, warnings = Update(old, units) if old else None, list[str]()
    if update and not update.touched:
        return finished(update.base, units, update)
    if drafter is None and update:
        data = rewriting.updated(update, documents, model, warnings)
    elif drafter is None:
        data = by_question.compiled(documents, model, warnings)
    elif update:
        say(f"Bringing up to date: {', '.join(update.touched)}")
        data = drafter.draft(update.draft)
    else:
        data = _part_by_part(units, drafter, say)
    fresh = [
        name
        for name in data.get("decisions", ())
        if not update or name in update.touched or name not in update.book.decisions
    ]
    people: list[Data] = []
    if drafter and with_second_reader and fresh:
        people = people_for(loaded(data), fresh, units, drafter, say)
        if untried := [name for name in fresh if all(each["decision"] != name for each in people)]:
            warnings.append(
                f"The second reader gave no usable example for {', '.join(untried)}. Add your own."
            )
    return finished(data, units, update, people)._replace(warnings=warnings)


def _part_by_part(units: Sequence[Unit], drafter: Drafter, say: Progress) -> Data:
    parts, data = list(parts_of(units, PART_WORDS)), Data()
    if len(parts) == 1:
        say("Writing the book")
        return drafter.draft(Draft(units, {"document": document_for_a_model(units)}))
    whole = document_for_a_model(units) if word_count(units) <= CONTEXT_WORDS else ""
    for number, part in enumerate(parts, 1):
        say(f"Writing part {number} of {len(parts)}, from {part[0].section or part[0].source}")
        given = {"document": whole, "book": book_for_a_model(data), "part": document_for_a_model(part)}
        data = drafter.draft(Draft(units, given, f"{WRITE_BOOK}\n\n{ONE_PART}", data))
    return data


def parts_of(units: Sequence[Unit], words: int) -> Iterator[list[Unit]]:
    """Cut between sections, or within a long one, but never within a list or a table."""
    part: list[Unit] = []
    for _, own in groupby(units, key=lambda unit: (unit.document, unit.headings)):
        section = list(own)
        if word_count(part) + word_count(section) > words and word_count(section) <= words:
            yield part
            part = []
        size = word_count(part)
        for unit in section:
            if size > words and unit.parent is None and unit.kind != "row":
                yield part
                part, size = [], 0
            part.append(unit)
            size += word_count([unit])
    yield part
