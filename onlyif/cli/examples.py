"""`onlyif examples`."""

from pathlib import Path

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


@click.command()
@files_argument
@click.option("--rule", type=PATH, required=True, help="The rulebook, to which the examples are added.")
@print_prompt_option
@from_reply_option
@model_option
def examples(
    files: tuple[Path, ...], rule: Path, print_prompt: bool, reply: Path | None, model: str | None
) -> None:
    """Add example people from a second reader, who sees the documents but not the book's rules."""
    keep_out_of(files, reply)
    target = Target(rule, [*files, reply])

    from onlyif.drafting.finishing import with_people
    from onlyif.drafting.pasting import as_request, taken
    from onlyif.drafting.second_reader import People, people_for
    from onlyif.engines.choice import engine_for
    from onlyif.loading import load, load_rule, units_in

    old, (loaded, skipped) = load_rule(rule), load(list(files))
    units, unread = units_in(loaded)
    warn(skipped + unread)
    everyone = People(old.book, list(old.book.decisions), units)
    if print_prompt:
        print_to_paste(as_request(everyone))
        return
    if reply:
        with sending_back():
            people = taken(everyone, reply_in(reply))
    elif drafter := engine_for(model).drafter:
        people = people_for(old.book, everyone.decisions, units, drafter, tell)
    else:
        raise InputError("Making up people takes a chat model. Name one with --model, or use --print-prompt.")
    drafted = with_people(old, people, units)
    target.write_text(drafted.text)
    for note in drafted.notes:
        tell(note)
