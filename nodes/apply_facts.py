"""Settles the conditions that `facts` speak of. Facts outrank the scenario."""

import re
from collections.abc import Mapping, Sequence

from onlyif.core.errors import InputError
from onlyif.core.outcome import ids_by_name
from onlyif.core.questions import plain
from onlyif.core.result import Condition
from onlyif.engines.protocol import FactLink, Finding, Judge
from onlyif.nodes.state import Json, Setup, Work, conditions_of


def apply_facts(state: Work, setup: Setup) -> Json:
    conditions = conditions_of(state)
    if state.get("doubt") and not conditions:
        return {}
    facts: dict[str, bool] = dict(sorted((state["request"]["facts"] or {}).items()))
    links = _links(facts, conditions, setup.engine(state).judge)
    linked = {link.fact for link in links}
    warnings = [
        f'The fact "{fact}" bears on no condition, so it decided nothing.'
        for fact in facts
        if fact not in linked
    ]
    findings = {}
    for condition in conditions:
        deciding = [link for link in links if link.condition == condition.id and link.holds is not None]
        because = "; ".join(f"{link.fact} {'Yes' if facts[link.fact] else 'No'}" for link in deciding)
        if len({link.holds for link in deciding}) > 1:
            warnings.append(f"These facts conflict on {condition.id}, so they decided nothing: {because}.")
            findings[condition.id] = Finding().model_dump()
        elif deciding:
            verdict = "satisfied" if deciding[0].holds else "contradicted"
            findings[condition.id] = {"verdict": verdict, "because": because}
    return {"findings": findings, "warnings": {"apply_facts": warnings}}


def _links(facts: Mapping[str, bool], conditions: Sequence[Condition], judge: Judge) -> list[FactLink]:
    ids = ids_by_name(conditions)
    links = [FactLink(fact, ids[plain(fact)], value) for fact, value in facts.items() if plain(fact) in ids]
    free = {fact: value for fact, value in facts.items() if plain(fact) not in ids}
    for fact in free:
        if re.fullmatch(r"c[0-9]+", plain(fact)):
            known = ", ".join(each.id for each in conditions) or "none"
            raise InputError(f"There is no condition {fact}. This rule's conditions are: {known}.")
    return links + (judge.link_facts(free, conditions) if free and conditions else [])
