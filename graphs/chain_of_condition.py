"""Chain of Condition: identify the conditions, verify each one, solve, generate. Our interview is added."""

from functools import partial
from typing import Literal

from langgraph.types import Send

from onlyif.graphs.as_node import Graph, Stage, as_node
from onlyif.graphs.interview import add_answering, to_each
from onlyif.graphs.opening import new_graph, preparation
from onlyif.nodes import ablations
from onlyif.nodes.adopt_rule import adopt_rule
from onlyif.nodes.apply_facts import apply_facts
from onlyif.nodes.graph_options import Ablation, GraphOptions
from onlyif.nodes.identify import identify
from onlyif.nodes.open_points import to_verify
from onlyif.nodes.state import Check, State
from onlyif.nodes.suggest import suggest
from onlyif.nodes.verify import verify

_IDENTIFY: dict[Ablation | None, Stage] = {
    "and_only": partial(ablations.identify_with_one_operator, operator="and"),
    "or_only": partial(ablations.identify_with_one_operator, operator="or"),
    "no_augmentation": ablations.identify_without_augmentation,
}


def conditions_graph(options: GraphOptions) -> Graph:
    def after_adoption(state: State) -> str:
        return (preparation(state, options) or "suggest") if state.outside_book else "apply_facts"

    graph = new_graph(options, reviewed_or_not, restates=True)
    add_rule_and_verdicts(graph, options, then="solve")
    graph.add_conditional_edges(
        "adopt_rule", after_adoption, ["apply_facts", "restate", "retrieve", "suggest"]
    )
    add_answering(graph, options)
    return graph


def add_rule_and_verdicts(graph: Graph, options: GraphOptions, then: str) -> None:
    """From "suggest". Where "adopt_rule" leads is left to the caller."""
    graph.add_node("suggest", as_node(suggest, options))
    graph.add_node("identify", as_node(_IDENTIFY.get(options.ablation, identify), options))
    graph.add_node("adopt_rule", as_node(adopt_rule, options))
    graph.add_node("apply_facts", as_node(apply_facts, options))
    graph.add_node("verify", as_node(verify, options), input_schema=Check)
    graph.add_edge("suggest", "identify")
    graph.add_edge("identify", "apply_facts")
    graph.add_conditional_edges("apply_facts", verify_each, {"each": "verify", "none": then})
    graph.add_edge("verify", then)


def reviewed_or_not(state: State) -> Literal["adopt_rule", "suggest"]:
    return "adopt_rule" if state.is_reviewed else "suggest"


def verify_each(state: State) -> list[Send] | Literal["none"]:
    return to_each("verify", to_verify(state), state) or "none"  # no sends would silently end the run
