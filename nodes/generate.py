"""Gives the answer in the light of the verdicts. Where a rule decides, no model is asked."""

from onlyif.engines.grounding import grounded
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update


def awaits_the_last_step(state: State, options: GraphOptions) -> bool:
    return False


def generate(state: State, options: GraphOptions) -> Update:
    if state.outcome and not state.only_facts:
        return {"outcome": state.outcome}
    conditions = state.outcome.conditions if state.outcome else []
    reading = options.engine(state).answerer.generate(state.units, state.inquiry_with_facts, conditions)
    evidence, warnings = grounded(reading.citations, state.units)
    return {"reading": reading, "evidence": evidence, "warnings": {"generate": warnings}, "outcome": None}
