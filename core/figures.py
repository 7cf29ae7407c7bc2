"""Finds the quantities in a sentence, with the words that bound them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from onlyif.core.numbers import DATE, NO_YEAR, NUMBER, YEAR, date_range, number_value
from onlyif.core.quantities import Kind, Quantity

_CURRENCIES = {"£": "pounds?|quid|gbp", "$": "dollars?|usd", "€": "euros?|eur"}
_YEAR_DAYS = Fraction(1461, 4)
_UNITS: dict[str, tuple[Kind, str, Fraction | int]] = {
    r"%|per ?cent": ("percent", "", 1),
    r"years?|yrs?": ("duration", "months", _YEAR_DAYS),
    r"decades?": ("duration", "months", _YEAR_DAYS * 10),
    r"months?": ("duration", "months", _YEAR_DAYS / 12),
    r"fortnights?": ("duration", "days", 14),
    r"weeks?": ("duration", "days", 7),
    r"days?|nights?": ("duration", "days", 1),
    r"hours?|hrs?": ("duration", "days", Fraction(1, 24)),
    r"minutes?|mins?": ("duration", "days", Fraction(1, 1440)),
    r"miles?": ("measure", "length", Fraction("1609.344")),
    r"km|kilomet(?:re|er)s?": ("measure", "length", 1000),
    r"m|met(?:re|er)s?": ("measure", "length", 1),
    r"cm|centimet(?:re|er)s?": ("measure", "length", Fraction(1, 100)),
    r"ft|feet|foot": ("measure", "length", Fraction("0.3048")),
    r"inch(?:es)?": ("measure", "length", Fraction("0.0254")),
    r"tonnes?": ("measure", "mass", 1000),
    r"kgs?|kilos?|kilograms?": ("measure", "mass", 1),
    r"g|grams?": ("measure", "mass", Fraction(1, 1000)),
    r"lbs?": ("measure", "mass", Fraction("0.45359237")),
    r"lit(?:re|er)s?": ("measure", "volume", 1),
    r"ml": ("measure", "volume", Fraction(1, 1000)),
    **{names: ("money", sign, 1) for sign, names in _CURRENCIES.items()},
}
_UNIT = "|".join(_UNITS)
_FILLER = r"(?:(?:full|whole|consecutive|continuous|complete|calendar|working|business|qualifying|tax) )?"
_FIGURE = re.compile(
    rf"(?P<date>{DATE})|(?P<year>{YEAR})(?!\s?(?:{_UNIT})(?!\w))"
    r"|\b(?P<recent>yesterday|today|this morning|(?<!the )last (?:night|week|month|year))\b"
    r"|\b(?P<times>once|twice)\b(?! (?:you|the|it|they|i|we|your|an? (?!day|week|month|year))\b)"
    r"|(?:(?P<sign>[£$€]|\b(?:gbp|usd|eur) ) ?)?"
    rf"(?P<number>{NUMBER}|\b(?:half an?|an?|the (?:last|past))(?= (?:year|month|fortnight|week|day"
    rf"|hour|decade)\b))"
    rf"(?P<inner>\+| or (?:more|fewer"
    rf"|less)(?= (?!than)\w))?(?:[ -]?{_FILLER}(?P<unit>{_UNIT})(?!\w)['’]?)?(?!\w)",
    re.IGNORECASE,
)
_RECENT = {"yesterday": (1, 1), "night": (0, 1), "week": (1, 13), "month": (1, 61), "year": (1, 730)}
_PERIOD = r"hour|day|night|week|fortnight|month|quarter|year|annum"
_PER = re.compile(rf"(?: [a-z]+){{0,2}}?(?: (?:an?|per|each|every) |\s?/\s?)({_PERIOD})\b", re.IGNORECASE)
_PERIODIC = re.compile(r"\b(hour|dai|week|fortnight|month|quarter|year)ly\b|\b(annual)", re.IGNORECASE)
_OLD = re.compile(r"[ -]old\b| of age\b", re.IGNORECASE)
_AGED = re.compile(r"\b(?:aged?|age of|turn(?:ed|s)?|older than|younger than)(?: \w+){0,2} ?$", re.IGNORECASE)
_LABEL = re.compile(
    r"(?:\b(?:section|part|form|class|tier|band|grade|level|plan|year|chapter|type|category|stage|step|title|article"
    r"|paragraph|schedule|rule|zone|act|no\.|any|each|which|this|that|the)|§|#|[a-z]-|[0-9][:/]) ?$",
    re.IGNORECASE,
)
_NOT_A_NOUN = (
    r"or|and|but|to|in|on|at|of|for|by|with|if|when|who|so|now|next|last|this|is|are|was|the|an?|i|you"
    r"|right|today|currently|already|yesterday|though|as|because|from"
)
_NOUN = re.compile(rf" (?!(?:{_NOT_A_NOUN})\b)[a-z][a-z-]+", re.IGNORECASE)

_BEFORE = {
    ">=": r"at least|(?:a )?minimum(?: of)?|on or after|in or after|since|from|reach(?:ed|es)?|>=|≥"
    r"|(?:more|greater) than or equal to|equal to or (?:more|greater) than|at or (?:above|over)",
    "<=": r"at most|up to(?: and including)?|(?:a )?maximum(?: of)?|on or before|in or before"
    r"|within|until|<=|≤"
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
    r"|up)\b(?! than| [0-9£$€])|\+"
    r"| onwards?",
    "<=": (
        r",? (?:or|and) (?:less|fewer|under|younger|below|lower|shorter|earlier"
        r"|before)\b(?! than| [0-9£$€])"
    ),
}
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
_BOUND = re.compile(
    r"(?P<no>\b(?:no|not|never) )?(?<![a-z])(?:"
    + "|".join(f"(?P<op{n}>{words})" for n, words in enumerate(_BEFORE.values()))
    + r")(?: the)?(?: age(?: of)?| last| past| previous| first| next)? ?$",
    re.IGNORECASE,
)
_WINDOW = re.compile(r"\b(?:in|during|over|within) (?:the (?:last|past|previous|preceding|first) )?$", re.I)
_ABOUT = re.compile(r"\b(?:about|around|roughly|approximately|(nearly|almost)) $", re.IGNORECASE)


@lru_cache(maxsize=4096)
def find_quantities(text: str) -> tuple[Quantity, ...]:
    found: list[Quantity] = []
    for figure in _figures(text):
        if found and figure.start < found[-1].end:
            continue  # the "a year" of "£100 a year"
        quantity = _bounded(_with_period(figure, text), text)
        if found and (joined := _joined(found[-1], quantity, text)):
            found[-1] = joined
        else:
            found.append(quantity)
    return tuple(found)


def _figures(text: str) -> Iterator[Quantity]:
    for match in _FIGURE.finditer(text):
        start, end = match.end() - len(match[0].lstrip()), match.end()
        before = text[max(start - 30, 0) : start]
        at: dict[str, Any] = {"start": start, "end": end, "figure": (start, end)}
        counts_things = match["year"] and re.match(r" (?!was|is|has|as)[a-z]+s\b", text[end:])
        if match["year"] and (counts_things or re.search(r"\b(?:earn|pa[iy]|cost)\w* $", before)):
            yield Quantity("number", int(match[0]), int(match[0]), **at)
        elif match["date"] or match["year"]:
            if (days := date_range(match[0])) and not re.search(r"\bact $", before, re.IGNORECASE):
                unit = "no year" if days[0].year == NO_YEAR else ""
                yield Quantity("date", days[0].toordinal(), days[1].toordinal(), unit=unit, **at)
        elif match["recent"]:
            low, high = _RECENT.get(match[0].lower().split()[-1], (0, 0))
            yield Quantity("duration", low, high, unit="days", **at)
        elif match["times"]:
            times = 1 if match[0].lower() == "once" else 2
            yield Quantity("count", times, times, unit="times", **at)
        elif (
            match["sign"] or match["unit"] or not (_LABEL.search(before) or text[end:].startswith(" of the"))
        ):
            yield _amount(match, before, at)


def _amount(match: re.Match[str], before: str, at: dict[str, Any]) -> Quantity:
    words = match["number"].lower()
    value = Fraction(1, 2) if words.startswith("half") else number_value(words) or Fraction(words[0] in "at")
    name = (match["unit"] or match["sign"] or "").strip()
    kind, unit, size = next(
        (meaning for names, meaning in _UNITS.items() if re.fullmatch(names, name, re.IGNORECASE)),
        ("number", "", 1),
    )
    if (sign := match["sign"]) in _CURRENCIES:
        kind, unit, size = "money", sign, 10**6 if name.lower() == "m" else 1
    value *= size
    old = _OLD.match(match.string, match.end())
    if kind in ("duration", "number") and (old or _AGED.search(before)):
        value, kind, unit = value / _YEAR_DAYS if kind == "duration" else value, "age", ""
        at["end"] = old.end() if old else at["end"]
    elif kind == "number" and (noun := _NOUN.match(match.string, match.end())):
        kind, unit = "count", noun[0].strip().lower()
    quantity = Quantity(kind, value, value, unit=unit, **at)
    if match["inner"]:
        return _compared(quantity, ">=" if match["inner"].endswith(("+", "more")) else "<=")
    return quantity


def _with_period(quantity: Quantity, text: str) -> Quantity:
    if quantity.kind in ("date", "age"):
        return quantity
    if (per := _PER.match(text, quantity.end)) and not re.search(
        r"\b(?:for|than|over|least|within)\b", per[0]
    ):
        return replace(quantity, per=per[1].lower().replace("annum", "year"), end=per.end())
    nearby = re.split(r"[;,] | and ", text[max(quantity.start - 50, 0) : quantity.start])[-1]
    if periodic := _PERIODIC.search(nearby + text[quantity.start : quantity.end + 12]):
        period = (periodic[1] or "year").lower().replace("dai", "day")
        return replace(quantity, per=period) if quantity.kind != "duration" or period == "week" else quantity
    return quantity


def _bounded(quantity: Quantity, text: str) -> Quantity:
    opening = max(quantity.start - 50, 0)
    before = text[opening : quantity.start]
    for operator, words in _AFTER.items():
        for end in (quantity.end, quantity.end + len(quantity.unit) + 1)[: 1 + (quantity.kind == "count")]:
            if after := re.compile(words, re.IGNORECASE).match(text, end):
                return _with_period(replace(_compared(quantity, operator), end=after.end()), text)
    window = _WINDOW.search(before)
    if quantity.kind == "duration" and window and "the " in text[opening + window.start() : quantity.end]:
        return replace(_compared(quantity, "<="), start=opening + window.start())
    if bound := _BOUND.search(before):
        operator = next(operator for n, operator in enumerate(_BEFORE) if bound[f"op{n}"])
        if quantity.kind == "duration" and bound[0].lower().startswith("after"):
            operator = ">="
        if quantity.kind == "date" or not bound[0].lower().startswith(("since", "from")):
            operator = _OPPOSITE[operator] if bound["no"] else operator
            return replace(_compared(quantity, operator), start=opening + bound.start())
    if quantity.kind == "date":
        return _compared(quantity, "<=") if before.lower().endswith("by ") else quantity
    if about := _ABOUT.search(before):
        return replace(quantity.scaled(Fraction(9, 10), Fraction(10 if about[1] else 11, 10)), high_open=True)
    return quantity


def _compared(quantity: Quantity, operator: str) -> Quantity:
    quantity = replace(quantity, bounded=True)
    if operator == ">=":
        return replace(quantity, high=math.inf)
    if operator == "<=":
        return replace(quantity, low=-math.inf)
    if operator == ">":
        return replace(quantity, low=quantity.high, high=math.inf, low_open=True)
    return replace(quantity, low=-math.inf, high=quantity.low, high_open=True)


def _joined(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    """One quantity from "16 to 19", "over 3 but under 15 years" or "2 years and 3 months"."""
    gap = text[first.end : second.start].strip(" ,").lower()
    between = re.search(r"between (?:the ages of )?$", text[max(first.start - 22, 0) : first.start], re.I)
    if first.kind == second.kind == "duration" and gap in ("", "and") and not between:
        total = first.low + second.low
        if not (first.bounded or second.bounded) and first.low > second.low:
            return replace(first, low=total, high=total, end=second.end, figure=(first.start, second.end))
    is_range = gap in ("to", "-", "–", "through") or (gap == "and" and between)
    two_bounds = gap in ("", "and", "but") and first.high == math.inf and second.low == -math.inf
    if not (is_range or two_bounds):
        return None
    like = first if second.kind == "number" else second
    if first.kind in ("number", "age") and second.kind in ("duration", "measure"):
        like = first if first.kind == "age" else second
        if first.kind == "age":
            second = second.scaled(1 / _YEAR_DAYS, 1 / _YEAR_DAYS)
        elif written := re.search(NUMBER, text[slice(*second.figure)], re.IGNORECASE):
            size = Fraction(second.high) / (number_value(written[0]) or 1) if second.high != math.inf else 1
            first = first.scaled(Fraction(size), Fraction(size))
    elif first.kind != second.kind and "number" not in (first.kind, second.kind):
        return None
    if first.low > second.high or first.low == -math.inf:
        return None
    return replace(
        like,
        low=first.low,
        low_open=first.low_open,
        high=second.high,
        high_open=second.high_open,
        per=first.per or second.per,
        bounded=True,
        start=first.start - (len(between[0]) if between else 0),
        end=second.end,
        figure=(first.figure[0], second.figure[1]),
    )
