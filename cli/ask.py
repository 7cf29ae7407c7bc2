"""`onlyif ask`."""

from pathlib import Path
from typing import Any

import click

from onlyif.cli.options import (
    PATH,
    files_argument,
    method_option,
    model_option,
    rule_option,
    show,
    warn,
    write_file,
)
from onlyif.core.errors import InputError

_TASKS = ("qa", "multiple_choice", "fact_verification", "dialogue", "long_form")
_G_CONTEXTS = ("evidence", "evidence_and_original", "provisional", "adaptive")


def _facts(pairs: tuple[str, ...]) -> dict[str, bool]:
    facts: dict[str, bool] = {}
    for pair in pairs:
        key, _, word = (part.strip() for part in pair.rpartition("="))
        value = {"yes": True, "true": True, "no": False, "false": False}.get(word.lower())
        if not key or value is None:
            raise InputError(f'Cannot read the fact {pair!r}. Write it as c2=yes or "Are you a student?=no".')
        if facts.setdefault(key, value) != value:
            raise InputError(f"The fact {key!r} is given as both yes and no. Keep one.")
    return facts


def _may_replace(page: Path) -> bool:
    """A saved web page is a likely slip, and may be the very document that is being read."""
    from onlyif.views.standalone import GENERATOR

    try:
        with page.open("rb") as file:
            return GENERATOR.encode() in (opening := file.read(500)) or not opening
    except OSError:
        return True  # it is not there, or writing will say what is wrong


@click.command()
@files_argument
@click.option("-q", "--question", help="What you want to know. Needed unless --rule gives it.")
@click.option("-s", "--scenario", default="", help="Your situation, in your own words.")
@click.option(
    "-f", "--fact", "facts", multiple=True, metavar="KEY=yes|no", help="A condition's id, or free text."
)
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
    if html and not _may_replace(html):
        raise InputError(f"{html} exists and is not a page that onlyif wrote. Choose another name.")

    from onlyif.asking import ask_loaded, make_request
    from onlyif.documents import load, load_rule, units_in
    from onlyif.state.options import GraphOptions
    from onlyif.views.standalone import as_page
    from onlyif.views.summary import safe_json

    reviewed = load_rule(rule)
    question = reviewed.question if reviewed and question is None else question
    request = make_request(question=question, facts=_facts(facts), rule=reviewed, **fields)
    loaded, skipped = load(list(files))
    result = ask_loaded(GraphOptions(method, model), loaded, request)
    result.warnings[:0] = skipped
    try:
        warn(result.warnings)
        click.echo(safe_json(result.model_dump_json(indent=2)).encode()) if as_json else show(result)
    finally:  # a closed pipe must not lose the page
        if html:
            write_file(html, as_page(result, units_in(loaded)[0], request.scenario))
