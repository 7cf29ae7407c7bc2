"""`onlyif chat`."""

import sys
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_data_path

from onlyif.cli.options import PATH, files_argument, model_option, rule_option, today_option, warn
from onlyif.errors import InputError

if TYPE_CHECKING:
    from onlyif.conversation.store import Unfinished


@click.command()
@files_argument
@click.option("-q", "--question", help="What you want to know. Default: you are asked.")
@click.option("-s", "--scenario", help="Your situation, in your own words.")
@rule_option
@today_option
@model_option
@click.option("--thread", help="A name for this interview, to keep several on the same files.")
@click.option("--forget", is_flag=True, help="Start each question afresh, with nothing remembered.")
@click.option("--new", is_flag=True, help="Delete an unfinished interview and start again.")
@click.option(
    "--store", type=PATH, help="The SQLite file for unfinished interviews. Default: in your data folder."
)
def chat(
    files: tuple[Path, ...],
    question: str | None,
    scenario: str | None,
    rule: Path | None,
    today: date | None,
    model: str | None,
    thread: str | None,
    forget: bool,
    new: bool,
    store: Path | None,
) -> None:
    """Be asked for what is missing, one question at a time. Run it again to resume."""
    from onlyif.cli.terminal import Terminal
    from onlyif.conversation.store import Store, open_store
    from onlyif.engines.choice import engine_for
    from onlyif.graphs.messages import driver_for
    from onlyif.loading import as_input, load, question_for, rule_content
    from onlyif.nodes.graph_options import GraphOptions

    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  gives input() its arrow keys

    engine_for(model)
    content, (documents, skipped) = rule_content(rule), load(list(files))
    warn(skipped)
    source = {"documents": as_input(documents), "rule": content, "today": today and today.isoformat()}
    with open_store(store or user_data_path("onlyif") / "interviews.sqlite") as saver:
        kept = Store(saver, repr([thread, sorted(str(file.resolve()) for file in files)]))
        if new:
            kept.forget()
        saved, first = kept.load(), question_for(rule, question)
        if saved and not _is_the_same(saved, question, scenario, source):
            raise InputError(
                f'An interview on "{saved.question}" is unfinished, and the question, situation, rule or '
                "documents differ from it. Add --new to delete it, or --thread NAME to keep both."
            )
        terminal = Terminal(driver_for(GraphOptions("auto", model)), kept, source, remember=not forget)
        try:
            if saved:
                terminal.resume(saved)
            elif first is not None:
                terminal.ask(first, scenario or "")
            if first is None:
                terminal.take_questions(scenario)
        except (EOFError, KeyboardInterrupt):
            click.echo("\nSaved. Run the same command to go on." if kept.load() else "")


def _is_the_same(
    saved: "Unfinished", question: str | None, scenario: str | None, source: dict[str, Any]
) -> bool:
    from onlyif.nodes.input_documents import book_in

    def essence(given: dict[str, Any]) -> tuple[object, ...]:
        book = (
            book_in(given["rule"]).model_dump(exclude={"examples"})
            if source["rule"] and given["rule"]
            else None
        )
        for condition in book["conditions"].values() if book else ():
            condition["refused"] = bool(condition["refused"])  # its words hold the file's name
        return sorted(each["text"] for each in given["documents"]), book

    is_asked_alike = question in (None, saved.question) and scenario in (None, saved.scenario)
    return is_asked_alike and essence(saved.source) == essence(source)
