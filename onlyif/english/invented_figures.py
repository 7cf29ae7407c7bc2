"""The numbers of an expression that the document does not have."""

from fractions import Fraction

from onlyif.english.figures.numbers import numbers_in
from onlyif.rules.amounts import Number
from onlyif.rules.syntax import Expression, Node

# What turns one period or unit into another, and so need not stand in the document.
_CONVERSIONS = {0, 1, 4, 7, 12, 24, 26, 52, 60, 100, 365}


def figures_of(document: str) -> set[Number]:
    written = numbers_in(document)
    shares = {each / 100 for each in written}
    return {*written, *shares, *(1 - each for each in shares), *(1 + each for each in shares), *_CONVERSIONS}


def numbers_of(expression: Expression) -> list[Fraction]:
    """Without those that only say how: a position, a date's parts, or the places to round to."""
    match expression:
        case Node("number", _, value):
            return [Fraction(value)]
        case Node("call", _, "date"):
            return []
        case Node("index" | "slice", parts) | Node("call", parts, "round"):
            return numbers_of(parts[0])
        case Node(_, parts):
            return [each for part in parts for each in numbers_of(part)]
    return []
