"""What code alone can tell from a person's reply to a question."""

import re
from typing import NamedTuple

from onlyif.english.figures import find_quantities
from onlyif.english.quantities import meets

_UNSURE = re.compile(
    r"(?:(?:sorry|no),? )?(?:i )?(?:(?:do ?n[o']?t|do not) (?:know|remember)|can't (?:say|remember)"
    r"|(?:am |'m |i'm )?(?:not sure|unsure)|(?:have )?no idea|dunno|idk|unknown|maybe|skip|pass|\?|)[.!]*"
)
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|have|has|will|can)"
_PRONOUN = r"(?:i|we|it|he|she|they)"
_YES = rf"yes|y|yeah|yep|yup|true|correct|sure|of course|that's right|{_PRONOUN} {_AUXILIARY}"
_NO = (
    rf"no|n|nope|false|never|not (?:yet|at all)|{_PRONOUN}(?: {_AUXILIARY}(?:n'?t| not)|'(?:m|re|s) not"
    rf"| won't| can't)"
)
_SHORT = rf"(?:(?P<yes>{_YES})|{_NO})"
# "No one approved it" and "I have a dog" open with the same words, but run on.
_OPENING = re.compile(rf"{_SHORT}(?:[.!]*$|[,.;:!] *| [-–] |(?:(?<=yes)|(?<=no)) (?=(?:i|we|it|my|but)\b))")
_DOUBT = re.compile(
    r"\b(?:not sure|i think|maybe|perhaps|probably|possibly|(?:don'?t|do not) know|unless)\b|\?"
)
_FILLER = re.compile(r"(?:\b(?:for|since|only|just|on|in|old|now|ago|i am|i'm|it is|it's)\b|[\s.,!])*")


class Reply(NamedTuple):
    holds: bool | None
    """What it says of the condition that was asked about."""
    rest: str = ""
    """The words that a model must read."""


def is_unsure(words: str) -> bool:
    return bool(_UNSURE.fullmatch(_lowered(words)))


def bare_value(words: str) -> str:
    """ "34", from "I'm 34 now."."""
    return re.sub(
        r"(?i)^(?:(?:i am|i['’]?m|it is|it['’]s|for|since|on|in|only) )+|(?: now| ago)?[.!]*$", "", words
    )


def count_in(words: str) -> int | None:
    """Of a reply to "How many are there?"."""
    if _lowered(words).strip(".!") == "none" or read_reply(words, "") == (False, ""):
        return 0
    figures = find_quantities(bare := bare_value(words))
    if (
        len(figures) != 1
        or figures[0].kind not in ("number", "count")
        or figures[0].start
        or figures[0].low != figures[0].high
    ):
        return None
    is_bare = bare[figures[0].end :].strip() in ("", figures[0].written)
    return int(figures[0].low) if is_bare and figures[0].low >= 0 and figures[0].low % 1 == 0 else None


def read_reply(words: str, condition: str) -> Reply:
    words = words.strip()
    if is_unsure(words):
        return Reply(None)
    if not (opening := _OPENING.match(_lowered(words))):
        holds = _bare_figure(words, condition)
        return Reply(holds, words if holds is None else "")
    holds, rest = bool(opening["yes"]), words[opening.end() :]
    if _DOUBT.search(_lowered(rest)):
        return Reply(None, rest)
    echo = re.fullmatch(rf"{_SHORT}[.!]*", _lowered(rest))
    second = bool(echo["yes"]) if echo else _bare_figure(rest, condition)
    if second is None:
        return Reply(holds, rest)
    return Reply(holds if second == holds else None)


def _lowered(words: str) -> str:
    """Of the same length, so that offsets carry over."""
    return "".join(each.lower() if each.isascii() else "'" if each == "’" else each for each in words.strip())


def _bare_figure(words: str, condition: str) -> bool | None:
    """ "8 months", said of "at least 6 months"."""
    figures, limits = find_quantities(words), [each for each in find_quantities(condition) if each.bounded]
    if (
        len(figures) != 1
        or len(limits) != 1
        or re.search(r"\b(?:and|or|not|unless)\b", _around(condition, limits[0].start, limits[0].end))
    ):
        return None
    is_bare = _FILLER.fullmatch(_lowered(_around(words, figures[0].start, figures[0].end)))
    return meets(figures[0], limits[0]) if is_bare else None


def _around(text: str, start: int, end: int) -> str:
    return f"{text[:start]} {text[end:]}"
