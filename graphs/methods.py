"""From a method's name to its compiled graph."""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from onlyif.errors import InputError
from onlyif.graphs.auto import auto_graph
from onlyif.graphs.baseline import baseline_graph
from onlyif.graphs.chain_of_condition import conditions_graph
from onlyif.graphs.evidence_to_generate import evidence_graph
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.schemas import MAX_FACTS

Compiled = CompiledStateGraph[Any, Any, Any, Any]

STEPS_FOR_A_REPLY = 4
RUN_LIMITS: RunnableConfig = {"max_concurrency": 16, "recursion_limit": STEPS_FOR_A_REPLY * MAX_FACTS + 25}
METHODS = {
    "auto": auto_graph,
    "conditions": conditions_graph,
    "evidence": evidence_graph,
    **dict.fromkeys(("direct", "cot", "self_ask", "code"), baseline_graph),
}


def assemble(options: GraphOptions, checkpointer: Checkpointer = None) -> Compiled:
    if options.method not in METHODS:
        raise InputError(f"Unknown method {options.method!r}. Use one of: {', '.join(METHODS)}.")
    build = baseline_graph if options.ablation == "prompting_only" else METHODS[options.method]
    graph = build(options).compile(checkpointer, name=options.method)
    return graph.with_config(RUN_LIMITS)
