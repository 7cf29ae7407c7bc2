"""Evidence to Generate: an E-step (base or Pro), grounding, and a G-step unless the context is short."""

from typing import Literal

from onlyif.documents.units import word_count
from onlyif.english.tasks import choose_variant
from onlyif.graphs.as_node import Graph, as_node
from onlyif.graphs.opening import SHORT_CONTEXT_WORDS, new_graph
from onlyif.nodes.e_step import e_step
from onlyif.nodes.g_step import g_step
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.ground import ground
from onlyif.nodes.state import State


def evidence_graph(options: GraphOptions) -> Graph:
    graph = new_graph(options, base_or_pro)
    add_evidence(graph, options, then="report")
    return graph


def add_evidence(graph: Graph, options: GraphOptions, then: str) -> None:
    """From either E-step."""
    graph.add_node("e_step_base", as_node(e_step, options))
    graph.add_node("e_step_pro", as_node(e_step, options))
    graph.add_node("ground", as_node(ground, options))
    graph.add_node("g_step", as_node(g_step, options))
    graph.add_edge("e_step_base", "ground")
    graph.add_edge("e_step_pro", "ground")
    graph.add_conditional_edges("ground", needs_g_step, {"long": "g_step", "short or ungrounded": then})
    graph.add_edge("g_step", then)


def base_or_pro(state: State) -> Literal["e_step_base", "e_step_pro"]:
    variant, _ = choose_variant(state.inquiry.question, state.inquiry.task, state.request.variant)
    return "e_step_pro" if variant == "pro" else "e_step_base"


def needs_g_step(state: State) -> Literal["long", "short or ungrounded"]:
    is_long = state.request.g_context or word_count(state.units) > SHORT_CONTEXT_WORDS
    return "long" if state.evidence and is_long else "short or ungrounded"
