"""Gaps and overlaps among a decision's answers, and overlaps among a value's cases."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import z3

from onlyif.rules.evaluator import figure_in
from onlyif.rules.proofs.anyone import Fact
from onlyif.rules.proofs.ordinary import ends_of, someone
from onlyif.rules.proofs.search import Search
from onlyif.rules.proofs.shapes import comparisons_in, constants_in, region_of
from onlyif.rules.proofs.terms import Test, all_of, any_of, as_term, negated
from onlyif.rules.proofs.translation import Offer
from onlyif.rules.proofs.witness import Witness


class Gap(NamedTuple):
    witness: Witness
    fact: Fact
    ends: list[int]
    """Its first and last whole numbers or days, if it has any."""
    is_stated: bool
    """False for today, and for a field of a list."""


def gaps_between(search: Search, offers: Sequence[Offer], is_left_out: Test) -> Iterator[Gap]:
    """People with no answer, who would get one if one of their figures were lower, and if it were higher."""
    answered = search.as_usually_converted(any_of(*(each.holds for each in offers)))
    unanswered = all_of(negated(answered), negated(is_left_out))
    if len(offers) < 2 or not search.may_be(unanswered):
        return
    tested = constants_in(answered)
    for fact in sorted(search.facts, key=lambda each: each is search.anyone.today):
        if fact.declared.type in ("choice", "boolean") or fact.term.get_id() not in tested:
            continue
        lower, is_a_value, (below,) = search.elsewhere(fact.term, [answered])
        higher, is_one_too, (above,) = search.elsewhere(fact.term, [answered])
        between = all_of(is_a_value, is_one_too, lower < fact.term, fact.term < higher, below, above)
        while search.may_be(unanswered, between):
            region = region_of(negated(answered), search.holds)
            unanswered = all_of(unanswered, negated(region))
            if witness := someone(search, region, negated(is_left_out)):
                is_stated = search.anyone.facts.get(fact.name) is fact
                yield Gap(witness, fact, ends_of(search, fact, region), is_stated)


def overlaps_between(
    search: Search, offers: Sequence[Offer], is_left_out: Test
) -> Iterator[tuple[int, int, Witness]]:
    """Only of tiers, which part on one figure or choice. Other answers may well apply together."""
    rules = [as_term(each.holds, search.anyone.context) for each in offers]
    if len(rules) < 2 or not search.may_be(negated(is_left_out), z3.AtLeast(*rules, 2)):
        return
    scales = {each.term.get_id() for each in search.facts if each.declared.type != "boolean"}
    tested = [{each.get_id(): constants_in(each) & scales for each in comparisons_in(rule)} for rule in rules]
    about = [frozenset[int]().union(*each.values()) for each in tested]
    are_amounts = [bool(each.answer.formula) or figure_in(each.answer) is not None for each in offers]

    def are_tiers(one: int, other: int) -> bool:
        first, second, shared = offers[one].answer, offers[other].answer, about[one] & about[other]
        if not shared or (first.text, first.formula) == (second.text, second.formula):
            return False
        if are_amounts[one] and are_amounts[other]:
            return True
        # Two things in words may share a limit and go together, as when both are for adults.
        either = tested[one] | tested[other]
        return any(shared & either[each] for each in tested[one].keys() ^ tested[other].keys())

    for later, rule in enumerate(rules):
        rivals = [earlier for earlier in range(later) if are_tiers(earlier, later)]
        while witness := someone(search, negated(is_left_out), rule, any_of(*(rules[n] for n in rivals))):
            earlier = next(n for n in rivals if search.holds(rules[n]))
            rivals.remove(earlier)
            yield earlier, later, witness


def crossing_cases(search: Search, tests: Sequence[Test], scales: Sequence[Any]) -> Iterator[tuple[int, int]]:
    """Pairs that test the same facts, and along one of them share a stretch and each have one of their own.

    So it is no overlap where one case lies within another, as an exception does within its rule.
    """
    alike: dict[frozenset[int], list[int]] = {}
    for n, test in enumerate(tests):
        search.limit.check()
        alike.setdefault(constants_in(test), []).append(n)
    for tested, places in alike.items():
        for scale in (each for each in scales if len(places) > 1 and each.get_id() in tested):
            for one, other in _crossing(search, [tests[n] for n in places], scale):
                yield places[one], places[other]


def _crossing(search: Search, tests: Sequence[Test], scale: Any) -> Iterator[tuple[int, int]]:
    _, is_a_value, here = search.elsewhere(scale, tests)
    _, is_one_too, there = search.elsewhere(scale, tests)
    firsts = [all_of(both, one, negated(other)) for both, one, other in zip(tests, here, there, strict=True)]
    seconds = [all_of(both, negated(one), other) for both, one, other in zip(tests, here, there, strict=True)]
    question = all_of(is_a_value, is_one_too, any_of(*firsts), any_of(*seconds))
    while search.may_be(question):
        one, other = (next(n for n, e in enumerate(side) if search.holds(e)) for side in (firsts, seconds))
        question = all_of(question, negated(all_of(tests[one], tests[other])))
        yield min(one, other), max(one, other)
