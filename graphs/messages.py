"""A graph that takes `messages`, for chat front ends.

It never interrupts. A checkpointer keeps what was heard and verified. With none, it hears them again.
"""

import asyncio
import time
from collections.abc import Sequence
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.graph import START, StateGraph, add_messages
from langgraph.runtime import get_runtime
from langgraph.types import Checkpointer
from pydantic import Field
from typing_extensions import TypedDict

from onlyif.core.errors import InputError
from onlyif.engines.choice import engine_for
from onlyif.graphs.events import events_to_this_graph
from onlyif.graphs.interview import replying_graph
from onlyif.graphs.methods import Compiled, assemble
from onlyif.graphs.stage import Graph
from onlyif.state.messages import catch_up, message_for
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import AnyRule
from onlyif.state.settings import Settings
from onlyif.state.state import Json, State


class Chat(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class ChatState(Chat):
    memory: NotRequired[Json]


class ChatSettings(Settings):
    documents: list[str] = Field(
        default=[], description="Text, Markdown or HTML to answer from. Never a path."
    )
    rule: AnyRule | None = Field(default=None, description="A rule file's or a rulebook's content.")
    remember: bool = Field(default=True, description="Off, each question starts afresh.")


def assemble_chat(
    options: GraphOptions,
    documents: Sequence[Any] = (),
    checkpointer: Checkpointer = None,
    rule: AnyRule | None = None,
) -> Compiled:
    """Without `documents`, each run's context must bring them."""
    asking = assemble(options, checkpointer=False)
    replying = replying_graph(options).compile(False, name="replying").with_config(asking.config)
    kept = [*State.model_fields, "result"]

    def answer(state: ChatState, config: RunnableConfig) -> Json:
        context: object = get_runtime().context
        settings = context if isinstance(context, ChatSettings) else ChatSettings()
        if not (given := list(documents) or settings.documents):
            raise InputError("There is nothing to answer from. Put the text in the `documents` setting.")
        engine, reviewed = engine_for(options.model), rule or settings.rule
        source = {"documents": given, "rule": reviewed and reviewed.model_dump(mode="json")}
        memory, move = catch_up(
            state.get("memory"), state["messages"], source, engine, remember=settings.remember
        )
        with events_to_this_graph():
            if memory.talk.question and memory.run is None:
                memory.keep(asking.invoke(memory.talk.request(engine) | source, config, output_keys=kept))
            elif memory.run and memory.has_new_replies:
                request = memory.run["request"] | {"replies": memory.talk.replies}
                fresh = {"request": request, "usage": {}, "started": time.time()}
                memory.keep(replying.invoke(memory.run | fresh, config, output_keys=kept))
        if move == "recall":
            memory.talk.drop_corrected(engine)
        return {"messages": [message_for(move, memory)], "memory": memory.model_dump(mode="json")}

    async def answer_async(state: ChatState, config: RunnableConfig) -> Json:
        return await asyncio.to_thread(answer, state, config)

    graph: Graph = StateGraph(ChatState, ChatSettings, input_schema=Chat, output_schema=Chat)
    graph.add_node("answer", RunnableLambda(answer, answer_async))
    graph.add_edge(START, "answer")
    return graph.compile(checkpointer, name="messages").with_config(asking.config)
