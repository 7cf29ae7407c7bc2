"""`onlyif check`."""

from pathlib import Path

import click

from onlyif.cli.options import PATH, files_argument, page_target, warn


@click.command()
@files_argument
@click.option("--rule", type=PATH, required=True, help="The rulebook or rule file.")
@click.option("--html", type=PATH, help="Also write a page with the book beside the document.")
def check(files: tuple[Path, ...], rule: Path, html: Path | None) -> None:
    """Check a rulebook against its documents. Exit with 1 if a quote is gone or an example fails."""
    from onlyif.loading import load, load_rule, units_in
    from onlyif.review.checking import check_book
    from onlyif.views.book_page import book_page
    from onlyif.views.summary import one_line, place

    page = page_target(html, [*files, rule])
    reviewed, (loaded, skipped) = load_rule(rule), load(list(files), {html.resolve()} if html else ())
    book, (units, empty) = reviewed.book, units_in(loaded)
    report = check_book(book, units, reviewed.lines)
    if page:
        page.write_text(book_page(book, units, *report))
    warn(skipped + empty)
    lines = [f"Error: {each}" for each in report.errors] + [f"Warning: {each}" for each in report.warnings]
    lines += [f'Warning: no decision uses "{each.text}" ({place(each.quote())})' for each in report.unused]
    counts = {
        "decisions": len(book.decisions),
        "examples run": len(book.examples),
        "errors": len(report.errors),
        "warnings": len(lines) - len(report.errors),
    }
    for line in (*lines, ", ".join(f"{name}: {count:,}" for name, count in counts.items()).capitalize()):
        click.echo(one_line(line))
    if report.errors:
        raise SystemExit(1)
