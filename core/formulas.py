"""Amounts that a document defines, such as `min(miles * 0.45, 50)`, worked out exactly."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from onlyif.core.figures.numbers import number_text, numbers_in

MAX_LENGTH = 300
HOW = "Use numbers, variables, + - * /, brackets, min(a, b), max(a, b), floor(a) and ceil(a)"

# What turns one period or unit into another, and so need not stand in the document.
_CONVERSIONS = {0, 1, 4, 7, 12, 24, 26, 52, 60, 100, 365}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "floor": math.floor, "ceil": math.ceil}


class Formula(NamedTuple):
    names: list[str]
    numbers: list[Fraction]
    value: Callable[[Mapping[str, Fraction]], Fraction]


@lru_cache(maxsize=256)
def read_formula(text: str) -> Formula:
    """Raises `ValueError`. Python's parser reads the text, and nothing runs it."""
    names, numbers = list[str](), list[Fraction]()

    def built(node: ast.expr) -> Callable[[Mapping[str, Fraction]], Fraction]:
        match node:
            case ast.Name(name):
                names.append(name)
                return lambda values: values[name]
            case ast.Constant() if re.fullmatch(
                r"[0-9]*\.?[0-9]+", digits := text[node.col_offset : node.end_col_offset]
            ):
                numbers.append(number := Fraction(digits))
                return lambda _: number
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                apply, parts = _OPERATORS[type(sign)], [built(left), built(right)]
            case ast.Call(ast.Name(name), given, []) if (
                name in _FUNCTIONS and given and (len(given) > 1) == (name in ("min", "max"))
            ):
                apply, parts = _FUNCTIONS[name], [built(each) for each in given]
            case _:
                raise ValueError(f"{ast.unparse(node)} cannot be worked out. {HOW}")
        return lambda values: Fraction(apply(*(part(values) for part in parts)))

    if len(text) > MAX_LENGTH or re.search(r"[0-9],[0-9]{3}|[^ -~]", text):
        raise ValueError(f"it is too long, or has a currency sign or a comma in a number. {HOW}")
    try:
        value = built(ast.parse(text, mode="eval").body)
    except SyntaxError:
        raise ValueError(f"it is no formula. {HOW}") from None
    return Formula(list(dict.fromkeys(names)), numbers, value)


def invented_figures(formula: str, document: str) -> list[Fraction]:
    written = numbers_in(document)
    shares = {each / 100 for each in written}
    allowed = {*written, *shares, *(1 - each for each in shares), *_CONVERSIONS}
    return [each for each in read_formula(formula).numbers if each not in allowed]


def renamed(formula: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\b[a-z]\w*\b(?!\()", lambda found: names.get(found[0], found[0]), formula)


def worked(formula: str, unit: str, values: Mapping[str, Fraction]) -> tuple[str, str] | None:
    """The amount and its working. None where a value is unknown, or nothing can be divided by it."""
    read = read_formula(formula)
    try:
        amount = as_amount(read.value(values), unit)
    except (KeyError, ZeroDivisionError):
        return None
    filled = renamed(formula, {name: number_text(values[name]).replace(",", "") for name in read.names})
    steps = dict.fromkeys([formula, filled, amount])
    return amount, " = ".join(steps).replace("*", "×")


def as_amount(value: Fraction, unit: str) -> str:
    """Money is rounded half up to hundredths."""
    sign, _, rest = unit.partition(" ")
    if not re.fullmatch(r"[A-Z]{0,3}[£$€¥₹]", sign):
        return f"{number_text(value, 4)}{' ' * (unit[:1] not in ('', '%'))}{unit}"
    digits = re.sub(r"(\.[0-9])$", r"\g<1>0", number_text(abs(value), 2))
    return f"{'-' * (value < 0)}{sign}{digits} {rest}".strip()
