"""Makes the question stand alone, where only the scenario says who or what it is about."""

from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update


def restate(state: State, options: GraphOptions) -> Update:
    restater = options.engine(state).restater
    return {"understood_as": restater.restate(state.units, state.inquiry) if restater else None}
