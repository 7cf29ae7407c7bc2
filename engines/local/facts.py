"""Matches facts given in free text to the conditions that they speak of."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from onlyif.core.figures import find_quantities
from onlyif.core.result import Condition
from onlyif.core.rules import leaves
from onlyif.engines.local.claims import claims_in, value_of
from onlyif.engines.local.grammar.wording import affirmative, first_person
from onlyif.engines.local.grammar.words import GENERIC, lemma, meaning, opposed
from onlyif.engines.local.measures import compare_figures, requirement_in
from onlyif.engines.local.statements import Statement, fact_statement, subject_of
from onlyif.engines.local.verdicts import Judge, renames
from onlyif.engines.protocol import FactLink
from onlyif.retrievers.embeddings import similarity

RESTATES = 0.58
RESTATES_IN_ITS_WORDS = 0.35
"""For a fact that is worded from the rule's own section, and so is surely about some part of it."""
VERBATIM = 0.8
RESTATES_AGAIN = 0.72
"""For a condition that another fact gives almost word for word."""
SAME_WORD = 0.7
OWN_WORDS = 0.75
TIE = 0.02
_LIMITS = meaning("more less least most over under")

Target = tuple[str, str | None]
"""A condition's id, and one claim within it, or None for the whole."""


def link_facts(facts: Mapping[str, bool], conditions: Sequence[Condition], judge: Judge) -> list[FactLink]:
    """Nothing here depends on the order of the facts."""
    targets: dict[Target, str] = {}
    for condition in conditions:
        rule = claims_in(condition.text)
        targets |= {(condition.id, claim): claim for claim in leaves(rule)}
        targets |= {} if isinstance(rule, str) else {(condition.id, None): first_person(condition.text)}
    section = meaning(" ".join(f"{each.context} {each.text}" for each in conditions)) | GENERIC
    statements = {fact: fact_statement(fact, value) for fact, value in facts.items()}
    spoken_for = {
        target
        for target, claim in targets.items()
        if any(_likeness(claim, each) >= VERBATIM for each in statements.values())
    }
    said = {fact: _read(each, targets, spoken_for, section, judge) for fact, each in statements.items()}
    links = []
    for condition in conditions:
        own = {
            fact: {claim: holds for (name, claim), holds in found.items() if name == condition.id}
            for fact, found in said.items()
        }
        # Several facts may each settle a part: "pregnant? no" and "a carer? no" deny "pregnant or a carer".
        parts: dict[str, set[bool | None]] = {}
        for claim, holds in (pair for found in own.values() for pair in found.items()):
            parts.setdefault(claim or "", set()).add(holds)
        rule = claims_in(condition.text)
        together = value_of(
            rule, {claim: values.pop() for claim, values in parts.items() if len(values) == 1}
        )
        for fact, found in own.items():
            alone = (
                found[None]
                if None in found
                else value_of(rule, {claim: found[claim] for claim in found if claim})
            )
            links += [FactLink(fact, condition.id, together if alone is None else alone)] if found else []
    return links


def _read(
    statement: Statement,
    targets: Mapping[Target, str],
    spoken_for: set[Target],
    section: frozenset[str],
    judge: Judge,
) -> dict[Target, bool | None]:
    scores = {target: _likeness(claim, statement) for target, claim in targets.items()}
    best, found = max(scores.values()), dict[Target, bool | None]()
    told = meaning(statement.claim)
    named = {each for each in told - GENERIC - _LIMITS if each.isalpha()}
    needed = RESTATES_IN_ITS_WORDS if len(told & section) >= OWN_WORDS * len(told) else RESTATES
    # A fact that fits several conditions equally well speaks only of what they share.
    is_vague = len({name for (name, _), score in scores.items() if score >= best - TIE}) > 1
    for target, claim in targets.items():
        # "Do you get A or B? No" denies each; "Do you have A and B? Yes" affirms each.
        spreads = (" or " in statement.claim) != statement.affirmed and (
            " or " in statement.claim or " and " in statement.claim
        )
        contained = (
            spreads and bool(meaning(claim)) and len(meaning(claim) & told) >= 0.8 * len(meaning(claim))
        )
        # To affirm more than the claim affirms it, and to deny less than it denies it.
        wanted, is_single = meaning(claim) - GENERIC, " or " not in statement.claim
        if is_single and scores[target] and target[1] and not affirmative(claim)[1]:
            contained |= (
                len(wanted) > 1 and wanted <= told
                if statement.affirmed
                else len(told - GENERIC) > 1 and told <= meaning(claim)
            )
        least = max(RESTATES_AGAIN if target in spoken_for else needed, best - TIE)
        is_best = scores[target] >= least and not _swaps_a_word(claim, statement.claim, section)
        # A figure given for one kind of leave says nothing of another kind.
        is_of_another = best >= RESTATES and scores[target] < best - TIE and named - meaning(claim)
        if contained or (is_best and not (is_vague and statement.affirmed and meaning(claim) - told)):
            found[target] = _restated(claim, statement)
        elif target[1] and (
            best < needed or (find_quantities(claim) and not is_of_another) or opposed(claim, statement.claim)
        ):
            found |= {target: decided[0]} if (decided := judge.decide(claim, [statement])) else {}
    return found


def _swaps_a_word(claim: str, told: str, section: frozenset[str]) -> bool:
    """A full-time teacher is not a full-time student, however alike the sentences are."""
    mine, theirs = (
        [word for word in re.findall(r"[a-z]+", one.lower()) if meaning(word) - meaning(other) - GENERIC]
        for one, other in ((claim, told), (told, claim))
    )
    if len(mine) != 1 or len(theirs) != 1 or meaning(theirs[0]) <= section or opposed(claim, told):
        return False
    if lemma(mine[0]) and lemma(theirs[0]):
        return False  # verbs have too many synonyms to tell
    is_misspelt = SequenceMatcher(None, mine[0], theirs[0]).ratio() >= SAME_WORD
    return not is_misspelt and not find_quantities(told) and similarity(mine[0], theirs[0]) < SAME_WORD


def _likeness(claim: str, statement: Statement) -> float:
    wanted, told = meaning(claim), meaning(statement.claim)
    is_another_person = (
        subject_of(statement.claim) in ("other", "partner", "parent") and subject_of(claim) == "self"
    )
    if renames(claim, statement.claim) or is_another_person:
        return 0
    shared = len(wanted & told)
    overlap = (shared / max(len(told), 1) + shared / max(len(wanted), 1)) / 2
    return (overlap + similarity(claim, statement.claim)) / 2


def _restated(claim: str, statement: Statement) -> bool | None:
    limits = [
        [(each.low, each.high) for each in requirement_in(text) if each.bounded]
        for text in (claim, statement.claim)
    ]
    if limits[0] and find_quantities(statement.claim) and not set(limits[0]) & set(limits[1]):
        return compare_figures(claim, statement, lambda _premise, _hypothesis: 1.0)
    if opposed(claim, statement.claim):
        return False if statement.affirmed else None
    return statement.affirmed != affirmative(claim)[1]
