"""Both methods as subgraphs: conditions where the text sets a rule, and evidence where it does not."""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from onlyif.english.questions import is_yes_no
from onlyif.graphs.as_node import Graph
from onlyif.graphs.chain_of_condition import add_rule_and_verdicts, reviewed_or_not
from onlyif.graphs.events import with_its_events
from onlyif.graphs.evidence_to_generate import add_evidence, base_or_pro
from onlyif.graphs.interview import add_answering
from onlyif.graphs.opening import new_graph, preparation
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, StoredState


def auto_graph(options: GraphOptions) -> Graph:
    conditions: Graph = StateGraph(State, input_schema=StoredState)
    add_rule_and_verdicts(conditions, options, then=END)
    conditions.add_conditional_edges(START, reviewed_or_not)
    conditions.add_conditional_edges(
        "adopt_rule", held_or_not, {"held": "apply_facts", "outside the book": END}
    )

    evidence: Graph = StateGraph(State, input_schema=StoredState)
    add_evidence(evidence, options, then=END)
    evidence.add_conditional_edges(START, base_or_pro)

    def after_conditions(state: State) -> str:
        if state.outside_book and not state.book:
            return preparation(state, options) or first_method(state)
        if not state.only_facts:
            return "solve"
        return "report" if state.route else "evidence_graph"

    graph = new_graph(options, first_method, restates=True)
    graph.add_node(
        "conditions_graph", with_its_events(conditions, "conditions_graph"), input_schema=StoredState
    )
    graph.add_node("evidence_graph", with_its_events(evidence, "evidence_graph"), input_schema=StoredState)
    next_ones = [
        "solve",
        "evidence_graph",
        "report",
        "restate",
        "retrieve",
        "conditions_graph",
    ]
    graph.add_conditional_edges("conditions_graph", after_conditions, next_ones)
    graph.add_conditional_edges("evidence_graph", after_evidence)
    add_answering(graph, options)
    return graph


def first_method(state: State) -> Literal["conditions_graph", "evidence_graph"]:
    """Evidence suggests the answers first only for a caller who chose how it should run."""
    request = state.request
    suggests = (request.variant or request.g_context) and not (
        state.is_reviewed or is_yes_no(request.question)
    )
    return "evidence_graph" if request.task != "qa" or suggests else "conditions_graph"


def held_or_not(state: State) -> Literal["held", "outside the book"]:
    return "outside the book" if state.outside_book else "held"


def after_evidence(state: State) -> Literal["conditions_graph", "report"]:
    has_sought_a_rule = state.only_facts or state.book
    return "conditions_graph" if state.request.task == "qa" and not has_sought_a_rule else "report"
