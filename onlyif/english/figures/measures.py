"""The unit that follows a number, and the currency that stands beside it."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from onlyif.english.quantities import YEAR_DAYS, Kind
from onlyif.rules.amounts import currency_in

SIGN = r"(?-i:(?:\b[A-Z]{1,3})?[£$€¥₹₩₦₱₽₺₪฿]|\b(?:[A-Z]{3}|Rs\.?|kr)(?= ?[0-9]))"
_SAME_CURRENCY = {"GBP": "£", "USD": "$", "US$": "$", "EUR": "€"}


class Measure(NamedTuple):
    kind: Kind
    unit: str
    size: Fraction | int = 1
    zero: Fraction | int = 0


# The calendar and money, which pint does not treat as people do.
_OWN = {
    r"%|per ?cent": Measure("percent", ""),
    r"decades?": Measure("duration", "months", YEAR_DAYS * 10),
    r"years?|yrs?": Measure("duration", "months", YEAR_DAYS),
    r"months?|mths?|mos?": Measure("duration", "months", YEAR_DAYS / 12),
    r"fortnights?": Measure("duration", "days", 14),
    r"weeks?|wks?": Measure("duration", "days", 7),
    r"(?:working|business) days?": Measure("duration", "working days"),
    r"days?|nights?": Measure("duration", "days"),
    r"hours?|hrs?|h": Measure("duration", "days", Fraction(1, 24)),
    r"minutes?|mins?": Measure("duration", "days", Fraction(1, 1440)),
    r"pounds?|quid|gbp|£": Measure("money", "£"),
    r"p|pence": Measure("money", "£", Fraction(1, 100)),
    r"dollars?|bucks|usd|\$": Measure("money", "$"),
    r"cents?": Measure("money", "$", Fraction(1, 100)),
    r"euros?|eur|€": Measure("money", "€"),
}
_FILLER = r"(?:(?:full|whole|consecutive|continuous|complete|calendar|qualifying|tax) )?"
_UNIT = re.compile(
    rf"[ -]?{_FILLER}(?P<name>(?:(?:working|business|square|sq\.?|cubic) |per (?=cent\b))?[a-z]+\b"
    rf"(?:(?<=degrees) (?:celsius|fahrenheit|c|f)\b)?|° ?[cf]\b|[%£$€](?! ?[0-9])|(?<=[0-9])['’\"”])['’]?",
    re.IGNORECASE,
)
_ORDINAL = re.compile(r"(?<=1)st\b(?! ?[0-9])")  # the 21st, and not 21 stone
# Left to itself, pint takes "am" for an attometre and "bags" for a weight.
_EVERYDAY = {"meter", "inch", "foot", "yard", "mile", "acre", "hectare", "liter", "gram", "metric_ton"}
_EVERYDAY |= {"ounce", "pound", "stone", "mile_per_hour", "kilometer_per_hour", "knot", "watt", "byte"}
_EVERYDAY |= {"watt_hour", "degree_Celsius", "degree_Fahrenheit"}
_PREFIXES = {"", "milli", "centi", "kilo"}  # "5 ML" is no megalitre
_LARGE_PREFIXES = _PREFIXES | {"mega", "giga", "tera"}
_SPELLINGS = {"kilo": "kg", "kilos": "kg", "kgs": "kg", "st": "stone", "'": "ft", "’": "ft", '"': "inch"}
_SPELLINGS |= {"”": "inch", "c": "degC", "celsius": "degC", "f": "degF", "fahrenheit": "degF", "in": ""}


def currency(sign: str) -> str:
    return _SAME_CURRENCY.get(sign, sign)


def unit_after(text: str, position: int) -> tuple[Measure, re.Match[str]] | None:
    found = None if _ORDINAL.match(text, position) else _UNIT.match(text, position)
    return (measure, found) if found and (measure := measure_named(found["name"])) else None


@lru_cache(maxsize=4096)
def measure_named(name: str) -> Measure | None:
    if own := next((each for names, each in _OWN.items() if re.fullmatch(names, name, re.IGNORECASE)), None):
        return own
    if name.isupper() and currency_in(name) == name:
        return Measure("money", currency(name))
    opening, _, word = name.replace("°", "").strip().rpartition(" ")
    if opening.lower() in ("working", "business"):
        return measure_named(word)
    word = _SPELLINGS.get(word.lower(), word)
    named = (
        prefix + unit
        for spelling in dict.fromkeys((word, word.lower()))
        for prefix, unit, _ in (_registry().parse_unit_name(spelling) if word.isalpha() else ())
        if unit in _EVERYDAY
        and prefix in (_LARGE_PREFIXES if unit.startswith(("watt", "byte")) else _PREFIXES)
    )
    if not (unit := next(named, None)):
        return None
    power = {"sq": 2, "cu": 3}.get(opening[:2].lower(), 1)
    zero, one = (_registry().Quantity(Decimal(n), unit).to_root_units() for n in (0, 1))
    start, step = (Fraction(each.magnitude).limit_denominator(10**12) for each in (zero, one))
    return Measure("measure", str(one.units**power), (step - start) ** power, start)


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # slow to load, and most rules have no measure

    return UnitRegistry(non_int_type=Decimal)
