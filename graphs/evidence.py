"""Evidence to Generate: an E-step (base or Pro), grounding, and a G-step unless the context is short."""

from typing import Literal

from onlyif.graphs.stage import Entry, Graph, add_stage
from onlyif.nodes.find_evidence import find_evidence
from onlyif.nodes.ground import ground
from onlyif.nodes.reread import reread
from onlyif.nodes.routing import choose_variant
from onlyif.nodes.state import Setup, Work, words_in

SHORT_CONTEXT_WORDS = 200


def base_or_pro(state: Work) -> Literal["e_step_base", "e_step_pro"]:
    return "e_step_pro" if choose_variant(state["request"])[0] == "pro" else "e_step_base"


def wire_evidence(graph: Graph, setup: Setup, after: str) -> Entry:
    def needs_g_step(state: Work) -> Literal["long", "short or ungrounded"]:
        request = state["request"]
        # In auto the answer is then only a suggestion, and linking the facts takes the G-step's turn.
        is_suggestion = setup.method == "auto" and request["facts"] and request["task"] == "qa"
        is_suggestion = is_suggestion and not state.get("only_facts")
        is_long = request["g_context"] or (words_in(state) > SHORT_CONTEXT_WORDS and not is_suggestion)
        return "long" if state["evidence"] and is_long else "short or ungrounded"

    entry = Entry(["e_step_base", "e_step_pro"], base_or_pro)
    for name in entry.nodes:
        add_stage(graph, find_evidence, setup, name)
        graph.add_edge(name, "ground")
    add_stage(graph, ground, setup)
    add_stage(graph, reread, setup, "g_step")
    graph.add_conditional_edges("ground", needs_g_step, {"long": "g_step", "short or ungrounded": after})
    graph.add_edge("g_step", after)
    return entry
