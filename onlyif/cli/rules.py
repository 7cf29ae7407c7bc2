"""`onlyif rules`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from onlyif.cli.options import PATH, files_argument, model_option, warn
from onlyif.cli.pasting import (
    from_reply_option,
    keep_out_of,
    print_prompt_option,
    print_to_paste,
    reply_in,
    sending_back,
    tell,
)
from onlyif.errors import InputError
from onlyif.safe_write import Target

if TYPE_CHECKING:
    from onlyif.loading import LoadedRule


@click.command()
@files_argument
@click.option("-q", "--question", help="The question that the rule decides.")
@click.option("--all", "whole", is_flag=True, help="Write a rulebook of every decision in the documents.")
@click.option("--update", "old", metavar="OLD", type=PATH, help="Compile only what changed since this book.")
@print_prompt_option
@from_reply_option
@click.option("-o", "--out", type=PATH, help="The file to write. Default: print it.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@model_option
def rules(
    files: tuple[Path, ...],
    question: str | None,
    whole: bool,
    old: Path | None,
    print_prompt: bool,
    reply: Path | None,
    out: Path | None,
    force: bool,
    model: str | None,
) -> None:
    """Save the rule behind a question, or all of them, to be corrected once and used with `ask --rule`."""
    if whole == (question is not None):
        raise InputError("Give either a question, with -q, or --all.")
    if not whole and (old or print_prompt or reply):
        raise InputError("--update, --print-prompt and --from-reply make a whole book. Use --all, not -q.")
    if print_prompt and reply:
        raise InputError("Run --print-prompt first, and then --from-reply with what the assistant said.")
    keep_out_of(files, reply, out if print_prompt else None)
    target = Target(out, [*files, reply, old if print_prompt else None]) if out else None

    from onlyif.drafting.pasting import request_for_book
    from onlyif.loading import load, load_rule, units_in
    from onlyif.review.one_question import identify_rule
    from onlyif.rules.book_writing import as_yaml

    loaded, skipped = load(list(files))
    if target:
        target.keep_clear_of(Path(each["source"]) for each in loaded)
        if target.exists and not force:
            raise InputError(f"{out} exists, and may hold corrections. Choose another name, or add --force.")
    units, unread = units_in(loaded)
    warn(skipped + unread if whole else skipped)
    earlier = load_rule(old) if old else None
    if print_prompt:
        print_to_paste(request_for_book(units, earlier), target)
        return
    if question is None:
        text, advice = _book(loaded, earlier, reply, model), "Review it with `onlyif check --html`"
    else:
        rule, warnings = identify_rule(loaded, question, model)
        text, advice = as_yaml(rule), "Check it against the document"
        warn(warnings)
    if target:
        target.write_text(text)
        tell(f"Saved {out}. {advice}, then pass it to `onlyif ask` with --rule.")
    else:
        click.echo(text.encode(), nl=False)


def _book(
    loaded: list[dict[str, Any]], old: "LoadedRule | None", reply: Path | None, model: str | None
) -> str:
    from onlyif.drafting.compiling import compile_book
    from onlyif.drafting.pasting import book_from_reply
    from onlyif.loading import units_in

    if reply:
        with sending_back():
            drafted = book_from_reply(units_in(loaded)[0], reply_in(reply), old)
    else:
        drafted = compile_book(loaded, model, old, tell)
    warn(drafted.warnings)
    for note in drafted.notes:
        tell(note)
    return drafted.text
