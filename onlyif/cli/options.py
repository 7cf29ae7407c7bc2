"""Options and output that several commands share."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onlyif.errors import InputError
from onlyif.safe_write import Target

if TYPE_CHECKING:
    from onlyif.result import Result

_COLOURS = {"✓": "green", "✗": "red", "?": "yellow"}
PATH = click.Path(path_type=Path, readable=False)  # the readers give the better message
METHODS = ("auto", "conditions", "evidence", "direct", "cot", "self_ask", "code")

model_option = click.option(
    "-m",
    "--model",
    help="local, local:small, local:HUB_ID_OR_FOLDER, local:openai:NAME or openai:NAME. "
    "Default: $ONLYIF_MODEL, else local.",
)

method_option = click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True)
rule_option = click.option(
    "--rule", type=PATH, help="A reviewed rule file or rulebook, as `onlyif rules` writes."
)
today_option = click.option(
    "--today",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda _context, _option, value: value and value.date(),
    help="The date for ages and deadlines. Default: the clock's.",
)
files_argument = click.argument("files", nargs=-1, required=True, metavar="FILE...", type=PATH)


def show(result: "Result") -> None:
    from onlyif.views.tree import as_tree

    tree = as_tree(result, lambda mark: click.style(mark, fg=_COLOURS.get(mark)))
    click.echo(tree, color=False if os.environ.get("NO_COLOR") else None)


def page_target(page: Path | None, reads: Iterable[Path | None]) -> Target | None:
    """A saved web page is a likely slip, so only a page of onlyif's own is replaced."""
    from onlyif.views.templating import GENERATOR

    if page is None:
        return None
    target = Target(page, reads)
    with suppress(OSError), page.open("rb") as file:  # else writing will say what is wrong
        if (opening := file.read(500)) and GENERATOR.encode() not in opening:
            raise InputError(f"{page} exists and is not a page that onlyif wrote. Choose another name.")
    return target


def warn(warnings: Iterable[str]) -> None:
    from onlyif.views.summary import one_line

    for warning in warnings:
        click.echo(f"Warning: {one_line(warning)}", err=True)
