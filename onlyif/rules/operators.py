"""Arithmetic and comparison, of values that are known or not."""

import operator
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from typing import Any

from onlyif.rules import ceilings
from onlyif.rules.amounts import Converted, Number
from onlyif.rules.date_counting import Calendar
from onlyif.rules.forks import Unknowns
from onlyif.rules.unknowns import (
    UNSETTLED,
    Fault,
    Items,
    Loose,
    Period,
    Record,
    Subject,
    Term,
    end_of,
    is_period,
)

NUMBERS = frozenset((int, Fraction, Converted))
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
BITS_OF_A_STEP, LETTERS_OF_A_STEP = 100, 20
_KINDS = {bool: "true or false", str: "text", date: "a date", Period: "a period", Record: "a record"}


def wrong_kind(operation: str, *values: Any) -> Fault:
    """Loading finds these, unless a list or table holds several kinds of thing."""
    kinds = ("a number" if type(each) in NUMBERS else _KINDS.get(type(each), "a list") for each in values)
    return Fault(f"{operation} cannot be used on {' and '.join(kinds)}")


def whole(value: Any, what: str) -> int:
    if type(value) not in NUMBERS or value.denominator != 1:
        raise Fault(f"{what} is not a whole number")
    return int(value)


def _linear(value: Any) -> tuple[tuple[tuple[Subject, Number], ...], Number] | None:
    if type(value) is Term:
        return None if is_period(value) else (value.weights, value.constant)
    if type(value) is date:
        return (), value.toordinal()
    if type(value) is Period and value.unit == "days":
        return (), value.size
    return ((), value) if type(value) in NUMBERS else None


