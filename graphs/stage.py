"""Makes a node's function into a graph node: typed going in, JSON coming out, metered, and sync or async."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, get_type_hints
from uuid import uuid4

from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.graph import StateGraph
from langgraph.types import Overwrite
from pydantic import BaseModel, TypeAdapter

from onlyif.core.usage import metered
from onlyif.graphs import events
from onlyif.state.options import GraphOptions
from onlyif.state.state import Json, State, Update

Graph = StateGraph[Any, Any, Any, Any]
Node = Callable[[Any, GraphOptions], Update | State]

# The event loop's own pool has too few threads for a fan-out of blocking model calls.
_workers = ThreadPoolExecutor(max_workers=64, thread_name_prefix="onlyif")
_ANY: TypeAdapter[Any] = TypeAdapter(Any)


class Stage(Runnable[Any, Json]):
    def __init__(self, name: str, node: Node, options: GraphOptions) -> None:
        self.name, self._node, self._options = name, node, options
        self.reads: type[BaseModel] = get_type_hints(getattr(node, "func", node))["state"]

    def invoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Json:
        state = self.reads.model_validate(input)
        events.announce(events.before(self.get_name(), state))
        with metered() as usage:
            update = self._node(state, self._options)
        events.announce(events.after(state, update))
        stored = {
            key: _ANY.dump_python(value, mode="json", exclude_defaults=key == "units")
            for key, value in dict(update).items()
        }
        if isinstance(update, State):  # a whole state replaces whatever an earlier question left
            stored |= {key: Overwrite(stored[key]) for key in ("findings", "usage", "warnings")}
        elif usage.model_calls:
            stored["usage"] = {f"{self.name} {uuid4().hex[:8]}": usage.model_dump(exclude={"seconds"})}
        return stored

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Json:
        return await asyncio.get_running_loop().run_in_executor(
            _workers, copy_context().run, self.invoke, input
        )


def add_stages(graph: Graph, options: GraphOptions, *nodes: Node, **named: Node) -> None:
    """A node given by name takes the place of any other of that name."""
    for name, node in ({each.__name__: each for each in nodes} | named).items():
        stage = Stage(name, node, options)
        graph.add_node(name, stage, input_schema=stage.reads)
