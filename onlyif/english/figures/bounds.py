"""The words of comparison around a figure: "at least", "or over", "about"."""

import math
import re
from dataclasses import replace
from fractions import Fraction

from onlyif.english.figures.periods import with_period
from onlyif.english.quantities import Quantity

_BEFORE = {
    ">=": r"at least|(?:a )?minimum(?: of)?|on or after|in or after|since|from|reach(?:ed|es)?|>=|≥"
    r"|(?:more|greater) than or equal to|equal to or (?:more|greater) than|at or (?:above|over)",
    "<=": r"at most|up to(?: and including)?|(?:a )?maximum(?: \w+)??(?: of)?|capped at|on or before"
    r"|in or before|within|until|<=|≤"
    r"|less than or equal to|equal to or less than|at or (?:below|under)",
    ">": r"(?:more|greater|higher|older|longer|later|larger|bigger|heavier|taller|further|farther"
    r"|wider|deeper|faster|thicker|dearer) than"
    r"|(?<!carry )(?<!carried )(?<!roll )(?<!rolled )(?<!hand )over|above|after"
    r"|exceed(?:s|ed|ing)?|in excess of|beyond|>",
    "<": (
        r"(?:less|fewer|lower|younger|shorter|earlier|smaller|lighter|narrower|slower|cheaper"
        r"|closer|nearer|thinner) than|under|below|before|prior to|<"
    ),
}
_AFTER = {
    ">=": r",? (?:or|and) (?:more|over|older|above|greater|higher|longer|later|after"
    r"|up(?! to))\b(?! than| [0-9£$€])|\+"
    r"| onwards?",
    "<=": (
        r",? (?:or|and) (?:less|fewer|under|younger|below|lower|shorter|earlier"
        r"|before)\b(?! than| [0-9£$€])"
    ),
}
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
_BOUND = re.compile(
    r"(?P<no>(?:\b(?:no|not|never|cannot)|n['’]t) (?:be |go |to )?)?(?<![a-z])(?:"
    + "|".join(f"(?P<op{n}>{words})" for n, words in enumerate(_BEFORE.values()))
    + r")(?: the)?(?: age(?: of)?| last| past| previous| first| next)? ?$",
    re.IGNORECASE,
)
_WINDOW = re.compile(r"\b(?:in|during|over|within) (?:the (?:last|past|previous|preceding|first) )?$", re.I)
_ABOUT = re.compile(
    r"(?:\b(?:about|around|roughly|approx(?:imately|\.)?|(nearly|almost)) |~ ?)$", re.IGNORECASE
)


def with_bound(quantity: Quantity, text: str) -> Quantity:
    opening = max(quantity.start - 50, 0)
    before = text[opening : quantity.start]
    for operator, words in _AFTER.items():
        for end in (quantity.end, quantity.end + len(quantity.unit) + 1)[: 1 + (quantity.kind == "count")]:
            if after := re.compile(words, re.IGNORECASE).match(text, end):
                return with_period(replace(compared(quantity, operator), end=after.end()), text)
    window = _WINDOW.search(before)
    if quantity.kind == "duration" and window and "the " in text[opening + window.start() : quantity.end]:
        return replace(compared(quantity, "<="), start=opening + window.start())
    if bound := _BOUND.search(before):
        operator = next(operator for n, operator in enumerate(_BEFORE) if bound[f"op{n}"])
        if quantity.kind == "duration" and bound[0].lower().startswith("after"):
            operator = ">="
        if quantity.kind in ("date", "time") or not bound[0].lower().startswith(("since", "from")):
            operator = _OPPOSITE[operator] if bound["no"] else operator
            return replace(compared(quantity, operator), start=opening + bound.start())
    if quantity.kind in ("date", "time"):
        return compared(quantity, "<=") if before.lower().endswith("by ") else quantity
    if about := _ABOUT.search(before):
        return replace(quantity.scaled(Fraction(9, 10), Fraction(10 if about[1] else 11, 10)), high_open=True)
    return quantity


def compared(quantity: Quantity, operator: str) -> Quantity:
    quantity = replace(quantity, bounded=True)
    if operator == ">=":
        return replace(quantity, high=math.inf)
    if operator == "<=":
        return replace(quantity, low=-math.inf)
    if operator == ">":
        return replace(quantity, low=quantity.high, high=math.inf, low_open=True)
    return replace(quantity, low=-math.inf, high=quantity.low, high_open=True)
