"""Numbers in digits, fractions and words."""

import re
import unicodedata
from fractions import Fraction

from text_to_num import text2num

_SCALES = {"dozen": 12, "hundred": 100, "k": 10**3, "grand": 10**3, "thousand": 10**3, "lakh": 10**5}
_SCALES |= {"m": 10**6, "mn": 10**6, "mil": 10**6, "million": 10**6, "bn": 10**9, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

_WORD = (
    r"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
)
_POWER = r"(?:hundred|thousand|million|billion)\b"
_SCALE = rf"(?:{_POWER}|(?:dozen|grand|lakh)\b)"
_IN_WORDS = rf"(?:{_WORD}|an?(?= {_POWER}))(?:[ -](?:{_WORD}|{_POWER})|(?<=[rn][en]d) and {_WORD}){{0,8}}"
_DIGITS = r"[0-9]{1,3}(?: [0-9]{3}){1,4}(?![0-9-])(?:[.,][0-9]{1,2})?|[0-9]{1,15}(?:[.,][0-9]{1,6}){0,5}"
_FRACTION = r"[1-9]/[1-9]0?(?![0-9/])|[¼-¾⅓-⅞]"
_PART = rf"(?:(?:an?|{_WORD})[ -](?:{'|'.join(_PARTS)})s?|half)\b"
NUMBER = (
    rf"(?:(?<![\w./])(?:{_FRACTION})|\b{_PART}(?= of | an? )(?:(?: of)? an?(?= ))?"
    rf"|(?:(?<![\w.])(?:{_DIGITS}|\.[0-9]+)(?![0-9])(?: ?(?:{_FRACTION}))?|\b{_IN_WORDS})(?: and {_PART})?"
    rf"|\ban?(?= {_SCALE}))(?:(?:k|bn|mn|mil)\b| ?{_SCALE})?"
)
_TOKEN = re.compile(
    rf"(?P<fraction>{_FRACTION})|(?P<part>{_PART})(?:(?: of)? an?\b)?|(?P<digits>{_DIGITS}|\.[0-9]+)"
    rf"|(?P<words>\b{_IN_WORDS})|(?P<scale>{'|'.join(sorted(_SCALES, key=len, reverse=True))})"
)


def number_value(text: str) -> Fraction | None:
    """Of text that `NUMBER` matches. None where it is no one number, as "nineteen eighty" or "1,2,3"."""
    values: list[Fraction] = []
    try:
        for token in _TOKEN.finditer(text.lower()):
            if token["scale"]:
                values = [(sum(values, Fraction(0)) if values else Fraction(1)) * _SCALES[token[0]]]
            else:
                values.append(_value(token))
    except ValueError:
        return None
    return sum(values, Fraction(0)) if values else None


def numbers_in(text: str) -> set[Fraction]:
    return {
        value for each in re.findall(NUMBER, text, re.IGNORECASE) if (value := number_value(each)) is not None
    }


def _value(token: re.Match[str]) -> Fraction:
    if token["fraction"]:
        return Fraction(unicodedata.normalize("NFKC", token[0]).replace("⁄", "/"))
    if token["part"]:
        *count, part = re.split("[ -]", token["part"])
        return Fraction(_in_words(count[0]) if count else 1, _PARTS[part.rstrip("s")])
    if token["words"]:
        return Fraction(_in_words(token[0]))
    # A comma is the decimal mark unless three digits follow it. No thousands follow a nought.
    if not (
        found := re.fullmatch(r"([0-9]*)(?:\.([0-9]+))", token[0])
        or re.fullmatch(r"(0+),([0-9]+)", token[0])
        or re.fullmatch(r"([0-9]+(?:(?:[, ][0-9]{2,3})*[, ][0-9]{3})?)(?:[.,]([0-9]+))?", token[0])
        or re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]{3})+)(?:,([0-9]+))?", token[0])
    ):
        raise ValueError(token[0])
    return Fraction(f"{re.sub('[., ]', '', found[1]) or 0}.{found[2] or 0}")


def _in_words(words: str) -> int:
    # Some machines get version 2 of text2num, which reads neither "a hundred and one" nor "one-hundred".
    plain = re.sub(" and |-", " ", words)
    return int(text2num(re.sub(r"^an?\b", "one", plain), "en"))
