"""Fills in what a book leaves to be understood: the questions to ask, and which numbers are ages."""

import re
from collections.abc import Mapping

from onlyif.english.derived_variables import derive_variables
from onlyif.english.limit_words import limit_in_words
from onlyif.english.phrasing import as_question
from onlyif.english.units_of_measure import one_of
from onlyif.rules.book import Book, BookCondition, BookVariable
from onlyif.rules.dependencies import every_expression, tested_variable
from onlyif.rules.logic import nodes_in
from onlyif.rules.syntax import Node, parse

_ASKS = {"age": "How old", "duration": "How long", "count": "How many"}


def complete(book: Book) -> None:
    if book.one_question:
        derive_variables(book)
    first: dict[str, BookCondition] = {}
    for name, condition in book.conditions.items():
        condition.question = condition.question or as_question(condition.text)
        if variable := tested_variable(book, name):
            first.setdefault(variable, condition)
            test = parse(condition.when or "")
            condition.limit = condition.limit or limit_in_words(test, variable, book.variables[variable])
    _complete(book.variables, first, _held_against_fractions(book))


def _complete(
    variables: Mapping[str, BookVariable], first: Mapping[str, BookCondition], fine: set[str]
) -> None:
    for name, variable in variables.items():
        variable.question = variable.question or _question(name, variable, first.get(name))
        is_age = variable.type == "number" and variable.unit == "years old"
        variable.since |= is_age
        if variable.since and variable.whole is None and (is_age or name in fine):
            variable.whole = name not in fine
        if variable.since and not variable.unit:
            variable.unit = "years"
        _complete(variable.fields, {}, fine)


def _held_against_fractions(book: Book) -> set[str]:
    """For `age >= 59.5`, a date of birth must give more than whole years."""
    return {
        part.value if isinstance(part, Node) else part
        for expression in every_expression(book)
        for node in nodes_in(expression)
        if node.operator == "compare"
        and any(each.operator == "number" and each.value % 1 for each in nodes_in(node))
        for part in node.parts
        if not isinstance(part, Node) or part.operator == "field"
    }


def _question(name: str, variable: BookVariable, condition: BookCondition | None) -> str:
    named = name.replace("_", " ").capitalize()
    if name == "age":
        return "How old are you?"
    if variable.type not in ("number", "date"):
        asks = {"choice": "which applies", "boolean": "is that so", "list": "which are there"}[variable.type]
        return f"{named}: {asks}?"
    opening, limit, rest = condition.text.partition(condition.limit or "?") if condition else ("", "", "")
    wanted = "date" if variable.type == "date" else "figure"
    if not (opening and limit) or ":" in opening:
        return f"{named}: what is the {wanted}?"
    blank, like = f'What {wanted} goes here: "{opening}…{rest.rstrip(".")}"?', one_of(variable.unit)
    if not like or rest.strip(" .") not in ("", like.written):
        return blank
    asked = as_question(re.sub(r" (?:for|aged)$", "", opening.strip()))
    asks = "When" if variable.type == "date" else _ASKS.get(like.kind, "How much")
    if like.kind == "count" or (like.kind == "duration" and like.per):
        asks = f"How many {variable.unit}"
    is_inverted = not asked.startswith(("Is it true", "Does this apply"))
    return f"{asks} {asked[0].lower()}{asked[1:]}" if is_inverted else blank
