"""Both methods as subgraphs: evidence suggests the answers, and conditions decides what they rest on.

A yes/no question needs no suggestion, so it goes to conditions first, and to evidence
only if no rule decides it.
"""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from onlyif.core.questions import is_yes_no
from onlyif.graphs.conditions import wire_conditions
from onlyif.graphs.evidence import wire_evidence
from onlyif.graphs.stage import Entry, Graph
from onlyif.nodes.state import Setup, Work


def first_method(state: Work) -> Literal["conditions_graph", "evidence_graph"]:
    request = state["request"]
    return (
        "conditions_graph" if request["task"] == "qa" and is_yes_no(request["question"]) else "evidence_graph"
    )


def after_evidence(state: Work) -> Literal["suggested", "done"]:
    return (
        "suggested"
        if state["request"]["task"] == "qa" and first_method(state) == "evidence_graph"
        else "done"
    )


def after_conditions(state: Work) -> Literal["no rule", "done"]:
    return "no rule" if state["outcome"] is None and state["route"] is None else "done"


def wire_auto(graph: Graph, setup: Setup, after: str) -> Entry:
    for name, wire in (("evidence_graph", wire_evidence), ("conditions_graph", wire_conditions)):
        subgraph: Graph = StateGraph(Work)
        wire(subgraph, setup, END).connect(subgraph, START)
        graph.add_node(name, subgraph.compile(name=name), input_schema=Work)
    graph.add_conditional_edges(
        "evidence_graph", after_evidence, {"suggested": "conditions_graph", "done": after}
    )
    graph.add_conditional_edges(
        "conditions_graph", after_conditions, {"no rule": "evidence_graph", "done": after}
    )
    return Entry(["evidence_graph", "conditions_graph"], first_method)
