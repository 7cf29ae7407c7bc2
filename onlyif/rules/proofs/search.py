"""Asks z3 whether anyone passes some tests."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

import z3

from onlyif.rules.proofs.anyone import Anyone, Fact
from onlyif.rules.proofs.dates import in_one_order, on_the_calendar
from onlyif.rules.proofs.limits import OutOfTime, TimeLimit
from onlyif.rules.proofs.terms import Amount, Test, all_of, as_term, compare, multiply
from onlyif.rules.proofs.uses import Use
from onlyif.rules.proofs.values import Day

SECONDS_FOR_A_FIRST_TRY = 0.15
_FOR_HARD_QUESTIONS = ("simplify", "propagate-values", "solve-eqs", "smt")


class Search:
    def __init__(
        self, anyone: Anyone, facts: Sequence[Fact], roots: Iterable[Use], limit: TimeLimit, today: date
    ) -> None:
        """`today` is the day that a person is asked on, unless only another will do."""
        self.anyone, self.limit, self.today, self.stated = anyone, limit, today, facts
        self.facts = [anyone.today, *(each for fact in facts for each in fact.with_fields())]
        uses = [use for root in roots for use in root.with_parts()]
        self.omissions = [omission for each in uses for omission in each.omissions]
        self._days = [day for each in uses for day in each.split_days]
        self.calendar = on_the_calendar(self._days)
        self._given = all_of(
            *(test for each in self.facts for test in each.limits),
            *(test for each in uses for test in each.definitions),
            *in_one_order(self._days),
        )
        self._solver = z3.SimpleSolver(anyone.context)
        self._solver.add(self._given)
        self._model: Any = None
        self.is_hard = False

    @contextmanager
    def supposing(self, *tests: Test) -> Iterator[None]:
        self._solver.push()
        try:
            self.keep(all_of(*tests))
            yield
        finally:
            self._solver.pop()

    def keep(self, test: Test) -> None:
        """Until the end of the `supposing` that this is in."""
        self._solver.add(as_term(test, self.anyone.context))

    def is_possible(self, *tests: Test) -> bool:
        """Raises `NotProved` if it cannot tell."""
        return self.may_be(*tests) and (self.calendar is True or self.may_be(self.calendar, *tests))

    def may_be(self, *tests: Test) -> bool:
        """A no is a proof. A yes is quick, but may rest on a date that is not where its parts put it."""
        if (test := all_of(*tests)) is False:
            return False
        self.limit.check()
        if (found := self.solved(test, self.limit.left)) is None:
            self.limit.check()
            raise OutOfTime("its arithmetic is beyond the solver, as products of several facts can be")
        return found

    def solved(self, test: Test, seconds: float) -> bool | None:
        """The solver that keeps its work is the quicker for easy questions, and a new one for hard ones."""
        first = min(seconds / 10, SECONDS_FOR_A_FIRST_TRY)
        with self.supposing(test):
            solver, found = self._solver, _checked(self._solver, first)
            if found is None:
                self.is_hard = True
                solver = z3.Then(*_FOR_HARD_QUESTIONS, ctx=self.anyone.context).solver()
                solver.add(self._solver.assertions())
                found = _checked(solver, seconds - first)
            if found:
                self._model = solver.model()
        return found

    def value(self, term: Any) -> Any:
        """For the last person found, as are `holds`, `whole` and `as_it_is`."""
        return self._model.eval(as_term(term, self.anyone.context), model_completion=True)

    def holds(self, test: Test) -> bool:
        return bool(z3.is_true(self.value(test)))

    def whole(self, term: Amount) -> int:
        return int(self.value(term).as_string())  # `str` would use z3's one printer, which threads share

    def as_it_is(self, term: Any) -> Test:
        return term == self.value(term)

    def elsewhere(self, term: Any, tests: Sequence[Test]) -> tuple[Any, Test, list[Test]]:
        """For someone who differs only in this constant: their value, what makes it one, and each test."""
        other = z3.FreshConst(term.sort())

        def moved(each: Any) -> Any:
            return z3.substitute(as_term(each, self.anyone.context), (term, other))

        days = [Day(moved(each.ordinal), tuple(map(moved, each.parts or ()))) for each in self._days]
        is_a_value = all_of(moved(self._given), *in_one_order([*self._days, *days]))
        return other, is_a_value, [moved(each) for each in tests]

    def conversions(self) -> Iterator[Test]:
        """What `in_unit` comes to for most people, though not for all."""
        return (compare("==", term, usual) for term, usual in self._usual_conversions())

    def as_usually_converted(self, test: Test) -> Test:
        """So that a figure and its conversions move together."""
        pairs = [
            (term, usual if usual.is_real() else z3.ToReal(usual))
            for term, usual in self._usual_conversions()
        ]
        return z3.substitute(as_term(test, self.anyone.context), *pairs) if pairs else test

    def _usual_conversions(self) -> Iterator[tuple[Any, Any]]:
        for fact in self.facts:
            for unit, term in fact.converted.items():
                if ratio := self.anyone.ratio(fact.declared.unit, unit):
                    yield term, multiply(fact.term, ratio)


def _checked(solver: Any, seconds: float) -> bool | None:
    # z3's own handler would take Ctrl-C for a failed proof.
    solver.set(timeout=int(min(seconds, 86_400) * 1000) + 10, ctrl_c=False)
    found = solver.check()
    return None if found == z3.unknown else bool(found == z3.sat)
