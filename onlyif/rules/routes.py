"""The route that an evaluation took, apart from its figures.

Two people who reach a settled answer by one route have the same result, but for what its formula comes to. So
the second needs only the evaluation, which is a small part of the work of `decide`.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from onlyif.rules.deciding import leaned_on
from onlyif.rules.evaluator import Evaluation, Program, Worked
from onlyif.rules.given import Facts
from onlyif.rules.logic import counted
from onlyif.rules.operators import NUMBERS
from onlyif.rules.premises import consistent
from onlyif.rules.syntax import Expression, Node, parse
from onlyif.rules.unknowns import attempt
from onlyif.rules.working import Figures, figures_of, unit_of_answer


class Route(NamedTuple):
    key: tuple[object, ...]
    figures: Figures | None
    """If the answer has a formula."""


class Router:
    def __init__(self, program: Program) -> None:
        self._program, book = program, program.book
        self._worked_out = {name for name, each in book.conditions.items() if each.when is not None}
        self._answers = [(each, unit_of_answer(book, each)) for each in book.decision.answers]
        tests = [test for each, _ in self._answers if each.rule for test in _tests_in(parse(each.rule))]
        self._tests = [program.closure(each) for each in dict.fromkeys([*book.conditions, *tests])]

    def of(self, facts: Facts) -> Route | None:
        """None unless the answer is settled, and has at most one number or date."""
        run = Evaluation(self._program, facts)
        if self._worked_out.intersection(facts.verdicts):
            run, torn = consistent(self._program, facts)
            if torn or run.premise is not True:
                return None
        holds, amounts = [], []
        for answer, unit in self._answers:
            holds.append(test := attempt(run.test, answer.rule))
            if type(test) is not bool:
                return None
            if test and answer.formula is not None:
                amounts.append((answer.formula, attempt(run.evaluate, answer.formula), unit))
        if len(amounts) > 1 or any(type(each[1]) not in (*NUMBERS, date) for each in amounts):
            return None
        key, assumed = (*holds, run.by_today, route_of(run)), dict(run.assumed)
        # A reason names tests that the evaluation did not need.
        tests = [attempt(each, run, {}) for each in self._tests]
        verdicts = [each if type(each) is bool else None for each in tests]
        if run.assumed:
            key += (*run.assumed, tuple(each.name for each in leaned_on(run, assumed)))
        return Route((*key, *verdicts), figures_of(run, *amounts[0]) if amounts else None)


def route_of(run: Evaluation) -> tuple[object, ...]:
    """Each value that was used so far, with the cases that it took."""
    route, waiting, seen = list[object](), list(run.used), dict[Worked, int]()
    while waiting:
        worked, is_aside = waiting.pop()
        if worked in seen:
            route.append((worked.name, is_aside, seen[worked]))
            continue
        seen[worked] = len(seen)
        route.append((worked.name, is_aside, len(worked.parts), *[id(each.line) for each in worked.branches]))
        waiting += worked.parts
    return tuple(route)


def _tests_in(rule: Expression) -> Iterator[Expression]:
    """The rule, and each part of it that its reason shows."""
    yield rule
    if isinstance(rule, Node) and (rule.operator in ("and", "or", "not") or counted(rule) is not None):
        for part in rule.parts[rule.operator == "call" :]:
            yield from _tests_in(part)
