"""A graph that takes `messages`, for chat front ends.

It never interrupts. Each turn is answered from the messages alone, so it also works with no checkpointer.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from langchain_core.messages import AnyMessage
from langchain_core.runnables import RunnableConfig, RunnableLambda
from langgraph.graph import START, StateGraph, add_messages
from langgraph.runtime import get_runtime
from langgraph.types import Checkpointer
from pydantic import Field
from typing_extensions import TypedDict

from onlyif.core.errors import InputError
from onlyif.graphs.methods import Compiled, assemble
from onlyif.graphs.stage import Graph
from onlyif.state.messages import message_for, request_in
from onlyif.state.options import GraphOptions
from onlyif.state.settings import Settings
from onlyif.state.state import Json


class Chat(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class ChatSettings(Settings):
    documents: list[str] = Field(
        default=[], description="Text, Markdown or HTML to answer from. Never a path."
    )


def assemble_chat(
    options: GraphOptions, documents: Sequence[Any] = (), checkpointer: Checkpointer = None
) -> Compiled:
    """Without `documents`, each run's context must bring them."""
    inner = assemble(options, checkpointer=False)

    def input_for(state: Chat) -> Json | None:
        context: object = get_runtime().context
        given = list(documents) or (context.documents if isinstance(context, ChatSettings) else [])
        if not given:
            raise InputError("There is nothing to answer from. Put the text in the `documents` setting.")
        request = request_in(state["messages"])
        return request and request | {"documents": given}

    def answer(state: Chat, config: RunnableConfig) -> Json:
        given = input_for(state)
        return {"messages": [message_for(inner.invoke(given, config)["result"] if given else None)]}

    async def answer_async(state: Chat, config: RunnableConfig) -> Json:
        given = input_for(state)
        return {"messages": [message_for((await inner.ainvoke(given, config))["result"] if given else None)]}

    graph: Graph = StateGraph(Chat, ChatSettings)
    graph.add_node("answer", RunnableLambda(answer, answer_async))
    graph.add_edge(START, "answer")
    return graph.compile(checkpointer, name="messages").with_config(inner.config)
