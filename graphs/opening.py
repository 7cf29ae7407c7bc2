"""The stages around every method: read, retrieve if the documents are long, and at the end report."""

from collections.abc import Callable
from typing import get_args, get_type_hints

from langgraph.graph import END, START, StateGraph

from onlyif.documents.units import word_count
from onlyif.graphs.as_node import Graph, as_node
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.read import read
from onlyif.nodes.report import report
from onlyif.nodes.restate import restate
from onlyif.nodes.retrieve import retrieve
from onlyif.nodes.schemas import GraphInput, GraphOutput
from onlyif.nodes.settings import Settings
from onlyif.nodes.state import State

SHORT_CONTEXT_WORDS = 200

Router = Callable[[State], str]


def new_graph(options: GraphOptions, first_stage: Router, *, restates: bool = False) -> Graph:
    """It leads to the stage that `first_stage` names, and ends once "report" is reached."""
    graph: Graph = StateGraph(State, Settings, input_schema=GraphInput, output_schema=GraphOutput)
    graph.add_node("read", as_node(read, options), input_schema=GraphInput)
    graph.add_node("retrieve", as_node(retrieve, options))
    graph.add_node("report", as_node(report, options))
    graph.add_edge(START, "read")
    firsts: list[str] = ["retrieve", *get_args(get_type_hints(first_stage)["return"])]

    def long_or_short(state: State) -> str:
        return "retrieve" if is_long(state, options) else first_stage(state)

    def may_be_unclear(state: State) -> str:
        return preparation(state, options) or first_stage(state)

    if restates:
        graph.add_node("restate", as_node(restate, options))
        graph.add_conditional_edges("read", may_be_unclear, ["restate", *firsts])
        graph.add_conditional_edges("restate", long_or_short, firsts)
    else:
        graph.add_conditional_edges("read", long_or_short, firsts)
    graph.add_conditional_edges("retrieve", first_stage)
    graph.add_edge("report", END)
    return graph


def preparation(state: State, options: GraphOptions) -> str | None:
    """The stage that must come before a rule is written, if any."""
    request = state.request
    # A short text has one rule, whatever the question points at.
    has_choice = not state.is_reviewed and word_count(state.units) > SHORT_CONTEXT_WORDS
    if has_choice and request.task == "qa" and request.scenario.strip() and options.engine(state).restater:
        return "restate"
    return "retrieve" if is_long(state, options) else None


def is_long(state: State, options: GraphOptions) -> bool:
    if options.whole or state.is_reviewed:
        return False
    return word_count(state.units) > (state.settings.context_words or options.engine(state).context_words)
