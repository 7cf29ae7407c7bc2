"""Exact numbers: rounding them, and writing them with their unit."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, Self

Number = int | Fraction

MOST_PLACES = 30
PLACES_OF_A_RECURRING_DECIMAL = 10
PLACES_SHOWN = 4
_SIGN = re.compile(r"[A-Z]{0,3}[£$€¥₹₩₦₱₽₺₪฿]")
_CODES = {"£": "GBP", "$": "USD", "US$": "USD", "€": "EUR", "¥": "JPY", "JP¥": "JPY", "₩": "KRW", "₹": "INR"}


class Converted(Fraction):
    """A figure that was given in another unit.

    Where the document says "50 lbs / 23 kgs", it is on the same side of 50 as it was of 23. So is a sum of
    such figures, as when three sides in centimetres are held against a limit in inches.
    """

    given: Fraction
    ratio: Fraction
    pairs: Sequence[tuple[Fraction, Fraction]]

    @classmethod
    def of(cls, given: Fraction, ratio: Fraction, pairs: Sequence[tuple[Fraction, Fraction]]) -> Self:
        exact = given * ratio
        for theirs, ours in sorted(pairs, key=lambda pair: -abs(pair[0] - given)):
            if (given > theirs, given < theirs) != (exact > ours, exact < ours):
                exact = given * ours / theirs
        made = cls(exact)
        made.given, made.ratio, made.pairs = given, ratio, pairs
        return made

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Converted) and other.ratio == self.ratio:
            return self.of(self.given + other.given, self.ratio, self.pairs)
        return super().__add__(other)


def rounded(value: Number, places: int = 0) -> Number:
    """Halves go away from zero."""
    if isinstance(value, int) and places >= 0:
        return value
    above, below, scale = value.numerator, value.denominator, 10 ** abs(places)
    above, below = (above * scale, below) if places >= 0 else (above, below * scale)
    steps = (2 * abs(above) + below) // (2 * below) * (1 if above >= 0 else -1)
    return Fraction(steps, scale) if places >= 0 else Fraction(steps * scale)


def number_text(value: Number, places: int = 6, thousands: str = ",") -> str:
    """With no trailing zeros."""
    above, below = value.as_integer_ratio()
    if below == 1:
        return format(above, thousands)
    scale = 10**places
    whole, rest = divmod((abs(above) * scale * 2 + below) // (2 * below), scale)
    sign = "-" if above < 0 and (whole or rest) else ""
    if not rest:
        return sign + format(whole, thousands)
    return f"{sign}{format(whole, thousands)}.{str(rest).zfill(places).rstrip('0')}"


def exact_text(value: Number) -> str:
    ends = 10**MOST_PLACES % value.denominator == 0
    return number_text(value, MOST_PLACES if ends else PLACES_OF_A_RECURRING_DECIMAL, thousands="")


def currency_in(unit: str) -> str | None:
    """The sign or ISO 4217 code that the unit opens with."""
    first = re.split(r"[ /]", unit.strip())[0]
    return first if _SIGN.fullmatch(first) or _places_of(first) is not None else None


@lru_cache(maxsize=256)
def _places_of(code: str) -> int | None:
    if not re.fullmatch(r"[A-Z]{3}", code):
        return None
    from iso4217 import Currency  # it parses its table as it loads

    try:
        return Currency(code).exponent
    except ValueError:
        return None


@lru_cache(maxsize=256)
def decimals_of(unit: str) -> int | None:
    """None where it is no money."""
    if (currency := currency_in(unit)) is None:
        return None
    places = None if currency in ("£", "$", "€") else _places_of(_CODES.get(currency, currency))
    return 2 if places is None else places


def as_amount(value: Number, unit: str, *, is_final: bool = True) -> str:
    """Money is rounded only in a final answer, so a step of the working may show parts of a penny."""
    if (places := decimals_of(unit)) is None:
        space = "" if unit[:1] in ("", "%") else " "
        return f"{number_text(value, PLACES_SHOWN)}{space}{unit}"
    whole, _, part = number_text(value, places if is_final else PLACES_SHOWN).partition(".")
    digits = f"{whole}.{part.ljust(places, '0')}" if part else whole
    if not (sign := _SIGN.match(unit)):
        return f"{digits} {unit}"
    return f"{'-' if digits.startswith('-') else ''}{sign[0]}{digits.lstrip('-')}{unit[sign.end() :]}"
