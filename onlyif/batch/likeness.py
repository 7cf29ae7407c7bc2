"""Tells which people a decision cannot tell apart, so that most of its work is done once for all of them."""

from collections.abc import Collection, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from onlyif.errors import InputError
from onlyif.facts import Fact, name_of
from onlyif.rules.bands import band_of, tests_by_variable
from onlyif.rules.evaluator import Program
from onlyif.rules.given import Facts
from onlyif.rules.routes import Router
from onlyif.rules.working import Figures
from onlyif.solving import TypedFact, typed_fact

REMEMBERED = 16_384


class Likeness:
    def __init__(self, program: Program, today: date, names: Collection[str]) -> None:
        """`names` are those of the whole book."""
        self._program, self._today, self._router = program, today, Router(program)
        self._tests = tests_by_variable(program.book)
        self._unused = set(names) - program.book.names
        self._worked_out = {name for name, each in program.book.conditions.items() if each.when is not None}
        self._kind = lru_cache(REMEMBERED, typed=True)(self._kind_of)
        self._typed = lru_cache(REMEMBERED, typed=True)(self._read)
        self._band = lru_cache(REMEMBERED)(self._band_of)

    def of(self, facts: Mapping[str, Any]) -> tuple[str | None, ...] | None:
        """Equal for two people whose results differ in nothing but the facts that they echo.

        It takes no evaluation. None where it cannot be told.
        """
        kind, unused, may_conflict = self._kind, self._unused, not self._worked_out.isdisjoint(facts)
        try:
            kinds = tuple(
                [kind(key, value, may_conflict) for key, value in facts.items() if key not in unused]
            )
        except TypeError:  # a list is no key
            return None
        return None if None in kinds else kinds

    def route(self, facts: Mapping[str, Fact]) -> tuple[object, Figures | None] | None:
        """A key, equal for two people whose results differ only in what they echo and in these figures."""
        book, typed = self._program.book, Facts(self._today)
        given: list[object] = []
        try:
            for key, value in facts.items():
                if key in book.variables:
                    read = self._read(key, value) if isinstance(value, list) else self._typed(key, value)
                    if not read.is_exact:
                        return None
                    typed.values.update(read.values)
                    given.append((key, read.by_today, read.values[key] is None))
                elif key in book.conditions and type(value) is bool:
                    typed.verdicts[key] = value
                    given.append(key)
                elif key not in self._unused:
                    return None
            route = self._router.of(typed)
        except (InputError, RecursionError):  # the whole evaluation will word it
            return None
        if route is None:
            return None
        for name in route.rests_on:
            given.append(repr(facts.get(name)))
        return (*route.key, *given), route.figures

    def _read(self, name: str, value: Fact) -> TypedFact:
        return typed_fact(self._program, name, value, self._today)

    def _kind_of(self, key: str, value: Any, may_conflict: bool) -> str | None:
        if key in self._tests:
            try:
                read = self._typed(key, value)
                band = self._band(key, tuple(read.values.items()))
            except (InputError, RecursionError):
                return None
            is_quoted = may_conflict and not read.is_exact  # by a warning, if a verdict goes against it
            return f"{key} {read.by_today} {band}" if band and not is_quoted else f"{key}={value!r}"
        name = name_of(self._program, key)
        if name in self._tests or (name in self._program.tested and not isinstance(value, bool | None)):
            return None  # a second figure for one variable must agree with the first
        return f"{key}={value!r}"

    def _band_of(self, name: str, values: tuple[tuple[str, Any], ...]) -> str | None:
        return band_of(self._program, self._tests[name], Facts(self._today, dict(values)))
