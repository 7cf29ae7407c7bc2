"""`onlyif ask`."""

from pathlib import Path
from typing import Any

import click

from onlyif.cli.options import (
    PATH,
    files_argument,
    method_option,
    model_option,
    page_target,
    rule_option,
    show,
    today_option,
    warn,
)
from onlyif.errors import InputError

_TASKS = ("qa", "multiple_choice", "fact_verification", "dialogue", "long_form")
_G_CONTEXTS = ("evidence", "evidence_and_original", "provisional", "adaptive")


def _facts(pairs: tuple[str, ...]) -> dict[str, bool | str]:
    from onlyif.english.values import TRUTH

    facts: dict[str, bool | str] = {}
    for pair in pairs:
        key, _, words = (part.strip() for part in pair.rpartition("="))
        value = TRUTH.get(words.lower(), words)
        if not (key and words):
            raise InputError(
                f'Cannot read the fact {pair!r}. Write it as c2=yes, age=34 or "Are you a student?=no".'
            )
        if facts.setdefault(key, value) != value:
            raise InputError(f"The fact {key!r} is given two different values. Keep one.")
    return facts


@click.command()
@files_argument
@click.option("-q", "--question", help="What you want to know. Needed unless --rule gives it.")
@click.option("-s", "--scenario", default="", help="Your situation, in your own words.")
@click.option(
    "-f",
    "--fact",
    "facts",
    multiple=True,
    metavar="KEY=VALUE",
    help="Yes or no for a condition's id or free text, or a variable's value.",
)
@today_option
@rule_option
@model_option
@method_option
@click.option("--task", type=click.Choice(_TASKS), help="Default: inferred from the question.")
@click.option("--variant", type=click.Choice(("base", "pro")), help="Force E2G-base or E2G-Pro.")
@click.option("--g-context", type=click.Choice(_G_CONTEXTS), help="What the G-step reads.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@click.option("--html", type=PATH, help="Also write a page with the source highlighted.")
def ask(
    files: tuple[Path, ...],
    question: str | None,
    facts: tuple[str, ...],
    rule: Path | None,
    model: str | None,
    method: str,
    as_json: bool,
    html: Path | None,
    **fields: Any,
) -> None:
    """Answer a question from files or folders (text, Markdown, HTML, PDF, DOCX, XLSX, CSV, EML)."""
    if question is None and rule is None:
        raise InputError('There is no question. Add one, such as -q "Can I get the grant?".')
    page = page_target(html, [*files, rule])

    from onlyif.asking import ask_loaded, make_request
    from onlyif.loading import load, question_for, rule_content, units_in
    from onlyif.nodes.graph_options import GraphOptions
    from onlyif.views.answer import as_page
    from onlyif.views.summary import safe_json

    if (question := question_for(rule, question)) is None:
        raise InputError("The rulebook has several decisions. Ask a question, or name one, with -q.")
    request = make_request(question=question, facts=_facts(facts), rule=rule_content(rule), **fields)
    loaded, skipped = load(list(files), {html.resolve()} if html else ())
    result = ask_loaded(GraphOptions(method, model), loaded, request)
    result.warnings[:0] = skipped
    try:
        warn(result.warnings)
        click.echo(safe_json(result.model_dump_json(indent=2)).encode()) if as_json else show(result)
    finally:  # a closed pipe must not lose the page
        if page:
            page.write_text(as_page(result, units_in(loaded)[0], request.scenario))
