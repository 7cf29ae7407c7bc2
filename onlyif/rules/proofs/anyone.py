"""A person of whom nothing is known: a z3 constant for each fact, which two books can share."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import Any

import z3

from onlyif.rules.book import Book, BookVariable
from onlyif.rules.given import assumption
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.terms import Test, all_of, any_of, choose, floor, is_whole, multiply, negated
from onlyif.rules.proofs.values import Day, Items, Record, Text, first_of, literal

Ratio = Callable[[str, str], Fraction | None]
"""About how many of the second unit make one of the first."""


@dataclass(eq=False)
class Fact:
    name: str
    declared: BookVariable
    """By the first book that has it."""
    term: Any
    """The number, the yes or no, the date's ordinal, the option's position, or the list's length."""
    options: list[str]
    is_there: Test
    """A field is only there if its list is long enough."""
    limits: list[Test]
    is_unsaid: Test = False
    """Only open where two books assume different things."""
    has_its_unit: Test = False
    """Whether it is given with its unit. Only open where two books have different ones."""
    items: "list[dict[str, Fact]]" = field(default_factory=list)
    converted: dict[str, Any] = field(default_factory=dict)
    """By each unit that `in_unit` asks for. A date counted in days is no multiple of its whole months,
    so each is a constant of its own."""

    def with_fields(self) -> "Iterator[Fact]":
        yield self
        for item in self.items:
            for each in item.values():
                yield from each.with_fields()


def stated_in(book: Book) -> dict[str, BookVariable]:
    """Its variables, and each condition that no code settles."""
    free = {name: each for name, each in book.conditions.items() if each.when is None}
    return book.variables | {name: BookVariable(type="boolean", assume=e.assume) for name, e in free.items()}


class Anyone:
    def __init__(self, longest: int, ratio: Ratio) -> None:
        self.longest, self.ratio = longest, ratio
        self.context = z3.Context()
        # Python may collect a term in any thread, even while another thread is solving.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self.today = self._new("today", "is today", [BookVariable(type="date")], True)
        self.facts: dict[str, Fact] = {}
        self._flags: dict[Hashable, Test] = {}

    def meet(self, *books: Book) -> list[Fact]:
        """Their facts. One that is new here is made wide enough for all of these books."""
        declared: dict[str, list[BookVariable]] = {}
        for book in books:
            for name, variable in stated_in(book).items():
                declared.setdefault(name, []).append(variable)
        for name, forms in declared.items():
            if name not in self.facts:
                self.facts[name] = self._new(name, name, forms, True)
        return [self.facts[name] for name in declared]

    def fits(self, book: Book) -> bool:
        """One decision may count an age in whole years, and another of the same book in parts of one."""
        known = (name for name in book.variables if name in self.facts)
        return all(_are_as_whole(book.variables[name], self.facts[name].declared) for name in known)

    def flag(self, key: Hashable) -> Test:
        """The same one again for the same key."""
        return self._flags.setdefault(key, z3.FreshBool("flag", self.context))

    def in_unit(self, name: str, unit: str) -> Any:
        return self.facts[name].converted.setdefault(unit, z3.Real(f"{name} in {unit}", self.context))

    def value_of(self, fact: Fact, variable: BookVariable) -> Any:
        """As the book that declares `variable` reads it."""
        said = self._as_said(fact, variable)
        if fact.is_unsaid is False or variable.assume is None:
            return said
        return first_of([(fact.is_unsaid, self._assumed(variable, variable.assume)), (True, said)])

    def is_refused(self, fact: Fact, variable: BookVariable) -> Test:
        """Whether it is a value that only the other book takes."""
        wrong = [fact.term == n for n, each in enumerate(fact.options) if each not in variable.choices]
        if variable.whole and not variable.since:
            wrong.append(negated(is_whole(fact.term)))
        for item in fact.items:
            wrong += [self.is_refused(item[name], each) for name, each in variable.fields.items()]
        return all_of(fact.is_there, negated(fact.is_unsaid), any_of(*wrong))

    def _new(self, name: str, path: str, forms: Sequence[BookVariable], is_there: Test) -> Fact:
        first = forms[0]
        if any(each.type != first.type for each in forms):
            raise NotProved(f"{name} was a {first.type} and is now a {forms[-1].type}")
        is_real = first.type == "number" and not all(each.whole for each in forms)
        term = (z3.Bool if first.type == "boolean" else z3.Real if is_real else z3.Int)(path, self.context)
        options = list(dict.fromkeys(option for each in forms for option in each.choices))
        ends = {"date": (1, date.max.toordinal()), "choice": (0, len(options) - 1), "list": (0, self.longest)}
        fact = Fact(name, first, term, options if first.type == "choice" else [], is_there, [])
        if first.type in ends:
            fact.limits += [term >= ends[first.type][0], term <= ends[first.type][1]]
        if all(each.since for each in forms):
            fact.limits.append(term >= 0)
        if any(each.assume != first.assume for each in forms):
            fact.is_unsaid = z3.Bool(f"{path} is unsaid", self.context)
        if any(each.unit != first.unit and self.ratio(first.unit, each.unit) for each in forms):
            fact.has_its_unit = z3.Bool(f"{path} has its unit", self.context)
        for n in range(self.longest if first.type == "list" else 0):
            item, has_it = dict[str, Fact](), all_of(is_there, term > n)
            for key in dict.fromkeys(key for each in forms for key in each.fields):
                own = [each.fields[key] for each in forms if key in each.fields]
                item[key] = self._new(key, f"{path}[{n}].{key}", own, has_it)
            fact.items.append(item)
        return fact

    def _as_said(self, fact: Fact, variable: BookVariable) -> Any:
        match variable.type:
            case "date":
                return Day(fact.term)
            case "choice":
                return Text({each: fact.term == n for n, each in enumerate(fact.options)})
            case "list":
                entries = []
                for n, item in enumerate(fact.items):
                    fields = {key: (True, self.value_of(item[key], e)) for key, e in variable.fields.items()}
                    entries.append((fact.term > n, Record(fields)))
                return Items(entries, is_packed=True)
        value = fact.term
        if fact.has_its_unit is not False and variable.unit != fact.declared.unit:
            value = choose(
                fact.has_its_unit, multiply(value, self.ratio(fact.declared.unit, variable.unit)), value
            )
        return floor(value) if variable.whole and variable.since else value

    def _assumed(self, variable: BookVariable, written: Any) -> Any:
        if written is None:
            raise NotProved("a list is assumed with a field left unknown")
        if variable.type == "date" and str(written).strip() == "today":
            return Day(self.today.term)
        if variable.type == "list":
            return Items.of([self._assumed_item(variable, item) for item in written])
        value = assumption(variable, written, date.min)
        return Day(value.toordinal()) if variable.type == "date" else literal(value)

    def _assumed_item(self, variable: BookVariable, item: dict[str, Any]) -> Record:
        fields = variable.fields.items()
        return Record({key: (True, self._assumed(each, item.get(key, each.assume))) for key, each in fields})


def _are_as_whole(first: BookVariable, second: BookVariable) -> bool:
    fields = (_are_as_whole(each, second.fields[name]) for name, each in first.fields.items())
    return bool(first.whole) == bool(second.whole) and all(fields)
