"""What `stream_mode="custom"` gives: small events that a front end can show. docs/langchain.md lists them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.types import StreamWriter
from pydantic import BaseModel

from onlyif.core.units import word_count
from onlyif.state.state import Check, Json, State, Update
from onlyif.views.summary import headline

SECTIONS_SHOWN = 20
_READERS = ("identify", "e_step_base", "e_step_pro", "answer_directly")
_outer: ContextVar[StreamWriter | None] = ContextVar("outer", default=None)


@contextmanager
def events_to_this_graph() -> Iterator[None]:
    """LangGraph drops a subgraph's events unless the caller asks for all that subgraphs stream."""
    token = _outer.set(_outer.get() or get_stream_writer())
    try:
        yield
    finally:
        _outer.reset(token)


def with_its_events(subgraph: Runnable[Any, Any]) -> Runnable[Any, Any]:
    def run(state: Json, config: RunnableConfig) -> Any:
        with events_to_this_graph():
            return subgraph.invoke(state, config)

    async def run_async(state: Json, config: RunnableConfig) -> Any:
        with events_to_this_graph():
            return await subgraph.ainvoke(state, config)

    return RunnableLambda(run, run_async, name=subgraph.name)


def announce(events: Iterator[Json]) -> None:
    write = _outer.get() or get_stream_writer()
    for event in events:
        write(event)


def before(node: str, state: BaseModel) -> Iterator[Json]:
    if node in _READERS and isinstance(state, State) and not (state.route or state.only_facts):
        places = list(dict.fromkeys((unit.source, unit.section) for unit in state.units))[:SECTIONS_SHOWN]
        sections = [{"source": source, "section": section} for source, section in places]
        yield {"event": "passage", "sections": sections, "words": word_count(state.units)}


def after(state: BaseModel, update: Update | State) -> Iterator[Json]:
    if isinstance(update, State):
        return
    if "conditions" in update and update.get("candidates") and not update.get("doubt"):
        yield {
            "event": "rule",
            "answers": [{"text": each.text, "rule": each.rule} for each in update["candidates"]],
            "conditions": [{"id": each.id, "text": each.text} for each in update["conditions"]],
        }
    conditions = [state.condition] if isinstance(state, Check) else getattr(state, "conditions", [])
    for condition in conditions:
        if finding := update.get("findings", {}).get(condition.id):
            yield {
                "event": "verdict",
                "id": condition.id,
                "text": condition.text,
                **finding.model_dump(include={"verdict", "because"}),
            }
    if result := update.get("result"):
        yield {
            "event": "answer",
            "status": result.status,
            "unsure": result.unsure,
            "headline": headline(result),
        }
