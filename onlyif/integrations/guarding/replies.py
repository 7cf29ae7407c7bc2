"""What an agent gets back in place of a tool's result, or beside it."""

from dataclasses import replace
from typing import Any

from langchain.agents.middleware import ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command

from onlyif.integrations.guarding.arguments import Json
from onlyif.integrations.guarding.gate import Verdict, name_of_tool
from onlyif.prompts import guard as prompts

Reply = ToolMessage | Command[Any]


def not_run(request: ToolCallRequest, words: str) -> ToolMessage:
    """With no artifact: a result holds the looked-up facts, and messages are streamed to clients."""
    call = request.tool_call
    return ToolMessage(words, name=call["name"], tool_call_id=call["id"] or "", status="error")


def blocked(request: ToolCallRequest, verdict: Verdict) -> ToolMessage:
    return not_run(request, prompts.BLOCKED.format(name_of_tool(request), verdict.words))


def with_arguments(request: ToolCallRequest, arguments: Json) -> ToolCallRequest:
    return request.override(tool_call={**request.tool_call, "args": arguments})


def with_notice(reply: Reply, notice: str) -> Reply:
    if not notice:
        return reply
    if isinstance(reply, ToolMessage):
        if isinstance(reply.content, str):
            return reply.model_copy(update={"content": f"{reply.content}\n{notice}"})
        return reply.model_copy(update={"content": [*reply.content, {"type": "text", "text": notice}]})
    if isinstance(reply, Command) and isinstance(reply.update, dict) and "messages" in reply.update:
        messages = [with_notice(each, notice) for each in reply.update["messages"]]
        return replace(reply, update=reply.update | {"messages": messages})
    return reply
