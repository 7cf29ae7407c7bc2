"""Rewrites a typed number's notation into the plain kind that `figures` reads."""

import re
from decimal import Decimal
from fractions import Fraction

from onlyif.english import doubts
from onlyif.english.doubts import Unread
from onlyif.english.figures import find_quantities
from onlyif.english.quantities import Quantity
from onlyif.rules.amounts import decimals_of

BARE = re.compile(r"-?[0-9]{1,16}(?:\.[0-9]{1,400})?")
_PLAIN = re.compile(r"-?[1-9][0-9]{0,14}(?:\.[0-9]{1,2})?|0")
_START, _END = r"(?<![0-9.,])", r"(?![.,]?[0-9])"
_POINT_AND_THREE = re.compile(rf"{_START}([1-9][0-9]{{0,2}})\.([0-9]{{3}}){_END}")
_SCALED = re.compile(r"(?i) ?(?:k|m|mn|mil|bn|thousand|[mb]illion)\b")
_ODD_COMMA = re.compile(rf"{_START}(?:[1-9][0-9]{{3,}},[0-9]{{3}}|[1-9][0-9]*,[0-9]{{4,}}){_END}")
_EXPONENT = re.compile(r"(?i)-?[0-9]{1,15}(?:[.,][0-9]{1,20})?e[-+]?0?[0-9]{1,2}")
_GROUPED = re.compile(rf"{_START}[1-9][0-9]{{0,2}}(['’ ])[0-9]{{3}}(?:\1[0-9]{{3}})*(?:[.,][0-9]+)?(?![0-9])")
_BRACKETS = re.compile(r"([^\d()-]{0,4})\(([^-()]*[0-9][^-()]*)\)([^\d()-]*)")
_MARKS = str.maketrans("−－．％º", "--.%°", "\u200b\u200e\u200f\ufeff") | str.maketrans(
    {"℃": "°C", "℉": "°F"}
)
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in {
        r"^\+(?=[^-+ ])": "",
        r"^–": "-",
        r"(?<=[0-9])[.,][-–—]{1,2}(?=$| [^0-9])": "",  # "5000.-" has no cents
        r"^(-?[^\w\s.,]?),(?=[0-9])": r"\g<1>0.",
        rf"{_START}0+,(?=[0-9]+{_END})": "0.",
        rf"{_START}([0-9]+),(?=[0-9]{{1,2}}{_END})": r"\1.",
        r"\b([A-Z]{3})(?=-?[0-9])": r"\1 ",
        r"(?<=[0-9]k)[-–](?=.?[0-9])": " to ",
        r"(?i)(?<= )(hour|week|fortnight|month|quarter|year)ly$": r"a \1",
        r"(?i)(?<= )annually$": "a year",
    }.items()
]


def plain_number(words: str) -> int | Fraction | None:
    """One that has a single meaning, whatever its unit."""
    if not _PLAIN.fullmatch(words):
        return None
    whole, _, part = words.partition(".")
    return Fraction(int(whole + part), 10 ** len(part)) if part.strip("0") else int(whole)


def in_plain_notation(words: str, unit: str, like: Quantity | None) -> str:
    """`like` is one of the unit. Raises `Unread` for notation that has two meanings."""
    kind, words = like.kind if like else "number", words.translate(_MARKS)
    if _EXPONENT.fullmatch(words):
        return format(Decimal(words.replace(",", ".")).normalize(), "f")
    # Around what is seldom negative, such as a weight, brackets may mark a guess.
    if (kind in ("money", "percent", "number") or unit.startswith("°")) and (
        found := _BRACKETS.fullmatch(words)
    ):
        words = f"-{''.join(found.groups())}"
    words = _GROUPED.sub(lambda found: found[0].replace(found[1], "").replace(",", "."), words)
    for pattern, plain in _REWRITES:
        words = pattern.sub(plain, words)
    if _ODD_COMMA.search(words):
        raise Unread(doubts.COMMA)
    if re.fullmatch(r"[0-9]+/[0-9]+", words) and (kind in ("count", "percent", "age") or words[-1] == "0"):
        raise Unread(doubts.SLASH)
    if like and kind == "money":
        if decimals_of(unit) == 3:  # so that its point is not taken to mark thousands
            words = _POINT_AND_THREE.sub(r"\g<0>0", words)
        words = re.sub(r"(?<=[0-9])M\b", "m", words)
        return re.sub(rf"(?i)\b{unit[:3]}\b", unit[:3], words) if re.match(r"[A-Z]{3}\b", unit) else words
    if like and kind == "measure":
        # A 5k run is 5 km, and a 5m drive is 5 miles.
        letters = "km" if like.written.startswith("mi") else "k"
        if like.unit == "meter" and re.search(rf"(?i)[0-9] ?[{letters}]$", words):
            raise Unread(doubts.SHORT_UNIT)
        return re.sub(r"(?<=[0-9]) ?(?:°|degrees)$", unit, words) if unit.startswith("°") else words
    return words


def may_mark_thousands(words: str, like: Quantity | None) -> re.Match[str] | None:
    """Most money has two decimals, so the point of "1.500" may be a continental one."""
    if not (found := _POINT_AND_THREE.search(words)) or _SCALED.match(words, found.end()):
        return None
    return found if any(each and each.kind == "money" for each in (like, *find_quantities(words))) else None
