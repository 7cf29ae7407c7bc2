"""Both methods as subgraphs: evidence suggests the answers, and conditions decides what they rest on.

A yes/no question needs no suggestion, so it goes to conditions first, and to evidence
only if no rule decides it. So does every question where the rule writer finds the answers itself.
"""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from onlyif.core.questions import is_yes_no
from onlyif.graphs.conditions import has_question, wire_chain, wire_interview
from onlyif.graphs.evidence import wire_evidence
from onlyif.graphs.stage import Entry, Graph, add_stage
from onlyif.nodes.solve import solve
from onlyif.nodes.state import Setup, Work


def after_conditions(state: Work) -> Literal["no rule", "missing", "done"]:
    if state["outcome"] is None and state["route"] is None:
        return "no rule"
    return "missing" if has_question(state) else "done"


def wire_auto(graph: Graph, setup: Setup, after: str) -> Entry:
    def first_method(state: Work) -> Literal["conditions_graph", "evidence_graph"]:
        request = state["request"]
        needs_no_suggestion = (
            request["rule"] or setup.engine(state).rules_first or is_yes_no(request["question"])
        )
        return "conditions_graph" if request["task"] == "qa" and needs_no_suggestion else "evidence_graph"

    def after_evidence(state: Work) -> Literal["suggested", "done"]:
        is_suggestion = state["request"]["task"] == "qa" and first_method(state) == "evidence_graph"
        return "suggested" if is_suggestion else "done"

    evidence: Graph = StateGraph(Work)
    wire_evidence(evidence, setup, END).connect(evidence, START)
    conditions: Graph = StateGraph(Work)
    wire_chain(conditions, setup, END).connect(conditions, START)
    conditions.add_edge("solve", "generate")
    for name, subgraph in (("evidence_graph", evidence), ("conditions_graph", conditions)):
        graph.add_node(name, subgraph.compile(name=name), input_schema=Work)
    graph.add_conditional_edges(
        "evidence_graph", after_evidence, {"suggested": "conditions_graph", "done": after}
    )
    graph.add_conditional_edges(
        "conditions_graph", after_conditions, {"no rule": "evidence_graph", "missing": "ask", "done": after}
    )
    # Not in the subgraph: paused there and invoked with None, LangGraph gives the last reply
    # to the next question.
    add_stage(graph, solve, setup)
    wire_interview(graph, setup, after)
    return Entry(["evidence_graph", "conditions_graph"], first_method)
