"""A verdict on a limit. Code compares, and a judge only says which figure the condition is about."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import NamedTuple, Protocol

from onlyif.english.figures import find_quantities
from onlyif.english.figures.dates import MONTH, YEAR, read_date, time_between, time_since
from onlyif.english.figures.numbers import number_value
from onlyif.english.quantities import YEAR_DAYS, Quantity, comparable, meets, total
from onlyif.prompts.judge import NEGATIVE
from onlyif.retrievers.lexical import meaning
from onlyif.rules.amounts import number_text

SURE = 0.85
MOST_FIGURES = 4


class Chances(Protocol):
    @property
    def true(self) -> float: ...

    @property
    def false(self) -> float: ...


Weigh = Callable[[str, str], Chances]
"""How likely a claim is, given some words."""


class Candidate(NamedTuple):
    figure: Quantity
    text: str
    """What the person said, with any date that code has turned into a time."""
    claim: str
    """The condition, with this figure in place of its limit."""
    is_plain: bool = False
    """Whether the model's own verdict is check enough."""
    is_between: bool = False
    """The time between two dates, which outranks the time since either."""


def by_figures(
    weigh: Weigh, text: str, claim: str, limit: Quantity, today: date, guess: bool | None, words: range
) -> tuple[bool | None, bool]:
    """The verdict, and whether today's date went into it. `guess` is the model's own, from those words."""
    found = list(_candidates(text, claim, limit, today))
    found = sorted(found, key=lambda each: each.figure.start not in words)[:MOST_FIGURES]
    values = [meets(each.figure, limit) for each in found]
    if values == [guess] and guess is not None and found[0].is_plain:
        return guess, found[0].figure.by_today
    weighed = [weigh(each.text, each.claim) for each in found]
    meant = [n for n, each in enumerate(weighed) if each.true >= SURE]
    meant = [n for n in meant if found[n].is_between] or meant
    # Two incomes may both count, unless the model sees that one is past or another person's.
    parts = [
        each.figure for n, each in enumerate(found) if n in meant or not meant or weighed[n].false < SURE
    ]
    whole = (
        total([replace(each, per=each.per or parts[0].per) for each in parts])
        if len(parts) > 1 and limit.kind in ("money", "count")
        else None
    )
    verdicts = {values[n] for n in meant} or {guess if whole else None}
    verdicts |= {meets(whole, limit)} if whole else set()
    # "No taller than" names what is measured, and the claim loses that, so a length can pass for a height.
    if limit.kind == "measure":
        verdicts |= {values[n] for n, each in enumerate(found) if each.figure.start in words}
    return verdicts.pop() if len(verdicts) == 1 else None, any(found[n].figure.by_today for n in meant)


def may_be_negative(weigh: Weigh, text: str, claim: str, limits: Sequence[Quantity]) -> bool:
    """Words can put a sum below zero, as "overdrawn" does, where code sees only its digits."""
    sums = [each for each in find_quantities(text) if each.kind in ("money", "number")]
    return any(each.low > 0 for each in sums) and any(
        weigh(text, f"{claim[: limit.start]}{NEGATIVE}{claim[limit.end :]}").true >= SURE
        for limit in limits
        if limit.kind == "money"
    )


def _candidates(text: str, claim: str, limit: Quantity, today: date) -> Iterator[Candidate]:
    def with_figure(words: str) -> str:
        return f"{claim[: limit.start]}{words}{claim[limit.end :]}"

    figures = find_quantities(text, today)
    is_age = limit.kind == "age" or (
        limit.kind == "number" and claim[: limit.start].endswith((" are ", " is "))
    )
    # A sum or an age beside a date may be a past or a future one.
    is_dated = (
        (is_age or limit.kind == "money")
        and bool(re.search(rf"{MONTH}|{YEAR}", text))
        and bool(re.search(r"\b(?:is|are)\b", claim))
    )
    for figure in (_as_counted(each, text, claim) if limit.kind == "number" else each for each in figures):
        if comparable(figure, limit):
            restated = with_figure(text[figure.start : figure.end]) + " now" * is_dated
            yield Candidate(figure, text, restated, not is_dated)
    if not (is_age or (limit.kind == "duration" and not limit.per)):
        return
    days = [
        (each, day)
        for each in figures
        if each.kind == "date" and (day := read_date(text[slice(*each.figure)], today))
    ]
    days.sort(key=lambda each: each[1].low)
    like = replace(limit, kind="age") if is_age else limit
    spans = [(said, time_since(day, today, like), "ago") for said, day in days[:2]]
    if len(days) == 2 and not is_age:
        spans = [(days[1][0], time_between(days[0][1], days[1][1], like), "later"), *spans]
    for said, span, when in spans:
        if span:
            length = _roughly(span)
            opening = text[: said.start].removesuffix("on ").removesuffix("in ")
            told = f"for {length}" if said.bounded else f"{length} {when}"
            yield Candidate(
                replace(span, start=said.start),
                f"{opening}{told}{text[said.end :]}",
                with_figure(length + " old" * is_age),
                is_between=when == "later",
            )


def _roughly(span: Quantity) -> str:
    days = Fraction(span.low) * (YEAR_DAYS if span.kind == "age" else 1)
    unit, size = (
        ("years", YEAR_DAYS) if days > 730 else ("months", YEAR_DAYS / 12) if days > 90 else ("days", 1)
    )
    return f"{number_text(Fraction(days // size))} {unit}"


def _as_counted(figure: Quantity, text: str, claim: str) -> Quantity:
    """Under "Days at home: 4 or more", whose unit stands apart, "5 days a week" is just 5."""
    number, _, unit = text[slice(*figure.figure)].rpartition(" ")
    if figure.bounded or not meaning(unit) & meaning(claim) or not (value := number_value(number)):
        return figure
    return replace(figure, kind="number", low=value, high=value, unit="", per="")


def among_limits(
    weigh: Weigh,
    text: str,
    claim: str,
    limits: Sequence[Quantity],
    figures: Sequence[Quantity],
    guess: bool | None,
    reply: bool | None,
) -> bool | None:
    """For a fact with its yes or no, or a condition with several limits."""
    pairs = [(figure, limit) for figure in figures for limit in limits if comparable(figure, limit)]
    if reply is not None and any((a.low, a.high) == (b.low, b.high) for a, b in pairs):
        return guess  # the fact repeats the limit, so there is nothing to compare
    values = [meets(_denied(figure) if reply is False else figure, limit) for figure, limit in pairs]
    if guess is not None and guess in values and (not guess or False not in values or len(limits) > 1):
        return guess
    if len(pairs) != 1 or values[0] is None:
        return None
    figure, limit = pairs[0]
    restated = f"{claim[: limit.start]}{text[figure.start : figure.end]}{claim[limit.end :]}"
    affirmed = f"{text.removesuffix('No')}Yes" if reply is False else text
    return values[0] if weigh(affirmed, restated).true >= SURE else None


def _denied(figure: Quantity) -> Quantity:
    if math.isinf(figure.low) != math.isinf(figure.high):
        return figure.complement()
    return Quantity(figure.kind, -math.inf, math.inf, unit=figure.unit, per=figure.per)
