"""Checks each piece of evidence against the documents, and drops what is not there."""

from onlyif.engines.grounding import grounded
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update


def ground(state: State, options: GraphOptions) -> Update:
    assert state.reading
    evidence, warnings = grounded(state.reading.citations, state.units)
    return {"evidence": evidence, "warnings": {"ground": warnings}}
