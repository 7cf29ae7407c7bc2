"""Evidence to Generate: an E-step (base or Pro), grounding, and a G-step unless the context is short."""

from typing import Literal

from onlyif.core.units import word_count
from onlyif.english.tasks import choose_variant
from onlyif.graphs.frame import SHORT_CONTEXT_WORDS, frame
from onlyif.graphs.stage import Graph, add_stages
from onlyif.nodes.e_step import e_step
from onlyif.nodes.g_step import g_step
from onlyif.nodes.ground import ground
from onlyif.state.options import GraphOptions
from onlyif.state.state import State


def evidence_graph(options: GraphOptions) -> Graph:
    graph = frame(options, base_or_pro)
    add_stages(graph, options, ground, g_step, e_step_base=e_step, e_step_pro=e_step)
    graph.add_edge("e_step_base", "ground")
    graph.add_edge("e_step_pro", "ground")
    graph.add_conditional_edges("ground", needs_g_step, {"long": "g_step", "short or ungrounded": "report"})
    graph.add_edge("g_step", "report")
    return graph


def base_or_pro(state: State) -> Literal["e_step_base", "e_step_pro"]:
    variant, _ = choose_variant(state.inquiry.question, state.inquiry.task, state.request.variant)
    return "e_step_pro" if variant == "pro" else "e_step_base"


def needs_g_step(state: State) -> Literal["long", "short or ungrounded"]:
    is_long = state.request.g_context or word_count(state.units) > SHORT_CONTEXT_WORDS
    return "long" if state.evidence and is_long else "short or ungrounded"
