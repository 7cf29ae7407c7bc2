"""The stages around every method: read, restate if need be, retrieve if long, and at the end report."""

from collections.abc import Callable
from typing import get_args, get_type_hints

from langgraph.graph import END, START, StateGraph

from onlyif.core.units import word_count
from onlyif.graphs.stage import Graph, add_stages
from onlyif.nodes.read import read
from onlyif.nodes.report import report
from onlyif.nodes.restate import restate
from onlyif.nodes.retrieve import retrieve
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import GraphInput, GraphOutput
from onlyif.state.settings import Settings
from onlyif.state.state import State

SHORT_CONTEXT_WORDS = 200


def frame(options: GraphOptions, first_stage: Callable[[State], str], *, restates: bool = False) -> Graph:
    """A graph that leads to the stage that `first_stage` names, and ends once "report" is reached."""

    def long_or_short(state: State) -> str:
        limit = state.settings.context_words or options.engine(state).context_words
        is_long = word_count(state.units) > limit and not (options.whole or state.request.rule)
        return "retrieve" if is_long else first_stage(state)

    def may_be_unclear(state: State) -> str:
        request = state.request
        # A short text has one rule, whatever the question points at.
        has_choice = word_count(state.units) > SHORT_CONTEXT_WORDS and not request.rule
        can_tell = request.task == "qa" and request.scenario.strip() and options.engine(state).restater
        return "restate" if has_choice and can_tell else long_or_short(state)

    firsts = get_args(get_type_hints(first_stage)["return"])
    graph: Graph = StateGraph(State, Settings, input_schema=GraphInput, output_schema=GraphOutput)
    add_stages(graph, options, read, retrieve, report)
    graph.add_edge(START, "read")
    if restates:
        add_stages(graph, options, restate)
        graph.add_conditional_edges("read", may_be_unclear, ["restate", "retrieve", *firsts])
    graph.add_conditional_edges("restate" if restates else "read", long_or_short, ["retrieve", *firsts])
    graph.add_conditional_edges("retrieve", first_stage)
    graph.add_edge("report", END)
    return graph
