"""Chain of Condition: identify the conditions, verify each one, solve, generate. Our interview is added."""

from functools import partial
from typing import Literal

from langgraph.types import Send

from onlyif.core.answers import Condition
from onlyif.graphs.frame import frame
from onlyif.graphs.stage import Graph, Node, add_stages
from onlyif.nodes import ablations
from onlyif.nodes.adopt_rule import adopt_rule
from onlyif.nodes.apply_facts import apply_facts
from onlyif.nodes.ask import ask
from onlyif.nodes.generate import generate
from onlyif.nodes.identify import identify
from onlyif.nodes.note_reply import note_reply
from onlyif.nodes.solve import solve
from onlyif.nodes.suggest import suggest
from onlyif.nodes.verify import verify
from onlyif.nodes.weigh_reply import weigh_reply
from onlyif.state.options import Ablation, GraphOptions
from onlyif.state.state import Check, State

ABLATED: dict[Ablation | None, dict[str, Node]] = {
    None: {},
    "and_only": {"identify": partial(ablations.identify_with_one_operator, operator="and")},
    "or_only": {"identify": partial(ablations.identify_with_one_operator, operator="or")},
    "no_augmentation": {"identify": ablations.identify_without_augmentation},
    "no_interpreter": {"solve": ablations.solve_without_interpreter},
    "no_verdicts": {"generate": ablations.generate_without_verdicts},
}


def conditions_graph(options: GraphOptions) -> Graph:
    graph = frame(options, reviewed_or_not, restates=True)
    nodes = (
        suggest,
        identify,
        adopt_rule,
        apply_facts,
        verify,
        solve,
        ask,
        note_reply,
        weigh_reply,
        generate,
    )
    add_stages(graph, options, *nodes, **ABLATED[options.ablation])
    # Condition identification
    graph.add_edge("suggest", "identify")
    graph.add_edge("identify", "apply_facts")
    graph.add_edge("adopt_rule", "apply_facts")
    # Condition verification
    graph.add_conditional_edges("apply_facts", verify_each, {"each": "verify", "none": "solve"})
    graph.add_edge("verify", "solve")
    # The logical interpreter, and the interview for what it finds missing
    graph.add_conditional_edges("solve", missing_or_done, {"missing": "ask", "done": "generate"})
    graph.add_conditional_edges("ask", words_or_not)
    graph.add_conditional_edges("note_reply", weigh_for_each, ["weigh_reply", "solve"])
    graph.add_edge("weigh_reply", "solve")
    # Answer generation
    graph.add_edge("generate", "report")
    return graph


def reviewed_or_not(state: State) -> Literal["adopt_rule", "suggest"]:
    return "adopt_rule" if state.request.rule else "suggest"


def verify_each(state: State) -> list[Send] | Literal["none"]:
    return _to_each("verify", state.to_verify, state) or "none"  # no sends would silently end the run


def missing_or_done(state: State) -> Literal["missing", "done"]:
    may_ask = state.request.interactive and len(state.asked) < state.settings.max_questions
    is_open = may_ask and state.outcome and (state.outcome.next_condition or state.outcome.next_variable)
    has_reply = len(state.asked) < len(state.request.replies)
    return (
        "missing"
        if (state.conditions or state.variables) and not state.doubt and (is_open or has_reply)
        else "done"
    )


def words_or_not(state: State) -> Literal["note_reply", "solve"]:
    return "note_reply" if state.reply and state.reply.words else "solve"


def weigh_for_each(state: State) -> list[Send] | Literal["solve"]:
    return _to_each("weigh_reply", state.conditions, state) or "solve"


def _to_each(node: str, conditions: list[Condition], state: State) -> list[Send]:
    request = state.request.model_copy(update={"rule": None, "facts": None})
    check = partial(Check, request=request, settings=state.settings, reply=state.reply)
    checks = (check(condition=each, note=state.notes.get(each.id)) for each in conditions)
    return [Send(node, each.model_dump(mode="json")) for each in checks]
