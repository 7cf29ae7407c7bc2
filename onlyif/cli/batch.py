"""`onlyif batch`."""

from datetime import date
from pathlib import Path

import click

from onlyif.cli.options import PATH, method_option, model_option, rule_option, today_option, warn


@click.command()
@click.argument("source", metavar="IN", type=PATH)
@click.option(
    "-o", "--out", required=True, type=PATH, help="JSON Lines, or a table if it ends in .csv or .tsv."
)
@click.option(
    "-d", "--documents", multiple=True, type=PATH, help="A file or folder for every row. Repeatable."
)
@click.option("-q", "--question", help="The question for rows that have none.")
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
    question: str | None,
    rule: Path | None,
    today: date | None,
    model: str | None,
    method: str,
    concurrency: int,
    retry_failed: bool,
) -> None:
    """Answer each row of a JSON Lines or CSV file. Run it again to carry on."""
    from onlyif.batch.running import run_batch
    from onlyif.loading import load, load_rule, question_for
    from onlyif.nodes.graph_options import GraphOptions

    # The rows and their answers may lie in the documents' folder.
    loaded, skipped = load(list(documents), {source.resolve(), out.resolve()})
    warn(skipped)
    shared = {
        "documents": loaded,
        "question": question_for(rule, question or None),
        "today": today and today.isoformat(),
    }
    given = {key: value for key, value in shared.items() if value}
    tally = run_batch(
        source,
        out,
        given,
        load_rule(rule) if rule else None,
        GraphOptions(method, model, only_the_book=True),
        concurrency=concurrency,
        retry_failed=retry_failed,
        warn=warn,
    )
    advice = " Mend the cause, then add --retry-failed." * bool(tally.failed)
    click.echo(f"{tally.answered:,} answered and {tally.failed:,} failed, in {out}.{advice}", err=True)
