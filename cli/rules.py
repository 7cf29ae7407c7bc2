"""`onlyif rules`."""

from pathlib import Path

import click

from onlyif.cli.options import PATH, files_argument, model_option, warn, write_file
from onlyif.core.errors import InputError


@click.command()
@files_argument
@click.option("-q", "--question", required=True, help="The question that the rule decides.")
@click.option("-o", "--out", type=PATH, help="The YAML file to write. Default: print it.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@model_option
def rules(files: tuple[Path, ...], question: str, out: Path | None, force: bool, model: str | None) -> None:
    """Save the rule behind a question, to be corrected once and used with `ask --rule`."""
    if out and out.exists() and not force:
        raise InputError(f"{out} exists, and may hold corrections. Choose another name, or add --force.")

    from onlyif.readers.rule_file import rule_as_yaml
    from onlyif.reviewing import identify_rule

    rule, warnings = identify_rule(list(files), question, model)
    warn(warnings)
    if out:
        write_file(out, rule_as_yaml(rule))
        click.echo(
            f"Saved {out}. Check it against the document, then pass it to `onlyif ask` with --rule.", err=True
        )
    else:
        click.echo(rule_as_yaml(rule).encode(), nl=False)
