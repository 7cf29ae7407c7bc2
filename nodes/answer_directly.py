"""The baselines: one prompt over the same units that the other methods read."""

from typing import cast

from onlyif.engines.grounding import grounded
from onlyif.engines.protocol import Baseline
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.solve import outcome_of
from onlyif.nodes.state import State, Update


def answer_directly(state: State, options: GraphOptions) -> Update:
    method = cast(Baseline, options.ablation or options.method)
    reading = options.engine(state).answerer.baseline(method, state.units, state.inquiry_with_facts)
    evidence, warnings = grounded(reading.citations, state.units)
    return {
        "reading": reading,
        "evidence": evidence,
        "warnings": {"answer_directly": warnings},
        **outcome_of(reading, state),
    }
