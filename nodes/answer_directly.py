"""The baselines: one prompt over the same units that the other methods read."""

from typing import cast

from onlyif.engines.grounding import grounded, outcome_of
from onlyif.engines.protocol import Baseline
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def answer_directly(state: State, options: GraphOptions) -> Update:
    method = cast(Baseline, options.ablation or options.method)
    reading = options.engine(state).answerer.baseline(method, state.units, state.inquiry_with_facts)
    evidence, warnings = grounded(reading.citations, state.units)
    outcome, conditions = outcome_of(reading, state.units)
    return {
        "reading": reading,
        "evidence": evidence,
        "warnings": {"answer_directly": warnings},
        "conditions": conditions,
        "outcome": outcome,
    }
