"""What changed between two versions of a policy, and for whom."""

from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from typing import Literal, NamedTuple

from onlyif.documents.quoting import passage_of, plain
from onlyif.documents.units import Unit
from onlyif.engines.adoption import unplaced
from onlyif.engines.choice import Model
from onlyif.english.figures import find_quantities
from onlyif.english.names import as_name
from onlyif.facts import Fact
from onlyif.loading import units_in
from onlyif.review.compiling import Compiled, Loaded, as_one_book, topics_in, write_rules
from onlyif.review.examples import decided, outcome_in_words
from onlyif.review.flips import Flip, flip_between, logic_of
from onlyif.review.naming import shared_names
from onlyif.rules.answers import Outcome
from onlyif.rules.book import OPPOSITE, Book
from onlyif.rules.dependencies import only
from onlyif.rules.evaluator import Program

Effect = Literal["gains", "loses", "goes up", "goes down", "changes"]


class Change(NamedTuple):
    question: str
    old: str | None
    new: str | None
    """The decision's name in each book, where it has it."""
    old_words: list[str]
    new_words: list[str]
    flip: Flip | None = None
    is_in_logic: bool = False
    """Whether more than its words may have changed."""


def books_of(old: Loaded, new: Loaded, model: Model, warnings: list[str]) -> tuple[Book, Book]:
    """Both versions are asked the same questions, and share their names."""
    units = [units_in(each)[0] for each in (old, new)]
    topics = topics_in(units, model)
    before, after = (write_rules(each, topics, model, warnings) for each in (old, new))
    names = shared_names([each.book for each in (*before, *after)], model)
    books = (
        as_one_book(before, names[: len(before)], units[0]),
        as_one_book(after, names[len(before) :], units[1]),
    )
    # A model may word one rule in two ways. Where neither reading stands on changed words, none changed.
    touched = _on_changed_words(before, *units) | _on_changed_words(after, *reversed(units))
    for book in books:
        book.decisions = {name: each for name, each in book.decisions.items() if name in touched}
    return books


def _on_changed_words(written: Sequence[Compiled], own: Sequence[Unit], other: Sequence[Unit]) -> set[str]:
    kept, by_id, names = {(unit.section, unit.text) for unit in other}, {unit.id: unit for unit in own}, set()
    for topic, book, _ in written:
        homes = [
            found.unit for _, each in book.lines() if each.found and (found := passage_of(each.found, own))
        ]
        homes += [by_id[unit.parent] for unit in homes if unit.parent is not None]
        names |= {topic.name for unit in homes if (unit.section, unit.text) not in kept}
    return names


def changes(old: Book, new: Book) -> Iterator[Change]:
    matched = {
        name: name if name in new.decisions else new.decision_for(each.question)
        for name, each in old.decisions.items()
    }
    for name, other in matched.items():
        before, after = _words(old, name), _words(new, other) if other else []
        books = (unplaced(old, name), unplaced(new, other)) if other else None
        is_in_logic = bool(books and logic_of(books[0]) != logic_of(books[1]))
        flip = flip_between(*books) if books else None
        if flip or is_in_logic or before != after:
            gone, added = (
                [each for each in before if each not in after],
                [each for each in after if each not in before],
            )
            yield Change(
                old.decisions[name].question, name, other, gone, added, flip, is_in_logic or bool(flip)
            )
    for name, decision in new.decisions.items():
        if name not in matched.values():
            yield Change(decision.question, None, name, [], _words(new, name))


def _words(book: Book, name: str) -> list[str]:
    lines = (line for _, line in only(book, name).lines())
    return list(
        dict.fromkeys(
            words for each in lines for words in (each.quote, getattr(each, "ruling", None)) if words
        )
    )


class Impact:
    """What one changed decision does to each person in a list."""

    def __init__(self, old: Book, new: Book, change: Change) -> None:
        assert change.old
        assert change.new
        self._programs = [
            Program(unplaced(book, name)) for book, name in ((old, change.old), (new, change.new))
        ]
        self._is_burden = new.decisions[change.new].is_burden

    def on(self, facts: dict[str, Fact], today: date | None) -> tuple[Effect | None, str, str]:
        """And the outcome before and after."""
        before, after = (
            decided(
                program,
                {key: value for key, value in facts.items() if as_name(key) in program.book.names},
                today,
            )
            for program in self._programs
        )
        said = outcome_in_words(before), outcome_in_words(after)
        old, new = _worth(before), _worth(after)
        if plain(said[0]) == plain(said[1]):
            return None, *said
        if old is None or new is None or old[0] == new[0] or len({old[1], new[1]} - {None}) > 1:
            return "changes", *said
        if self._is_burden is None and "yes" not in said:
            return "goes up" if new[0] > old[0] else "goes down", *said
        return "gains" if (new[0] > old[0]) != bool(self._is_burden) else "loses", *said


def _worth(result: Outcome) -> tuple[Fraction | float, object] | None:
    """A size, and what it is a size of."""
    if result.status != "answered" or len(result.answers) != 1:
        return None
    text = result.answers[0].amount or result.answers[0].text
    if text in (*OPPOSITE, "none"):
        return int(text == "yes"), None
    figures = [each for each in find_quantities(text) if each.kind != "date"]
    return (figures[0].high, (figures[0].kind, figures[0].per)) if len(figures) == 1 else None
