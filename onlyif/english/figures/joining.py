"""One quantity from two figures: "16 to 19", "over 3 but under 15 years", "5 ft 4"."""

import math
import re
from dataclasses import replace
from fractions import Fraction

from onlyif.english.figures.measures import measure_named
from onlyif.english.quantities import YEAR_DAYS, Quantity

_NEXT_DOWN = {"ft": "inch", "hour": "minute", "stone": "lb"}


def joined(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    gap = text[first.end : second.start].strip(" ,").lower()
    between = re.search(r"between (?:the ages of )?$", text[max(first.start - 22, 0) : first.start], re.I)
    if gap in ("", "and") and not between and (whole := _compound(first, second, gap)):
        return replace(whole, end=second.end, figure=(first.figure[0], second.figure[1]))
    is_range = gap in ("to", "-", "–", "through") or (gap == "and" and between)
    two_bounds = gap in ("", "and", "but") and first.high == math.inf and second.low == -math.inf
    if not (is_range or two_bounds):
        return None
    in_other_units = first.kind == second.kind in ("money", "measure") and first.unit != second.unit
    if in_other_units or (first.per and second.per and first.per != second.per):
        return None
    like = first if second.kind in ("number", "count") and first.kind != "number" else second
    if first.kind == "age" and second.kind == "duration":
        like, second = first, second.scaled(1 / YEAR_DAYS, 1 / YEAR_DAYS)
    elif first.kind == "number" and (measure := measure_named(second.written or "?")):
        first = first.scaled(Fraction(measure.size), Fraction(measure.size))
        first = replace(first, low=first.low + measure.zero)
    elif first.kind != second.kind and not {first.kind, second.kind} & {"number", "count"}:
        return None
    if text[slice(*second.figure)].endswith("k") and first.low * 1000 <= second.high:
        first = first.scaled(Fraction(1000), Fraction(1000))  # "£25-30k"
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
        skipped=first.skipped + second.skipped,
        start=first.start - (len(between[0]) if between else 0),
        end=second.end,
        figure=(first.figure[0], second.figure[1]),
    )


def _compound(first: Quantity, second: Quantity, gap: str) -> Quantity | None:
    if first.kind not in ("duration", "measure") or first.per or second.low != second.high:
        return None
    large, small, rest = measure_named(first.written or "?"), measure_named(second.written or "?"), second.low
    if second.kind in ("number", "count") and not gap:
        names = (below for above, below in _NEXT_DOWN.items() if measure_named(above) == large)
        small = measure_named(next(names, "?"))
        rest *= small.size if small else 0
    if not (large and small and large.kind == small.kind and large.size > small.size):
        return None
    if rest < 0 or (first.kind == "measure" and (large.unit != small.unit or rest >= large.size)):
        return None
    return replace(first, low=first.low + rest, high=first.high + rest, per=second.per)
