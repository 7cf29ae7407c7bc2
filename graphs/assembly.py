"""Puts each method between the stages that all share: read, retrieve if long, and report."""

from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from onlyif.core.errors import InputError
from onlyif.graphs.auto import wire_auto
from onlyif.graphs.conditions import wire_conditions
from onlyif.graphs.evidence import wire_evidence
from onlyif.graphs.stage import Entry, Graph, add_stage
from onlyif.nodes.answer_directly import answer_directly
from onlyif.nodes.read import read
from onlyif.nodes.report import report
from onlyif.nodes.retrieve import retrieve
from onlyif.nodes.schemas import MAX_FACTS, GraphInput, GraphOutput
from onlyif.nodes.settings import Settings
from onlyif.nodes.state import Setup, State, Work, words_in

Compiled = CompiledStateGraph[Any, Any, Any, Any]

MAX_CONCURRENCY = 16


def wire_baseline(graph: Graph, setup: Setup, after: str) -> Entry:
    add_stage(graph, answer_directly, setup)
    graph.add_edge("answer_directly", after)
    return Entry(["answer_directly"])


METHODS = {
    "auto": wire_auto,
    "conditions": wire_conditions,
    "evidence": wire_evidence,
    **dict.fromkeys(("direct", "cot", "self_ask", "code"), wire_baseline),
}


def assemble(setup: Setup, checkpointer: Checkpointer = None) -> Compiled:
    if setup.method not in METHODS:
        raise InputError(f"Unknown method {setup.method!r}. Use one of: {', '.join(METHODS)}.")
    graph: Graph = StateGraph(State, Settings, input_schema=GraphInput, output_schema=GraphOutput)
    for work in (read, retrieve, report):
        add_stage(graph, work, setup)
    wire = wire_baseline if setup.ablation == "prompting_only" else METHODS[setup.method]
    entry = wire(graph, setup, "report")

    def long_or_short(state: Work) -> str:
        limit = state["settings"]["context_words"] or setup.engine(state).context_words
        is_long = words_in(state) > limit and not (setup.whole or state["request"]["rule"])
        return "retrieve" if is_long else entry.first_node(state)

    graph.add_edge(START, "read")
    graph.add_conditional_edges("read", long_or_short, ["retrieve", *entry.nodes])
    entry.connect(graph, "retrieve")
    graph.add_edge("report", END)
    compiled = graph.compile(checkpointer, name=setup.method)
    return compiled.with_config(max_concurrency=MAX_CONCURRENCY, recursion_limit=3 * MAX_FACTS + 25)
