"""Options and output that several commands share."""

from collections.abc import Iterable

import click

METHODS = ("auto", "conditions", "evidence", "direct", "cot", "self_ask", "code")

model_option = click.option(
    "-m", "--model", help="local, local:HUB_ID_OR_FOLDER or openai:NAME. Default: $ONLYIF_MODEL, else local."
)


def warn(warnings: Iterable[str]) -> None:
    from onlyif.views.summary import one_line

    for warning in warnings:
        click.echo(f"Warning: {one_line(warning)}", err=True)
