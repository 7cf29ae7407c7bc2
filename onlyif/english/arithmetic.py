"""Counts, sums, differences and date comparisons. A model picks the operands; this computes."""

import re
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import Literal

from dateutil.relativedelta import relativedelta

from onlyif.english.figures import find_quantities
from onlyif.english.figures.dates import YEAR
from onlyif.english.figures.numbers import NUMBER, number_value
from onlyif.rules.amounts import number_text

Operation = Literal[
    "count", "sum", "difference", "years", "months", "days", "complement", "least", "greatest"
]


def value_of(words: str) -> Fraction | date | None:
    """The date in the words, or else their first number."""
    days = [each.low for each in find_quantities(words) if each.kind == "date" and not each.bounded]
    if days:
        return date.fromordinal(int(days[0]))
    number = re.search(NUMBER, words, re.IGNORECASE)
    return number_value(number[0]) if number else None


def compute(operation: Operation, operands: Sequence[str], labels: Sequence[str] = ()) -> str | None:
    """None where the operands do not fit. `least` and `greatest` give the label of the winner."""
    if operation == "count":
        return str(len(operands)) if operands else None
    values = [value_of(operand) for operand in operands]
    if any(re.fullmatch(rf"(?:in )?{YEAR}", each) for each in operands) and operation not in (
        "months",
        "days",
    ):
        # Beside a bare year, a date counts only by its own.
        values = [Fraction(each.year) if isinstance(each, date) else each for each in values]
    days = [value for value in values if isinstance(value, date)]
    numbers = [value for value in values if isinstance(value, Fraction)]
    if not values or len(values) not in (len(days), len(numbers)):
        return None
    if operation in ("least", "greatest"):
        keys = numbers or [Fraction(day.toordinal()) for day in days]
        winner = (min if operation == "least" else max)(keys)
        return labels[keys.index(winner)] if len(labels) == len(keys) and keys.count(winner) == 1 else None
    if operation == "sum":
        return _written(sum(numbers, Fraction(0))) if numbers else None
    if operation == "complement":
        return _written(100 - sum(numbers, Fraction(0))) if numbers and sum(numbers) <= 100 else None
    if len(values) != 2:
        return None
    if numbers:
        return _written(abs(numbers[0] - numbers[1]))
    early, late = sorted(days)
    apart = relativedelta(late, early)
    spans = {"days": (late - early).days, "months": apart.years * 12 + apart.months}
    return str(spans.get(operation, apart.years))


def _written(value: Fraction) -> str:
    return number_text(value).replace(",", "")
