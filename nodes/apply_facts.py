"""Settles what `facts` speak of, and reads the scenario for the variables. Facts outrank the scenario.

A chat model judges the conditions in the same call, and leaves a note for each verification.
"""

from collections.abc import Mapping, Sequence

from onlyif.english.values import as_words
from onlyif.facts import Fact, FactLink, Sorted, as_said, findings_from
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.input_documents import book_in
from onlyif.nodes.open_points import conditions_to_judge, to_read, to_verify
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import JointFact
from onlyif.rules.evaluator import Program
from onlyif.rules.premises import verdicts_following
from onlyif.rules.syntax import is_name
from onlyif.solving import sorted_for

UNLINKED_SHOWN = 10


def apply_facts(state: State, options: GraphOptions) -> Update:
    if not (state.book and state.has_rule) or (state.doubt and not state.book.conditions):
        return {}
    request, facts = state.request, state.request.facts or {}
    names = book_in(request.rule).names if request.rule and state.is_reviewed else ()
    found = sorted_for(state.program, facts, state.inquiry.today, names)
    free = {key: value for key, value in found.free.items() if isinstance(value, bool)}
    update = _settled(state.program, [], facts, found)
    if told := [_as_sentence(key, value) for key, value in found.free.items() if key not in free]:
        update["request"] = request.model_copy(
            update={"scenario": " ".join([*told, request.scenario]).strip()}
        )
    state = state.model_copy(update=update)
    conditions, variables = to_verify(state), to_read(state)
    if not (conditions or variables or (free and state.program.book.conditions)):
        return update
    judge = options.engine(state).judge
    notes = judge.read_person(state.inquiry, free, conditions_to_judge(state), conditions, variables)
    found.values = notes.values | found.values
    return update | _settled(state.program, notes.links, facts, found) | {"notes": notes.by_condition}


def _as_sentence(key: str, value: Fact) -> str:
    return f"My {key.replace('_', ' ')} is {as_words(value)}." if is_name(key) else f"{as_said(key, value)}."


def _settled(program: Program, links: Sequence[FactLink], facts: Mapping[str, Fact], found: Sorted) -> Update:
    claims, joint_facts = list(found.claims), []
    for fact, follows in links:
        if follows:
            verdicts, because = verdicts_following(program, follows), as_said(fact, facts[fact])
            claims += [(name, holds, because) for name, holds in verdicts.items() if holds is not None]
            joint_facts += [JointFact(rule=follows, because=because)] if None in verdicts.values() else []
    linked = {link.fact for link in links}
    unlinked = [key for key, value in found.free.items() if isinstance(value, bool) and key not in linked]
    warnings = [f'The fact "{key}" bears on no condition, so it decided nothing.' for key in unlinked]
    if len(unlinked) > UNLINKED_SHOWN:
        warnings = [f"{len(unlinked)} facts were not linked to a condition, so they decided nothing."]
    findings, conflicts = findings_from(claims, program)
    return {
        "findings": findings,
        "joint_facts": joint_facts,
        "values": found.values,
        "warnings": {"apply_facts": warnings + conflicts},
    }
