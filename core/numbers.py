"""Numbers and dates as people write them."""

import calendar
import re
from datetime import date
from fractions import Fraction

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * n for n, word in enumerate(_TENS.split())
}
SCALES = {"dozen": 12, "hundred": 100, "k": 10**3, "grand": 10**3, "thousand": 10**3}
SCALES |= {"m": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}

_WORD = "|".join(sorted(WORDS, key=len, reverse=True))
_SCALE = "dozen|hundred|grand|thousand|million|billion"
_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]{1,6})?(?![0-9])"
NUMBER = (
    rf"(?:(?<![\w.]){_DIGITS}(?:k\b|bn\b|\s(?:{_SCALE})\b| ?½| 1/2)?"
    rf"|\b(?:{_WORD}|an?(?= (?:{_SCALE})\b))\b"
    rf"(?:[ -](?:{_WORD}|{_SCALE})\b|(?:(?<=hundred)|(?<=thousand)) and (?:{_WORD})\b){{0,8}})"
    r"(?: and a half)?"
)


def number_value(text: str) -> Fraction:
    total = current = Fraction(0)
    text = re.sub(r"½| 1/2| and a half", " half", text.lower().replace(",", ""))
    for token in re.findall(r"[0-9.]+|[a-z]+", text):
        if token in SCALES:
            current = (current or Fraction(1)) * SCALES[token]
            if SCALES[token] >= 1000:
                total, current = total + current, Fraction(0)
        elif token[0].isdigit():
            current += Fraction(token)
        else:
            current += Fraction(1, 2) if token == "half" else WORDS.get(token, 0)
    return total + current


_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(rf"{name[:3]}(?:{name[3:]}|\.)?" for name in _MONTHS.split()) + r"|sept\.?"
_DAY = r"[0-3]?[0-9](?:st|nd|rd|th)?"
_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
DATE = (
    rf"\b(?:{_YEAR}-[01][0-9]-[0-3][0-9]|[0-3]?[0-9][/.][0-3]?[0-9][/.]{_YEAR}"
    rf"|(?:the )?{_DAY} (?:of )?(?:{_MONTH})(?:,? {_YEAR})?"
    rf"|(?:{_MONTH})(?: (?:of )?{_YEAR}| (?:the )?{_DAY}(?:,? {_YEAR})?))(?![\w%])"
)
YEAR = rf"(?<![\w£$€.,]){_YEAR}(?![\w%]|[.,][0-9])"
NO_YEAR = 4  # a leap year far from any real date


def date_range(text: str) -> tuple[date, date] | None:
    """The first and last day that a date may mean: 03/04/2024 spans both of its readings."""
    numbers = [int(digits) for digits in re.findall(r"[0-9]+", text)]
    year = next((number for number in numbers if number > 999), NO_YEAR)
    small = [number for number in numbers if number <= 999]
    month = next((n for n, name in enumerate(_MONTHS.split(), 1) if name[:3] in text.lower()), None)
    if len(small) == 2:
        readings = [(small[0], small[1])] + ([] if numbers[0] == year else [(small[1], small[0])])
    elif month:
        readings = [(month, day) for day in small or (1, calendar.monthrange(year, month)[1])]
    else:
        readings = [(1, 1), (12, 31)]
    days = [
        date(year, month, day)
        for month, day in readings
        if 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
    ]
    return (min(days), max(days)) if days else None
