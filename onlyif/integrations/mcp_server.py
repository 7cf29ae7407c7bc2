"""The documents as an MCP server. They are read again when they change, and no caller can name another."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import Field

from onlyif.asking import ask_loaded, make_request
from onlyif.engines.choice import Model, engine_for
from onlyif.errors import OnlyIfError
from onlyif.facts import Fact
from onlyif.integrations.decision_tools import DecisionTool, decision_tools
from onlyif.integrations.mcp_compiling import add_compiling
from onlyif.integrations.rulebook import Rulebook
from onlyif.integrations.tool import described
from onlyif.loading import load, load_rule, rule_content, units_in
from onlyif.nodes.graph_options import GraphOptions
from onlyif.prompts import tool as prompts
from onlyif.result import Result
from onlyif.views.summary import as_brief
from onlyif.watching import Watched

READ_ONLY = ToolAnnotations(read_only_hint=True)


class _Server(MCPServer):
    """Adds tools whose schemas come from a book, and not from a function's signature."""

    def __init__(self, decisions: Sequence[DecisionTool]) -> None:
        super().__init__("onlyif", log_level="WARNING")
        self._decisions = {each.name: each for each in decisions}

    async def list_tools(self) -> list[Tool]:
        typed = [
            Tool(
                name=name, description=each.description, input_schema=each.args_schema, annotations=READ_ONLY
            )
            for name, each in self._decisions.items()
        ]
        return [*await super().list_tools(), *typed]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if name not in self._decisions:
            return await super().call_tool(name, arguments, context)
        with _told_to_the_agent():
            return _as_reply(*await asyncio.to_thread(self._decisions[name].answer, arguments))


@contextmanager
def _told_to_the_agent() -> Iterator[None]:
    try:
        yield
    except OnlyIfError as error:
        raise ToolError(str(error)) from error


def _as_reply(words: str, result: Result) -> CallToolResult:
    content = TextContent(type="text", text=words)
    return CallToolResult(content=[content], structured_content=result.model_dump(mode="json"))


def _decisions_of(files: Sequence[Path], rule: Path | None) -> list[DecisionTool]:
    if rule is None or load_rule(rule).book.one_question:
        return []
    book = Rulebook(files, rule=rule)
    return decision_tools(book.edition(), book.decide, book.decisions)


def mcp_server(files: Sequence[Path], rule: Path | None, model: Model) -> MCPServer:
    engine_for(model)  # a wrong name or an empty file fails here, not at the first question
    documents = Watched(files, lambda: load(files)[0])
    units_in(documents.now())
    server = _Server(_decisions_of(files, rule))

    @server.tool(description=described(prompts.DESCRIPTION, rule), annotations=READ_ONLY)
    def ask_rules(
        question: Annotated[str, Field(description=prompts.QUESTION)],
        scenario: Annotated[str, Field(description=prompts.SCENARIO)] = "",
        facts: Annotated[dict[str, Fact] | None, Field(description=prompts.FACTS)] = None,
        today: Annotated[date | None, Field(description=prompts.TODAY)] = None,
    ) -> Annotated[CallToolResult, Result]:
        with _told_to_the_agent():
            request = make_request(
                question=question, scenario=scenario, facts=facts, today=today, rule=rule_content(rule)
            )
            result = ask_loaded(GraphOptions("auto", model), documents.now(), request)
        return _as_reply(as_brief(result), result)

    add_compiling(server, lambda: units_in(documents.now())[0])
    return server
