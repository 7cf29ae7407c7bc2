"""The last step of every way of compiling: the book as YAML, and what its owner must look at."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from onlyif.documents.units import Unit
from onlyif.drafting.drafts import loaded
from onlyif.drafting.loose_ends import with_loose_ends_noted
from onlyif.drafting.updating import Update, data_of
from onlyif.errors import InputError
from onlyif.loading import LoadedRule
from onlyif.migrations.books import book_from
from onlyif.review.checking import Report, check_book, failing_examples
from onlyif.review.examples import examples_for
from onlyif.rules.book import Book
from onlyif.rules.book_file import parse_yaml
from onlyif.rules.book_writing import Data, as_data, as_yaml, rewritten
from onlyif.rules.revisions import review_of

_FAR_OFF = date(2200, 6, 15)


class Drafted(NamedTuple):
    text: str
    notes: list[str]
    """For the owner: the rulings to approve, the disagreements to settle, and whatever else is left to do."""
    warnings: Sequence[str] = ()
    """What the model could not do."""


def finished(
    data: Data, units: Sequence[Unit], update: Update | None = None, people: Sequence[Data] = ()
) -> Drafted:
    if not data.get("decisions"):
        raise InputError(
            "No decision could be read from the documents. Try a more capable model, with --model."
        )
    data = update.without_leftovers(data) if update else data
    notes = list(update.notes(data, loaded(data))) if update else []
    data = with_loose_ends_noted(data, update) if update else data
    data = _with_examples(data, people, update.base if update else {}) | as_data(review_of(units))
    text = rewritten(update.old.text, data) if update else as_yaml(data)
    return Drafted(text, [*notes, *_to_do(_report_on(text, units))])


def with_people(old: LoadedRule, people: Sequence[Data], units: Sequence[Unit]) -> Drafted:
    """The owner's book with more examples, and nothing else changed."""
    before = data_of(old)
    data = _with_examples(before, people, before)
    text = rewritten(old.text, data)
    count = len(data.get("examples") or []) - len(old.book.examples)
    disputes = [f"To settle: {e.message}" for e in _report_on(text, units).findings if e.kind == "disputed"]
    return Drafted(text, [*disputes, f"Examples added: {count:,}. Disagreements: {len(disputes):,}."])


def read_back(text: str) -> LoadedRule:
    data, lines = parse_yaml(text, "The book")
    book = book_from(data, lines)
    return LoadedRule(book, book.as_json(), data, lines, text)


def _report_on(text: str, units: Sequence[Unit]) -> Report:
    """From its text, so that each message has its line."""
    rule = read_back(text)
    return check_book(rule.book, units, rule.lines)


def _with_examples(data: Data, people: Sequence[Data], before: Data) -> Data:
    """Every decision has some, and a new one that passes only for now keeps today's date."""
    own = data.get("examples") or []
    examples = [dict(each) for each in (*own, *(each for each in people if each not in own))]
    book = loaded(data | {"examples": examples})
    for number in _failing_later(book):
        if examples[number] not in (before.get("examples") or []):
            examples[number]["today"] = date.today().isoformat()
    tested = {each.decision for each in book.examples} | set(before.get("decisions", ()))
    for name in book.decisions:
        made = [] if name in tested else examples_for(book, name)
        examples += as_data([each.model_dump(mode="json", exclude_defaults=True) for each in made])
    return data | {"examples": examples} if examples else data


def _failing_later(book: Book) -> set[int]:
    later = [each.model_copy(update={"today": each.today or _FAR_OFF}) for each in book.examples]
    now = dict(failing_examples(book))
    return dict(failing_examples(book.model_copy(update={"examples": later}))).keys() - now.keys()


def _to_do(report: Report) -> Iterator[str]:
    yield from (f"To mend: {each}" for each in report.errors)
    yield from (f"To approve: {each.message}" for each in report.drafts)
    yield from (f"To settle: {each.message}" for each in report.findings if each.kind in ("disputed", "note"))
    if others := sum(each.kind not in ("disputed", "note") for each in report.findings):
        yield f"To read: `onlyif check` has {others:,} more findings, such as unused sentences."
