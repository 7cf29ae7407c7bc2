"""Asks z3 whether someone exists, and makes that person as ordinary as the question allows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

import z3

from onlyif.rules.amounts import currency_in
from onlyif.rules.given import assumption
from onlyif.rules.proofs.anyone import Anyone, Fact
from onlyif.rules.proofs.dates import in_one_order, on_the_calendar
from onlyif.rules.proofs.limits import OutOfTime, TimeLimit
from onlyif.rules.proofs.terms import Amount, Test, all_of, as_term, compare, is_whole, multiply, negated
from onlyif.rules.proofs.uses import Use
from onlyif.rules.proofs.values import Day
from onlyif.rules.proofs.witness import Witness

STEPS_IN_A_UNIT = (1, 2, 10, 100, 10**4, 10**6, 10**9)
"""Not 1,000: typed as a fact, 1.125 may be a thousand and more."""
SECONDS_FOR_A_PERSON, SECONDS_FOR_A_WISH = 10.0, 1.0
"""To make someone ordinary. It is apart from the time limit, which is for the proof."""
WIDEST_STRETCH, STRIDE_GROWTH = 10**9, 30
SECONDS_FOR_A_FIRST_TRY = 0.15
_FOR_HARD_QUESTIONS = ("simplify", "propagate-values", "solve-eqs", "smt")
STEPS_NEARBY, DAYS_NEARBY = 200, (3000, 40_000)
USUAL_AGE, USUAL_SUM = 30, 100


class Search:
    def __init__(
        self, anyone: Anyone, facts: Sequence[Fact], roots: Iterable[Use], limit: TimeLimit, today: date
    ) -> None:
        """`today` is the day that a person is asked on, unless only another will do."""
        self.anyone, self.limit, self._today, self._stated = anyone, limit, today, facts
        self.facts = [anyone.today, *(each for fact in facts for each in fact.with_fields())]
        uses = [use for root in roots for use in root.with_parts()]
        self._days = [day for each in uses for day in each.split_days]
        self._calendar = on_the_calendar(self._days)
        self._given = all_of(
            *(test for each in self.facts for test in each.limits),
            *(test for each in uses for test in each.definitions),
            *in_one_order(self._days),
        )
        self._solver = z3.SimpleSolver(anyone.context)
        self._solver.add(self._given)
        self._model: Any = None
        self._is_hard = False

    @contextmanager
    def supposing(self, *tests: Test) -> Iterator[None]:
        self._solver.push()
        try:
            self._solver.add(as_term(all_of(*tests), self.anyone.context))
            yield
        finally:
            self._solver.pop()

    def is_possible(self, *tests: Test) -> bool:
        """Raises `NotProved` if it cannot tell."""
        return self.may_be(*tests) and (self._calendar is True or self.may_be(self._calendar, *tests))

    def may_be(self, *tests: Test) -> bool:
        """A no is a proof. A yes is quick, but may rest on a date that is not where its parts put it."""
        if (test := all_of(*tests)) is False:
            return False
        self.limit.check()
        found = self._check(test, self.limit.left)
        if found == z3.unknown:
            self.limit.check()
            raise OutOfTime("its arithmetic is beyond the solver, as products of several facts can be")
        return bool(found == z3.sat)

    def holds(self, test: Test) -> bool:
        """For the last person found."""
        return bool(z3.is_true(self.value(test)))

    def value(self, term: Any) -> Any:
        return self._model.eval(as_term(term, self.anyone.context), model_completion=True)

    def someone(self, *tests: Test) -> Witness | None:
        """None is a proof that there is nobody."""
        if not self.is_possible(*tests):
            return None
        with self.limit.paused(), self.supposing(self._calendar, *tests):
            self._patience = TimeLimit(SECONDS_FOR_A_PERSON)
            self._make_ordinary()
        return Witness(self.anyone, self._stated, self.value)

    def ends(self, fact: Fact, test: Test) -> list[int]:
        """The least and the most that the last person's whole number could be, and still pass the test."""
        if fact.items or not self.holds(is_whole(fact.term)):
            return []
        model, own, ends = self._model, self._whole(fact.term), []
        others = [each.term == self.value(each.term) for each in self.facts if each is not fact]
        for sign in (1, -1):
            self._model, self._patience = model, TimeLimit(SECONDS_FOR_A_PERSON)
            with self.limit.paused(), self.supposing(self._calendar, is_whole(fact.term), test, *others):
                if self._wish(sign * (own - fact.term) > WIDEST_STRETCH):
                    return []
                self._least(sign * fact.term, sign * own - WIDEST_STRETCH)
            ends.append(self._whole(fact.term))
        return ends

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
        for fact in self.facts:
            for unit, term in fact.converted.items():
                if ratio := self.anyone.ratio(fact.declared.unit, unit):
                    yield compare("==", term, multiply(fact.term, ratio))

    def _whole(self, term: Amount) -> int:
        return int(self.value(term).as_string())  # `str` would use z3's one printer, which threads share

    def _check(self, test: Test, seconds: float) -> Any:
        """The solver that keeps its work is the quicker for easy questions, and a new one for hard ones."""
        first = min(seconds / 10, SECONDS_FOR_A_FIRST_TRY)
        with self.supposing(test):
            solver, found = self._solver, _solved(self._solver, first)
            if found == z3.unknown:
                self._is_hard = True
                solver = z3.Then(*_FOR_HARD_QUESTIONS, ctx=self.anyone.context).solver()
                solver.add(self._solver.assertions())
                found = _solved(solver, seconds - first)
            if found == z3.sat:
                self._model = solver.model()
        return found

    def _wish(self, test: Test) -> bool:
        """Keeps it if it can be had."""
        if not self.holds(test):
            seconds = min(SECONDS_FOR_A_WISH, self._patience.left)
            if seconds <= 0 or self._check(test, seconds) != z3.sat:
                return False
        self._solver.add(as_term(test, self.anyone.context))
        return True

    def _make_ordinary(self) -> None:
        self._wish(self.anyone.today.term == self._today.toordinal())
        for each in self.anyone.omissions.values():
            self._wish(negated(each.flag))
        for test in self.conversions():
            self._wish(test)
        for fact in self.facts:
            if fact.declared.type == "list" and self.holds(fact.is_there):
                self._settle(fact, 1)
        facts = [each for each in self.facts if each.declared.type != "list" and self.holds(each.is_there)]
        numbers = [each for each in facts if each.declared.type == "number"]
        for fact in self.facts:
            self._wish(negated(fact.is_unsaid))
            self._wish(negated(fact.has_its_unit))
        for fact in numbers:
            self._wish(fact.term >= 0)
        aways = [each.term - self._usual(each) for each in facts if each.declared.type == "date"]
        for days in DAYS_NEARBY:
            if self._wish(all_of(*(all_of(each >= -days, each <= days) for each in aways))):
                break
        # All get their decimals before any gets its value, which could leave another with a third.
        steps = {fact: self._steps_of(fact) for fact in numbers}
        for fact in sorted(facts, key=lambda each: each.declared.assume is None):
            # Where the question is hard, it is quick again once only one fact can move.
            others = [each for each in facts if each is not fact] if self._is_hard else []
            self._settle(fact, self._usual(fact), steps.get(fact, 1), others)

    def _steps_of(self, fact: Fact) -> int:
        for steps in STEPS_IN_A_UNIT:
            is_on_a_step, away = is_whole(fact.term * steps), (fact.term - int(self._usual(fact))) * steps
            # Nearby first, since amid rounding z3 can search for ever where there is no limit.
            is_near = all_of(away >= -STEPS_NEARBY, away <= STEPS_NEARBY)
            if self._wish(all_of(is_on_a_step, is_near)) or self._wish(is_on_a_step):
                return steps
        return 0

    def _usual(self, fact: Fact) -> Any:
        variable = fact.declared
        assumed = None if variable.assume is None else assumption(variable, variable.assume, self._today)
        match variable.type:
            case "date":
                return (assumed or self._today).toordinal()
            case "choice":
                return fact.options.index(assumed) if assumed else 0
            case "boolean":
                return bool(assumed)
        if assumed is not None:
            return assumed
        return USUAL_AGE if variable.unit == "years old" else USUAL_SUM if currency_in(variable.unit) else 1

    def _settle(self, fact: Fact, usual: Any, steps: int = 1, held: Sequence[Fact] = ()) -> None:
        """Fixes it as near to the usual value as it can be."""
        term = fact.term
        with self.supposing(*(each.term == self.value(each.term) for each in held)):
            if not self._wish(compare("==", term, usual)) and steps and not isinstance(usual, bool):
                away = (term - int(usual)) * steps
                distance = z3.If(away < 0, -away, away)
                if not self._wish(distance <= STEPS_NEARBY):
                    self._wish(distance <= STEPS_NEARBY**2)
                self._least(distance, 0)
                self._wish(away == self.value(distance))
        self._solver.add(term == self.value(term))

    def _least(self, whole: Amount, floor: int) -> None:
        """In strides that grow, as the solver often stands on the boundary already, and then by halving."""
        stride = 1
        while (now := self._whole(whole)) > floor and self._patience.left > 0:
            tried = max(now - stride, (floor + now) // 2)
            if self._wish(whole <= tried):
                stride *= STRIDE_GROWTH
            else:
                floor = tried + 1


def _solved(solver: Any, seconds: float) -> Any:
    # z3's own handler would take Ctrl-C for a failed proof.
    solver.set(timeout=int(min(seconds, 86_400) * 1000) + 10, ctrl_c=False)
    return solver.check()
