"""Judges one condition against the scenario. One of these runs for each condition, in parallel."""

from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import Check, Update


def verify(state: Check, options: GraphOptions) -> Update:
    finding = options.engine(state).judge.verify(state.condition, state.inquiry, state.note)
    return {"findings": {state.condition.id: finding}}
