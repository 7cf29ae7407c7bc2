"""What a translation notes beside a value: when it fails, which case it takes, and what else it uses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from onlyif.rules.book import Where
from onlyif.rules.branches import Branch
from onlyif.rules.proofs.limits import TimeLimit
from onlyif.rules.proofs.terms import Amount, Test, all_of, any_of, floor, is_whole, negated
from onlyif.rules.proofs.values import Day

Cause = Literal["gap", "division_by_zero", "missing_key", "error", "no_holidays", "too_long"]
"""The last is no error of the book's: a `range` is longer than the lists that the proof covers."""


class Failed(Exception):
    """The expression has no value for anyone who comes to it."""


class Hazard(NamedTuple):
    cause: Cause
    where: Where
    path: tuple[Test, ...]
    """All hold for someone who comes this far."""
    test: Test


class Omission(NamedTuple):
    """A way of not giving some facts that still settles a condition."""

    flag: Test
    left_out: list[str]
    denied: list[str]
    """The conditions to say no to."""


@dataclass(eq=False)
class Use:
    """A decision, a condition, or a value with one set of arguments. Its tests suppose that it is used."""

    name: str
    scope: dict[str, Any]
    value: Any = None
    failed: Test = False
    hazards: list[Hazard] = field(default_factory=list)
    taken: dict[int, Test] = field(default_factory=dict)
    """When each of a value's branches is the first that holds."""
    parts: "list[tuple[Use, tuple[Test, ...]]]" = field(default_factory=list)
    definitions: list[Test] = field(default_factory=list)
    """True of everyone. They give meaning to a function that z3 lacks, such as the month of a date."""
    split_days: list[Day] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)

    def with_parts(self) -> "list[Use]":
        """However far down, and each before those that it uses."""
        seen, order = set[Use](), []

        def visit(use: Use) -> None:
            seen.add(use)
            for part, _ in use.parts:
                if part not in seen:
                    visit(part)
            order.append(use)

        visit(self)
        return order[::-1]

    def reaching(self) -> "Iterator[tuple[Use, Test]]":
        """Itself and all its parts, each with the test under which the evaluator comes to it."""
        ways: dict[Use, list[Test]] = {self: [True]}
        for use in self.with_parts():
            is_reached = any_of(*ways[use])
            yield use, is_reached
            for part, path in use.parts:
                ways.setdefault(part, []).append(all_of(is_reached, *path))

    def every_hazard(self) -> Iterator[tuple[Hazard, Test]]:
        """Its own and those of its parts, each with the test under which it is what stops someone."""
        for use, is_reached in self.reaching() if self.failed is not False else ():
            yield from ((each, all_of(is_reached, *each.path, each.test)) for each in use.hazards)


class Trail:
    """Where a translation stands. Both sides of each test are translated, each under its own path."""

    def __init__(self, use: Use, where: Where, limit: TimeLimit) -> None:
        self.use, self.where, self.limit = use, where, limit
        self._guards: tuple[Test, ...] = ()

    @property
    def path(self) -> tuple[Test, ...]:
        return *self._guards, negated(self.use.failed)

    def under(self, guard: Test, work: Callable[..., Any], *given: Any) -> Any:
        """Work that the evaluator only does if `guard` holds. None if it never does, or always fails."""
        if guard is False:
            return None
        outer, self._guards = self._guards, (*self._guards, guard)
        try:
            return work(*given)
        except Failed:
            return None
        finally:
            self._guards = outer

    def fail_if(self, test: Test, cause: Cause = "error") -> None:
        if test is not False:
            self.use.hazards.append(Hazard(cause, self.where, self.path, test))
            self._note_failure(test)
        if test is True:
            raise Failed

    def include(self, part: Use) -> Any:
        self.use.parts.append((part, self.path))
        self._note_failure(part.failed)
        return surely(part.value)

    def whole(self, amount: Amount) -> Amount:
        self.fail_if(negated(is_whole(amount)))
        return floor(amount)

    def _note_failure(self, test: Test) -> None:
        self.use.failed = any_of(self.use.failed, all_of(*self._guards, test))


def surely(value: Any) -> Any:
    if value is None:
        raise Failed
    return value


def line_of(branch: Branch) -> Where:
    """The case or the row, or the value itself if it is one formula."""
    return branch.when_at[:-1] if branch.when_at != branch.then_at and branch.place else branch.when_at
