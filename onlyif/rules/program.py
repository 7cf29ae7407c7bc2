"""A book made ready for the evaluator, once for all the people that it will decide for."""

from functools import cached_property

from onlyif.rules.book import Book
from onlyif.rules.branches import Branch, branches_of
from onlyif.rules.closures import Closure, closure_of, size_of
from onlyif.rules.date_counting import Calendar
from onlyif.rules.dependencies import every_expression, reached_from, section_of, tested_variable
from onlyif.rules.logic import nodes_in
from onlyif.rules.syntax import Expression, Node, parse


class Program:
    """A book, with each expression compiled when it is first needed."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.calendar = Calendar(book.holidays or (), book.weekend)
        self.tested = {name: own for name in book.conditions if (own := tested_variable(book, name))}
        """The variable of each condition that is a plain comparison."""
        self.sections = {name: section_of(book, name) for name in (*book.names, *book.values, *book.options)}
        self._behind: dict[str, list[str]] = {}
        self._closures: dict[tuple[Expression, frozenset[str]], Closure] = {}
        self._texts: dict[str, Closure] = {}
        self._branches: dict[str, list[tuple[Branch, Closure | None, Closure, int, int]]] = {}

    @cached_property
    def other_units(self) -> dict[str, set[str]]:
        """Those that `in_unit` asks of each variable."""
        book, found = self.book, dict[str, set[str]]()
        for node in (node for each in every_expression(book) for node in nodes_in(each)):
            match node:
                case Node("call", (str(name), Node("text", _, unit)), "in_unit"):
                    found.setdefault(name, set()).add(unit)
        return found

    def behind(self, name: str) -> list[str]:
        """It, and every name that it rests on."""
        if name not in self._behind:
            self._behind[name] = reached_from(self.book, [name])
        return self._behind[name]

    def closure(self, expression: Expression, local: frozenset[str] = frozenset()) -> Closure:
        if (found := self._closures.get((expression, local))) is None:
            found = self._closures[expression, local] = closure_of(expression, self.book, local)
        return found

    def closure_of_text(self, text: str) -> Closure:
        return self._texts.get(text) or self._texts.setdefault(text, self.closure(parse(text)))

    def branches(self, name: str) -> list[tuple[Branch, Closure | None, Closure, int, int]]:
        """Each with its test and its outcome, and what each of those costs."""
        if name not in self._branches:
            value = self.book.values[name]
            local = frozenset(value.of)
            self._branches[name] = [
                (
                    each,
                    None if each.when is None else self.closure(each.when, local),
                    self.closure(each.then, local),
                    size_of(each.when or ""),
                    size_of(each.then),
                )
                for each in branches_of(name, value)
            ]
        return self._branches[name]
