"""`onlyif chat`."""

import sys
from contextlib import suppress
from datetime import date
from pathlib import Path

import click
from platformdirs import user_data_path

from onlyif.cli.options import PATH, files_argument, model_option, rule_option, today_option, warn
from onlyif.core.errors import InputError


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
    from onlyif.cli.dialogue import Dialogue, read_line
    from onlyif.cli.interview import Interview, open_store
    from onlyif.documents import load, load_rule, question_for
    from onlyif.engines.choice import engine_for

    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  gives input() its arrow keys

    reviewed, (documents, skipped) = load_rule(rule), load(list(files))
    warn(skipped)
    name = repr([thread, sorted(str(file.resolve()) for file in files)])
    with open_store(store or user_data_path("onlyif") / "interviews.sqlite") as saver:
        interview = Interview(saver, name, documents, model)
        if new:
            interview.forget()
        saved, is_open_ended = interview.unfinished(), question_for(reviewed, question) is None
        if saved and (
            question not in (None, saved.question)
            or scenario not in (None, saved.scenario)
            or (reviewed and reviewed.model_dump() != (saved.rule and saved.rule.model_dump()))
            or interview.documents_changed()
        ):
            raise InputError(
                f'An interview on "{saved.question}" is unfinished, and the question, situation, '
                f"rule or documents "
                "differ from it. Add --new to delete it, or --thread NAME to keep both."
            )
        dialogue = Dialogue(
            interview, engine_for(model), {"rule": reviewed, "today": today}, remember=not forget
        )
        try:
            if saved:
                dialogue.resume(saved.question, saved.scenario)
            elif (first := question_for(reviewed, question)) is not None:
                dialogue.ask(first, scenario or "")
            while is_open_ended and (words := read_line("What do you want to know? (Enter to finish)")):
                if not dialogue.answers_aside(words):
                    told = (
                        read_line("What is your situation? (Enter to skip)") if scenario is None else scenario
                    )
                    dialogue.ask(words, told)
        except (EOFError, KeyboardInterrupt):
            click.echo("\nSaved. Run the same command to go on." if interview.unfinished() else "")
