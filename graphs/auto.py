"""Both methods as subgraphs: conditions where the text sets a rule, and evidence where it does not."""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from onlyif.english.questions import is_yes_no
from onlyif.graphs.conditions import (
    reviewed_or_not,
    verify_each,
)
from onlyif.graphs.events import with_its_events
from onlyif.graphs.evidence import base_or_pro, needs_g_step
from onlyif.graphs.frame import frame
from onlyif.graphs.interview import add_interview
from onlyif.graphs.stage import Graph, add_stages
from onlyif.nodes.adopt_rule import adopt_rule
from onlyif.nodes.apply_facts import apply_facts
from onlyif.nodes.e_step import e_step
from onlyif.nodes.g_step import g_step
from onlyif.nodes.ground import ground
from onlyif.nodes.identify import identify
from onlyif.nodes.suggest import suggest
from onlyif.nodes.verify import verify
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, StoredState


def auto_graph(options: GraphOptions) -> Graph:
    conditions: Graph = StateGraph(State, input_schema=StoredState)
    add_stages(conditions, options, suggest, identify, adopt_rule, apply_facts, verify)
    conditions.add_conditional_edges(START, reviewed_or_not)
    conditions.add_edge("suggest", "identify")
    conditions.add_edge("identify", "apply_facts")
    conditions.add_edge("adopt_rule", "apply_facts")
    conditions.add_conditional_edges("apply_facts", verify_each, {"each": "verify", "none": END})
    conditions.add_edge("verify", END)

    evidence: Graph = StateGraph(State, input_schema=StoredState)
    add_stages(evidence, options, ground, g_step, e_step_base=e_step, e_step_pro=e_step)
    evidence.add_conditional_edges(START, base_or_pro)
    evidence.add_edge("e_step_base", "ground")
    evidence.add_edge("e_step_pro", "ground")
    evidence.add_conditional_edges("ground", needs_g_step, {"long": "g_step", "short or ungrounded": END})
    evidence.add_edge("g_step", END)

    graph = frame(options, first_method, restates=True)
    for name, subgraph in (("conditions_graph", conditions), ("evidence_graph", evidence)):
        graph.add_node(name, with_its_events(subgraph.compile(name=name)), input_schema=StoredState)
    graph.add_conditional_edges("conditions_graph", after_conditions)
    graph.add_conditional_edges("evidence_graph", after_evidence)
    add_interview(graph, options)
    return graph


def first_method(state: State) -> Literal["conditions_graph", "evidence_graph"]:
    """Evidence suggests the answers first only for a caller who chose how it should run."""
    request = state.request
    suggests = (request.variant or request.g_context) and not (request.rule or is_yes_no(request.question))
    return "evidence_graph" if request.task != "qa" or suggests else "conditions_graph"


def after_conditions(state: State) -> Literal["solve", "evidence_graph", "report"]:
    if not state.only_facts:
        return "solve"
    return "report" if state.route else "evidence_graph"


def after_evidence(state: State) -> Literal["conditions_graph", "report"]:
    has_sought_a_rule = state.only_facts or state.candidates
    return "conditions_graph" if state.request.task == "qa" and not has_sought_a_rule else "report"
