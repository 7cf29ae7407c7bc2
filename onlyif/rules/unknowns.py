"""What an expression comes to while some facts are unknown.

An unknown number is a `Term`. A test of one, an unknown choice, or an unknown yes or no is a `Fork`: an
ordered decision diagram, in which equal branches are merged. So whatever comes out the same either way is
simply known, and a fork mentions only what can change it.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from onlyif.rules.amounts import Number

Cut = tuple[Number, int]
"""A point on the number line, just below the number (0) or just above it (1)."""

_TRUTHS = {True: object(), False: object()}


class Fault(Exception):
    """Such as a division by zero. In a branch that may not be taken, it is a value like any other."""

    place: str = ""
    """The value that it arose in."""
    scope: Mapping[str, Any] = MappingProxyType({})


class Period(NamedTuple):
    size: int
    unit: Literal["days", "months", "working days"]


class Items(tuple[Any, ...]):
    """A list. Like a record, it is a key by its identity, which costs nothing however long it is."""

    __slots__ = ()
    __hash__, __eq__, __ne__ = object.__hash__, object.__eq__, object.__ne__


class Record(dict[Any, Any]):
    __hash__, __eq__, __ne__ = object.__hash__, object.__eq__, object.__ne__  # type: ignore[assignment]
    path = ""


@dataclass(eq=False)
class Loose:
    """A list that holds each member whose guard is true. `order` is what it takes to put them in order."""

    entries: list[tuple[Any, Any]]
    order: tuple[str, ...] = ()


@dataclass(eq=False)
class Subject:
    """One thing that is not known."""

    level: int
    needs: tuple[str, ...]
    low: Cut | None = None
    high: Cut | None = None
    is_whole: bool = False
    is_period: bool = False
    """A month has no fixed length, so it cannot be a part of a sum."""
    fact: str | None = None
    """Its name, if a person can simply state it."""
    members: frozenset[Any] | None = None
    """Of a list of unknown length, all that it can hold."""


@dataclass(eq=False)
class Term:
    """`constant`, plus each subject times its weight. A date counts as its ordinal."""

    weights: tuple[tuple[Subject, Number], ...]
    constant: Number = 0


@dataclass(eq=False, slots=True)
class Fork:
    subject: Subject
    cuts: tuple[Cut, ...]
    branches: tuple[Any, ...]
    """One more than the cuts."""
    depth: int
    size: int


UNSETTLED = (Term, Fork, Loose)


def key_of(value: Any) -> Any:
    """Python takes True for 1."""
    return _TRUTHS[value] if type(value) is bool else value


def is_period(value: Any) -> bool:
    return type(value) is Period or (type(value) is Term and value.weights[0][0].is_period)


def end_of(value: Any, side: int) -> Cut | None:
    """The least (0) or the most (1) that a number can be."""
    if type(value) is not Term:
        return (value, side) if isinstance(value, Number) and type(value) is not bool else None
    ends = [(each.high if (weight > 0) == side else each.low, weight) for each, weight in value.weights]
    known = [end[0] * weight for end, weight in ends if end is not None]
    return (sum(known) + value.constant, side) if len(known) == len(ends) else None


def raising(value: Any) -> Any:
    if type(value) is Fault:
        raise value
    return value


def attempt(work: Callable[..., Any], *given: Any) -> Any:
    """For a branch that may not be taken, whose fault is not yet an error."""
    try:
        return work(*given)
    except Fault as fault:
        return fault


def forks_and_leaves(value: Any) -> Iterator[Any]:
    seen, waiting = set(), [value]
    while waiting:
        if key_of(each := waiting.pop()) not in seen:
            seen.add(key_of(each))
            yield each
            if type(each) is Fork:
                waiting += reversed(each.branches)
