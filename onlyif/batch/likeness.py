"""Tells which people a decision cannot tell apart, so that the evaluator is asked once for all of them."""

from collections.abc import Collection, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from onlyif.errors import InputError
from onlyif.facts import Fact, Given, name_of
from onlyif.rules.bands import band_of, tests_by_variable
from onlyif.rules.evaluator import Program
from onlyif.rules.given import Facts
from onlyif.solving import typed_fact

REMEMBERED = 16_384


class Likeness:
    def __init__(self, program: Program, today: date, names: Collection[str]) -> None:
        """`names` are those of the whole book."""
        self._program, self._today = program, today
        self._tests = tests_by_variable(program.book)
        self._unused = set(names) - program.book.names
        self._kind = lru_cache(REMEMBERED, typed=True)(self._kind_of)
        self._band = lru_cache(REMEMBERED)(self._band_of)

    def of(self, facts: Mapping[str, Any]) -> tuple[str | None, ...] | None:
        """Equal for two people whose results differ in nothing but the figures that they echo.

        None where that cannot be told.
        """
        kind, unused = self._kind, self._unused
        try:
            kinds = tuple([kind(key, value) for key, value in facts.items() if key not in unused])
        except TypeError:  # a list is no key
            return None
        return None if None in kinds else kinds

    def _kind_of(self, key: str, value: Fact) -> str | None:
        name = name_of(self._program, key) or key
        if key in self._tests:
            try:
                facts, by_today = typed_fact(self._program, key, Given(value=value), self._today)
            except InputError:
                return None
            if band := self._band(key, tuple(facts.values.items())):
                return f"{key} {by_today} {band}"
        elif name in self._tests or (name in self._program.tested and not isinstance(value, bool | None)):
            return None  # a second figure for one variable must agree with the first
        return f"{key}={value!r}"

    def _band_of(self, name: str, values: tuple[tuple[str, Any], ...]) -> str | None:
        return band_of(self._program, self._tests[name], Facts(self._today, dict(values)))
