"""Puts the gate in an agent's way, so that no call reaches a guarded tool around it."""

import asyncio
import re
import threading
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any
from weakref import WeakValueDictionary

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse, ToolCallRequest
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool

from onlyif.errors import InputError
from onlyif.integrations.guarding.gate import Gate, Verdict
from onlyif.integrations.guarding.replies import Reply, blocked, with_arguments, with_notice
from onlyif.integrations.guarding.seals import with_sealed_tools
from onlyif.integrations.guarding.weighing import Standing

Handler = Callable[[ToolCallRequest], Reply]
AsyncHandler = Callable[[ToolCallRequest], Awaitable[Reply]]

# Where LangChain's own human-in-the-loop middleware keeps edits. Were it renamed, a call would have to pass
# both before and after its edit.
_EDITS = "hitl_edited_tool_calls"


class Guard(AgentMiddleware[Any, Any]):
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._offered: set[str] = set()
        self._turns: WeakValueDictionary[object, Any] = WeakValueDictionary()
        self._making_a_turn = threading.Lock()

    @property
    def name(self) -> str:
        """An agent's middleware must differ in name, and a node's name has no colon or bar."""
        return f"Guard[{re.sub('[:|]', '_', self._gate.name)}]"

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        self._note_tools(request)
        return handler(request)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        self._note_tools(request)
        return await handler(request)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Reply:
        self._check_tools(request)
        with self._turn(request, threading.Lock):
            if self._is_left_to_the_seal(request):
                return handler(with_sealed_tools(request, self._gate, is_allowed=False))
            verdict = self._gate.verdict(request)
            if stopped := self._stopped(request, verdict):
                return stopped
            return with_notice(handler(self._allowed(request, verdict)), verdict.notice)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: AsyncHandler) -> Reply:
        self._check_tools(request)
        async with self._turn(request, asyncio.Lock):
            if self._is_left_to_the_seal(request):
                return await handler(with_sealed_tools(request, self._gate, is_allowed=False))
            verdict = await self._gate.averdict(request)
            if stopped := self._stopped(request, verdict):
                return stopped
            return with_notice(await handler(self._allowed(request, verdict)), verdict.notice)

    def _stopped(self, request: ToolCallRequest, verdict: Verdict) -> Reply | None:
        return None if verdict.standing == Standing.ALLOWED else blocked(request, verdict)

    def _allowed(self, request: ToolCallRequest, verdict: Verdict) -> ToolCallRequest:
        return with_sealed_tools(with_arguments(request, verdict.arguments), self._gate, is_allowed=True)

    def _is_left_to_the_seal(self, request: ToolCallRequest) -> bool:
        """A call of another tool, or one that later middleware is about to replace with a person's edit."""
        edit = (request.state.get(_EDITS) or {}).get(request.tool_call["id"])
        is_original = edit and request.tool_call in _last_turn(request).tool_calls
        return not self._gate.guards(request) or bool(is_original and request.tool)

    def _note_tools(self, request: ModelRequest[Any]) -> None:
        """Middleware may offer the model tools that the agent was not made with."""
        self._offered.update(each.name for each in request.tools if isinstance(each, BaseTool))

    def _check_tools(self, request: ToolCallRequest) -> None:
        """A misspelt name would leave the real tool unguarded, so no tool runs at all."""
        known = self._offered | {each.name for each in (*request.runtime.tools, request.tool) if each}
        if lacking := [each for each in self._gate.decisions if each not in known]:
            raise InputError(
                f"The guard names the tool {lacking[0]!r}, which the agent does not have. "
                f"Use one of: {', '.join(sorted(known)) or 'none'}. "
                "If other middleware provides it, list the guard after that."
            )

    def _turn(self, request: ToolCallRequest, new_lock: Callable[[], Any]) -> Any:
        """One message's guarded calls go one at a time, or two refunds would each find none made yet."""
        if not (self._gate.look_up and self._gate.guards(request)):
            return nullcontext()
        loop = asyncio.get_running_loop() if new_lock is asyncio.Lock else None
        with self._making_a_turn:
            return self._turns.setdefault((_last_turn(request).id, loop), new_lock())


def _last_turn(request: ToolCallRequest) -> AIMessage:
    said = (each for each in reversed(request.state["messages"]) if isinstance(each, AIMessage))
    return next(said, AIMessage(""))
