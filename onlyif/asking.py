"""Asking a question, and the graph that answers it."""

import asyncio
from collections.abc import Mapping
from datetime import date
from typing import Any

from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig
from langgraph.types import Checkpointer
from pydantic import ValidationError

from onlyif.engines.choice import Model, engine_for
from onlyif.english.tasks import GContext, Task, Variant
from onlyif.errors import InputError
from onlyif.facts import FactGiven
from onlyif.graphs.methods import Compiled, assemble
from onlyif.loading import Documents, RuleFile, as_input, load, rule_content
from onlyif.lru_cache import LruCache
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.schemas import Request
from onlyif.result import Result

_graphs: LruCache[tuple[object, ...], Compiled] = LruCache(16)


def build_graph(
    *,
    model: Model = None,
    checkpointer: Checkpointer = None,
    method: str = "auto",
    embeddings: Embeddings | None = None,
) -> Compiled:
    """The compiled graph. It takes `{"documents", "question", ...}` and gives `{"result": ...}`."""
    engine_for(model)  # a wrong name fails here, not at the first question
    return assemble(GraphOptions(method, model, embeddings), checkpointer)


def ask(
    documents: Documents | BaseRetriever,
    question: str,
    *,
    scenario: str = "",
    facts: Mapping[str, FactGiven] | None = None,
    today: date | None = None,
    rule: RuleFile | None = None,
    method: str = "auto",
    model: Model = None,
    task: Task | None = None,
    variant: Variant | None = None,
    g_context: GContext | None = None,
    embeddings: Embeddings | None = None,
    config: RunnableConfig | None = None,
) -> Result:
    """Answers a question from the documents, with the conditions that the answer rests on.

    Raises `InputError` for input that cannot be used, and `ModelError` when a model fails.
    """
    request = make_request(
        question=question,
        scenario=scenario,
        facts=facts,
        today=today,
        rule=rule_content(rule),
        task=task,
        variant=variant,
        g_context=g_context,
    )
    return run(GraphOptions(method, model, embeddings), documents, request, config)


async def aask(
    documents: Documents | BaseRetriever,
    question: str,
    *,
    scenario: str = "",
    facts: Mapping[str, FactGiven] | None = None,
    today: date | None = None,
    rule: RuleFile | None = None,
    method: str = "auto",
    model: Model = None,
    task: Task | None = None,
    variant: Variant | None = None,
    g_context: GContext | None = None,
    embeddings: Embeddings | None = None,
    config: RunnableConfig | None = None,
) -> Result:
    """`ask`, without blocking the event loop."""
    request = make_request(
        question=question,
        scenario=scenario,
        facts=facts,
        today=today,
        rule=rule_content(rule),
        task=task,
        variant=variant,
        g_context=g_context,
    )
    graph = await asyncio.to_thread(graph_for, GraphOptions(method, model, embeddings))
    if isinstance(documents, BaseRetriever):
        documents = await documents.ainvoke(_query(request), config)
        if not documents:
            return _nothing_retrieved(request, method)
    loaded, warnings = await asyncio.to_thread(load, documents)
    return _result(await graph.ainvoke(graph_input(request, loaded), config), warnings)


def run(
    options: GraphOptions,
    documents: Documents | BaseRetriever,
    request: Request,
    config: RunnableConfig | None = None,
) -> Result:
    if isinstance(documents, BaseRetriever):
        documents = documents.invoke(_query(request), config)
        if not documents:
            return _nothing_retrieved(request, options.method)
    loaded, warnings = load(documents)
    return _result(graph_for(options).invoke(graph_input(request, loaded), config), warnings)


def ask_loaded(options: GraphOptions, loaded: list[dict[str, Any]], request: Request) -> Result:
    return _result(graph_for(options).invoke(graph_input(request, loaded)), [])


def make_request(**fields: object) -> Request:
    try:
        return Request.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{' '.join(map(str, problem['loc']))}: {problem['msg']}.") from None


def graph_for(options: GraphOptions) -> Compiled:
    key = (
        options.method,
        engine_for(options.model),
        id(options.embeddings),
        options.ablation,
        options.whole,
        options.for_review,
        options.only_the_book,
        options.model is None,
    )
    # Called from inside an agent, it would otherwise copy the documents into the agent's checkpoints.
    return _graphs.get(key, lambda: assemble(options, checkpointer=False))


def _query(request: Request) -> str:
    return f"{request.question}\n{request.scenario}".strip()


def _nothing_retrieved(request: Request, method: str) -> Result:
    warnings = ["The retriever returned no documents."]
    return Result(question=request.question, method=method, status="not_covered", warnings=warnings)


def graph_input(request: Request, loaded: list[dict[str, Any]]) -> dict[str, Any]:
    return {"documents": as_input(loaded), **request.model_dump(mode="json")}


def _result(output: dict[str, Any], warnings: list[str]) -> Result:
    result = Result.model_validate(output["result"])
    result.warnings[:0] = warnings
    return result
