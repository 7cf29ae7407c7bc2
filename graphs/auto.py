"""Both methods as subgraphs: evidence suggests the answers, and conditions decides what they rest on."""

from typing import Literal

from langgraph.graph import END, START, StateGraph

from onlyif.graphs.conditions import wire_conditions
from onlyif.graphs.evidence import wire_evidence
from onlyif.graphs.stage import Entry, Graph
from onlyif.nodes.state import Setup, Work


def may_have_a_rule(state: Work) -> Literal["question", "other task"]:
    return "question" if state["request"]["task"] == "qa" else "other task"


def wire_auto(graph: Graph, setup: Setup, after: str) -> Entry:
    for name, wire in (("evidence_graph", wire_evidence), ("conditions_graph", wire_conditions)):
        subgraph: Graph = StateGraph(Work)
        wire(subgraph, setup, END).connect(subgraph, START)
        graph.add_node(name, subgraph.compile(name=name), input_schema=Work)
    graph.add_conditional_edges(
        "evidence_graph", may_have_a_rule, {"question": "conditions_graph", "other task": after}
    )
    graph.add_edge("conditions_graph", after)
    return Entry(["evidence_graph"])
