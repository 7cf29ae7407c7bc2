"""Makes a stage's function into a node: typed going in, JSON coming out, metered, and sync or async."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, get_type_hints
from uuid import uuid4

from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.config import get_config
from langgraph.graph import StateGraph
from langgraph.types import Overwrite
from pydantic import BaseModel, TypeAdapter

from onlyif.graphs import events
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.pausing import event_loop
from onlyif.nodes.state import Json, State, Update
from onlyif.usage import metered

Graph = StateGraph[Any, Any, Any, Any]
Stage = Callable[[Any, GraphOptions], Update | State]

# The event loop's own pool has too few threads for a fan-out of blocking model calls.
_workers = ThreadPoolExecutor(max_workers=64, thread_name_prefix="onlyif")
_ANY: TypeAdapter[Any] = TypeAdapter(Any)


def as_node(stage: Stage, options: GraphOptions) -> Runnable[Any, Json]:
    function = getattr(stage, "func", stage)
    reads: type[BaseModel] = get_type_hints(function)["state"]

    def run(given: Any) -> Json:
        state, name = reads.model_validate(given), get_config()["metadata"]["langgraph_node"]
        events.announce(events.before(name, state))
        with metered() as usage:
            update = stage(state, options)
        events.announce(events.after(state, update))
        stored = {
            key: _ANY.dump_python(value, mode="json", exclude_defaults=key in ("units", "book", "basis"))
            for key, value in dict(update).items()
        }
        if isinstance(update, State):  # a whole state replaces whatever an earlier question left
            stored |= {key: Overwrite(stored[key]) for key in ("findings", "usage", "warnings")}
        elif usage.model_calls:
            stored["usage"] = {f"{name} {uuid4().hex[:8]}": usage.model_dump(exclude={"seconds"})}
        return stored

    async def run_async(given: Any) -> Json:
        loop, context = asyncio.get_running_loop(), copy_context()
        context.run(event_loop.set, loop)
        return await loop.run_in_executor(_workers, context.run, run, given)

    return _Node(run, run_async, name=function.__name__)


class _Node(RunnableLambda[Any, Json]):
    @property
    def deps(self) -> list[Runnable[Any, Any]]:
        """None, which LangChain would find out by parsing the source, at each start."""
        return []
