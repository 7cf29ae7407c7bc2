"""Whose outcome a new version of the book would change."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from typing import NamedTuple

from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.review.checking import check_book, outcomes_in
from onlyif.review.comparing import Change, changes
from onlyif.review.flaws import flaws_in
from onlyif.rules.book import Book, Example
from onlyif.rules.dependencies import only
from onlyif.web.jobs import Say
from onlyif.web.reviewing.staff import Upload

_SLIPS = ("figure", "limit", "units", "note")
"""The kinds of finding that a slip in one line brings in."""


class Moved(NamedTuple):
    example: Example
    before: str
    after: str
    passes: bool


class Effects(NamedTuple):
    changes: list[Change]
    """Of the decisions that the edit touches."""
    examples: list[Moved]
    staff: dict[str, list[str]] | None
    """What it does to the uploaded list, by each question."""
    problems: list[str]


def effects_of(old: Book, new: Book, units: Sequence[Unit], staff: Upload | None, say: Say) -> Effects:
    touched = []
    say("Looking for someone whose outcome would change")
    for number, change in enumerate(changes(old, new), 1):
        say(f"Looking for someone whose outcome would change. Decisions compared: {number}")
        if not change.is_untouched:
            touched.append(change)
    before, after = (check_book(each, units, flaws=()) for each in (old, new))
    problems = [each.message for each in after.faults if each.where[0] != "examples"]
    known = {each.id for each in before.findings}
    problems += (each.message for each in after.findings if each.kind in _SLIPS and each.id not in known)
    problems += _new_flaws(old, new, touched)
    tallies = None
    if staff and touched:
        say("Trying both versions on your staff list")
        try:
            tallies = staff.effects(old, new, touched)
        except InputError as error:
            problems.append(f"Your staff list could not be tried. {error}")
    return Effects(touched, list(_moved(old, new)), tallies, list(dict.fromkeys(problems)))


def _new_flaws(old: Book, new: Book, touched: Sequence[Change]) -> Iterator[str]:
    """A new option changes nobody's outcome, but those who choose it may get none."""
    for change in (each for each in touched if each.new and each.is_in_logic):
        earlier = flaws_in(only(old, change.old)) if change.old else ()
        known = {(each.kind, *each.where[:2]) for each in earlier}
        later = flaws_in(only(new, change.new or ""))
        yield from (each.message for each in later if (each.kind, *each.where[:2]) not in known)


def _moved(old: Book, new: Book) -> Iterator[Moved]:
    examples = [each for each in new.examples if each.decision in old.decisions]
    outcomes = zip(examples, outcomes_in(old, examples), outcomes_in(new, examples), strict=True)
    for example, (_, before), (passes, after) in outcomes:
        if before != after:
            yield Moved(example, before, after, passes)


def differences(before: str, after: str) -> list[str]:
    """Lines that start with a plus, a minus or a space."""
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=2, lineterm=""))[2:]
    return [" …" if line.startswith("@@") else line for line in lines]
