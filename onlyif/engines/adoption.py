"""One decision of a reviewed book, made ready for a run: its quotes found, and its questions worded."""

from collections.abc import Sequence
from difflib import get_close_matches

from onlyif.documents.units import Unit
from onlyif.engines.augmentation import augment
from onlyif.engines.drift import changes_since_review
from onlyif.english.completion import complete
from onlyif.english.names import as_name
from onlyif.english.units_of_measure import equivalents_in
from onlyif.errors import InputError
from onlyif.rules.book import Book
from onlyif.rules.citing import Sources
from onlyif.rules.dependencies import only
from onlyif.rules.revisions import revisions_since

NEARLY = 0.85
CHANGES_SHOWN = 5
REVIEW_AGAIN = (
    "The book's owner must bring it up to date, with `onlyif rules --update`, "
    "or confirm that it still holds, with `onlyif check --accept`."
)
CHANGED_ELSEWHERE = (
    "{} has changed since the book was reviewed, in parts that this decision does not rest on."
)


def fact_names(book: Book) -> frozenset[str]:
    """Of its conditions and variables, with those that a rule file's conditions imply."""
    return unplaced(book, next(iter(book.decisions))).names if book.one_question else book.names


def unplaced(book: Book, name: str) -> Book:
    """The decision's logic alone, for when there is no document."""
    logic = only(book, name).model_copy(update={"accepted": {}, "reviewed_against": {}})
    own = Book.model_validate(logic.as_json())
    if refusals := [each.refused for each in own.conditions.values() if each.refused]:
        raise InputError(" ".join(refusals))
    for _, line in own.lines():
        line.found = None
    for answer in own.decision.answers:
        answer.is_set_aside = False
    complete(own)
    return own


def adopt(book: Book, name: str, units: Sequence[Unit]) -> tuple[Book, list[str]]:
    """And warnings. Raises `InputError` where the documents may no longer bear the decision out."""
    own, sources, changes = (
        unplaced(book, name),
        Sources(book.sources, units),
        changes_since_review(book, units),
    )
    for _, line in own.lines():
        line.found = passage.quote() if (passage := sources.find(line)) else None
    lost = "; ".join(
        f'{label} "{each.quote}"' for label, each in own.lines() if each.quote and not each.found
    )
    if touching := [each.words for each in changes if name in each.decisions]:
        causes = touching[:CHANGES_SHOWN]
        if len(touching) > CHANGES_SHOWN:
            causes.append(f"`onlyif check` lists {len(touching) - CHANGES_SHOWN:,} more changes.")
        if lost:
            causes.append(f"These quotes no longer match: {lost}.")
        raise InputError(f'{" ".join(causes)} So "{own.decision.question}" is not answered. {REVIEW_AGAIN}')
    if lost:
        raise InputError(
            f"These quotes of the rule are not in the documents: {lost}. "
            "Correct them and their conditions, or save the rule again."
        )
    augment(own, units)
    if any(each.unit or each.fields for each in own.variables.values()):
        quoted = {line.found.document for _, line in own.lines() if line.found}
        own.equivalents += equivalents_in([unit for unit in units if unit.document in quoted])
    changed = ", ".join(dict.fromkeys(each.revision.source for each in changes))
    return own, [CHANGED_ELSEWHERE.format(changed)] if changes else []


def is_any_refused(book: Book, units: Sequence[Unit]) -> bool:
    sources = Sources(book.sources, units)
    return (
        any(each.refused for each in book.conditions.values())
        or any(line.quote and not sources.find(line) for _, line in book.lines())
        or bool(revisions_since(book, units))
    )


def names_like(book: Book, question: str) -> list[str] | None:
    """The decisions that it may be a mistyped name of. None where it reads as a question."""
    typed = as_name(question.rstrip("?. "))
    if len(question.split()) == 1:
        return get_close_matches(typed, book.decisions, 3)
    is_worded = "_" not in question and question.rstrip().endswith("?")
    near = [] if is_worded else get_close_matches(typed, book.decisions, 3, NEARLY)
    return near if near or ("_" in question and len(question.split()) < 3) else None
