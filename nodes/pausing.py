"""An `interrupt` whose reply answers one question only.

LangGraph stores a resume value with the outermost graph's checkpoint. While a nested graph is at work that
checkpoint does not move on, so a later `invoke(None)` would give the same value to the next question. No
public API tells that stale value from a fresh one, so it is blanked here, through LangGraph's private keys.
"""

import asyncio
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.types import RESUME
from langgraph.config import get_config
from langgraph.types import interrupt

NO_TASK = "00000000-0000-0000-0000-000000000000"
PATIENCE_SECONDS = 2.0

event_loop: ContextVar[asyncio.AbstractEventLoop | None] = ContextVar("event_loop", default=None)
"""Set for a node's thread under `ainvoke`, where the checkpointer may work only on that loop."""


def pause(question: dict[str, Any]) -> Any:
    settings = get_config()["configurable"]
    try:
        reply = interrupt(question)
    except BaseException:
        _spend(settings, 0)  # a value that the caller's own interrupt took
        raise
    # The value is saved in the background, unless it was given by id or nothing is saved until the end.
    is_being_saved = not settings.get("__pregel_resume_map") and settings.get("__pregel_durability") != "exit"
    _spend(settings, PATIENCE_SECONDS * is_being_saved)
    return reply


def _spend(settings: dict[str, Any], seconds: float) -> None:
    places, saver = settings.get("checkpoint_map", {}), settings.get("__pregel_checkpointer")
    if len(places) < 2 or not saver or "" not in places:
        return
    outermost: RunnableConfig = {
        "configurable": {"thread_id": settings["thread_id"], "checkpoint_ns": "", "checkpoint_id": places[""]}
    }
    deadline = time.monotonic() + seconds
    while True:
        saved = _call(saver.get_tuple, saver.aget_tuple, outermost)
        if any(write[:2] == (NO_TASK, RESUME) for write in (saved and saved.pending_writes) or ()):
            _call(saver.put_writes, saver.aput_writes, outermost, [(RESUME, None)], NO_TASK)
            return
        if time.monotonic() >= deadline:
            return
        time.sleep(0.02)


def _call(sync_method: Callable[..., Any], async_method: Callable[..., Any], *arguments: Any) -> Any:
    if loop := event_loop.get():
        return asyncio.run_coroutine_threadsafe(async_method(*arguments), loop).result()
    return sync_method(*arguments)
