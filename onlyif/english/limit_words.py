"""A limit in words, such as "at least 18", as an expression; and the other way round."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from fractions import Fraction

from onlyif.documents.quoting import plain
from onlyif.english.figures import find_quantities
from onlyif.english.quantities import Quantity, comparable, meets
from onlyif.english.units_of_measure import ends_in, is_open, one_of, quantity_in, unit_of, whole_quantity
from onlyif.rules.book import BookVariable
from onlyif.rules.branches import date_literal
from onlyif.rules.logic import negate, number, write
from onlyif.rules.syntax import Expression, Node

_SPELT_OUT = {r"up to,? but not including": "under", r"min\.?": "at least", r"max\.?": "at most"}
_ROUGH = re.compile(r"(?i)\b(?:about|around|roughly|approx|nearly|almost|couple|maximum \w+ of|bi-?|semi)|~")
_AMBIGUOUS_DATE = re.compile(r"\b[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}")
_IN_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least", "==": "", "!=": "not"}
_OF_DATES = _IN_WORDS | {"<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}


def limit_as_test(limit: str, name: str, variable: BookVariable) -> Expression | None:
    """None unless every word of it is understood."""
    if variable.type == "choice":
        option = next((each for each in variable.options if plain(each) == plain(limit)), None)
        return None if option is None else Node("compare", (name, Node("text", value=option)), ("==",))
    for short, spelt in _SPELT_OUT.items():
        limit = re.sub(rf"(?i)\b{short}(?= [0-9£$€])", spelt, limit)
    if denied := re.match(r"(?i)not (?=between )", limit):
        inner = limit_as_test(limit[denied.end() :], name, variable)
        return None if inner is None else negate(inner)
    is_a_year = variable.type == "date" and re.fullmatch(r"[0-9]{4}", limit)
    words = re.sub(r"(?i)^(?:aged?|from(?=.* to )) ", "", f"in {limit}" if is_a_year else limit)
    quantity = quantity_in(words, "") if is_a_year else whole_quantity(words, variable.unit, name)
    if not quantity or _ROUGH.search(words) or quantity.low > quantity.high:
        return None
    return (
        _of_dates(quantity, words, name) if variable.type == "date" else _of_numbers(quantity, name, variable)
    )


def _of_dates(limit: Quantity, words: str, name: str) -> Expression | None:
    readings = (find_quantities(each) for each in _AMBIGUOUS_DATE.findall(words))
    if limit.kind != "date" or limit.unit or any(day.low != day.high for each in readings for day in each):
        return None
    return _between(name, limit, lambda end: date_literal(date.fromordinal(int(end))))


def _of_numbers(limit: Quantity, name: str, variable: BookVariable) -> Expression | None:
    like = one_of(variable.unit)
    if not like or limit.kind in ("date", "time") or not comparable(limit, like):
        return None
    ends, subject = (
        ends_in(limit, variable.unit),
        Node("call", (name, Node("text", value=unit_of(limit))), "in_unit"),
    )
    # Months are no fixed number of days, and one who gives an age in years has not given it in months.
    is_in_kind = (limit.kind, limit.unit, bool(limit.per)) == (like.kind, like.unit, bool(like.per))
    is_in_kind |= "number" in (limit.kind, like.kind) and not limit.written
    is_part_of_a_year = like.kind == "age" and any(each % 1 > 0 for each in (limit.low, limit.high))
    if is_in_kind and not is_part_of_a_year:
        return _between(name, ends, number) if ends else None
    if is_part_of_a_year and limit.written.startswith("year"):
        limit = replace(limit, written="months old")
        subject = Node("call", (name, Node("text", value=limit.written)), "in_unit")
    ends = ends_in(limit, unit_of(limit))
    return _between(subject, ends, number) if ends else None


def _between(
    subject: Expression, ends: Quantity, literal: Callable[[Fraction], Expression]
) -> Expression | None:
    low, high = (None if is_open(each) else literal(Fraction(each)) for each in (ends.low, ends.high))
    above, below = "<" if ends.low_open else "<=", "<" if ends.high_open else "<="
    if low and high:
        return (
            Node("compare", (subject, low), ("==",))
            if low == high
            else Node("compare", (low, subject, high), (above, below))
        )
    if high:
        return Node("compare", (subject, high), (below,))
    return low and Node("compare", (subject, low), (above.replace("<", ">"),))


def gives_another_limit(text: str, limit: str, variable: BookVariable) -> bool:
    """A scenario is judged by a condition's text, and a typed fact by its limit, so they must agree."""
    own = None if variable.type == "choice" else quantity_in(limit, variable.unit)
    said = [
        quantity_in(text[each.start : each.end], variable.unit)
        for each in find_quantities(text)
        if each.bounded
    ]
    if not (own and own.bounded and said):
        return False
    return not any(each and meets(each, own) and meets(own, each) for each in said)


def limit_in_words(test: Expression, name: str, variable: BookVariable) -> str:
    signs = _OF_DATES if variable.type == "date" else _IN_WORDS
    match test:
        case Node("compare", (subject, limit), (sign,)) if subject == name and sign in signs:
            return f"{signs[sign]} {_literal_in_words(limit)}".strip()
        case Node("compare", (low, subject, high), ("<=", "<=")) if subject == name:
            return f"{_literal_in_words(low)} to {_literal_in_words(high)}"
    return write(test)


def _literal_in_words(literal: Expression) -> str:
    match literal:
        case Node("text", _, words):
            return str(words)
        case Node("call", (Node(value=int(year)), Node(value=int(month)), Node(value=int(day))), "date"):
            return date(year, month, day).isoformat()
    return write(literal)
