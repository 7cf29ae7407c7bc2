"""`onlyif ask`."""

import os
from pathlib import Path
from typing import Any

import click

from onlyif.cli.options import METHODS, model_option, warn
from onlyif.core.errors import InputError

_COLOURS = {"✓": "green", "✗": "red", "?": "yellow"}
_TASKS = ("qa", "multiple_choice", "fact_verification", "dialogue", "long_form")
_G_CONTEXTS = ("evidence", "evidence_and_original", "provisional", "adaptive")


def _facts(pairs: tuple[str, ...]) -> dict[str, bool]:
    facts: dict[str, bool] = {}
    for pair in pairs:
        key, _, word = (part.strip() for part in pair.rpartition("="))
        value = {"yes": True, "true": True, "no": False, "false": False}.get(word.lower())
        if not key or value is None:
            raise InputError(f'Cannot read the fact {pair!r}. Write it as c2=yes or "Are you a student?=no".')
        if facts.setdefault(key, value) != value:
            raise InputError(f"The fact {key!r} is given as both yes and no. Keep one.")
    return facts


@click.command()
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path, readable=False)
)
@click.option("-q", "--question", required=True, help="What you want to know.")
@click.option("-s", "--scenario", default="", help="Your situation, in your own words.")
@click.option(
    "-f", "--fact", "facts", multiple=True, metavar="KEY=yes|no", help="A condition's id, or free text."
)
@model_option
@click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True)
@click.option("--task", type=click.Choice(_TASKS), help="Default: inferred from the question.")
@click.option("--variant", type=click.Choice(("base", "pro")), help="Force E2G-base or E2G-Pro.")
@click.option("--g-context", type=click.Choice(_G_CONTEXTS), help="What the G-step reads.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
def ask(files: tuple[Path, ...], facts: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Answer a question from files or folders (text, Markdown, HTML, PDF, DOCX)."""
    from onlyif import asking
    from onlyif.views.tree import as_tree

    result = asking.ask(list(files), facts=_facts(facts), **options)
    warn(result.warnings)
    if as_json:
        click.echo(result.model_dump_json(indent=2).encode())
    else:
        tree = as_tree(result, lambda mark: click.style(mark, fg=_COLOURS.get(mark)))
        click.echo(tree, color=False if os.environ.get("NO_COLOR") else None)
