"""A condition as the simple first-person claims that it is made of."""

from collections.abc import Mapping
from functools import lru_cache

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.core.rules import Rule, join, map_leaves
from onlyif.core.solver import solve
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.alternatives import alternatives
from onlyif.engines.local.grammar.clauses import split_conditions
from onlyif.engines.local.grammar.wording import as_headcount, first_person
from onlyif.engines.local.grammar.words import GENERIC, is_negated, meaning, opposed


@lru_cache(maxsize=1024)
def claims_in(condition: str) -> Rule[str]:
    text = (
        condition.replace(" yourself.", "").replace("You are unable to ", "You can not ").strip(" .")
        or "it is so"
    )
    rule = split_conditions(Passage(Unit(text=text), 0, len(text)), nouns=False)
    return map_leaves(rule, lambda clause: join("or", alternatives(first_person(as_headcount(clause.text)))))


def value_of(rule: Rule[str], claims: Mapping[str, bool | None]) -> bool | None:
    return solve(rule, {claim: holds for claim, holds in claims.items() if holds is not None}).value


def names_entry(question: str, condition: str) -> bool:
    """The question "Can I claim for a taxi?" itself settles "It is a taxi"."""
    if not condition.startswith("It is ") or is_negated(question) or find_quantities(condition):
        return False
    options = [meaning(option) - GENERIC for option in alternatives(condition)]
    return any(
        option and len(option & meaning(question)) >= 0.66 * len(option) and not opposed(condition, question)
        for option in options
    )
