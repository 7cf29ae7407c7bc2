"""Chain of Condition: suggest, identify, verify each condition, solve, generate."""

from typing import Literal

from langgraph.types import Send

from onlyif.graphs.stage import Entry, Graph, add_stage
from onlyif.nodes.adopt_rule import adopt_rule
from onlyif.nodes.apply_facts import apply_facts
from onlyif.nodes.ask import ask
from onlyif.nodes.generate import generate
from onlyif.nodes.identify import identify
from onlyif.nodes.solve import solve
from onlyif.nodes.state import Check, Json, Setup, Work
from onlyif.nodes.suggest import suggest
from onlyif.nodes.verify import verify
from onlyif.nodes.weigh_reply import weigh_reply


def reviewed_or_not(state: Work) -> Literal["adopt_rule", "suggest"]:
    return "adopt_rule" if state["request"]["rule"] else "suggest"


def _to_each(node: str, conditions: list[Json], state: Work) -> list[Send] | Literal["solve"]:
    checks = [
        Check(
            request=state["request"] | {"rule": None},
            settings=state["settings"],
            condition=each,
            reply=state["reply"],
        )
        for each in conditions
    ]
    return [Send(node, check) for check in checks] or "solve"  # no sends would silently end the run


def verify_each(state: Work) -> list[Send] | Literal["solve"]:
    request, unsettled = (
        state["request"],
        [each for each in state["conditions"] if each["id"] not in state["findings"]],
    )
    # A reviewed rule has already left out what its own question states.
    says_nothing = (
        not request["scenario"].strip() and (request["rule"] or {}).get("question") == request["question"]
    )
    return _to_each("verify", [] if says_nothing else unsettled, state)


def weigh_for_each(state: Work) -> list[Send] | Literal["solve"]:
    return _to_each("weigh_reply", state["conditions"] if (state["reply"] or {})["words"] else [], state)


def has_question(state: Work) -> bool:
    request, asked = state["request"], len(state["asked"])
    may_ask = request["interactive"] and asked < state["settings"]["max_questions"]
    is_open = may_ask and (state["outcome"] or {}).get("next_condition")
    return bool(
        state["conditions"] and not state.get("doubt") and (is_open or asked < len(request["replies"]))
    )


def wire_chain(graph: Graph, setup: Setup, after: str) -> Entry:
    """Adds every stage but the edge out of solve, and returns where to enter them."""

    def any_candidates(state: Work) -> Literal["identify", "generate"]:
        return "identify" if state["candidates"] or setup.engine(state).rules_first else "generate"

    for work in (suggest, identify, adopt_rule, apply_facts, verify, solve, generate):
        add_stage(graph, work, setup)
    graph.add_conditional_edges("suggest", any_candidates)
    graph.add_edge("identify", "apply_facts")
    graph.add_edge("adopt_rule", "apply_facts")
    graph.add_conditional_edges("apply_facts", verify_each, ["verify", "solve"])
    graph.add_edge("verify", "solve")
    graph.add_edge("generate", after)
    return Entry(["suggest", "adopt_rule"], reviewed_or_not)


def wire_interview(graph: Graph, setup: Setup, after: str) -> None:
    """Adds the loop from solve, through ask, and back."""
    for work in (ask, weigh_reply):
        add_stage(graph, work, setup)

    def anything_to_ask(state: Work) -> str:
        return "ask" if has_question(state) else after

    graph.add_conditional_edges("solve", anything_to_ask, ["ask", after])
    graph.add_conditional_edges("ask", weigh_for_each, ["weigh_reply", "solve"])
    graph.add_edge("weigh_reply", "solve")


def wire_conditions(graph: Graph, setup: Setup, after: str) -> Entry:
    entry = wire_chain(graph, setup, after)
    wire_interview(graph, setup, "generate")
    return entry
