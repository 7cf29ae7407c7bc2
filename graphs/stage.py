"""Makes a node's function into a graph node that is metered and works both sync and async."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, NamedTuple, get_type_hints
from uuid import uuid4

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph import StateGraph

from onlyif.core.usage import metered
from onlyif.nodes.state import Json, Setup, Work

Graph = StateGraph[Any, Any, Any, Any]

# The event loop's own pool has too few threads for a fan-out of blocking model calls.
_workers = ThreadPoolExecutor(max_workers=64, thread_name_prefix="onlyif")


class Stage(Runnable[Any, Json]):
    def __init__(self, work: Callable[[Any, Setup], Json], setup: Setup) -> None:
        self._work, self._setup, self.name = work, setup, work.__name__

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Json:
        with metered() as usage:
            update = self._work(input, self._setup)
        if usage.model_calls:
            update["usage"] = {f"{self.name} {uuid4().hex[:8]}": usage.model_dump(exclude={"seconds"})}
        return update

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Json:
        return await asyncio.get_running_loop().run_in_executor(
            _workers, copy_context().run, self.invoke, input
        )


def add_stage(
    graph: Graph, work: Callable[[Any, Setup], Json], setup: Setup, name: str | None = None
) -> None:
    graph.add_node(name or work.__name__, Stage(work, setup), input_schema=get_type_hints(work)["state"])


class Entry(NamedTuple):
    """The first nodes of a method, and how to choose among them."""

    nodes: list[str]
    choose: Callable[[Work], str] | None = None

    def first_node(self, state: Work) -> str:
        return self.choose(state) if self.choose else self.nodes[0]

    def connect(self, graph: Graph, source: str) -> None:
        if self.choose:
            graph.add_conditional_edges(source, self.choose, self.nodes)
        else:
            graph.add_edge(source, self.nodes[0])
