"""What a figure is for each of: "a week", "pcm", "every 4 weeks", "per night"."""

import re
from dataclasses import replace
from fractions import Fraction

from onlyif.english.figures.numbers import NUMBER, number_value
from onlyif.english.quantities import Quantity

_NAMES = {
    "hour": "hours?|hr|h",
    "day": "days?|diem",
    "night": "nights?",
    "week": "weeks?|wk|w",
    "fortnight": "fortnight",
    "month": "(?:calendar )?months?|mth|mo|cm|m",
    "quarter": "quarter",
    "year": "years?|annum|yr|y|a",
}
_PER = re.compile(
    rf"(?:(?P<skipped>(?:\s+[a-z]+){{0,2}}?)"
    rf"(?:\s+(?:an?|per|each|every(?: (?P<count>other|{NUMBER}))?) |\s?/\s?)"
    rf"|\s?p[./]?)(?P<name>{'|'.join(_NAMES.values())})\b(?:(?<=\.\w)\.)?"
    r"|(?:\s+(?:per|for each|for every) |/)(?P<other>[a-z]+)\b",
    re.IGNORECASE,
)
_NEARBY = re.compile(
    r"\b(?P<bi>bi-?|semi-?)?(?P<name>(?:hour|dai|week|fortnight|month|quarter|year)(?=ly\b)|annual)"
    r"|\b(?:each|every) (?P<opening>day|week|month|year)\b(?=.*\0)",
    re.IGNORECASE,
)


def with_period(quantity: Quantity, text: str) -> Quantity:
    if quantity.kind in ("date", "time", "age") or quantity.per:
        return quantity
    per = _PER.match(text, quantity.end)
    if per and not re.search(r"\b(?:for(?! e)|than|over|least|within|and|but)\b", per[0]):
        names = (name for name, forms in _NAMES.items() if re.fullmatch(forms, per["name"] or "", re.I))
        if not (count := number_value((per["count"] or "1").lower().replace("other", "2"))):
            return quantity
        share = 1 / count
        name = next(names, None) or per["other"].lower()
        return replace(quantity.scaled(share, share), per=name, end=per.end(), skipped=per["skipped"] or "")
    before = re.split(r"[;.] |(?<!ly), | and | but ", text[max(quantity.start - 50, 0) : quantity.start])[-1]
    if not (nearby := _NEARBY.search(f"{before}\0{text[quantity.start : quantity.end + 14]}")):
        return quantity
    name = (nearby["name"] or nearby["opening"]).lower().replace("dai", "day").replace("annual", "year")
    if quantity.kind == "duration" and name != "week":
        return quantity  # "25 days of annual leave"
    # "Biweekly" is every two weeks to some, and twice a week to others.
    return replace(quantity.scaled(Fraction(1, 2), Fraction(2)) if nearby["bi"] else quantity, per=name)
