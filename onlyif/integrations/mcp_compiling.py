"""Compiling by pasting, for an agent over MCP. It takes and gives text, and opens or saves no file."""

from collections.abc import Callable, Sequence
from typing import Annotated

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from onlyif.documents.units import Unit
from onlyif.drafting.pasting import ReplyHasMistakes, book_from_reply, request_for_book
from onlyif.errors import InputError
from onlyif.loading import load, units_in
from onlyif.prompts import tool as prompts

PolicyText = Annotated[str | None, Field(description=prompts.DOCUMENT)]


class Compiled(BaseModel):
    book: str = Field(description=prompts.BOOK)
    notes: list[str] = Field(description=prompts.NOTES)


def add_compiling(server: MCPServer, served: Callable[[], Sequence[Unit]]) -> None:
    read_only = ToolAnnotations(read_only_hint=True)

    @server.tool(description=prompts.RULEBOOK_PROMPT, annotations=read_only, structured_output=False)
    def rulebook_prompt(document: PolicyText = None) -> str:
        try:
            return request_for_book(served() if document is None else _units_of(document))
        except InputError as error:
            raise ToolError(str(error)) from error

    @server.tool(description=prompts.RULEBOOK_FROM_REPLY, annotations=read_only)
    def rulebook_from_reply(
        reply: Annotated[str, Field(description=prompts.REPLY)], document: PolicyText = None
    ) -> Compiled:
        try:
            drafted = book_from_reply(served() if document is None else _units_of(document), reply)
        except ReplyHasMistakes as mistakes:
            raise ToolError(mistakes.to_paste) from mistakes
        except InputError as error:
            raise ToolError(str(error)) from error
        return Compiled(book=drafted.text, notes=drafted.notes)


def _units_of(document: str) -> list[Unit]:
    try:
        loaded, _ = load(document)
    except InputError as error:  # its advice is to pass a Path, which no caller here can
        raise ToolError(prompts.NO_PATHS) from error
    return units_in(loaded)[0]
