"""The last person whom a search found, as facts."""

import sys
from collections.abc import Container, Mapping
from datetime import date
from fractions import Fraction
from typing import Any

import z3

from onlyif.rules.amounts import exact_text
from onlyif.rules.book import Book
from onlyif.rules.given import Facts, in_unit
from onlyif.rules.proofs.anyone import Fact
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.search import Search

NO_DECIMAL = "it turns on a figure that has no short decimal form, such as a third"


class Witness:
    def __init__(self, search: Search) -> None:
        self._value, stated = search.value, {each.name: each for each in search.stated}
        self.today = date.fromordinal(search.whole(search.anyone.today.term))
        omissions = [each for each in search.omissions if search.holds(each.flag)]
        left_out = {name for each in omissions for name in each.left_out}
        stated = {name: each for name, each in stated.items() if name not in left_out}
        self.person = self._facts(stated, is_typed=False)
        """As a caller would give them."""
        self.denied = {name for each in omissions for name in each.denied}
        """The conditions on a figure that this person does not have at all."""
        self.person |= dict.fromkeys(sorted(self.denied), False)
        values = self._facts(stated, is_typed=True)
        for name, fact in stated.items():
            values |= {in_unit(name, unit): self._number(term) for unit, term in fact.converted.items()}
        self._values = values

    def typed(self, book: Book, names: Container[str]) -> Facts:
        """These of the facts, as the evaluator takes them."""
        verdicts = {name: self.person[name] for name in book.conditions if name in names}
        values = {key: each for key, each in self._values.items() if key.partition(" ")[0] in names}
        return Facts(self.today, {key: each for key, each in values.items() if key not in verdicts}, verdicts)

    def _facts(self, facts: Mapping[str, Fact], *, is_typed: bool) -> dict[str, Any]:
        said = {name: each for name, each in facts.items() if not z3.is_true(self._value(each.is_unsaid))}
        return {name: self._fact(each, is_typed) for name, each in said.items()}

    def _fact(self, fact: Fact, is_typed: bool) -> Any:
        found = self._value(fact.term)
        match fact.declared.type:
            case "boolean":
                return z3.is_true(found)
            case "choice":
                return fact.options[found.as_long()]
            case "date":
                day = date.fromordinal(found.as_long())
                return day if is_typed else day.isoformat()
            case "list":
                return [self._facts(each, is_typed=is_typed) for each in fact.items[: found.as_long()]]
        number = self._number(fact.term)
        if is_typed:
            return number
        if z3.is_true(self._value(fact.has_its_unit)):
            return f"{exact_text(number)} {fact.declared.unit}"
        if number.denominator == 1:
            return int(number)
        if abs(number) > sys.maxsize or Fraction(str(float(number))) != number:
            raise NotProved(NO_DECIMAL)
        return float(number)

    def _number(self, term: Any) -> Fraction:
        if z3.is_algebraic_value(found := self._value(term)):
            raise NotProved(NO_DECIMAL)
        return Fraction(found.as_string())
