"""A graph that takes `messages`, for chat front ends.

It never interrupts. A checkpointer keeps what was heard and verified. With none, it hears them again.
"""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AIMessage, AnyMessage
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.graph import START, StateGraph, add_messages
from langgraph.runtime import get_runtime
from langgraph.types import Checkpointer
from pydantic import Field
from typing_extensions import TypedDict

from onlyif.conversation.driver import Driver
from onlyif.conversation.memory import Memory
from onlyif.conversation.talk import Move
from onlyif.engines.choice import engine_for
from onlyif.errors import InputError
from onlyif.graphs.as_node import Graph
from onlyif.graphs.events import events_to_this_graph
from onlyif.graphs.interview import replying_graph
from onlyif.graphs.methods import RUN_LIMITS, Compiled, assemble
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.schemas import RuleContent
from onlyif.nodes.settings import Settings
from onlyif.nodes.state import Json, State
from onlyif.views.message import as_markdown, as_paragraphs, question_in
from onlyif.views.summary import next_to_ask

GREETING = "What would you like to know? Ask a question, and tell me your situation."


class Chat(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class ChatState(Chat):
    memory: NotRequired[Json]


class ChatSettings(Settings):
    documents: list[str] = Field(
        default=[], description="Text, Markdown or HTML to answer from. Never a path."
    )
    rule: RuleContent | None = Field(default=None, description="A rule file's or a rulebook's content.")
    remember: bool = Field(default=True, description="Off, each question starts afresh.")


def driver_for(options: GraphOptions) -> Driver:
    replying = replying_graph(options).compile(False, name="replying").with_config(RUN_LIMITS)
    return Driver(
        assemble(options, checkpointer=False),
        replying,
        [*State.model_fields],
        lambda: engine_for(options.model),
    )


def assemble_chat(
    options: GraphOptions,
    documents: Sequence[Any] = (),
    checkpointer: Checkpointer = None,
    rule: RuleContent | None = None,
) -> Compiled:
    """Without `documents`, each run's context must bring them."""
    driver = driver_for(options)

    def answer(state: ChatState, config: RunnableConfig) -> Json:
        context: object = get_runtime().context
        settings = context if isinstance(context, ChatSettings) else ChatSettings()
        if not (given := list(documents) or settings.documents):
            raise InputError("There is nothing to answer from. Put the text in the `documents` setting.")
        source = {"documents": given, "rule": rule or settings.rule}
        memory, move = _catch_up(driver, state.get("memory"), state["messages"], remember=settings.remember)
        with events_to_this_graph():
            driver.advance(memory, source, config)
        return {"messages": [_message(driver, move, memory)], "memory": memory.model_dump(mode="json")}

    async def answer_async(state: ChatState, config: RunnableConfig) -> Json:
        return await asyncio.to_thread(answer, state, config)

    graph: Graph = StateGraph(ChatState, ChatSettings, input_schema=Chat, output_schema=Chat)
    graph.add_node("answer", RunnableLambda(answer, answer_async))
    graph.add_edge(START, "answer")
    return graph.compile(checkpointer, name="messages").with_config(RUN_LIMITS)


def _catch_up(
    driver: Driver, stored: Json | None, messages: Sequence[AnyMessage], *, remember: bool
) -> tuple[Memory, Move]:
    """Hears the messages that are new. The move is the last one's."""
    memory, ids = Memory.model_validate(stored or {}), [each.id for each in messages]
    memory = memory if memory.heard and memory.heard in ids[:-1] else Memory()
    move: Move = "reply" if memory.talk.question else "greet"
    pending = ""
    for message in messages[ids.index(memory.heard) + 1 if memory.heard else 0 :]:
        if message.type == "ai":
            pending = question_in(message.text.strip())
        elif message.type == "human":
            move, pending = driver.hear(memory, message.text.strip(), pending, remember=remember), ""
        memory.heard = message.id
    return memory, move


def _message(driver: Driver, move: Move, memory: Memory) -> AIMessage:
    if (result := memory.answer()) is None:
        return AIMessage(GREETING)
    if aside := driver.aside(move, memory):
        text = as_paragraphs([*aside, next_to_ask(result) or ""])
    else:
        text = as_markdown(result, driver.carried_over(memory))
    return AIMessage(text, response_metadata={"result": result.model_dump(mode="json")})
