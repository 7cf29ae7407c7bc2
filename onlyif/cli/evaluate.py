"""`onlyif eval`."""

import re
from datetime import date
from pathlib import Path

import click

from onlyif.cli.options import model_option, rule_option, today_option, warn
from onlyif.safe_write import Target

CRASHES_SHOWN = 20


@click.command("eval")
@click.argument("dataset")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--method",
    "methods",
    multiple=True,
    default=["auto"],
    show_default=True,
    help="A method or an ablation. Repeat it, or use commas, to compare.",
)
@model_option
@rule_option
@today_option
@click.option(
    "--limit", type=click.IntRange(min=1), help="Score this many items, taken evenly from the file."
)
@click.option(
    "--retrieval", type=click.Choice(("real", "whole", "oracle")), default="real", show_default=True
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    default="onlyif-eval",
    show_default=True,
    help="Folder for predictions, the table and the plot.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 100),
    help="Exit with 3 if the main score is below this percentage.",
)
@click.option(
    "--concurrency", type=click.IntRange(1, 64), default=1, show_default=True, help="Items at a time."
)
def evaluate(
    dataset: str,
    path: Path,
    methods: tuple[str, ...],
    model: str | None,
    rule: Path | None,
    today: date | None,
    limit: int | None,
    retrieval: str,
    out: Path,
    threshold: float | None,
    concurrency: int,
) -> None:
    """Score methods on a benchmark or on your own cases. Run it again to resume.

    DATASET is cases, conditionalqa, sharc, hotpotqa, nq, triviaqa, drop, fever, logiqa, wow or eli5.
    """
    from onlyif.evaluation import comparison, predictions
    from onlyif.evaluation.datasets import DATASETS, load_items
    from onlyif.evaluation.failed_cases import failure
    from onlyif.evaluation.plot import as_svg
    from onlyif.loading import rule_content
    from onlyif.views.summary import one_line

    items = load_items(dataset, path, limit=limit, oracle=retrieval == "oracle")
    shared = {"rule": rule_content(rule), "today": today}
    for item in items:
        item.request = {key: value for key, value in shared.items() if value} | item.request
    names = [name.strip() for given in methods for name in given.split(",")]
    chosen = {name: predictions.options_for(name, model, whole=retrieval != "real") for name in names}
    stem = "-".join([dataset, re.sub(r"\W+", "_", path.stem), retrieval])
    runs = {
        name: predictions.evaluate(items, options, out / f"{stem}-{name}.jsonl", concurrency)
        for name, options in chosen.items()
    }
    headline = DATASETS[dataset][1]
    table = comparison.as_table(runs, headline)
    click.echo(table)
    Target(out / f"{stem}.md", [path, rule]).write_text(f"{table}\n")
    Target(out / f"{stem}.svg", [path, rule]).write_text(as_svg(runs, headline, dataset))
    for name, run in runs.items():
        warn([f"{name}, {each.item.id}: {each.error}" for each in run if each.error][:CRASHES_SHOWN])
        for each in run:
            if each.result and each.scores.get("passed") == 0:
                warn([f"{name}, {each.item.id}: not as expected"])
                for line in failure(each.item, each.result):
                    click.echo(f"  {one_line(line)}", err=True)
    click.echo(f"Predictions, table and plot are in {out}.", err=True)
    if threshold is not None and any(
        comparison.interval(run, headline).mean < threshold for run in runs.values()
    ):
        click.echo(f"{headline} is below the threshold of {threshold:g}.", err=True)
        raise SystemExit(3)
