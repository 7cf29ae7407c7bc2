"""The route that an evaluation took, apart from its figures.

Two people who reach an answer by one route have the same result, but for what its formula comes to. So
the second needs only the evaluation, which is a small part of the work of `decide`.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from onlyif.rules.deciding import leaned_on
from onlyif.rules.dependencies import reached_from
from onlyif.rules.evaluator import Evaluation, Program, Worked
from onlyif.rules.given import Facts
from onlyif.rules.logic import counted
from onlyif.rules.operators import NUMBERS
from onlyif.rules.premises import consistent
from onlyif.rules.syntax import Expression, Node, parse
from onlyif.rules.unknowns import Fault, Fork, Term, attempt
from onlyif.rules.working import Figures, figures_of, unit_of_answer

_FIGURES = NUMBERS | {date}


class Route(NamedTuple):
    key: tuple[object, ...]
    figures: Figures | None
    """If one answer has a formula, and it came to a number or a date."""
    rests_on: Sequence[str]
    """The names below whatever is still open. Two people share a route only if these facts are equal too."""


class Router:
    def __init__(self, program: Program) -> None:
        self._program, book = program, program.book
        self._worked_out = {name for name, each in book.conditions.items() if each.when is not None}
        self._answers = [(each, unit_of_answer(book, each)) for each in book.decision.answers]
        tests = [test for each, _ in self._answers if each.rule for test in _tests_in(parse(each.rule))]
        tests = list(dict.fromkeys([*book.conditions, *tests]))
        self._leaves = [each for each in tests if not _is_compound(each)]
        self._compounds = [each for each in tests if _is_compound(each)]
        formulas = [parse(each.formula) for each, _ in self._answers if each.formula]
        self._below = {each: reached_from(book, [each]) for each in (*self._leaves, *formulas)}

    def of(self, facts: Facts) -> Route | None:
        """None where the person needs a whole result of their own."""
        run = Evaluation(self._program, facts)
        if not self._worked_out.isdisjoint(facts.verdicts):
            run, torn = consistent(self._program, facts)
            if torn or run.premise is not True:
                return None
        holds: list[bool | None] = []
        amounts = []
        for answer, unit in self._answers:
            test = True if answer.rule is None else attempt(run.test, answer.rule)
            if type(test) is not bool and (type(test) is Fault or answer.is_set_aside):
                return None
            holds.append(test if type(test) is bool else None)
            if test is not False and answer.formula is not None:
                amounts.append((answer.formula, attempt(run.evaluate, answer.formula), unit))
        key: tuple[object, ...] = (*holds, run.by_today, route_of(run))
        assumed = dict(run.assumed)
        has_figures = len(amounts) == 1 and type(amounts[0][1]) in _FIGURES
        still_open: list[Expression] = []
        for formula, value, _ in () if has_figures else amounts:
            if None not in holds and (needs := self._plain_needs(run, value)):
                key += (needs,)
            else:
                still_open.append(parse(formula))
        verdicts = self._verdicts(run, self._leaves)  # a reason names tests that the evaluation did not need
        if None in verdicts and (None in holds or (amounts and not has_figures)):
            still_open += [test for test, each in zip(self._leaves, verdicts, strict=True) if each is None]
        elif None in verdicts:
            verdicts += self._verdicts(run, self._compounds)
        if run.assumed:
            key += (*run.assumed, tuple(each.name for each in leaned_on(run, assumed)))
        return Route(
            (*key, *verdicts),
            figures_of(run, *amounts[0]) if has_figures else None,
            [name for each in still_open for name in self._below[each]],
        )

    def _plain_needs(self, run: Evaluation, amount: Any) -> tuple[str, ...]:
        """All that a result says of an unknown amount. Empty if it would name conditions in their place."""
        needs = tuple(run.unknowns.needs(amount)) if type(amount) in (Fork, Term) else ()
        return needs if set(self._program.tested.values()).isdisjoint(needs) else ()

    def _verdicts(self, run: Evaluation, tests: Sequence[Expression]) -> list[bool | None]:
        verdicts = []
        for test in tests:
            holds = attempt(self._program.closure(test), run, {})
            verdicts.append(holds if type(holds) is bool else None)
        return verdicts


def route_of(run: Evaluation) -> tuple[object, ...]:
    """Each value that was used so far, with the cases that it took."""
    route: list[object] = []
    seen: dict[Worked, int] = {}
    waiting = list(run.used)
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
    if isinstance(rule, Node) and _is_compound(rule):
        for part in rule.parts[rule.operator == "call" :]:
            yield from _tests_in(part)


def _is_compound(rule: Expression) -> bool:
    return isinstance(rule, Node) and (rule.operator in ("and", "or", "not") or counted(rule) is not None)
