"""The one evaluator: what a book's names come to for one person, and which values that took."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any

from onlyif.rules.amounts import Number
from onlyif.rules.book import OPPOSITE, BookAnswer, BookVariable
from onlyif.rules.branches import Branch
from onlyif.rules.closures import Scope
from onlyif.rules.forks import Unknowns
from onlyif.rules.given import Facts, Span, assumption, in_unit
from onlyif.rules.lists import Lists
from onlyif.rules.operators import Operators
from onlyif.rules.program import Program as Program
from onlyif.rules.syntax import parse
from onlyif.rules.unknowns import Fault, Fork, Items, Record, Term, attempt, key_of, raising

UNSAID = object()
PLAINLY_KNOWN = frozenset((bool, int, Fraction, str, date))
_YES_OR_NO, _A_NUMBER = BookVariable(type="boolean"), BookVariable(type="number")
DAYS_TRIED_ONE_BY_ONE = 366
STEPS_OF_A_USE = 5
_FIGURE = re.compile(
    r"[£$€]?([0-9]{1,3}(?:,[0-9]{3}){0,5}|[0-9]{1,20})(\.[0-9]{1,9})?(?:%| (?:day|week|month|year|hour)s?)?"
)


@dataclass(eq=False, slots=True)
class Worked:
    """One use of a value, a decision or a condition, and the uses that it was made of."""

    name: str
    scope: Scope
    value: Any
    branches: list[Branch]
    """The one that was taken, or those that may be."""
    parts: "list[Use]"


Use = tuple[Worked, bool]
"""And whether it was only an aside."""


def figure_in(answer: BookAnswer) -> Number | None:
    """For an answer such as "£18" or "25 days", which needs no formula to be an amount."""
    found = _FIGURE.fullmatch(answer.text)
    return Fraction(found[1].replace(",", "") + (found[2] or "")) if found else None


class Evaluation:
    def __init__(
        self,
        program: Program,
        facts: Facts,
        *,
        assumes: bool = True,
        held: Mapping[str, Any] | None = None,
        frees: Container[str] = (),
        unknowns: Unknowns | None = None,
    ) -> None:
        """`held` gives what some conditions are, and those of `frees` are unknown whatever their `when`.

        Two evaluations can be compared if they share their `unknowns`.
        """
        self._frees = frees
        self.program, self.book, self.facts, self._assumes = program, program.book, facts, assumes
        self.unknowns = unknowns or Unknowns()
        self.operators = Operators(self.unknowns, program.calendar)
        self.lists = Lists(self.unknowns, self.operators)
        self.premise: Any = True
        """What the verdicts say of the facts that are unknown."""
        self.assumed: dict[str, Any] = {}
        self.by_today = False
        self.used: list[Use] = []
        self._plain: dict[str, Any] = dict(held) if held else {}
        self._worked: dict[Any, Worked] = {}

    def evaluate(self, text: str) -> Any:
        return self.program.closure_of_text(text)(self, {})

    def test(self, text: str | None) -> Any:
        return True if text is None else self.unknowns.truth(self.evaluate(text))

    def today(self) -> date:
        self.by_today = True
        return self.facts.today

    def named(self, name: str) -> Any:
        if name in self._plain:
            return self._plain[name]
        section = self.program.sections.get(name)
        if section == "variables":
            value = self._fact(name, self.book.variables[name], self.facts.values.get(name, UNSAID))
        elif section == "options":
            value = Items(self.book.options[name])
        elif section == "values":
            return self.called(name, ())
        else:
            return self._use(name, name, {}, self._condition if section == "conditions" else self._decision)
        self._plain[name] = value
        return value

    def called(self, name: str, arguments: Sequence[Any]) -> Any:
        if not arguments:
            return self._use((name,), name, {}, self._value)
        scope = dict(zip(self.book.values[name].of, arguments, strict=True))
        return self._use((name, *map(key_of, arguments)), name, scope, self._value)

    def in_unit(self, name: str, unit: str) -> Any:
        key, own = in_unit(name, unit), self.named(name)
        if name in self.assumed or (key not in self.facts.values and type(own) is not Term):
            raise Fault(f"{name} cannot be converted to {unit}")
        return self._unknown(key, name, _A_NUMBER, self.facts.values.get(key))

    def as_an_aside(self, work: Callable[..., Any], *given: Any) -> Any:
        start, value = len(self.used), work(*given)
        self.used[start:] = [(each, True) for each, _ in self.used[start:]]
        return value

    def when(self, name: str) -> Any:
        """What code makes of a condition, whatever was said of it."""
        test, variable = self.test(self.book.conditions[name].when), self.program.tested.get(name)
        declared = self.book.variables.get(variable or "")
        if (
            variable
            and declared
            and declared.optional
            and not declared.options
            and self.facts.values.get(variable) is None
        ):
            has_one = self.unknowns.among(self.unknowns.subject([variable], ("has", variable)), (False, True))
            return self.unknowns.choose(has_one, test, False)
        return test

    def free(self, name: str, variable: BookVariable = _YES_OR_NO) -> Any:
        """An unknown of that name."""
        return self._unknown(name, name, variable, None)

    def take_as_true(self, premise: Any) -> None:
        """Forgets the work so far, which was done without it."""
        self.premise, self.used, self._worked = premise, [], {}

    def _use(self, key: Any, name: str, scope: Scope, work: Callable[[str, Scope, list[Branch]], Any]) -> Any:
        if (worked := self._worked.get(key)) is None:
            self.unknowns.spend(STEPS_OF_A_USE)
            outer, self.used = self.used, []
            branches: list[Branch] = []
            try:
                value = work(name, scope, branches)
            except Fault as fault:
                if not fault.place:
                    fault.place, fault.scope = name, scope
                value = fault
            finally:
                parts, self.used = self.used, outer
            worked = self._worked[key] = Worked(name, scope, value, branches, parts)
        self.used.append((worked, False))
        return raising(worked.value)

    def _value(self, name: str, scope: Scope, taken: list[Branch]) -> Any:
        options: list[tuple[Any, Any]] = []
        unknowns = self.unknowns
        for branch, when, then, cost_of_when, cost_of_then in self.program.branches(name):
            unknowns.spend(cost_of_when)
            start, test = len(self.used), True if when is None else attempt(when, self, scope)
            if test is False:
                if len(self.used) > start:
                    self.used[start:] = [
                        (w, aside or type(w.value) is bool) for w, aside in self.used[start:]
                    ]
                continue
            unknowns.spend(cost_of_then)
            taken.append(branch)
            if test is True and not options:
                return then(self, scope)
            options.append((unknowns.truth(test), attempt(then, self, scope)))
            if type(test) in (bool, Fault):
                break
        none = Fault("none of its cases holds")
        return self._blaming(name, scope, self.lists.first_of(options, none))

    def _condition(self, name: str, scope: Scope, taken: list[Branch]) -> Any:
        condition, facts = self.book.conditions[name], self.facts
        if name in facts.verdicts:
            return facts.verdicts[name]
        test = self.free(name) if condition.when is None or name in self._frees else self.when(name)
        test = self.unknowns.given(test, self.premise)
        if type(test) is Fork and self._assumes and condition.assume is not None:
            spoken_of = [each for each in (name, *self.unknowns.needs(test)) if each in facts.values]
            if not (
                spoken_of
                or self.unknowns.joined(False, [self._is(test, condition.assume), self.premise]) is False
            ):
                self.assumed[name] = condition.assume
                return condition.assume
        return test

    def _is(self, test: Any, holds: bool) -> Any:
        return test if holds else self.unknowns.negated(test)

    def _decision(self, name: str, scope: Scope, taken: list[Branch]) -> Any:
        answers, options = self.book.decisions[name].answers, []
        are_figures = all(each.formula is not None or figure_in(each) is not None for each in answers)
        for answer in answers:
            test = self.test(answer.rule)
            is_closed = answer.text in OPPOSITE and answer.formula is None
            if test is not False or is_closed:
                taken.append(
                    Branch(None, parse(answer.formula) if answer.formula else "", answer, None, (), ())
                )
            if is_closed:
                return self._is(test, answer.text == "yes")
            if test is not False and answer.formula is not None:
                options.append((test, attempt(self.evaluate, answer.formula)))
            elif test is not False:
                options.append((test, figure_in(answer) if are_figures else answer.text))
        none = Fault("none of its answers applies, so it has no amount. Test its rule before using it")
        first, last = (self.lists.first_of(each, none) for each in (options, options[::-1]))
        several = Fault("several of its answers apply, so it has no one amount")
        agree = True if first is last else self.operators.equal(first, last)
        return raising(self.unknowns.choose(agree, first, several))

    def _blaming(self, name: str, scope: Scope, value: Any) -> Any:
        """A fault in a branch is raised later, by whatever rules the others out."""
        for each in value.branches if type(value) is Fork else ():
            if type(each) is Fault and not each.place:
                each.place, each.scope = name, scope
        return value

    def _fact(self, path: str, variable: BookVariable, given: Any) -> Any:
        if type(given) in PLAINLY_KNOWN:
            return given
        if given is UNSAID and variable.assume is not None and self._assumes:
            today = self.today() if variable.assume == "today" else self.facts.today
            given = self.assumed[path] = assumption(variable, variable.assume, today)
        if type(given) is not list:
            return self._unknown(path, path, variable, given)
        records = []
        for n, item in enumerate(given):
            record, own = Record(), f"{path}[{n}]"
            for name, field in variable.fields.items():
                record[name] = self._fact(f"{own}.{name}", field, item.get(name, UNSAID))
            record.path = own
            records.append(record)
        return self.operators.listed(records)

    def _unknown(self, key: str, path: str, variable: BookVariable, given: Any) -> Any:
        """The value itself, if it is known."""
        if given is not None and given is not UNSAID and type(given) is not Span:
            return given
        unknowns, (low, high) = self.unknowns, given if type(given) is Span else (None, None)
        is_whole = bool(variable.whole) or variable.type == "date"
        subject = unknowns.subject(
            [path], ("fact", key, low, high), low=low, high=high, is_whole=is_whole, fact=key
        )
        if variable.type in ("choice", "boolean"):
            return unknowns.among(subject, variable.choices if variable.options else (False, True))
        if variable.type == "date" and low and high and high[0] - low[0] < DAYS_TRIED_ONE_BY_ONE:
            days = range(int(low[0]), int(high[0]) + 1)
            return unknowns.fork(subject, [(n, 0) for n in days[1:]], [date.fromordinal(n) for n in days])
        return unknowns.term([(subject, 1)])
