"""Rewrites everyday ways of speaking of oneself into the plain forms that the rest of the grammar reads."""

import re

from onlyif.engines.local.grammar.words import expand

_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_SHIFTS = {
    r"^neither (my \w+) nor I\b": r"no \1 or I",
    r"^none of (?:my|our|the) ": "no ",
    r"\bneither\b(.*)\bnor\b": r"not\1or",
    r",? nor (?:am I |do I )?": " or ",
    r"^(I|we) (?:(?:am|are|was|were) (?:unable|not able)|forgot|neglected|refused|have yet"
    r"|still (?:need|have)) to ": r"\1 do not ",
    r"^(I|we) (?:was|were|have been|got) (?:denied|refused|turned down for) ": r"\1 do not get ",
    r"^(I|we) lack ": r"\1 do not have ",
    r"^(I|we) (?:moved (?:out of|away from)|used to live in) "
    r"(.+?)(?: \w+ \w+ ago| last \w+)?$": r"\1 do not live in \2",
    r"^(I|we) (?:have )?(?:just |recently )?(?:moved|relocated|emigrated) to "
    r"(?=(?-i:(?:the )?[A-Z]))": r"\1 live in ",
    r" said no\b": " refused",
    r" said yes\b": " agreed",
    r"(?<=\bam )a teenager$": "aged between 13 and 19",
    r"\ba newborn(?: baby)?$": "a child aged under 1",
    r"\b(started|joined)( \w+)? last (week|month)$": r"\1\2 less than 2 \3s ago",
    r"^I am childless\b": "I do not have children",
    r"^I am uninsured\b": "I do not have insurance",
    r"^I am (?:currently )?(?:unemployed|out of work)$": "I do not work",
    r"^I am a widow(?:er)?\b": "my partner has died",
    r"^I (?:just |recently )?(?:celebrated|had) my ([0-9]+)\w\w birthday\b.*": r"I am \1",
}
_EMPHASIS = re.compile(
    r" (?:whatsoever|at all|anywhere(?! else)|in my (?:entire |whole )?life|any (?:kind|sort|type) of)\b"
)


def plainly(clause: str) -> str:
    clause = expand(clause).rstrip(".")
    for pattern, plain in _SHIFTS.items():
        clause = re.sub(pattern, plain, clause, flags=re.IGNORECASE)
    clause = re.sub(
        rf"\bin (?:my|his|her) (?:early |mid |late )?({'|'.join(_DECADES)}|[2-9]0s)\b", _ages, clause
    )
    return _EMPHASIS.sub("", clause) if re.search(r"\b(?:not|never|no)\b", clause) else clause


def _ages(decade: re.Match[str]) -> str:
    first = 10 * (_DECADES.index(decade[1]) + 2 if decade[1] in _DECADES else int(decade[1][0]))
    return f"aged between {first} and {first + 9}"


def spelled_out(scenario: str, condition: str) -> str:
    """With "PIP" written as the condition's "Personal Independence Payment"."""
    names = re.findall(r"((?:[A-Z][\w'’]+ (?:and |of )?){2,})\(([A-Z]{2,6})\)", condition)
    for name, short in names:
        if name.strip() not in scenario:
            scenario = re.sub(rf"\b{short}\b", name.strip(), scenario)
    return scenario
