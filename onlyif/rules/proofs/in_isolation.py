"""Proofs that hold for lists of any length, and for any arguments, by forgetting where figures come from."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import z3

from onlyif.rules.dependencies import every_expression
from onlyif.rules.logic import nodes_in
from onlyif.rules.proofs.anyone import Anyone
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.terms import Test, is_test
from onlyif.rules.proofs.translation import Scope, Translation
from onlyif.rules.proofs.uses import Failed, Use
from onlyif.rules.proofs.values import Day, Items, Period, Record, Text, first_of, identity, literal
from onlyif.rules.syntax import Node, parse

_UNITS = ("days", "months", "working days")


class InIsolation(Translation):
    """Whatever is drawn from a list, such as its sum, may be anything.

    So what nobody can do here, nobody can do at all. The reverse is not so, and `failed` means nothing.
    """

    def __init__(self, anyone: Anyone) -> None:
        super().__init__(anyone)
        self.unknowns: list[Any] = []
        """The constants that stand for figures and options which were forgotten."""
        self._drawn: dict[Hashable, tuple[Scope, Any]] = {}

    @cached_property
    def _words(self) -> list[str]:
        """All that a test could hold a text against."""
        nodes = (node for each in every_expression(self.book) for node in nodes_in(each))
        words = [node.value for node in nodes if node.operator == "text"]
        words += [answer.text for each in self.book.decisions.values() for answer in each.answers]
        facts = (each for fact in self.anyone.facts.values() for each in fact.with_fields())
        return [*words, *chain(*self.book.options.values(), *(each.options for each in facts))]

    def rules(self) -> list[Test]:
        return [self.test(parse(each.rule or "True"), {}) for each in self.book.decision.answers]

    def tests_of(self, use: Use) -> list[Test]:
        """Those of a value's branches, for any arguments of the kinds that this use has."""
        scope = {name: self._anything_like(each) for name, each in use.scope.items()}
        return [self.test(each.when, scope) for each in self.branches(use.name)]

    def applied(self, node: Node[str], scope: Scope, given: list[Any], named: dict[str, Any]) -> Any:
        try:
            result = super().applied(node, scope, given, named)
        except Failed:
            raise NotProved("it may need a longer list") from None
        if not any(map(_may_be_longer, given)) or isinstance(result, Items):
            return result
        key = (node, *((name, identity(each)) for name, each in scope.items()))
        if key not in self._drawn:
            self._drawn[key] = scope, self._anything_like(result)
        return self._drawn[key][1]

    def _anything_like(self, value: Any) -> Any:
        context = self.anyone.context
        match value:
            case Text(words):
                return self._any_word([*words, *self._words, ""])
            case Day():
                return Day(self._unknown(z3.IntSort(context)))
            case Period():
                return Period(self._unknown(z3.IntSort(context)), self._any_word(_UNITS))
            case Items(entries):
                return Items([(z3.FreshBool("in", context), self._anything_like(e)) for _, e in entries * 2])
            case Record(entries, is_ordered):
                fields = {
                    key: (self._any_test(is_in), self._anything_like(e))
                    for key, (is_in, e) in entries.items()
                }
                return Record(fields, is_ordered)
        return z3.FreshBool("any", context) if is_test(value) else self._unknown(z3.RealSort(context))

    def _any_test(self, like: Any) -> Any:
        return like is True or z3.FreshBool("in", self.anyone.context)

    def _any_word(self, words: Sequence[str]) -> Any:
        place = self._unknown(z3.IntSort(self.anyone.context))
        return first_of([(place == n, literal(word)) for n, word in enumerate(dict.fromkeys(words))])

    def _unknown(self, sort: Any) -> Any:
        self.unknowns.append(z3.FreshConst(sort))
        return self.unknowns[-1]


def _may_be_longer(value: Any) -> bool:
    """A slice of a short list may be empty where that of a longer one is not."""
    return isinstance(value, Items) and not (value.entries and all(e[0] is True for e in value.entries))
