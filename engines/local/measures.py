"""Decides a condition with a figure in it: the model says what a figure is of, and code compares."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from onlyif.core.figures import find_quantities
from onlyif.core.quantities import Quantity, comparable, meets
from onlyif.engines.local.grammar.words import meaning, opposed, person_in, term
from onlyif.engines.local.statements import Statement, same_subject, subject_of
from onlyif.retrievers.embeddings import similarity

ORGANISATIONS = meaning("company club charity organisation")
SAME_THING = 0.7
RELATED = 0.4
_ATTRIBUTES = {
    "income": (
        r"earn\w*|income|salary|wages?|turnover|revenue|my pay|(?:am|get|gets|is|are) paid"
        r"|takes? home|i make|am on"
    ),
    "savings": r"sav(?:ings|ed)|capital|in the bank",
    "tenure": r"work\w*|employ\w*|service|joined|I (?:started|began)(?= +ago)|been (?:here|with|at)|tenure",
    "cost": r"costs?|price|worth|valued?|spent|spend|total|came to|comes to|paid|order",
    "notice": r"notice|in advance|ahead|before",
    "weight": r"weigh\w*",
    "distance": r"distance|away|live\w*|commute",
}
_APPLIES_TO = {
    "income": "money",
    "savings": "money",
    "cost": "money",
    "tenure": "duration",
    "notice": "duration",
    "weight": "measure",
    "distance": "measure",
}
_FILLER = frozenset(
    map(
        term,
        (
            "aged",
            "age",
            "old",
            "years",
            "ago",
            "least",
            "total",
            "annual",
            "length",
            "number",
            "per",
            "made",
            "date",
            "period",
            "amount",
        ),
    )
)


def requirement_in(claim: str) -> list[Quantity]:
    """The figures that a condition sets. "Worked for 26 weeks" means at least that."""
    found = [_as_age(each, claim) for each in find_quantities(claim)]
    bounded = [each for each in found if each.bounded]
    if bounded:
        return bounded
    if re.search(r"\b(?:turn(?:s|ed)?|reach(?:es|ed)?) (?:the )?(?:age )?(?:of )?[0-9]", claim):
        return [replace(each, kind="age" if each.kind == "number" else each.kind).or_more() for each in found]
    had = re.search(r"\b(?:have|has|had|for|completed?|gave|give)\b(?! exactly)", claim)
    return [each.or_more() if had and each.kind in ("duration", "count") else each for each in found]


def _as_age(quantity: Quantity, text: str) -> Quantity:
    before = text[: quantity.start].lower().split()[-1:]
    follows_person = before and (
        before[0] in ("am", "is", "are", "turned", "be", "both", "now", "only", "just")
        or person_in(before[0])
    )
    aged = re.search(r"\bage\b", text[: quantity.start], re.IGNORECASE)
    is_of_person = subject_of(text) != "thing" and follows_person
    return (
        replace(quantity, kind="age")
        if quantity.kind == "number" and (aged or is_of_person or not before)
        else quantity
    )


def compare_figures(claim: str, statement: Statement, entails: Callable[[str, str], float]) -> bool | None:
    """None unless the statement gives a figure for the very thing that the claim limits."""
    outcomes = []
    for required in requirement_in(claim):
        stated = [_as_age(each, statement.claim) for each in find_quantities(statement.claim)]
        values = [
            _meets(each, required, statement)
            for each in stated
            if comparable(each, required) and _same_thing(claim, required, statement, each, entails)
        ]
        outcomes.append(True if True in values else False if values and None not in values else None)
    return False if False in outcomes else True if outcomes and all(outcomes) else None


def _meets(stated: Quantity, required: Quantity, statement: Statement) -> bool | None:
    if statement.affirmed:
        return meets(stated, required)
    if not stated.bounded and stated.kind in ("duration", "count", "age"):
        stated = stated.or_more()  # "I am not yet 18"
    if meets(required, stated):
        return False
    one_sided = (stated.low == float("-inf")) != (stated.high == float("inf"))
    return meets(stated.complement(), required) if one_sided else None


def _same_thing(
    claim: str,
    required: Quantity,
    statement: Statement,
    stated: Quantity,
    entails: Callable[[str, str], float],
) -> bool:
    told = statement.claim
    wanted, offered = _around(claim, required), _around(told, stated)
    if "age" in (required.kind, stated.kind):
        if (
            required.kind != stated.kind
            or _owner(claim, required) != _owner(told, stated)
            or (re.match(r"\w+ (?:was|were)\b", told) and " was " not in claim)
        ):
            return False
        if _owner(claim, required) != "thing" and not meaning(wanted) - _FILLER - meaning(
            statement.sentence
        ) - meaning("child partner person adult"):
            return True
    if not same_subject(claim, told) or opposed(wanted, offered):
        return False
    if (
        required.kind == stated.kind == "count"
        and term(required.unit) not in meaning(told)
        and term(stated.unit) not in meaning(claim)
    ):
        return False
    needed = meaning(wanted.replace(" worth ", " ") if len(meaning(wanted)) > 2 else wanted) - _FILLER
    missing = needed - meaning(offered) - (ORGANISATIONS if re.match(r"We |Our |My ", told) else frozenset())
    since = re.match(r" (?:of|after|from) (.+)", claim[required.end :])
    if (
        since
        and required.kind == "duration"
        and re.search(r"\b(?:ago|yesterday|today|last)\b", told)
        and meaning(since[1]) & meaning(told)
    ):
        return True  # "within 30 days of purchase" and "I bought it a week ago"
    if not missing and (needed or required.kind == stated.kind):
        return True
    if not set(re.findall(r"(?<=[a-z] )[A-Z]\w+", wanted)) <= set(
        re.findall(r"\w+", statement.sentence)
    ) and re.search(r"(?<=[a-z] )[A-Z]\w+", offered):
        return False  # another place or scheme is named
    mine, theirs = _attributes(wanted, required), _attributes(offered, stated)
    if (
        mine & theirs
        and len(missing) <= 2
        and ("household" not in wanted or "household" in offered or "our" in offered.lower().split())
    ):
        return True
    if mine and theirs and not mine & theirs:
        return False
    if meaning(offered) - _FILLER and missing == needed and similarity(wanted, offered) < RELATED:
        return False
    swapped = f"{claim[: required.start]}{told[stated.start : stated.end]}{claim[required.end :]}"
    return entails(statement.sentence if statement.affirmed else told, swapped) >= SAME_THING


def _around(text: str, quantity: Quantity) -> str:
    """The words about one figure, without it or the stretch that belongs to another."""
    others: Sequence[Quantity] = [
        each for each in find_quantities(text) if each.kind == quantity.kind and each.start != quantity.start
    ]
    start, end = 0, len(text)
    for other in others:
        if other.start < quantity.start:
            joint = re.search(r",| and | but | with ", text[other.end : quantity.start])
            start = other.end + joint.end() if joint and quantity.kind != "age" else start
        elif joint := re.search(r",| and | but | with ", text[quantity.end : other.start]):
            end = min(end, quantity.end + joint.start())
    return f"{text[start : quantity.start]} {text[quantity.end : end]}"


def _owner(text: str, age: Quantity) -> str:
    if re.match(r"I am (?:an? )?\w+(?: aged)? $", text[: age.start]):
        return "self"
    following = re.match(r" ?([a-z]+)", text[age.end :])
    named_after = following and "old" in text[age.start : age.end] and person_in(following[1])
    owner = (
        named_after
        or person_in(text[: age.start])
        or ("self" if re.match(r"My age|Age", text) else subject_of(text))
    )
    return "child" if owner == "someone" else owner


def _attributes(text: str, quantity: Quantity) -> set[str]:
    found = {
        name
        for name, words in _ATTRIBUTES.items()
        if _APPLIES_TO[name] == quantity.kind and re.search(rf"\b(?:{words})\b", text, re.IGNORECASE)
    }
    return found - {"cost"} if found & {"income", "savings"} else found
