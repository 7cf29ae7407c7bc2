"""Has a plain answer read a second time, where the local engine read its rule. A dissent withdraws it."""

from dataclasses import replace

from onlyif.engines.protocol import Doubt
from onlyif.facts import as_said, name_of
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import Outcome


def confirm(state: State, options: GraphOptions) -> Update:
    outcome, basis, reader = state.outcome, state.basis, options.engine(state).second_reader
    if not (basis and reader and outcome and outcome.status == "answered") or state.doubt:
        return {"dissent": None}  # a reply may have reopened an answer that was doubted
    reason = reader.objection(basis, outcome, replace(state.inquiry, scenario=_all_said(state, outcome)))
    return {"dissent": Doubt(reason=reason, passage=basis.passage) if reason else None}


def _all_said(state: State, outcome: Outcome) -> str:
    """Their own words, with each fact or reply beside the question that it answers. No verdict is shown."""
    request, facts = state.request, state.request.facts or {}
    said = [request.scenario, *state.told]
    said += [
        f"{as_said(key, value)}."
        for key, value in sorted(facts.items())
        if isinstance(value, bool) and not name_of(state.program, key)
    ]
    so_far = " ".join([*said, request.question])
    keyed = {name_of(state.program, key) for key, value in facts.items() if value is not None}
    said += [
        f"{each.question} {each.value} {each.unit}".strip() + "."
        for each in outcome.variables
        if each.value is not None
        and (each.name in {*keyed, *state.asked} or (each.because or "") not in so_far)
    ]
    said += [
        f"{each.question} {'Yes' if outcome.verdicts[each.id] else 'No'}."
        for each in outcome.conditions
        if each.id in outcome.verdicts and each.id in {*keyed, *state.asked}
    ]
    return " ".join(filter(None, said))
