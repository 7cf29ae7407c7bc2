"""The language's signs and functions, as terms. rules/functions.py is what they must agree with."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from onlyif.rules.amounts import MOST_PLACES
from onlyif.rules.proofs import dates, lists, terms
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.lists import as_amount, as_items
from onlyif.rules.proofs.shapes import degree_of
from onlyif.rules.proofs.terms import Amount, Test, any_of, is_amount, is_term, is_test, negated
from onlyif.rules.proofs.uses import surely
from onlyif.rules.proofs.values import Day, Items, Period, Record, equal, literal, ordered, wrong_kind

if TYPE_CHECKING:
    from onlyif.rules.proofs.translation import Translation

MOST_FACTORS = 50
_ARITHMETIC = {"+": terms.add, "-": terms.subtract, "*": terms.multiply, "/": terms.divide}


def arithmetic(run: "Translation", sign: str, first: Any, second: Any) -> Any:
    if is_amount(first) and is_amount(second):
        # z3 multiplies powers out before its time limit starts, and they can double at each step.
        is_a_product = sign in "*/" and is_term(first) and is_term(second)
        if is_a_product and degree_of(first) + degree_of(second) > MOST_FACTORS:
            raise NotProved(f"it multiplies more than {MOST_FACTORS} figures together")
        if sign == "/":
            run.trail.fail_if(second == 0, "division_by_zero")
        return terms.sized(_ARITHMETIC[sign](first, second))
    match sign, first, second:
        case ("+", Day() as day, Period() as period) | ("+", Period() as period, Day() as day):
            return dates.moved(run.trail, day, period, run.working_days)
        case "-", Day(), Period():
            return dates.moved(run.trail, first, Period(-second.size, second.unit), run.working_days)
        case "+", Items(), Items():
            return Items(first.entries + second.entries)
    raise wrong_kind()


def comparison(sign: str, first: Any, second: Any) -> Test:
    if sign in ("==", "in"):
        return equal(first, second) if sign == "==" else lists.contains(first, second)
    if sign in ("!=", "not in"):
        return negated(comparison("==" if sign == "!=" else "in", first, second))
    return ordered(sign, first, second)


def field_of(run: "Translation", name: str, whole: Any) -> Any:
    if isinstance(whole, Record):
        is_there, value = whole.entries.get(name, (False, None))
        run.trail.fail_if(negated(is_there), "missing_key")
        return surely(value)
    if name not in dates.PARTS:
        raise wrong_kind()
    return dates.parts_of(run.trail, _as_day(whole))[dates.PARTS.index(name)]


def _as_day(value: Any) -> Day:
    if not isinstance(value, Day):
        raise wrong_kind()
    return value


def _round(run: "Translation", amount: Any, places: Any = 0) -> Amount:
    if is_term(places := run.trail.whole(as_amount(places))):
        raise NotProved("the places that it rounds to depend on the facts")
    run.trail.fail_if(abs(places) > MOST_PLACES)
    return terms.rounded(as_amount(amount), places)


def _at_least(run: "Translation", count: Any, *tests: Any) -> Test:
    items = tests[0] if len(tests) == 1 and not is_test(tests[0]) else Items.of(tests)
    return terms.compare(">=", terms.count_of(lists.holding(items)), run.trail.whole(as_amount(count)))


def _period(size: int, unit: str, run: "Translation", count: Any) -> Period:
    return Period(run.trail.whole(as_amount(count) * size), literal(unit))


def _months_between(months_in_a_unit: int, run: "Translation", start: Any, end: Any) -> Amount:
    return dates.months_between(run.trail, _as_day(start), _as_day(end), months_in_a_unit)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": lambda run, *given, **named: lists.extreme(run.trail, False, *given, **named),
    "max": lambda run, *given, **named: lists.extreme(run.trail, True, *given, **named),
    "abs": lambda run, amount: terms.larger(as_amount(amount), -amount),
    "floor": lambda run, amount: terms.floor(as_amount(amount)),
    "ceil": lambda run, amount: terms.ceil(as_amount(amount)),
    "round": _round,
    "sum": lambda run, items: lists.total(items),
    "len": lambda run, items: as_items(items).length,
    "any": lambda run, items: any_of(*lists.holding(items)),
    "all": lambda run, items: negated(any_of(*lists.failing(items))),
    "range": lambda run, *ends: lists.counting(run.trail, run.anyone.longest, *ends),
    "enumerate": lambda run, *given, **named: lists.numbered(*given, **named),
    "sorted": lambda run, items, **named: lists.in_order(run.trail, items, **named),
    "group_by": lambda run, items, key: lists.grouped(run.trail, items, key),
    "at_least": _at_least,
    "date": lambda run, *parts: dates.date_of(run.trail, *map(as_amount, parts)),
    "days": partial(_period, 1, "days"),
    "weeks": partial(_period, 7, "days"),
    "months": partial(_period, 1, "months"),
    "years": partial(_period, 12, "months"),
    "working_days": partial(_period, 1, "working days"),
    "days_between": lambda run, start, end: terms.subtract(_as_day(end).ordinal, _as_day(start).ordinal),
    "months_between": partial(_months_between, 1),
    "years_between": partial(_months_between, 12),
    "working_days_between": lambda run, *ends: run.working_days.between(run.trail, *map(_as_day, ends)),
}
