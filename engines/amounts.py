"""The formula of an answer that is a rate or a percentage, for a rule writer that gives none."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from onlyif.core.answers import Variable
from onlyif.core.figures import find_quantities
from onlyif.core.figures.numbers import number_text
from onlyif.core.names import name_for
from onlyif.core.quantities import PER_YEAR, Quantity
from onlyif.core.quoting import passage_of
from onlyif.core.units import Unit
from onlyif.engines.protocol import Rulebook

_OF = re.compile(
    r" of ((?:the|your) [a-z’' -]{3,40}?)(?=$|[.,;:(]| (?:if|for|up|to|in|on|where|when|unless|and|or)\b)"
)


def add_amounts(rulebook: Rulebook, units: Sequence[Unit]) -> None:
    """Only where the section's other sums of money are no more than one cap: an excess is easy to miss."""
    for answer in rulebook.answers:
        passage = answer.quote and passage_of(answer.quote, units)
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
        rate, variable, answer.unit = found
        formula = f"{variable.name} * {_digits(rate)}"
        if others and not (others[0].low == -math.inf and others[0].unit == answer.unit):
            answer.unit = ""
            continue
        answer.formula = f"min({formula}, {_digits(others[0].high)})" if others else formula
        rulebook.variables += [variable] * all(each.name != variable.name for each in rulebook.variables)


def _is_rate(figure: Quantity) -> bool:
    return bool(figure.per) and figure.per not in PER_YEAR and not figure.bounded


def _rate(figure: Quantity, text: str, section: Sequence[Unit]) -> tuple[Fraction, Variable, str] | None:
    if figure.kind == "money" and _is_rate(figure):
        things = f"{figure.per}s"
        return (
            Fraction(figure.low),
            Variable(name=name_for(things), unit=things, question=f"How many {things}?"),
            figure.unit,
        )
    signs = {each.unit for unit in section for each in find_quantities(unit.text) if each.kind == "money"}
    if figure.kind == "percent" and (base := _OF.match(text, figure.end)) and len(signs) <= 1:
        sign = next(iter(signs), "")
        return (
            Fraction(figure.low) / 100,
            Variable(name=name_for(base[1]), unit=sign, question=f"What is {base[1]}?"),
            sign,
        )
    return None


def _digits(value: Fraction | float) -> str:
    return number_text(Fraction(value)).replace(",", "")
