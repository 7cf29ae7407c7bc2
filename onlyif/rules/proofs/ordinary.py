"""Makes the person whom z3 found as ordinary as the question allows, one wish at a time."""

from collections.abc import Sequence
from typing import Any

import z3

from onlyif.rules.amounts import currency_in
from onlyif.rules.given import assumption
from onlyif.rules.proofs.anyone import Fact
from onlyif.rules.proofs.limits import TimeLimit
from onlyif.rules.proofs.search import Search
from onlyif.rules.proofs.terms import Amount, Test, all_of, compare, is_whole, negated
from onlyif.rules.proofs.witness import Witness

SECONDS_FOR_A_PERSON, SECONDS_FOR_A_WISH = 10.0, 1.0
"""These are apart from the time limit, which is for the proof."""
STEPS_IN_A_UNIT = (1, 2, 10, 100, 10**4, 10**6, 10**9)
"""Not 1,000: typed as a fact, 1.125 may be a thousand and more."""
STEPS_NEARBY = 200
DAYS_NEARBY = (3000, 40_000)
STRIDE_GROWTH = 30
WIDEST_STRETCH = 10**9
USUAL_AGE, USUAL_SUM = 30, 100


def someone(search: Search, *tests: Test) -> Witness | None:
    """None is a proof that there is nobody."""
    if not search.is_possible(*tests):
        return None
    with search.limit.paused(), search.supposing(search.calendar, *tests):
        _Wishes(search).for_an_ordinary_person()
    return Witness(search)


def ends_of(search: Search, fact: Fact, test: Test) -> list[int]:
    """The least and the most that the last person's whole number could be, and still pass the test."""
    if fact.items or not search.holds(is_whole(fact.term)):
        return []
    own, ends = search.whole(fact.term), []
    others = [search.as_it_is(each.term) for each in search.facts if each is not fact]
    with search.limit.paused():
        for sign in (1, -1):
            with search.supposing(search.calendar, is_whole(fact.term), test, *others):
                wishes = _Wishes(search)
                if wishes.wish(sign * (own - fact.term) > WIDEST_STRETCH):
                    return []
                wishes.for_the_least(sign * fact.term, sign * own - WIDEST_STRETCH)
            ends.append(search.whole(fact.term))
    return ends


class _Wishes:
    def __init__(self, search: Search) -> None:
        self._search, self._patience = search, TimeLimit(SECONDS_FOR_A_PERSON)

    def wish(self, test: Test) -> bool:
        """Keeps it if it can be had."""
        search, seconds = self._search, min(SECONDS_FOR_A_WISH, self._patience.left)
        is_granted = search.holds(test) or (seconds > 0 and search.solved(test, seconds) is True)
        if is_granted:
            search.keep(test)
        return is_granted

    def for_the_least(self, whole: Amount, floor: int) -> None:
        """In strides that grow, as the solver often stands on the boundary already, and then by halving."""
        stride = 1
        while (now := self._search.whole(whole)) > floor and self._patience.left > 0:
            tried = max(now - stride, (floor + now) // 2)
            if self.wish(whole <= tried):
                stride *= STRIDE_GROWTH
            else:
                floor = tried + 1

    def for_an_ordinary_person(self) -> None:
        search = self._search
        self.wish(search.anyone.today.term == search.today.toordinal())
        for test in (*(negated(each.flag) for each in search.omissions), *search.conversions()):
            self.wish(test)
        for fact in search.facts:
            if fact.items and search.holds(fact.is_there):
                self._settle(fact)
        for fact in search.facts:
            self.wish(negated(fact.is_unsaid))
            self.wish(negated(fact.has_its_unit))
        self._settle_all([each for each in search.facts if not each.items and search.holds(each.is_there)])

    def _settle_all(self, facts: Sequence[Fact]) -> None:
        numbers = [each for each in facts if each.declared.type == "number"]
        for fact in numbers:
            self.wish(fact.term >= 0)
        dates = [each for each in facts if each.declared.type == "date"]
        for days in DAYS_NEARBY:
            if self.wish(all_of(*(self._distance(each, 1) <= days for each in dates))):
                break
        # All get their decimals before any gets its value, which could leave another with a third.
        steps = {fact: self._steps_of(fact) for fact in numbers}
        for fact in sorted(facts, key=lambda each: each.declared.assume is None):
            # Where the question is hard, it is quick again once only one fact can move.
            others = [each for each in facts if each is not fact] if self._search.is_hard else []
            self._settle(fact, steps.get(fact, 1), others)

    def _steps_of(self, fact: Fact) -> int:
        """0 where it can have no short decimal."""
        for steps in STEPS_IN_A_UNIT:
            # Nearby first, since amid rounding z3 can search for ever where there is no limit.
            is_on_a_step, is_near = is_whole(fact.term * steps), self._distance(fact, steps) <= STEPS_NEARBY
            if self.wish(all_of(is_on_a_step, is_near)) or self.wish(is_on_a_step):
                return steps
        return 0

    def _settle(self, fact: Fact, steps: int = 1, held: Sequence[Fact] = ()) -> None:
        """Fixes it as near to the usual value as it can be."""
        search, usual = self._search, self._usual(fact)
        with search.supposing(*(search.as_it_is(each.term) for each in held)):
            if not self.wish(compare("==", fact.term, usual)) and steps and fact.declared.type != "boolean":
                distance = self._distance(fact, steps)
                if not self.wish(distance <= STEPS_NEARBY):
                    self.wish(distance <= STEPS_NEARBY**2)
                self.for_the_least(distance, 0)
                self.wish(all_of(search.as_it_is(distance), compare(">", fact.term, usual)))
        search.keep(search.as_it_is(fact.term))

    def _distance(self, fact: Fact, steps: int) -> Any:
        away = (fact.term - int(self._usual(fact))) * steps
        return z3.If(away < 0, -away, away)

    def _usual(self, fact: Fact) -> Any:
        variable, today = fact.declared, self._search.today
        assumed = None if variable.assume is None else assumption(variable, variable.assume, today)
        match variable.type:
            case "date":
                return (assumed or today).toordinal()
            case "choice":
                return fact.options.index(assumed) if assumed else 0
            case "boolean":
                return bool(assumed)
            case "number" if assumed is not None:
                return assumed
        return USUAL_AGE if variable.unit == "years old" else USUAL_SUM if currency_in(variable.unit) else 1
