"""The baselines: one prompt."""

from typing import Literal

from onlyif.graphs.as_node import Graph, as_node
from onlyif.graphs.opening import new_graph
from onlyif.nodes.answer_directly import answer_directly
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State


def baseline_graph(options: GraphOptions) -> Graph:
    graph = new_graph(options, only_stage)
    graph.add_node("answer_directly", as_node(answer_directly, options))
    graph.add_edge("answer_directly", "report")
    return graph


def only_stage(state: State) -> Literal["answer_directly"]:
    return "answer_directly"
