"""When two versions of a decision give one person different outcomes."""

from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

from onlyif.rules.amounts import decimals_of
from onlyif.rules.book import OPPOSITE, Book
from onlyif.rules.proofs.anyone import Anyone, stated_in
from onlyif.rules.proofs.limits import NotProved, TimeLimit
from onlyif.rules.proofs.ordinary import someone
from onlyif.rules.proofs.search import Search
from onlyif.rules.proofs.terms import Test, all_of, any_of, compare, is_amount, negated, rounded, subtract
from onlyif.rules.proofs.translation import Offer, Translation
from onlyif.rules.proofs.values import Items, Record, equal
from onlyif.rules.proofs.witness import Witness


class _Given(NamedTuple):
    """An answer as a result gives it."""

    holds: Test
    text: str
    hedge: str | None = None
    value: Any = None
    unit: str = ""


class Versions:
    def __init__(
        self, anyone: Anyone, books: tuple[Book, Book], renamed: dict[str, str], limit: TimeLimit, today: date
    ) -> None:
        """Each book is one decision's. `renamed` gives the older name of a fact that has a new one."""
        facts, roots, self._failed, self._given, too_long = anyone.meet(*books), [], [], [], []
        for book in books:
            run = Translation(anyone)
            roots.append(root := run.begin(book, limit))
            self._given.append(list(_given(book, run.offers())))
            refusals = (anyone.is_refused(anyone.facts[name], each) for name, each in book.variables.items())
            self._failed.append(any_of(root.failed, *refusals))
            too_long += [test for hazard, test in root.every_hazard() if hazard.cause == "too_long"]
        stated = stated_in(books[1])
        alike = [
            equal(*(anyone.value_of(anyone.facts[each], stated[new]) for each in (new, old)))
            for new, old in renamed.items()
        ]
        self._covered = all_of(negated(any_of(*too_long)), *alike)
        self._search = Search(anyone, facts, roots, limit, today)
        self.has_lists = bool(too_long) or any(each.items for each in facts)

    def people_who_differ(self) -> Iterator[Witness]:
        """The most telling kind of difference first. If there is nobody, the versions are the same."""
        both_work = negated(any_of(*self._failed))
        for question in (
            all_of(both_work, self._differ(in_full=False)),
            compare("!=", *self._failed),
            all_of(both_work, self._differ(in_full=True)),
        ):
            if witness := someone(self._search, self._covered, question):
                yield witness

    def _differ(self, *, in_full: bool) -> Test:
        """Unless `in_full`, only by a whole penny or an outcome, which is far quicker to find."""

        def label(given: _Given) -> Hashable:
            words = (given.text, given.hedge) if in_full else given.text if given.value is None else None
            return words, given.unit

        lacking = []
        for own, others in (self._given, self._given[::-1]):
            by_label: dict[Hashable, list[_Given]] = {}
            for each in others:
                by_label.setdefault(label(each), []).append(each)
            for each in own:
                self._search.limit.check()
                matches = [
                    all_of(e.holds, _are_equal(each, e, in_full)) for e in by_label.get(label(each), ())
                ]
                lacking.append(all_of(each.holds, negated(any_of(*matches))))
        return any_of(*lacking)


def _given(book: Book, offers: Sequence[Offer]) -> Iterator[_Given]:
    for answer, holds, value in offers:
        if _holds_a_record(value):
            raise NotProved("its answer is an item of a list, or a table")
        unit = answer.unit or getattr(book.values.get(answer.formula or ""), "unit", "")
        yield _Given(holds, answer.text, answer.hedge, value, "" if value is None else unit)
    none_holds, first = negated(any_of(*(each.holds for each in offers))), offers[0].answer
    if len(offers) == 1 and first.text in OPPOSITE:
        yield _Given(none_holds, OPPOSITE[first.text], first.hedge)
    else:
        yield _Given(none_holds, "none")


def _holds_a_record(value: Any) -> bool:
    """A result names such an item by its place, which the translation does not keep."""
    members = value.entries if isinstance(value, Items) else ()
    return isinstance(value, Record) or any(_holds_a_record(each) for _, each in members)


def _are_equal(first: _Given, second: _Given, in_full: bool) -> Test:
    if first.value is None or second.value is None:
        return first.value is second.value
    exactly, places = equal(first.value, second.value), decimals_of(first.unit)
    if places is None or not (is_amount(first.value) and is_amount(second.value)):
        return exactly
    if not in_full:
        excess, penny = subtract(first.value, second.value), Fraction(1, 10**places)
        return all_of(compare("<", excess, penny), compare(">", excess, -penny))
    # The first implies the second, but saves the solver from thinking about the rounding.
    return any_of(exactly, equal(rounded(first.value, places), rounded(second.value, places)))
