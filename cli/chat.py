"""`onlyif chat`."""

import sys
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click
from platformdirs import user_data_path

from onlyif.cli.options import PATH, files_argument, model_option, rule_option, show, today_option, warn
from onlyif.core.errors import InputError

if TYPE_CHECKING:
    from onlyif.cli.interview import Interview
    from onlyif.core.result import Result

HOW_TO_REPLY = 'Reply with yes, no, "don\'t know" or a sentence. Type "quit" to go on another time.'


def _read(prompt: str) -> str:
    from onlyif.views.summary import one_line

    click.echo(f"\n{one_line(prompt)}")
    words = input("> ").strip()
    if not sys.stdin.isatty():
        click.echo()
    if words.lower() in ("quit", "exit", "q"):
        raise EOFError
    return words


def _conduct(interview: "Interview", step: "str | Result") -> None:
    if isinstance(step, str):
        click.echo(f"\n{HOW_TO_REPLY}")
    while isinstance(step, str):
        if words := _read(step):
            step = interview.reply(words)
    click.echo()
    warn(step.warnings)
    show(step)


@click.command()
@files_argument
@click.option("-q", "--question", help="What you want to know. Default: you are asked.")
@click.option("-s", "--scenario", help="Your situation, in your own words.")
@rule_option
@today_option
@model_option
@click.option("--thread", help="A name for this interview, to keep several on the same files.")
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
    new: bool,
    store: Path | None,
) -> None:
    """Be asked for what is missing, one question at a time. Run it again to resume."""
    from onlyif.asking import make_request
    from onlyif.cli.interview import Interview, open_store
    from onlyif.documents import load, load_rule, question_for
    from onlyif.views.summary import one_line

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
        try:
            if saved:
                click.echo(f"Resuming: {one_line(saved.question)}")
                _conduct(interview, interview.resume())
            elif not is_open_ended:
                question = question_for(reviewed, question)
                _conduct(
                    interview,
                    interview.start(
                        make_request(question=question, scenario=scenario or "", rule=reviewed, today=today)
                    ),
                )
            while is_open_ended and (question := _read("What do you want to know? (Enter to finish)")):
                told = _read("What is your situation? (Enter to skip)") if scenario is None else scenario
                _conduct(
                    interview,
                    interview.start(
                        make_request(question=question, scenario=told, rule=reviewed, today=today)
                    ),
                )
        except (EOFError, KeyboardInterrupt):
            click.echo("\nSaved. Run the same command to go on." if interview.unfinished() else "")
