"""The solver, the answer, and the interview: ask what is missing, weigh the reply, and solve again."""

from collections.abc import Sequence
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from onlyif.graphs.as_node import Graph, as_node
from onlyif.nodes import ablations
from onlyif.nodes.ask import ask
from onlyif.nodes.confirm import confirm
from onlyif.nodes.generate import awaits_the_last_step, generate
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.note_reply import note_reply
from onlyif.nodes.open_points import to_weigh
from onlyif.nodes.report import report
from onlyif.nodes.schemas import GraphOutput
from onlyif.nodes.solve import solve
from onlyif.nodes.state import Check, State, StoredState
from onlyif.nodes.weigh_reply import weigh_reply
from onlyif.rules.answers import Condition


def add_answering(graph: Graph, options: GraphOptions) -> None:
    """From "solve" to "report"."""
    solver = ablations.solve_without_interpreter if options.ablation == "no_interpreter" else solve
    generator = ablations.generate_without_verdicts if options.ablation == "no_verdicts" else generate

    def ask_or_generate(state: State) -> Literal["missing", "done"]:
        return "done" if awaits_the_last_step(state, options) else missing_or_done(state)

    graph.add_node("solve", as_node(solver, options))
    graph.add_node("generate", as_node(generator, options))
    graph.add_node("confirm", as_node(confirm, options))
    graph.add_node("ask", as_node(ask, options))
    graph.add_node("note_reply", as_node(note_reply, options))
    graph.add_node("weigh_reply", as_node(weigh_reply, options), input_schema=Check)
    graph.add_conditional_edges("solve", ask_or_generate, {"missing": "ask", "done": "generate"})
    graph.add_conditional_edges("generate", missing_or_done, {"missing": "ask", "done": "confirm"})
    graph.add_edge("confirm", "report")
    graph.add_conditional_edges("ask", words_or_not)
    graph.add_conditional_edges("note_reply", weigh_for_each, ["weigh_reply", "solve"])
    graph.add_edge("weigh_reply", "solve")


def replying_graph(options: GraphOptions) -> Graph:
    """Carries a finished question's state on with further replies, so that nothing is verified twice."""
    graph: Graph = StateGraph(State, input_schema=StoredState, output_schema=GraphOutput)
    add_answering(graph, options)
    graph.add_node("report", as_node(report, options))
    graph.add_edge(START, "solve")
    graph.add_edge("report", END)
    return graph


def missing_or_done(state: State) -> Literal["missing", "done"]:
    if not (state.book and state.book.names) or state.doubt:
        return "done"
    may_ask = state.request.interactive and len(state.asked) < state.settings.max_questions
    is_open = state.outcome and (state.outcome.next_condition or state.outcome.next_variable)
    has_reply = len(state.asked) < len(state.request.replies)
    return "missing" if has_reply or (may_ask and is_open) else "done"


def words_or_not(state: State) -> Literal["note_reply", "solve"]:
    return "note_reply" if state.reply and state.reply.words else "solve"


def weigh_for_each(state: State) -> list[Send] | Literal["solve"]:
    return to_each("weigh_reply", to_weigh(state), state) or "solve"


def to_each(node: str, conditions: Sequence[Condition], state: State) -> list[Send]:
    request = state.request.model_copy(
        update={"rule": None, "facts": None, "question": state.inquiry.question}
    )
    checks = (
        Check(
            request=request,
            settings=state.settings,
            reply=state.reply,
            condition=each,
            note=state.notes.get(each.id),
        )
        for each in conditions
    )
    return [Send(node, each.model_dump(mode="json")) for each in checks]
