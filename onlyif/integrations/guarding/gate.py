"""Gives a verdict on a tool call. Whatever goes wrong on the way is a refusal."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from inspect import isawaitable
from pathlib import Path
from typing import Any

from langchain.agents.middleware import ToolCallRequest
from langchain_core.runnables.config import run_in_executor
from langchain_core.tools import ToolException
from langgraph.errors import GraphBubbleUp

from onlyif.errors import InputError
from onlyif.integrations.edition import Edition
from onlyif.integrations.guarding.arguments import Json, Signature
from onlyif.integrations.guarding.reasons import reasons
from onlyif.integrations.guarding.weighing import Scales, Standing, standing_of
from onlyif.integrations.rulebook import Rulebook
from onlyif.loading import Documents, RuleFile
from onlyif.prompts import guard as prompts
from onlyif.rules.book import OPPOSITE

LookUp = Callable[[ToolCallRequest], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]

logger = logging.getLogger("onlyif.guard")


@dataclass(frozen=True)
class Verdict:
    standing: Standing
    arguments: Json
    """What the tool may run with."""
    words: str = ""
    """Why not, where it is not allowed."""
    notice: str = ""
    """What the agent should know if the tool runs."""


class Gate:
    def __init__(
        self, documents: Documents, rule: RuleFile, decisions: Mapping[str, str], look_up: LookUp | None
    ) -> None:
        if not (isinstance(decisions, Mapping) and decisions and all(isinstance(e, str) for e in decisions)):
            raise InputError('`decisions` must give each tool\'s name a decision, as in {"pay": "refund"}.')
        if look_up is not None and not callable(look_up):
            raise InputError(
                "`facts` must be a function that takes the tool call's request and returns a dict."
            )
        self._book, self.look_up = Rulebook(documents, rule=rule), look_up
        self.decisions = {tool: _yes_or_no(self._book.edition(), each) for tool, each in decisions.items()}
        self.name = ",".join([Path(rule).stem, *(f"{tool}={each}" for tool, each in self.decisions.items())])

    def guards(self, request: ToolCallRequest) -> bool:
        return name_of_tool(request) in self.decisions

    def verdict(self, request: ToolCallRequest) -> Verdict:
        try:
            looked_up = self.look_up(_as_run(request)) if self.look_up else {}
            if isawaitable(looked_up):  # a sync agent runs each call in a thread that has no event loop
                looked_up = asyncio.run(_awaited(looked_up))
            return self._weighed(request, looked_up)
        except Exception as error:
            return _failed(request, error)

    async def averdict(self, request: ToolCallRequest) -> Verdict:
        try:
            looked_up = await run_in_executor(None, self.look_up, _as_run(request)) if self.look_up else {}
            if isawaitable(looked_up):
                looked_up = await looked_up
            return await run_in_executor(None, self._weighed, request, looked_up)
        except Exception as error:
            return _failed(request, error)

    def _weighed(self, request: ToolCallRequest, looked_up: object) -> Verdict:
        tool, signature = name_of_tool(request), _signature(request)
        scales = Scales(self._book, self.decisions[tool], signature)
        weighed = scales.weigh(request.tool_call["args"], looked_up)
        standing = standing_of(weighed.result)
        logger.info(
            "%s (%s): %s",
            tool,
            request.tool_call["id"],
            standing.name.lower(),
            extra={"result": weighed.result},
        )
        notice = prompts.REPLACED.format(", ".join(weighed.replaced)) if weighed.replaced else ""
        if standing == Standing.ALLOWED:
            return Verdict(standing, weighed.arguments, notice=notice)
        words = reasons(weighed.result, weighed.askable, is_unsettled=standing == Standing.UNSETTLED)
        return Verdict(standing, weighed.arguments, words, notice)


def name_of_tool(request: ToolCallRequest) -> str:
    """Of the one that will run, where other middleware has changed only one of the two."""
    return request.tool.name if request.tool else request.tool_call["name"]


def _yes_or_no(edition: Edition, decision: str) -> str:
    name = edition.name_for(decision)
    answers = edition.book.decisions[name].answers
    if not any(each.text in OPPOSITE and not each.formula for each in answers):
        raise InputError(
            f"The decision {name} is not a yes or no, so it could never allow a call. Add one that is, such "
            f"as a yes with the rule `amount <= {name}`, and guard the tool with that."
        )
    return name


def _signature(request: ToolCallRequest) -> Signature:
    if request.tool is None:
        raise InputError(
            "The guard cannot see this tool. List it after the middleware that provides the tool."
        )
    return Signature(request.tool)


def _as_run(request: ToolCallRequest) -> ToolCallRequest:
    arguments = _signature(request).as_run(request.tool_call["args"])
    return request.override(tool_call={**request.tool_call, "args": arguments})


async def _awaited(pending: Awaitable[Mapping[str, Any]]) -> Mapping[str, Any]:
    return await pending


def _failed(request: ToolCallRequest, error: Exception) -> Verdict:
    if isinstance(error, GraphBubbleUp):  # such as an `interrupt` in the application's `facts`
        raise error
    if isinstance(error, ToolException):
        logger.warning("%s was blocked: %s", name_of_tool(request), error)
        return Verdict(Standing.REFUSED, request.tool_call["args"], str(error))
    logger.error("%s was blocked, since it could not be checked.", name_of_tool(request), exc_info=error)
    return Verdict(Standing.REFUSED, request.tool_call["args"], prompts.FAILED)
