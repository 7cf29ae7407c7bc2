"""Settles the conditions that `facts` speak of. Facts outrank the scenario.

A chat model reads the scenario in the same call, and leaves a note for each verification.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from onlyif.core.answers import Condition, JointFact
from onlyif.core.book import Book
from onlyif.core.errors import InputError
from onlyif.core.facts import Fact, FactLink, Sorted, as_said, as_words, sort_facts, wanted, with_words
from onlyif.core.names import as_name
from onlyif.core.rules import is_name, leaves, parse
from onlyif.core.solver import solve
from onlyif.engines.protocol import Finding
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update

UNLINKED_SHOWN = 10


def apply_facts(state: State, options: GraphOptions) -> Update:
    if not state.candidates or (state.doubt and not state.conditions):
        return {}
    request, found = state.request, _sorted(state)
    facts = request.facts or {}
    free = {key: value for key, value in found.free.items() if isinstance(value, bool)}
    if told := [_as_sentence(key, value) for key, value in found.free.items() if key not in free]:
        request = request.model_copy(update={"scenario": " ".join([*told, request.scenario]).strip()})
    update = _settled(found.links, facts, found, state.conditions)
    update["request"] = request
    if not (free or request.scenario.strip() or state.question_has_facts):
        return update
    state = state.model_copy(update=update)
    if not (state.to_verify or state.to_read or (free and state.conditions)):
        return update
    judge = options.engine(state).judge
    notes = judge.read_person(state.inquiry, free, state.conditions, state.to_verify, state.to_read)
    found.variables, by_today = with_words(found.variables, notes.values, state.inquiry.today)
    found.by_today |= by_today
    update |= _settled(found.links + notes.links, facts, found, state.conditions)
    update["notes"] = notes.by_condition
    return update


def facts_by_code(state: State) -> Update | None:
    """None unless code alone can apply them all."""
    found = _sorted(state)
    return None if found.free else _settled(found.links, state.request.facts or {}, found, state.conditions)


def _sorted(state: State) -> Sorted:
    rule, facts = state.request.rule, state.request.facts or {}
    names = rule.names if isinstance(rule, Book) else ()
    found = sort_facts(facts, state.conditions, state.variables, state.inquiry.today, names)
    for key, value in found.free.items() if isinstance(rule, Book) else ():
        if variable := next((each for each in state.variables if each.name == as_name(key)), None):
            raise InputError(f"{key} must be {wanted(variable)}, not yes or no.")
        if is_name(key) or not isinstance(value, bool):
            known = ", ".join(
                [*(each.name for each in state.variables), *(each.id for each in state.conditions)]
            )
            raise InputError(f"The rulebook has no variable or condition {key}. This decision has: {known}.")
    return found


def _as_sentence(key: str, value: Fact) -> str:
    return f"My {key.replace('_', ' ')} is {as_words(value)}." if is_name(key) else f"{as_said(key, value)}."


@lru_cache(maxsize=4096)
def _verdicts(follows: str) -> dict[str, bool | None]:
    return {name: solve(name, {}, [parse(follows)]).value for name in leaves(parse(follows))}


def _settled(
    links: Sequence[FactLink], facts: Mapping[str, Fact], found: Sorted, conditions: Sequence[Condition]
) -> Update:
    claims, joint_facts = dict[str, dict[str, set[bool]]](), []
    for fact, follows in links:
        if follows:
            values, because = _verdicts(follows), as_said(fact, facts[fact])
            joint_facts += [JointFact(rule=follows, because=because)] if None in values.values() else []
            for name, value in values.items():
                if value is not None:
                    claims.setdefault(name, {}).setdefault(because, set()).add(value)
    linked = {link.fact for link in links}
    unlinked = [key for key, value in found.free.items() if isinstance(value, bool) and key not in linked]
    warnings = [f'The fact "{key}" bears on no condition, so it decided nothing.' for key in unlinked]
    if len(unlinked) > UNLINKED_SHOWN:
        warnings = [f"{len(unlinked)} facts were not linked to a condition, so they decided nothing."]
    findings = {}
    for name, said in claims.items():
        because, (holds, *others) = "; ".join(said), set().union(*said.values())
        findings[name] = Finding() if others else Finding.of(holds, because)
        warnings += [f"These facts conflict on {name}, so they decided nothing: {because}."] * len(others)
    tested = {each.id: each.variable for each in conditions}
    torn = {tested[name] for name, each in findings.items() if each.verdict == "not_mentioned"} - {None}
    findings |= {name: Finding() for name in tested if tested[name] in torn}
    return {
        "findings": findings,
        "joint_facts": joint_facts,
        "variables": found.variables,
        "by_today": found.by_today,
        "warnings": {"apply_facts": found.warnings + warnings},
    }
