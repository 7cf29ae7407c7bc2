"""Settles the conditions that `facts` speak of. Facts outrank the scenario.

A chat model reads the scenario in the same call, and leaves a note for each verification.
"""

import re
from collections.abc import Mapping, Sequence

from onlyif.core.answers import JointFact
from onlyif.core.errors import InputError
from onlyif.core.outcome import ids_by_name
from onlyif.core.quoting import plain
from onlyif.core.rules import leaves, parse
from onlyif.core.solver import solve
from onlyif.engines.protocol import FactLink, Finding
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def apply_facts(state: State, options: GraphOptions) -> Update:
    if state.doubt and not state.conditions:
        return {}
    facts, ids = dict(sorted((state.request.facts or {}).items())), ids_by_name(state.conditions)
    free = {fact: value for fact, value in facts.items() if plain(fact) not in ids}
    for fact in free:
        if re.fullmatch(r"c[0-9]+", plain(fact)):
            known = ", ".join(each.id for each in state.conditions) or "none"
            raise InputError(f"There is no condition {fact}. This rule's conditions are: {known}.")
    links = [
        FactLink(fact, "not " * (not facts[fact]) + ids[plain(fact)]) for fact in facts if fact not in free
    ]
    to_verify = state.model_copy(update=_settled(links, facts)).to_verify
    if not (to_verify or (free and state.conditions)):
        return _settled(links, facts)
    notes = options.engine(state).judge.read_person(state.inquiry, free, state.conditions, to_verify)
    update = _settled(links + notes.links, facts)
    update["notes"] = notes.by_condition
    return update


def _settled(links: Sequence[FactLink], facts: Mapping[str, bool]) -> Update:
    claims, joint_facts = dict[str, dict[str, set[bool]]](), []
    for link in links:
        if link.follows:
            rule, because = parse(link.follows), f"{link.fact} {'Yes' if facts[link.fact] else 'No'}"
            values = {name: solve(name, {}, [rule]).value for name in leaves(rule)}
            joint_facts += [JointFact(rule=link.follows, because=because)] * (None in values.values())
            for name, value in values.items():
                if value is not None:
                    claims.setdefault(name, {}).setdefault(because, set()).add(value)
    linked = {link.fact for link in links}
    warnings = [
        f'The fact "{fact}" bears on no condition, so it decided nothing.'
        for fact in facts
        if fact not in linked
    ]
    findings = {}
    for name, said in claims.items():
        because, (holds, *others) = "; ".join(said), set().union(*said.values())
        findings[name] = Finding() if others else Finding.of(holds, because)
        warnings += [f"These facts conflict on {name}, so they decided nothing: {because}."] * len(others)
    return {"findings": findings, "joint_facts": joint_facts, "warnings": {"apply_facts": warnings}}
