"""Chain of Condition: suggest, identify, verify each condition, solve, generate."""

from typing import Literal

from langgraph.types import Send

from onlyif.graphs.stage import Entry, Graph, add_stage
from onlyif.nodes.apply_facts import apply_facts
from onlyif.nodes.ask import ask
from onlyif.nodes.generate import generate
from onlyif.nodes.identify import identify
from onlyif.nodes.solve import solve
from onlyif.nodes.state import Check, Setup, Work
from onlyif.nodes.suggest import suggest
from onlyif.nodes.verify import verify


def any_candidates(state: Work) -> Literal["identify", "generate"]:
    return "identify" if state["candidates"] else "generate"


def fan_out(state: Work) -> list[Send] | Literal["solve"]:
    unsettled = [each for each in state["conditions"] if each["id"] not in state["findings"]]
    # An empty list of sends would silently end the run.
    return [Send("verify", Check(request=state["request"], condition=each)) for each in unsettled] or "solve"


def anything_to_ask(state: Work) -> Literal["ask", "generate"]:
    outcome = state["outcome"] or {}
    return "ask" if state["request"]["interactive"] and outcome.get("next_condition") else "generate"


def wire_conditions(graph: Graph, setup: Setup, after: str) -> Entry:
    """Adds the stages, and returns where to enter them."""
    for work in (suggest, identify, apply_facts, verify, solve, ask, generate):
        add_stage(graph, work, setup)
    graph.add_conditional_edges("suggest", any_candidates)
    graph.add_edge("identify", "apply_facts")
    graph.add_conditional_edges("apply_facts", fan_out, ["verify", "solve"])
    graph.add_edge("verify", "solve")
    graph.add_conditional_edges("solve", anything_to_ask)
    graph.add_edge("ask", "solve")
    graph.add_edge("generate", after)
    return Entry(["suggest"])
