"""A sum or a test with its figures filled in, for a person who does not read code."""

import re
from functools import lru_cache

_DATE = r"\d{4}-\d\d-\d\d"
_OF_DATES = {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
_CALL_OR_TEST = re.compile(r"(?:s|ceil|floor)\(|[<>=]")
_SIGNS = {"<=": "≤", ">=": "≥", "==": "is", "!=": "is not"}


def is_code(text: str) -> bool:
    """It runs over a list, or looks something up."""
    return " for " in text or "key=" in text or "[" in text


def working_in_words(working: str) -> str:
    """Without a formula that runs over a list. Empty where the rest would only repeat the amount."""
    *stages, amount = working.split(" = ")
    if not (is_code(working) or _CALL_OR_TEST.search(" ".join(stages))):  # as for each row of a long list
        return working.removesuffix(amount).replace("_", " ") + amount
    plain = [each for each in stages if not is_code(each)]
    if plain != stages and not any(" " in each for each in plain):
        return ""
    return " = ".join([*map(sum_in_words, plain), amount])


@lru_cache(maxsize=256)
def sum_in_words(text: str) -> str:
    if not _CALL_OR_TEST.search(text):
        return text.replace("_", " ")
    text = re.sub(r"\b((?:working_)?day|week|month|year)s\(([\w.-]+)\)", _period, text)
    text = re.sub(r"\bceil\(", "round up(", re.sub(r"\bfloor\(", "round down(", text))
    text = re.sub(rf"(?<=\({_DATE}\) )[<>]=?(?= )", lambda found: _OF_DATES[found[0]], text)
    text = re.sub(r" \(([^()]+)\) == \1(?=$| and )", r" is \1", text)
    return re.sub(r"(?<= )[<>=!]=(?= )", lambda found: _SIGNS[found[0]], text).replace("_", " ")


def _period(found: re.Match[str]) -> str:
    return f"{found[2]} {found[1]}{'' if found[2] == '1' else 's'}"
