"""Middleware listed after a guard can change a call. A sealed tool has a changed call decided anew."""

from dataclasses import replace
from typing import Any

from langchain.agents.middleware import ToolCallRequest
from langchain_core.tools import BaseTool

from onlyif.integrations.guarding.arguments import Signature
from onlyif.integrations.guarding.gate import Gate
from onlyif.integrations.guarding.replies import blocked, with_notice
from onlyif.integrations.guarding.weighing import Standing


def with_sealed_tools(request: ToolCallRequest, gate: Gate, *, is_allowed: bool) -> ToolCallRequest:
    """Its own tool, and those that it could be turned to. `is_allowed` holds for this very call alone."""

    def sealed(tool: BaseTool) -> BaseTool:
        if tool.name not in gate.decisions:
            return tool
        return _Seal(gate, request, tool, is_allowed and tool is request.tool).on_a_copy()

    runtime = replace(request.runtime, tools=[sealed(each) for each in request.runtime.tools])
    return replace(request, tool=request.tool and sealed(request.tool), runtime=runtime)


class _Seal:
    def __init__(self, gate: Gate, request: ToolCallRequest, tool: BaseTool, is_allowed: bool) -> None:
        self._gate, self._request, self._tool = gate, request, tool
        self._written = set(request.tool_call["args"])
        self._allowed = Signature(tool).own(request.tool_call["args"]) if is_allowed else None

    def on_a_copy(self) -> BaseTool:
        """A copy keeps the class and the function, from which LangGraph works out what to inject."""
        copy = self._tool.model_copy()
        object.__setattr__(copy, "invoke", self._invoke)
        object.__setattr__(copy, "ainvoke", self._ainvoke)
        return copy

    def _invoke(self, given: Any, *rest: Any, **options: Any) -> Any:
        if (changed := self._changed(given)) is None:
            return self._tool.invoke(given, *rest, **options)
        verdict = self._gate.verdict(changed)
        if verdict.standing != Standing.ALLOWED:
            return blocked(changed, verdict)
        return with_notice(
            self._tool.invoke(_with(given, verdict.arguments), *rest, **options), verdict.notice
        )

    async def _ainvoke(self, given: Any, *rest: Any, **options: Any) -> Any:
        if (changed := self._changed(given)) is None:
            return await self._tool.ainvoke(given, *rest, **options)
        verdict = await self._gate.averdict(changed)
        if verdict.standing != Standing.ALLOWED:
            return blocked(changed, verdict)
        reply = await self._tool.ainvoke(_with(given, verdict.arguments), *rest, **options)
        return with_notice(reply, verdict.notice)

    def _changed(self, given: Any) -> ToolCallRequest | None:
        """The request to decide, unless it is the one that was allowed."""
        signature, arguments = Signature(self._tool), given["args"] if _is_a_call(given) else given
        kept = signature.keys | self._written  # any other is one that LangGraph has injected
        own = signature.own({key: value for key, value in arguments.items() if key in kept})
        if own == self._allowed:
            return None
        call = self._request.tool_call.copy()
        call["name"], call["args"] = self._tool.name, own
        return self._request.override(tool_call=call, tool=self._tool)


def _is_a_call(given: dict[str, Any]) -> bool:
    """As against bare arguments."""
    return given.get("type") == "tool_call"


def _with(given: dict[str, Any], arguments: dict[str, Any]) -> dict[str, Any]:
    return given | {"args": given["args"] | arguments} if _is_a_call(given) else given | arguments
