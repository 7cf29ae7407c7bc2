"""`onlyif batch`."""

import gc
from datetime import date
from pathlib import Path

import click

from onlyif.cli.options import PATH, method_option, model_option, rule_option, today_option, warn
from onlyif.errors import InputError

_OTHER_SPREADSHEETS = (".xls", ".xlsm", ".xlsb", ".ods", ".numbers")


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.option(
    "-o",
    "--out",
    required=True,
    type=PATH,
    help="A name that ends in .xlsx, .csv or .tsv, or else JSON Lines.",
)
@click.option(
    "-d", "--documents", multiple=True, type=PATH, help="A file or folder for every row. Repeatable."
)
@click.option("-q", "--question", multiple=True, help="A question, or a decision's name. Repeatable.")
@click.option("--all", "is_all", is_flag=True, help="Make every decision of the rulebook.")
@click.option("--columns", type=PATH, help="A column map (.yaml), which says what the list's columns mean.")
@rule_option
@today_option
@model_option
@method_option
@click.option(
    "--concurrency", type=click.IntRange(1, 64), default=4, show_default=True, help="Rows at a time."
)
@click.option("--retry-failed", is_flag=True, help="Run the rows that ended in an error again.")
def batch(
    source: Path,
    out: Path,
    documents: tuple[Path, ...],
    question: tuple[str, ...],
    is_all: bool,
    columns: Path | None,
    rule: Path | None,
    today: date | None,
    model: str | None,
    method: str,
    concurrency: int,
    retry_failed: bool,
) -> None:
    """Answer for each row of an Excel, CSV or JSON Lines file. Run it again to carry on.

    An .xlsx output, several questions or --all give your own sheet, with a column for each decision.
    """
    from onlyif.asking import graph_for
    from onlyif.batch.job import Job
    from onlyif.batch.line_run import run_batch
    from onlyif.batch.reading.column_map import load_column_map
    from onlyif.batch.sheet_run import run_sheet
    from onlyif.loading import load, load_rule, question_for
    from onlyif.nodes.graph_options import GraphOptions
    from onlyif.views.summary import one_line

    if is_all and (question or not rule):
        raise InputError("--all makes every decision of a rulebook. Give it with --rule, and without -q.")
    if out.suffix.lower() in _OTHER_SPREADSHEETS:
        raise InputError(f"{out} cannot be written in that format. End its name in .xlsx or .csv.")
    column_map = load_column_map(columns) if columns else None
    # The rows and their answers may lie in the documents' folder.
    own = [source, out, *(column_map.files if column_map else ())]
    loaded, skipped = load(list(documents), {each.resolve() for each in own})
    warn(skipped)
    job = Job(
        source,
        out,
        loaded,
        load_rule(rule) if rule else None,
        GraphOptions(method, model, only_the_book=True),
        column_map,
        today,
        reads=[each for each in (*documents, rule, columns) if each],
        concurrency=concurrency,
        warn=warn,
    )
    graph_for(job.options)  # a wrong model's name fails here, and not once for each row
    gc.freeze()  # or each full collection during a long list would walk every library again
    questions = [each for each in question or [question_for(rule, None)] if each]
    if is_all and job.book and not job.book.one_question:
        questions = list(job.book.decisions)
    is_a_sheet = is_all or len(question) > 1 or out.suffix.lower() == ".xlsx"
    if is_a_sheet:
        summary = run_sheet(job, questions)
    else:
        summary = run_batch(job, next(iter(questions), None), retry_failed=retry_failed)
    for line in summary.lines():
        click.echo(f"{'  ' if line.startswith(' ') else ''}{one_line(line)}", err=True)
    ending = f"{summary.answered:,} answered and {summary.failed:,} failed, in {out}."
    if summary.failed:
        ending += f" Mend the cause, then {'run it again' if is_a_sheet else 'add --retry-failed'}."
    if summary.refused:
        ending += f" Not decided: {', '.join(summary.refused)}."
    click.echo(one_line(ending), err=True)
    if summary.refused:
        raise SystemExit(1)
