"""`onlyif diff`."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from onlyif.cli.options import PATH, model_option, today_option, warn
from onlyif.errors import InputError
from onlyif.rules.proofs.limits import SECONDS
from onlyif.safe_write import Target

if TYPE_CHECKING:
    from onlyif.review.comparing import Change
    from onlyif.rules.book import Book


@click.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option("--people", type=PATH, help="A staff list in Excel or CSV. Lists who gains and who loses.")
@click.option("--columns", type=PATH, help="A column map (.yaml), which says what the list's columns mean.")
@click.option("-o", "--out", type=PATH, help="Write each person's gain or loss to this .xlsx or .csv file.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@click.option(
    "--time-limit",
    type=click.IntRange(1, 86_400),
    default=int(SECONDS),
    show_default=True,
    help="Seconds for each decision's proof.",
)
@today_option
@model_option
def diff(
    old: Path,
    new: Path,
    people: Path | None,
    columns: Path | None,
    out: Path | None,
    force: bool,
    time_limit: int,
    today: date | None,
    model: str | None,
) -> None:
    """Prove which decisions differ between two rulebooks (.yaml), or between two documents."""
    from onlyif.batch.reading.column_map import load_column_map
    from onlyif.review.comparing import changes
    from onlyif.review.staff_effects import StaffEffects
    from onlyif.views.summary import one_line

    if (columns or out) and not people:
        raise InputError("--columns and -o are for a staff list. Add --people.")
    if people and not people.is_file():
        raise InputError(f"{people} cannot be read. Check the path.")
    column_map = load_column_map(columns) if columns else None
    reads = [old, new, people, columns, *(column_map.files if column_map else ())]
    sheet = _sheet(out, reads, force) if out else None
    books = _books(old, new, model)
    staff = StaffEffects(books, people, column_map, today or date.today(), warn) if people else None
    if staff:
        staff.run(sheet)
    found = list(changes(*books, time_limit, today))
    if not _is_a_book(old):  # a model may have missed a change, so its silence proves nothing
        found = [each for each in found if not each.is_untouched]
    if not (staff and found) and all(each.is_untouched for each in found):
        click.echo("No decision changed.")
        found = []
    for number, change in enumerate(sorted(found, key=lambda each: each.is_untouched)):
        click.echo("\n" * bool(number) + one_line(change.question))
        for line in (*_described(change), *(staff.tallies[change.old, change.new].lines() if staff else ())):
            click.echo(f"  {one_line(line)}")
    if out:
        click.echo(one_line(f"Each person's outcomes are in {out}."), err=True)


def _sheet(out: Path, reads: list[Path | None], force: bool) -> Target:
    from onlyif.batch.writing.sheet_writer import check_suffix

    check_suffix(out)
    target = Target(out, reads, is_private=True)
    if target.exists and not force:
        raise InputError(f"{out} exists. Choose another name, or add --force.")
    return target


def _is_a_book(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _books(old: Path, new: Path, model: str | None) -> tuple["Book", "Book"]:
    from onlyif.drafting.versions import books_of
    from onlyif.loading import load, load_rule

    if _is_a_book(old) != _is_a_book(new):
        raise InputError("Give two documents or two rulebooks. `onlyif check` holds a book to a document.")
    if _is_a_book(old):
        return load_rule(old).book, load_rule(new).book
    (before, warnings), (after, skipped) = load(old), load(new)
    books = books_of(before, after, model, warnings)
    warn(dict.fromkeys([*warnings, *skipped]))
    return books


def _described(change: "Change") -> Iterator[str]:
    from onlyif.review.replaying import in_words

    yield from (f'Was: "{each}"' for each in change.old_words)
    yield from (f'Now: "{each}"' for each in change.new_words)
    renamed = {change.new: change.old} if change.old and change.new and change.old != change.new else {}
    yield from (f"{old} is now called {new}." for new, old in (renamed | (change.renamed or {})).items())
    if flip := change.flip:
        yield f"It differs. For {in_words(flip.person, flip.today)}: {flip.before} before, {flip.after} now."
        if flip.error:
            yield f"The error: {flip.error}"
    elif change.verdict == "not_proved":
        yield f"Not proved: {change.why}."
    elif change.verdict != "same":
        yield f"This decision is {change.verdict}."
    elif change.longest_list:
        yield f"The rule changed. Proved the same for lists of up to {change.longest_list} items only."
    elif change.is_in_logic:
        yield "The rule changed. Proved the same for everyone."
    elif change.is_untouched:
        yield "Proved the same. Nothing in it was edited."
    else:
        yield "Proved the same. Only the words changed."
