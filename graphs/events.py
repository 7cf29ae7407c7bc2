"""What `stream_mode="custom"` gives: small events that a front end can show. docs/langchain.md lists them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langgraph.config import get_stream_writer
from langgraph.graph import StateGraph
from langgraph.types import StreamWriter
from pydantic import BaseModel

from onlyif.documents.units import word_count
from onlyif.facts import Finding
from onlyif.nodes.state import Check, Json, State, Update
from onlyif.rules.answers import Condition, Outcome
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


def with_its_events(graph: StateGraph[Any, Any, Any, Any], name: str) -> Runnable[Any, Any]:
    subgraph = graph.compile(name=name)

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
    if (
        (book := update.get("book"))
        and book.decision.answers
        and not (update.get("doubt") or "reading" in update or "conclusion" in update)
    ):
        yield {
            "event": "rule",
            "answers": [{"text": each.text, "rule": each.rule} for each in book.decision.answers],
            "conditions": [{"id": name, "text": each.text} for name, each in book.conditions.items()],
        }
    for name, text, judged in _judged(state, update):
        yield {
            "event": "verdict",
            "id": name,
            "text": text,
            "verdict": judged.verdict,
            "because": judged.because,
        }
    if result := update.get("result"):
        yield {
            "event": "answer",
            "status": result.status,
            "unsure": result.unsure,
            "headline": headline(result),
        }


def _judged(state: BaseModel, update: Update) -> Iterator[tuple[str, str, Finding | Condition]]:
    findings = update.get("findings", {})
    if isinstance(state, Check) and state.condition.id in findings:
        yield state.condition.id, state.condition.text, findings[state.condition.id]
    if not (isinstance(state, State) and state.book):
        return
    yield from ((name, state.book.conditions[name].text, each) for name, each in findings.items())
    known = state.outcome.verdicts if state.outcome else {}
    outcome = update.get("outcome") or Outcome()
    verdicts = outcome.verdicts
    for each in outcome.conditions:
        said = state.findings.get(each.id, Finding()).verdict
        is_new = verdicts.get(each.id) not in (None, known.get(each.id))
        if is_new and said != each.verdict:  # code has settled it, from a value or another verdict
            yield each.id, each.text, each
