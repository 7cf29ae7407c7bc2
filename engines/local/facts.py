"""Matches facts given in free text to the conditions that they speak of."""

from collections.abc import Mapping, Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.result import Condition
from onlyif.engines.local.grammar.wording import first_person
from onlyif.engines.local.grammar.words import meaning, opposed
from onlyif.engines.local.measures import compare_figures
from onlyif.engines.local.statements import Statement, fact_statement
from onlyif.engines.local.verdicts import Judge, alternatives
from onlyif.engines.protocol import FactLink
from onlyif.retrievers.embeddings import similarity

RESTATES = 0.62


def link_facts(facts: Mapping[str, bool], conditions: Sequence[Condition], judge: Judge) -> list[FactLink]:
    """Each fact is judged alone, so their order cannot matter."""
    claims = {condition.id: first_person(condition.text) for condition in conditions}
    links = []
    for fact, value in facts.items():
        statement = fact_statement(fact, value)
        scores = {name: _likeness(claim, statement) for name, claim in claims.items()}
        best = max(scores.values(), default=0)
        for name, claim in claims.items():
            if scores[name] >= max(RESTATES, best - 0.02):
                links.append(FactLink(fact, name, _restated(claim, statement, judge)))
            elif best < RESTATES or find_quantities(claim) or opposed(claim, statement.claim):
                holds, _ = judge.decide(claim, [statement])
                links += [] if holds is None else [FactLink(fact, name, holds)]
    return links


def _likeness(claim: str, statement: Statement) -> float:
    told = meaning(statement.claim)
    scores = []
    for option in {claim, *alternatives(claim)}:
        wanted = meaning(option)
        shared = len(wanted & told)
        overlap = (2 * shared / max(len(told), 1) + shared / max(len(wanted), 1)) / 3
        scores.append((overlap + similarity(option, statement.claim)) / 2)
    return max(scores)


def _restated(claim: str, statement: Statement, judge: Judge) -> bool | None:
    if find_quantities(claim) and find_quantities(statement.claim):
        holds = compare_figures(claim, statement, lambda _premise, _hypothesis: 1.0)
        if holds is not None:
            return holds
    if opposed(claim, statement.claim):
        return False if statement.affirmed else None
    return statement.affirmed
