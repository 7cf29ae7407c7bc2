"""Looks inside a term: its comparisons, and the facts that they are about."""

from collections.abc import Callable, Iterator
from typing import Any

import z3

from onlyif.rules.proofs.terms import Amount, Test, all_of, is_term, negated


def _is_joint(term: Any) -> bool:
    return term.decl().kind() in (z3.Z3_OP_AND, z3.Z3_OP_OR, z3.Z3_OP_NOT)


def _leaves(test: Test, opens: Callable[[Any], bool]) -> Iterator[Any]:
    seen, waiting = set(), [test] if is_term(test) else []
    while waiting:
        if (term := waiting.pop()).get_id() not in seen:
            seen.add(term.get_id())
            if opens(term):
                waiting += term.children()
            else:
                yield term


def comparisons_in(test: Test) -> list[Any]:
    """All that `and`, `or` and `not` join."""
    return list(_leaves(test, _is_joint))


def constants_in(test: Test) -> frozenset[int]:
    """By their ids."""
    leaves = _leaves(test, lambda term: term.num_args() > 0)
    return frozenset(each.get_id() for each in leaves if each.decl().kind() == z3.Z3_OP_UNINTERPRETED)


def degree_of(amount: Amount) -> int:
    """The most unknowns that are multiplied together anywhere in it."""
    degrees, waiting = dict[int, int](), [amount] if is_term(amount) else []
    while waiting:
        term = waiting[-1]
        parts = [each for each in term.children() if z3.is_arith(each)]
        if unknown := [each for each in parts if each.get_id() not in degrees]:
            waiting += unknown
            continue
        own = [degrees[each.get_id()] for each in parts] or [term.decl().kind() == z3.Z3_OP_UNINTERPRETED]
        degrees[waiting.pop().get_id()] = sum(own) if z3.is_mul(term) or z3.is_div(term) else max(own)
    return max(degrees.values(), default=0)


def region_of(test: Test, holds: Callable[[Test], bool]) -> Test:
    """Those who pass the test for the same reasons as one person, for whom `holds` answers."""
    reasons, seen, waiting = [], set(), [(test, True)] if is_term(test) else []
    while waiting:
        term, is_true = waiting.pop()
        if term.get_id() in seen:
            continue
        seen.add(term.get_id())
        if z3.is_eq(term) and z3.is_arith(term.arg(0)) and not is_true:
            is_below = term.arg(0) < term.arg(1)
            reasons.append(is_below if holds(is_below) else term.arg(0) > term.arg(1))
        elif not _is_joint(term):
            reasons.append(term if is_true else negated(term))
        elif z3.is_not(term):
            waiting.append((term.arg(0), not is_true))
        elif z3.is_and(term) == is_true:
            waiting += [(each, is_true) for each in term.children()]
        else:
            # One reason is enough. That a row is for another option cuts no stretch of figures in two.
            enough = [each for each in term.children() if holds(each) == is_true]
            waiting.append((next((each for each in enough if z3.is_eq(each)), enough[0]), is_true))
    return all_of(*reasons)
