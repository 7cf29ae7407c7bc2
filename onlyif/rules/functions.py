"""The functions that an expression can call. signatures.py says what each takes."""

import math
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from onlyif.rules.amounts import MOST_PLACES, rounded
from onlyif.rules.date_counting import months_between, years_between
from onlyif.rules.lists import NOTHING, Key
from onlyif.rules.operators import NUMBERS, whole, wrong_kind
from onlyif.rules.unknowns import Fault, Items, Period, Term

if TYPE_CHECKING:
    from onlyif.rules.evaluator import Evaluation

Function = Callable[..., Any]


def _of_known(name: str, work: Function, kinds: frozenset[type] = NUMBERS, **known: Any) -> Function:
    """Of anything unknown, it is unknown too."""

    def at_leaves(run: "Evaluation", *given: Any) -> Any:
        if Term in map(type, given):
            return run.unknowns.opaque(name, *given, **known)
        if not kinds.issuperset(map(type, given)):
            raise wrong_kind(name, *given)
        return work(run, *given)

    def function(run: "Evaluation", *given: Any) -> Any:
        if kinds.issuperset(map(type, given)):
            return work(run, *given)
        return run.unknowns.lift(partial(at_leaves, run), *given)

    return function


def _round(run: "Evaluation", value: Any, places: Any = 0) -> Any:
    if abs(whole(places, "the places to round to")) > MOST_PLACES:
        raise Fault(f"a number is rounded to more than {MOST_PLACES} places")
    return rounded(value, int(places))


def _date(run: "Evaluation", *parts: Any) -> date:
    try:
        return date(*(whole(each, "a part of a date") for each in parts))
    except (ValueError, OverflowError):
        raise Fault(f"there is no date({', '.join(map(str, parts))})") from None


def _period(name: str, size: int, unit: Any) -> Function:
    def period(run: "Evaluation", count: Any) -> Period:
        return Period(whole(count * size, f"the count of {unit}"), unit)

    return _of_known(name, period, is_period=True)


def _working_days_between(run: "Evaluation", start: date, end: date) -> int:
    run.unknowns.spend(abs((end - start).days))
    return run.program.calendar.working_days_between(start, end)


def _days_between(run: "Evaluation", start: Any, end: Any) -> Any:
    def at_leaves(first: Any, last: Any) -> Any:
        if not {type(first), type(last)} <= {date, Term}:
            raise wrong_kind("days_between", first, last)
        return (
            (last - first).days if type(first) is type(last) is date else run.operators.subtract(last, first)
        )

    return run.unknowns.lift(at_leaves, start, end)


def _of_a_list(method: str, *first: Any) -> Function:
    return lambda run, *given: run.unknowns.lift(partial(getattr(run.lists, method), *first), *given)


def _extreme(
    sign: str, run: "Evaluation", *given: Any, key: Key | None = None, default: Any = NOTHING
) -> Any:
    items = given[0] if len(given) == 1 else Items(given)
    return run.unknowns.lift(lambda own: run.lists.extreme(sign, own, key, default), items)


def _at_least(run: "Evaluation", count: Any, *tests: Any) -> Any:
    is_a_list = len(tests) == 1 and not _is_a_test(tests[0])
    return run.unknowns.lift(run.lists.at_least, count, tests[0] if is_a_list else Items(tests))


def _is_a_test(value: Any) -> bool:
    while hasattr(value, "branches"):
        value = next((each for each in value.branches if type(each) is not Fault), False)
    return type(value) is bool


def _sorted(run: "Evaluation", items: Any, key: Key = lambda each: each, reverse: Any = False) -> Any:
    return run.unknowns.lift(
        lambda own, back: run.lists.in_order(own, key, back), items, run.unknowns.truth(reverse)
    )


def _group_by(run: "Evaluation", items: Any, key: Key) -> Any:
    return run.unknowns.lift(lambda own: run.lists.grouped(own, key), items)


def _enumerate(run: "Evaluation", items: Any, start: Any = 0) -> Any:
    return run.unknowns.lift(run.lists.numbered, items, start)


_DATES: frozenset[type] = frozenset([date])

FUNCTIONS: dict[str, Function] = {
    "min": partial(_extreme, "<"),
    "max": partial(_extreme, ">"),
    "abs": _of_known("abs", lambda run, value: abs(value), low=(0, 0)),
    "floor": _of_known("floor", lambda run, value: math.floor(value), is_whole=True),
    "ceil": _of_known("ceil", lambda run, value: math.ceil(value), is_whole=True),
    "round": _of_known("round", _round),
    "sum": _of_a_list("total"),
    "len": _of_a_list("length"),
    "any": _of_a_list("joined", True),
    "all": _of_a_list("joined", False),
    "range": _of_a_list("counting"),
    "enumerate": _enumerate,
    "sorted": _sorted,
    "group_by": _group_by,
    "at_least": _at_least,
    "date": _of_known("date", _date, is_whole=True),
    "days": _period("days", 1, "days"),
    "weeks": _period("weeks", 7, "days"),
    "months": _period("months", 1, "months"),
    "years": _period("years", 12, "months"),
    "working_days": _period("working_days", 1, "working days"),
    "days_between": _days_between,
    "months_between": _of_known(
        "months_between", lambda run, *ends: months_between(*ends), _DATES, is_whole=True
    ),
    "years_between": _of_known(
        "years_between", lambda run, *ends: years_between(*ends), _DATES, is_whole=True
    ),
    "working_days_between": _of_known("working_days_between", _working_days_between, _DATES, is_whole=True),
}
