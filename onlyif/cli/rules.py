"""`onlyif rules`."""

from pathlib import Path

import click

from onlyif.cli.options import PATH, files_argument, model_option, warn
from onlyif.errors import InputError
from onlyif.safe_write import Target


@click.command()
@files_argument
@click.option("-q", "--question", help="The question that the rule decides.")
@click.option("--all", "whole", is_flag=True, help="Write a rulebook of every decision in the documents.")
@click.option("-o", "--out", type=PATH, help="The YAML file to write. Default: print it.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@model_option
def rules(
    files: tuple[Path, ...],
    question: str | None,
    whole: bool,
    out: Path | None,
    force: bool,
    model: str | None,
) -> None:
    """Save the rule behind a question, or all of them, to be corrected once and used with `ask --rule`."""
    if whole == (question is not None):
        raise InputError("Give either a question, with -q, or --all.")
    target = Target(out, files) if out else None
    if target and target.exists and not force:
        raise InputError(f"{out} exists, and may hold corrections. Choose another name, or add --force.")

    from onlyif.loading import load
    from onlyif.review.compiling import compile_book
    from onlyif.review.one_question import identify_rule
    from onlyif.rules.book_file import as_yaml

    loaded, skipped = load(list(files))
    if target:
        target.keep_clear_of(Path(each["source"]) for each in loaded)
    if question is None:
        book, warnings = compile_book(loaded, model)
        text, warnings, advice = (
            as_yaml(book),
            skipped + warnings,
            "Review it with `onlyif check --html`",
        )
    else:
        rule, warnings = identify_rule(list(files), question, model)
        text, advice = as_yaml(rule), "Check it against the document"
    warn(warnings)
    if target:
        target.write_text(text)
        click.echo(f"Saved {out}. {advice}, then pass it to `onlyif ask` with --rule.", err=True)
    else:
        click.echo(text.encode(), nl=False)
