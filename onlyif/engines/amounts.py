"""The formula of an answer that is a rate or a percentage, for a rule writer that gives none."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from onlyif.documents.quoting import passage_of
from onlyif.documents.units import Unit
from onlyif.english.derived_variables import as_told
from onlyif.english.figures import find_quantities
from onlyif.english.names import name_for
from onlyif.english.quantities import PER_YEAR, Quantity
from onlyif.rules.amounts import exact_text
from onlyif.rules.book import Book, BookVariable

_OF = re.compile(
    r" of ((?:the|your) [a-z’' -]{3,40}?)(?=$|[.,;:(]| (?:if|for|up|to|in|on|where|when|unless|and|or)\b)"
)


def add_amounts(book: Book, units: Sequence[Unit]) -> None:
    """Only where the section's other sums of money are no more than one cap: an excess is easy to miss."""
    for answer in book.decision.answers:
        passage = answer.found and passage_of(answer.found, units)
        if not passage or answer.text != passage.text:
            continue
        home = passage.unit
        own = [
            each
            for each in find_quantities(home.text)
            if each.start < passage.end and each.end > passage.start
        ]
        section = [unit for unit in units if (unit.document, unit.headings) == (home.document, home.headings)]
        others = [
            each
            for unit in section
            for each in find_quantities(unit.text)
            if each.kind == "money" and not _is_rate(each)
        ]
        if not own or own[0].bounded or not (found := _rate(own[0], home.text, section)) or len(others) > 1:
            continue
        rate, name, variable, answer.unit = found
        formula = f"{name} * {exact_text(rate)}"
        if others and not (others[0].low == -math.inf and others[0].unit == answer.unit):
            answer.unit = ""
            continue
        answer.formula = f"min({formula}, {exact_text(Fraction(others[0].high))})" if others else formula
        book.variables.setdefault(name, as_told(variable))


def _is_rate(figure: Quantity) -> bool:
    return bool(figure.per) and figure.per not in PER_YEAR and not figure.bounded


def _rate(
    figure: Quantity, text: str, section: Sequence[Unit]
) -> tuple[Fraction, str, BookVariable, str] | None:
    if figure.kind == "money" and _is_rate(figure):
        things = f"{figure.per}s"
        return (
            Fraction(figure.low),
            name_for(things),
            BookVariable(type="number", unit=things, question=f"How many {things}?"),
            figure.unit,
        )
    signs = {each.unit for unit in section for each in find_quantities(unit.text) if each.kind == "money"}
    if figure.kind == "percent" and (base := _OF.match(text, figure.end)) and len(signs) <= 1:
        sign = next(iter(signs), "")
        return (
            Fraction(figure.low) / 100,
            name_for(base[1]),
            BookVariable(type="number", unit=sign, question=f"What is {base[1]}?"),
            sign,
        )
    return None
