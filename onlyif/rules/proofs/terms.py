"""Tests and numbers as z3 terms. What is already known stays a Python value, and costs the solver nothing.

A term is only ever made in the context of another, never in z3's global one, which threads cannot share.
"""

import math
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import z3

from onlyif.rules import ceilings
from onlyif.rules.operators import COMPARISONS
from onlyif.rules.proofs.limits import NotProved

Test: TypeAlias = Any
"""A bool, or a term of that sort."""
Amount: TypeAlias = Any
"""An int or a `Fraction`, or a term of either sort."""


def is_term(value: object) -> bool:
    return isinstance(value, z3.ExprRef)


def is_test(value: object) -> bool:
    return isinstance(value, bool | z3.BoolRef)


def is_amount(value: object) -> bool:
    return isinstance(value, int | Fraction | z3.ArithRef) and not isinstance(value, bool)


def as_term(value: Any, context: Any) -> Any:
    if is_term(value):
        return value
    if isinstance(value, bool):
        return z3.BoolVal(value, context)
    return z3.IntVal(int(value), context) if value.denominator == 1 else z3.RealVal(str(value), context)


def all_of(*tests: Test) -> Test:
    return _joined(z3.Z3_mk_and, False, tests)


def any_of(*tests: Test) -> Test:
    return _joined(z3.Z3_mk_or, True, tests)


def _joined(make: Callable[..., Any], decisive: bool, tests: Iterable[Test]) -> Test:
    terms = []
    for test in tests:
        if test is decisive:
            return decisive
        if is_term(test):
            terms.append(test)
    if len(terms) < 2:
        return terms[0] if terms else not decisive
    # z3.And and z3.Or check each operand's sort, which takes most of the time of a long table.
    context, operands = terms[0].ctx, (z3.Ast * len(terms))(*(each.as_ast() for each in terms))
    return z3.BoolRef(make(context.ref(), len(terms), operands), context)


def negated(test: Test) -> Test:
    return z3.BoolRef(z3.Z3_mk_not(test.ctx_ref(), test.as_ast()), test.ctx) if is_term(test) else not test


def choose(test: Test, then: Any, otherwise: Any) -> Any:
    """Between two tests, or two amounts."""
    if not is_term(test):
        return then if test else otherwise
    first, second = as_term(then, test.ctx), as_term(otherwise, test.ctx)
    return then if first.eq(second) else z3.If(test, first, second, test.ctx)


def _applied(operate: Callable[[Any, Any], Any], first: Any, second: Any) -> Any:
    if is_term(first):
        return operate(first, as_term(second, first.ctx))
    return operate(as_term(first, second.ctx) if is_term(second) else first, second)


def _is_zero(amount: Amount) -> bool:
    return not is_term(amount) and amount == 0


def compare(sign: str, first: Any, second: Any) -> Test:
    if sign == "!=":
        return negated(compare("==", first, second))
    if is_term(first) and is_term(second) and first.eq(second):
        return "=" in sign
    return _applied(COMPARISONS[sign], first, second)


def add(*amounts: Amount) -> Amount:
    kept = [each for each in amounts if not _is_zero(each)] or [0]
    return reduce(lambda first, second: _applied(operator.add, first, second), kept)


def subtract(first: Amount, second: Amount) -> Amount:
    return first if _is_zero(second) else _applied(operator.sub, first, second)


def multiply(first: Amount, second: Amount) -> Amount:
    return 0 if _is_zero(first) or _is_zero(second) else _applied(operator.mul, first, second)


def divide(first: Amount, second: Amount) -> Amount:
    if not is_term(second):
        return multiply(first, 1 / Fraction(second))
    # Of two whole numbers, z3 would drop the remainder.
    return _applied(operator.truediv, first, z3.ToReal(second) if second.is_int() else second)


def sized(amount: Amount) -> Amount:
    if not is_term(amount) and (amount.numerator * amount.denominator).bit_length() > ceilings.NUMBER_BITS:
        raise NotProved("a number grows too long to hold")
    return amount


def quotient(whole: Amount, divisor: int) -> Amount:
    """Rounded down."""
    return whole / divisor if is_term(whole) else whole // divisor


def floor(amount: Amount) -> Amount:
    if not is_term(amount):
        return math.floor(amount)
    return amount if amount.is_int() else z3.ToInt(amount)


def ceil(amount: Amount) -> Amount:
    return -floor(-amount)


def is_whole(amount: Amount) -> Test:
    if not is_term(amount):
        return amount.denominator == 1
    return amount.is_int() or z3.IsInt(amount)


def rounded(amount: Amount, places: int) -> Amount:
    """Halves go away from zero."""
    if places >= 0 and is_whole(amount) is True:
        return amount
    scale, half = Fraction(10) ** places, Fraction(1, 2)
    scaled = multiply(amount, scale)
    return divide(choose(amount >= 0, floor(add(scaled, half)), ceil(subtract(scaled, half))), scale)


def smaller(first: Amount, second: Amount) -> Amount:
    return choose(compare("<", second, first), second, first)


def larger(first: Amount, second: Amount) -> Amount:
    return choose(compare(">", second, first), second, first)


def count_of(tests: Iterable[Test]) -> Amount:
    return add(*(choose(each, 1, 0) for each in tests))
