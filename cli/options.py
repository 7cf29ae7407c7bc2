"""Options and output that several commands share."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onlyif.core.errors import InputError

if TYPE_CHECKING:
    from onlyif.core.result import Result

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
rule_option = click.option("--rule", type=PATH, help="A reviewed rule file, as `onlyif rules` writes.")
files_argument = click.argument("files", nargs=-1, required=True, metavar="FILE...", type=PATH)


def show(result: "Result") -> None:
    from onlyif.views.tree import as_tree

    tree = as_tree(result, lambda mark: click.style(mark, fg=_COLOURS.get(mark)))
    click.echo(tree, color=False if os.environ.get("NO_COLOR") else None)


def write_file(path: Path, text: str) -> None:
    """Whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Check its folder and the free space."
        ) from error


def warn(warnings: Iterable[str]) -> None:
    from onlyif.views.summary import one_line

    for warning in warnings:
        click.echo(f"Warning: {one_line(warning)}", err=True)
