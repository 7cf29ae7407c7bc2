"""Made-up people on a rule's boundaries, for a book's examples. Each is only a lead, until it is decided."""

from collections.abc import Iterator, Mapping
from datetime import date
from fractions import Fraction
from itertools import islice
from typing import Any

from onlyif.rules.amounts import Number, exact_text
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.given import Facts
from onlyif.rules.standings import variable_at
from onlyif.rules.unknowns import Cut, Fork, Subject, attempt, forks_and_leaves

Sample = dict[str, Any]
"""Facts by name, as a caller would give them."""

MOST_PATHS = 30


def for_anyone(book: Book) -> Evaluation:
    """An evaluation of someone of whom nothing is known, but who has a value for every number."""
    variables = {
        name: each if each.options else each.model_copy(update={"optional": False})
        for name, each in book.variables.items()
    }
    program = Program(book.model_copy(update={"variables": variables}))
    return Evaluation(program, Facts(date.today()), assumes=False)


def rules_of(run: Evaluation) -> list[Any]:
    return [attempt(run.test, each.rule) for each in run.book.decision.answers]


def people_where(test: Any, variables: Mapping[str, BookVariable]) -> Iterator[Sample]:
    def paths(fork: Any) -> Iterator[Sample]:
        if type(fork) is not Fork:
            yield from [{}] if fork is True else []
            return
        for n, branch in enumerate(fork.branches):
            own = _fact(fork, n, variables, is_low=n > 0)
            yield from (
                own | rest
                for rest in islice(paths(branch), MOST_PATHS if own is not None else 0)
                if own is not None
            )

    return islice(paths(test), MOST_PATHS)


def on_boundaries(run: Evaluation, rule: Any) -> Iterator[Sample]:
    """For each boundary at which the rule turns, two people who differ only in their side of it."""
    variables, met = run.book.variables, set[tuple[Subject, Cut]]()
    leading: dict[Fork, Sample] = {rule: {}} if type(rule) is Fork else {}
    for fork in sorted((e for e in forks_and_leaves(rule) if type(e) is Fork), key=lambda e: e.subject.level):
        for n, branch in enumerate(fork.branches if fork in leading else ()):
            if type(branch) is Fork and (own := _fact(fork, n, variables, is_low=n > 0)) is not None:
                leading.setdefault(branch, leading[fork] | own)
        for n, cut in enumerate(fork.cuts if fork in leading else ()):
            sides = _fact(fork, n, variables, is_low=False), _fact(fork, n + 1, variables, is_low=True)
            below, above = fork.branches[n : n + 2]
            differ = run.unknowns.choose(below, run.unknowns.negated(above), above)
            rest = next(people_where(differ, variables), None)
            if (fork.subject, cut) not in met and rest is not None:
                met.add((fork.subject, cut))
                yield from (leading[fork] | each | rest for each in sides if each is not None)


def sample_of(variable: BookVariable | None, number: Number) -> Any:
    """For a fact that no boundary has fixed. With no variable, it is a condition."""
    if variable is None or variable.type == "boolean":
        return variable is None or number % 2 == 0
    if variable.type == "list":
        return [{name: sample_of(each, number) for name, each in variable.fields.items()}]
    if variable.type == "date":
        return date.fromordinal(date.today().toordinal() - min(int(number), 30_000)).isoformat()
    return variable.options[int(number) % len(variable.options)] if variable.options else number


def _step(at: Number) -> Number:
    return 1 if at % 1 == 0 else Fraction(1, 100)


def _fact(fork: Fork, n: int, variables: Mapping[str, BookVariable], *, is_low: bool) -> Sample | None:
    """A value at one end of a branch. None where no real person is there, and empty if it is worked out."""
    if fork.subject.fact is None:
        return {}
    name, _, unit = fork.subject.fact.partition(" in ")
    variable = variables.get(name) or variable_at(variables, name)
    low, high = fork.cuts[n - 1] if n else None, fork.cuts[n] if n < len(fork.cuts) else None
    at, side = (low if is_low else high) or low or high or (0, 0)
    value = at + _step(at) * side if (at, side) == low else at - _step(at) * (1 - side)
    if low and high and not (low <= (value, 0) and (value, 1) <= high):
        value = Fraction(low[0] + high[0], 2)
    if variable is None or variable.type in ("boolean", "choice"):
        return {name: (variable.choices if variable and variable.options else (False, True))[int(value)]}
    if variable.type == "date":
        return {name: date.fromordinal(int(value)).isoformat()}
    if value < 0 <= fork.cuts[0][0]:
        return None
    return {name: f"{exact_text(value)} {unit}" if unit else int(value) if value % 1 == 0 else float(value)}
