"""The baselines: one prompt."""

from typing import Literal

from onlyif.graphs.frame import frame
from onlyif.graphs.stage import Graph, add_stages
from onlyif.nodes.answer_directly import answer_directly
from onlyif.state.options import GraphOptions
from onlyif.state.state import State


def baseline_graph(options: GraphOptions) -> Graph:
    graph = frame(options, only_stage)
    add_stages(graph, options, answer_directly)
    graph.add_edge("answer_directly", "report")
    return graph


def only_stage(state: State) -> Literal["answer_directly"]:
    return "answer_directly"
