"""`onlyif diff`."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onlyif.cli.options import PATH, model_option, today_option, warn
from onlyif.errors import InputError

if TYPE_CHECKING:
    from onlyif.review.comparing import Change
    from onlyif.rules.book import Book


@click.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--people", type=PATH, help="A CSV with a column for each fact. Lists who gains and who loses.")
@today_option
@model_option
def diff(old: Path, new: Path, people: Path | None, today: date | None, model: str | None) -> None:
    """Say which decisions differ between two documents, or between two rulebooks (.yaml)."""
    from onlyif.review.comparing import changes
    from onlyif.views.summary import one_line

    if people and not people.is_file():
        raise InputError(f"{people} cannot be read. Check the path.")
    books = _books(old, new, model)
    found = list(changes(*books))
    for number, change in enumerate(found):
        click.echo("\n" * bool(number) + one_line(change.question))
        for line in _described(change):
            click.echo(f"  {one_line(line)}")
        for line in _effects(books, change, people, today) if people and change.is_in_logic else ():
            click.echo(f"  {one_line(line)}")
    click.echo("" if found else "No decision changed.\n", nl=False)


def _books(old: Path, new: Path, model: str | None) -> tuple["Book", "Book"]:
    from onlyif.loading import load, load_rule
    from onlyif.review.comparing import books_of

    are_books = {each.suffix.lower() in (".yaml", ".yml") for each in (old, new)}
    if len(are_books) > 1:
        raise InputError("Give two documents or two rulebooks. `onlyif check` holds a book to a document.")
    if True in are_books:
        return load_rule(old).book, load_rule(new).book
    (before, warnings), (after, skipped) = load(old), load(new)
    books = books_of(before, after, model, warnings)
    warn(dict.fromkeys([*warnings, *skipped]))
    return books


def _described(change: "Change") -> Iterator[str]:
    from onlyif.review.examples import described

    yield from (f'Was: "{each}"' for each in change.old_words)
    yield from (f'Now: "{each}"' for each in change.new_words)
    if flip := change.flip:
        yield f"For {described(flip.person)}: {flip.before} before, {flip.after} now."
    elif change.is_in_logic:
        yield "The rule changed. None of the people tried gets another outcome, but others may."
    elif change.old and change.new:
        yield "Only the words changed. No outcome does."
    else:
        yield "This decision is new." if change.new else "This decision is gone."


def _effects(
    books: tuple["Book", "Book"], change: "Change", people: Path, today: date | None
) -> Iterator[str]:
    from onlyif.batch.rows import names_with_assume, read_rows
    from onlyif.review.comparing import Impact

    impact, counts = Impact(*books, change), Counter[str]()
    has_scenario = False
    names, variables = books[0].names | books[1].names, books[0].variables | books[1].variables
    for row in read_rows(people, warn, names, names_with_assume(*books), variables):
        has_scenario |= "scenario" in row.given
        try:
            if row.error:
                raise InputError(row.error)
            effect, before, after = impact.on(row.given.get("facts", {}), today)
        except InputError as error:
            warn([f"{people}, line {row.line}: {error}"])
            counts["failed"] += 1
            continue
        counts[effect or ("not known" if before == "it depends" else "no change")] += 1
        yield from [f"{row.id} {effect}: {before} before, {after} now."] * bool(effect)
    warn([f"{people}: a scenario is not read here. Give each fact a column."] * has_scenario)
    yield f"People: {', '.join(f'{name} {count:,}' for name, count in sorted(counts.items())) or 'none'}."
