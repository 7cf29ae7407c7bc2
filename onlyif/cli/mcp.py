"""`onlyif mcp`."""

from importlib.util import find_spec
from pathlib import Path

import click

from onlyif.cli.options import files_argument, model_option, rule_option, warn
from onlyif.errors import InputError


@click.command()
@files_argument
@rule_option
@model_option
def mcp(files: tuple[Path, ...], rule: Path | None, model: str | None) -> None:
    """Serve the documents to an agent over MCP, on standard input and output."""
    if not find_spec("mcp"):
        raise InputError('The MCP server needs the extra "mcp". In the clone, run: pip install ".[mcp]"')

    from onlyif.integrations.mcp_server import mcp_server
    from onlyif.loading import load

    warn(load(files)[1])
    mcp_server(files, rule, model).run("stdio")