class Operators:
    """Each takes leaves. `Unknowns.lift` carries it through forks."""

    def __init__(self, unknowns: Unknowns, calendar: Calendar) -> None:
        self._unknowns, self._calendar = unknowns, calendar

    def add(self, first: Any, second: Any, sign: int = 1) -> Any:
        if type(first) in NUMBERS and type(second) in NUMBERS:
            return self._sized(first + second if sign > 0 else first - second)
        if Term in (type(first), type(second)):
            return self._add_terms(first, second, sign)
        if type(first) is Period and type(second) is date and sign > 0:
            first, second = second, first
        if type(first) is date and type(second) is Period:
            self._unknowns.spend(abs(second.size) if second.unit == "working days" else 1)
            try:
                return self._calendar.moved(first, second._replace(size=sign * second.size))
            except (OverflowError, ValueError):
                raise Fault("a date falls outside the calendar") from None
        if sign > 0 and {type(first), type(second)} <= {Items, Loose}:
            return self._concatenated(first, second)
        raise wrong_kind("+" if sign > 0 else "-", first, second)

    def subtract(self, first: Any, second: Any) -> Any:
        return self.add(first, second, -1)

    def multiply(self, first: Any, second: Any) -> Any:
        if type(first) in NUMBERS and type(second) in NUMBERS:
            return self._sized(first * second)
        if type(first) in NUMBERS:
            first, second = second, first
        if type(first) is Term and type(second) in NUMBERS:
            weights = ((subject, self._sized(weight * second)) for subject, weight in first.weights)
            return self._unknowns.term(weights, self._sized(first.constant * second))
        if type(first) is type(second) is Term:
            return self._unknowns.opaque("*", first, second)
        raise wrong_kind("*", first, second)

    def divide(self, first: Any, second: Any) -> Any:
        if type(second) is Term:
            return self._unknowns.opaque("/", first, second)
        if type(second) not in NUMBERS:
            raise wrong_kind("/", first, second)
        if not second:
            raise Fault("it divides by zero")
        return self.multiply(first, 1 / Fraction(second))

    def compare(self, sign: str, first: Any, second: Any) -> Any:
        kinds = type(first), type(second)
        if (kinds[0] in NUMBERS and kinds[1] in NUMBERS) or (
            kinds[0] is kinds[1] and kinds[0] in (date, str)
        ):
            return COMPARISONS[sign](first, second)
        if Term in kinds and _linear(first) and _linear(second):
            return self._against_zero(sign, self._add_terms(first, second, -1))
        if sign == "!=":
            return self._unknowns.negated(self.compare("==", first, second))
        if isinstance(first, UNSETTLED) or isinstance(second, UNSETTLED):
            return self._unknowns.truth(self._unknowns.opaque(sign, first, second))
        if sign != "==":
            raise wrong_kind(sign, first, second)
        if kinds[0] is not kinds[1] or kinds[0] not in (Items, Record):
            return kinds[0] is kinds[1] and bool(first == second)
        keys = range(len(first)) if kinds[0] is Items else first
        if len(first) != len(second) or (kinds[0] is Record and first.keys() != second.keys()):
            return False
        self._unknowns.spend(len(first))
        return self._unknowns.joined(False, [self.equal(first[key], second[key]) for key in keys])

    def equal(self, first: Any, second: Any) -> Any:
        return self._unknowns.lift(lambda a, b: self.compare("==", a, b), first, second)

    def _sized(self, value: Number) -> Number:
        above, below = value.as_integer_ratio()
        if (bits := above.bit_length() + below.bit_length()) > ceilings.NUMBER_BITS:
            raise Fault("a number has grown too long to hold")
        if bits > BITS_OF_A_STEP:
            self._unknowns.spend(bits // BITS_OF_A_STEP)
        return value

    def _add_terms(self, first: Any, second: Any, sign: int) -> Any:
        left, right = _linear(first), _linear(second)
        if not (left and right):
            return self._unknowns.opaque("+" if sign > 0 else "-", first, second)
        weights = dict(left[0])
        for subject, weight in right[0]:
            weights[subject] = weights.get(subject, 0) + sign * weight
        return self._unknowns.term(weights.items(), left[1] + sign * right[1])

    def _against_zero(self, sign: str, difference: Any) -> Any:
        holds = COMPARISONS[sign]
        if type(difference) is not Term:
            return holds(difference, 0)
        subject, lead = difference.weights[0]
        if len(difference.weights) > 1:
            weights = tuple((each, Fraction(weight) / lead) for each, weight in difference.weights)
            needs, scaled = self._unknowns.needs(difference), Term(weights)
            subject = self._unknowns.subject(needs, weights, low=end_of(scaled, 0), high=end_of(scaled, 1))
        at = -difference.constant * lead if abs(lead) == 1 else Fraction(-difference.constant) / lead
        sides = [holds(side * lead, 0) for side in (-1, 0, 1)]
        return self._unknowns.fork(subject, [(at, 0), (at, 1)], sides)

    def _concatenated(self, first: Items | Loose, second: Items | Loose) -> Any:
        if isinstance(first, Items) and isinstance(second, Items):
            return self.listed([*first, *second])
        parts = [
            each if isinstance(each, Loose) else Loose([(True, m) for m in each]) for each in (first, second)
        ]
        self._unknowns.spend(sum(len(each.entries) for each in parts))
        return Loose(parts[0].entries + parts[1].entries, parts[0].order + parts[1].order)

    def listed(self, members: list[Any]) -> Items:
        if len(members) > ceilings.LIST_ITEMS:
            raise Fault(f"a list has more than {ceilings.LIST_ITEMS:,} items")
        self.weigh(members)
        return Items(members)

    def weigh(self, members: Any) -> None:
        """Lists of lists can double at each step, and would take for ever to compare or show."""
        self._unknowns.spend(len(members))
        for each in members:
            if type(each) is str:
                self._unknowns.spend(len(each) // LETTERS_OF_A_STEP)
            elif type(each) is Items or (type(each) is Record and not each.path):
                self.weigh(each.values() if isinstance(each, Record) else each)
