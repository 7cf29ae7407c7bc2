"""The documents as an MCP server. They are read once, when it starts, and no caller can name another."""

from datetime import date
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from onlyif.asking import ask_loaded, make_request
from onlyif.engines.choice import Model, engine_for
from onlyif.errors import OnlyIfError
from onlyif.facts import Fact
from onlyif.integrations.tool import described
from onlyif.loading import RuleFile, rule_content, units_in
from onlyif.nodes.graph_options import GraphOptions
from onlyif.prompts import tool as prompts
from onlyif.result import Result
from onlyif.views.summary import as_brief


def mcp_server(loaded: list[dict[str, Any]], rule: RuleFile | None, model: Model) -> MCPServer:
    engine_for(model)  # a wrong name or an empty file fails here, not at the first question
    units_in(loaded)
    content = rule_content(rule)
    server = MCPServer("onlyif", log_level="WARNING")

    @server.tool(
        description=described(prompts.DESCRIPTION, rule), annotations=ToolAnnotations(read_only_hint=True)
    )
    def ask_rules(
        question: Annotated[str, Field(description=prompts.QUESTION)],
        scenario: Annotated[str, Field(description=prompts.SCENARIO)] = "",
        facts: Annotated[dict[str, Fact] | None, Field(description=prompts.FACTS)] = None,
        today: Annotated[date | None, Field(description=prompts.TODAY)] = None,
    ) -> Annotated[CallToolResult, Result]:
        try:
            request = make_request(
                question=question, scenario=scenario, facts=facts, today=today, rule=content
            )
            result = ask_loaded(GraphOptions("auto", model), loaded, request)
        except OnlyIfError as error:
            raise ToolError(str(error)) from error
        return CallToolResult(
            content=[TextContent(type="text", text=as_brief(result))],
            structured_content=result.model_dump(mode="json"),
        )

    return server
