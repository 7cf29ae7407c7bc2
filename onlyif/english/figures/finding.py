"""Finds the quantities in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache

from onlyif.english.figures.bounds import compared, with_bound
from onlyif.english.figures.dates import CLOCK, DATE, YEAR, read_clock, read_date
from onlyif.english.figures.joining import joined
from onlyif.english.figures.measures import SIGN, Measure, currency, unit_after
from onlyif.english.figures.numbers import NUMBER, number_value
from onlyif.english.figures.periods import with_period
from onlyif.english.quantities import YEAR_DAYS, Quantity

_MINUS = r"(?<![^\s(:=])[-−–]|\b(?:minus|negative) "
_FIGURE = re.compile(
    rf"(?P<date>{DATE})|(?P<clock>{CLOCK})"
    r"|\b(?P<recent>yesterday|today|this morning|(?<!the )last (?:night|week|month|year))\b"
    r"|\b(?P<times>once|twice)\b(?! (?:you|the|it|they|i|we|your|an? (?!day|week|month|year))\b)"
    rf"|(?P<minus>{_MINUS})?(?:(?P<sign>{SIGN}) ?(?!{DATE})(?P<inner_minus>[-−])?)?(?P<number>{NUMBER}"
    r"|\b(?:an?|the (?:last|past))(?= (?:year|month|fortnight|week|day|hour|decade)\b)"
    r"|\ba couple of\b)(?P<inner>\+| or (?:more|fewer|less)(?= (?!than)\w))?",
    re.IGNORECASE,
)
_RECENT = {"yesterday": (1, 1), "night": (0, 1), "week": (1, 13), "month": (1, 61), "year": (1, 730)}
_BEFORE_A_YEAR = re.compile(r"(?i)\b(?:in|since|before|after|from|until|by|during|between|born|year) $")
_MARK = re.compile(r"(?-i: ([A-Z]{3})\b)|m\b")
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
_SMALL_WORD = re.compile(rf" (?:{_NOT_A_NOUN})\b", re.IGNORECASE)
_NOUN = re.compile(rf" (?!(?:{_NOT_A_NOUN})\b)[a-z][a-z-]+", re.IGNORECASE)


@lru_cache(maxsize=4096)
def find_quantities(text: str, today: date | None = None) -> tuple[Quantity, ...]:
    """Without `today`, a date such as "last March" is passed over."""
    text, found = re.sub(r"\s", " ", text), list[Quantity]()
    for figure in _figures(text, today):
        if found and figure.start < found[-1].end:
            continue  # the "a year" of "£100 a year"
        quantity = with_bound(with_period(figure, text), text)
        if text[quantity.end : quantity.end + 1].isalpha():
            continue  # "3rd", "5x"
        if found and (whole := joined(found[-1], quantity, text)):
            found[-1] = whole
        else:
            found.append(quantity)
    return tuple(found)


def has_unread_figure(text: str, start: int, end: int, today: date | None = None) -> bool:
    """Whether that stretch has digits that are part of no quantity, nor of a word such as "21st" or "30s"."""
    read = [range(each.start, each.end) for each in find_quantities(text, today)]
    read += [range(*each.span()) for each in re.finditer(r"(?<![\w.,£$€])[0-9]+(?:s|st|nd|rd|th)\b", text)]
    return any(text[n].isnumeric() and not any(n in each for each in read) for n in range(start, end))


def _figures(text: str, today: date | None) -> Iterator[Quantity]:
    for match in _FIGURE.finditer(text):
        start, before = match.start(), text[max(match.start() - 30, 0) : match.start()]
        if quantity := _figure(match, before, today):
            end = quantity.end or match.end()
            figure = quantity.figure if quantity.end else (start, end)
            yield replace(quantity, start=start, end=end, figure=figure)


def _figure(match: re.Match[str], before: str, today: date | None) -> Quantity | None:
    if match["date"]:
        return read_date(match[0], today)
    if match["clock"]:
        return read_clock(match[0])
    if match["recent"]:
        return Quantity("duration", *_RECENT.get(match[0].lower().split()[-1], (0, 0)), unit="days")
    if match["times"]:
        times = 1 if match[0].lower() == "once" else 2
        return Quantity("count", times, times, unit="times", written="times")
    quantity = _amount(match, before)
    if not quantity or quantity.kind not in ("number", "count"):
        return quantity
    counts_things = re.match(r" (?!was|is|has|as)[a-z]+s\b", match.string[match.end() :])
    if re.fullmatch(YEAR, match[0]) and _BEFORE_A_YEAR.search(before) and not counts_things:
        return read_date(match[0])
    return None if _LABEL.search(before) or match.string.startswith(" of the", match.end()) else quantity


def _amount(match: re.Match[str], before: str) -> Quantity | None:
    text, words, end = match.string, match["number"].lower(), match.end()
    is_one = words in ("a", "an", "the last", "the past")
    low = high = Fraction(1) if is_one else number_value(words)
    low, high = (Fraction(2), Fraction(3)) if words == "a couple of" else (low, high)
    if low is None or high is None:
        return None
    measure, written, sign = Measure("number", ""), "", match["sign"] or ""
    unit = None if _SMALL_WORD.match(text, end) else unit_after(text, end)
    if sign and not (unit and sign.isalpha()):  # in "MOT 3 years", the capitals are no currency
        if mark := _MARK.match(text, end):
            sign, end = mark[1] or sign, mark.end()
        measure = Measure("money", currency(sign), 10**6 if mark and not mark[1] else 1)
        written = measure.unit
    elif unit:
        measure, written, end = unit[0], unit[1]["name"], unit[1].end()
    elif 0 < low < 1 and not words.startswith(("0", ".")) and " of " in text[match.start() : end + 4]:
        measure, written = Measure("percent", "", 100), "%"
    if measure.kind == "money" and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", words) and measure.size == 1:
        low, high = high * 1000 if words.endswith("00") else low, high * 1000  # the point may mark thousands
    if match["minus"] or match["inner_minus"]:
        low, high = -high, -low
    low, high = (each * measure.size + measure.zero for each in (low, high))
    quantity = Quantity(measure.kind, low, high, unit=measure.unit, written=written)
    quantity = replace(quantity, end=end, figure=(match.start(), end))
    old = _OLD.match(text, end)
    if quantity.kind in ("duration", "number") and (old or _AGED.search(before)):
        years = 1 / YEAR_DAYS if quantity.kind == "duration" else Fraction(1)
        quantity = replace(
            quantity.scaled(years, years), kind="age", unit="", written=f"{written or 'years'} old"
        )
        quantity = replace(quantity, end=old.end() if old else end)
    elif quantity.kind == "number" and (noun := _NOUN.match(text, end)):
        quantity = replace(quantity, kind="count", unit=noun[0].strip().lower(), written=noun[0].strip())
    if match["inner"]:
        return compared(quantity, ">=" if match["inner"].endswith(("+", "more")) else "<=")
    return quantity
