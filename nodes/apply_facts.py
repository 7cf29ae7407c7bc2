"""Settles the conditions that `facts` speak of. Facts outrank the scenario."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from onlyif.core.errors import InputError
from onlyif.core.outcome import ids_by_name
from onlyif.core.questions import plain
from onlyif.core.result import Condition
from onlyif.engines.protocol import Engine, FactLink, Finding
from onlyif.nodes.augment import augment
from onlyif.nodes.state import Json, Setup, Work, conditions_of, units_of

OVERLOOKED = (
    "No rule was found, so the conditions were taken from your facts. There may be others: check the quotes."
)


def apply_facts(state: Work, setup: Setup) -> Json:
    request, engine, conditions = state["request"], setup.engine(state), conditions_of(state)
    facts: dict[str, bool] = dict(sorted((request["facts"] or {}).items()))
    update, warnings = dict[str, Any](), list[str]()
    if facts and not conditions and not request["rule"]:
        rulebook = engine.overlooked(list(facts), units_of(state), request["question"])
        if conditions := rulebook.conditions:
            augment(conditions, units_of(state))
            dumped = rulebook.model_dump()
            update, warnings = (
                {"candidates": dumped["answers"], "conditions": dumped["conditions"]},
                [OVERLOOKED],
            )

    links = _links(facts, conditions, engine)
    linked = {link.fact for link in links}
    warnings += [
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
    return update | {"findings": findings, "warnings": {"apply_facts": warnings}}


def _links(facts: Mapping[str, bool], conditions: Sequence[Condition], engine: Engine) -> list[FactLink]:
    ids = ids_by_name(conditions)
    links = [FactLink(fact, ids[plain(fact)], value) for fact, value in facts.items() if plain(fact) in ids]
    free = {fact: value for fact, value in facts.items() if plain(fact) not in ids}
    for fact in free:
        if re.fullmatch(r"c[0-9]+", plain(fact)):
            known = ", ".join(each.id for each in conditions) or "none"
            raise InputError(f"There is no condition {fact}. This rule's conditions are: {known}.")
    return links + (engine.link_facts(free, conditions) if free and conditions else [])
