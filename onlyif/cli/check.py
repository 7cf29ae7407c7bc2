"""`onlyif check`."""

from pathlib import Path

import click

from onlyif.cli.options import PATH, files_argument, page_target, warn
from onlyif.safe_write import Target


@click.command()
@files_argument
@click.option("--rule", type=PATH, required=True, help="The rulebook or rule file.")
@click.option("--html", type=PATH, help="Also write a page with the book beside the document.")
@click.option(
    "--strict", is_flag=True, help="Exit with 1 on a draft ruling, or a finding that is not accepted."
)
@click.option("--accept", is_flag=True, help="Record that you reviewed the book against these documents.")
@click.option(
    "--accept-finding",
    "findings",
    multiple=True,
    metavar="ID",
    help="Keep a finding quiet until its line changes. A kind, such as unused, takes all of that kind.",
)
def check(
    files: tuple[Path, ...],
    rule: Path,
    html: Path | None,
    strict: bool,
    accept: bool,
    findings: tuple[str, ...],
) -> None:
    """Check a rulebook against its documents. Exit with 1 if they changed, or if an example fails."""
    from onlyif.loading import load, load_rule, units_in
    from onlyif.review.accepting import accepted
    from onlyif.review.checking import check_book
    from onlyif.review.flaws import flaws_in
    from onlyif.review.to_do import tasks_of
    from onlyif.views.book_page import book_page
    from onlyif.views.summary import one_line

    page, target = page_target(html, [*files, rule]), Target(rule, files) if accept or findings else None
    reviewed, (loaded, skipped) = load_rule(rule), load(list(files), {html.resolve()} if html else ())
    units, empty = units_in(loaded)
    warn(skipped + empty)
    flaws = list(flaws_in(reviewed.book))  # accepting changes no logic, so one proof serves both reports
    report = check_book(reviewed.book, units, reviewed.lines, flaws)
    if target and not (accept and report.faults):
        target.write_text(accepted(reviewed, report, findings, units if accept else None))
        for change in report.changes if accept else ():
            click.echo(one_line(f"Accepted: {change.words}"))
        click.echo(one_line(f"Recorded in {rule}."), err=True)
        reviewed = load_rule(rule)
        report = check_book(reviewed.book, units, reviewed.lines, flaws)
    elif target:
        click.echo(
            "Nothing is recorded while a quote or a figure is gone, or an example fails. Mend those first.",
            err=True,
        )
    if page:
        page.write_text(book_page(reviewed.book, units, tasks_of(reviewed.book, report)))
    lines = [f"Error: {each}" for each in report.errors]
    lines += [f"Warning: {each.message}" for each in report.drafts]
    lines += [f"Warning: {each.message} [{each.id}]" for each in report.findings]
    counts = {
        "decisions": len(reviewed.book.decisions),
        "examples run": len(reviewed.book.examples),
        **({"accepted": len(report.accepted)} if report.accepted else {}),
        "errors": len(report.errors),
        "warnings": len(lines) - len(report.errors),
    }
    for line in (*lines, ", ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize()):
        click.echo(one_line(line))
    if report.errors or (strict and lines):
        raise SystemExit(1)
