"""What a new version of a book does to one person, whatever was proved of it."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from onlyif.batch.likeness import Likeness
from onlyif.batch.writing.decided import amount_in
from onlyif.engines.adoption import unplaced
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache
from onlyif.review.examples import DEPENDS, outcome_in_words
from onlyif.review.replaying import replayed, without_new_fields
from onlyif.rules.answers import Outcome
from onlyif.rules.book import Book
from onlyif.rules.evaluator import Program

Direction = Literal["gains", "loses", "goes up", "goes down", "changes", "no change", "not known", "failed"]
REMEMBERED = 4096
_NOTHING = ("no", "none", "not in the book")


class Side(NamedTuple):
    """A person's outcome by one of the books."""

    words: str
    figure: Decimal | None = None
    unit: str = ""
    error: str | None = None


class Effect(NamedTuple):
    direction: Direction
    before: Side
    after: Side
    difference: Decimal | None = None
    """The new amount less the old, where both are in one unit. To get none is to get 0."""
    unit: str = ""


class Impact:
    """Of one decision, which either book may lack."""

    def __init__(self, old: Book, new: Book, names: tuple[str | None, str | None], today: date) -> None:
        versions = list(zip((old, new), names, strict=True))
        self._versions = [_Version(old, names[0], new, today), _Version(new, names[1], old, today)]
        self.names = frozenset[str]().union(*(each.names for each in self._versions))
        """Of the facts that it rests on."""
        stated = [book.decisions[name].is_burden for book, name in versions if name]
        self._is_burden = next((each for each in reversed(stated) if each is not None), None)

    def on(self, facts: Mapping[str, Any]) -> Effect:
        before, after = (each.side_of(facts) for each in self._versions)
        if before.error or after.error:
            return Effect("failed", before, after)
        if before.words == after.words == DEPENDS:
            return Effect("not known", before, after)
        if (difference := _difference(before, after)) is not None:
            unit = after.unit if after.figure is not None else before.unit
            return Effect(self._direction(difference, is_a_yes=False), before, after, difference, unit)
        told = [frozenset(each.words.split("; ")).difference(_NOTHING) for each in (before, after)]
        if told[0] == told[1]:
            return Effect("no change", before, after)
        if told[0] | told[1] == {"yes"}:
            return Effect(self._direction(1 if told[1] else -1, is_a_yes=True), before, after)
        return Effect("changes", before, after)

    def _direction(self, difference: Decimal | int, *, is_a_yes: bool) -> Direction:
        if not difference:
            return "no change"
        if self._is_burden is None and not is_a_yes:
            return "goes up" if difference > 0 else "goes down"
        return "gains" if (difference > 0) != bool(self._is_burden) else "loses"


class _Version:
    def __init__(self, book: Book, name: str | None, other: Book, today: date) -> None:
        self._today, self._for_everyone, self.names = today, Side("not in the book"), frozenset[str]()
        self._variables = book.variables, other.variables
        self._program: Program | None = None
        self._known = LruCache[object, Side](REMEMBERED)
        if name:
            try:
                self._program = Program(unplaced(book, name))
            except InputError as error:
                self._for_everyone = Side("refused", error=str(error))
                return
            self._likeness = Likeness(self._program, today, book.names | other.names)
            self.names = self._program.book.names

    def side_of(self, facts: Mapping[str, Any]) -> Side:
        if (program := self._program) is None:
            return self._for_everyone

        def afresh() -> Side:
            return _side(replayed(program, without_new_fields(facts, *self._variables), self._today))

        side = afresh() if (key := self._likeness.of(facts)) is None else self._known.get(key, afresh)
        return afresh() if side.error and key else side  # an error names the person's own figures


def _side(outcome: Outcome | str) -> Side:
    if isinstance(outcome, str):
        return Side("an error", error=outcome)
    words = outcome_in_words(outcome)
    if outcome.status != "answered" or len(outcome.answers) > 1:
        return Side(words)
    (answer,) = outcome.answers
    figure, unit = amount_in(words) if answer.value is None else (amount_in(answer.value)[0], answer.unit)
    return Side(words, Decimal(figure), unit) if figure else Side(words)


def _difference(before: Side, after: Side) -> Decimal | None:
    amounts = [each for each in (before, after) if each.words not in _NOTHING]
    if any(each.figure is None for each in amounts) or len({e.unit.removesuffix("s") for e in amounts}) != 1:
        return None
    return (after.figure or Decimal()) - (before.figure or Decimal())
