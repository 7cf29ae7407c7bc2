"""What a page shows of a result. `templates/answer.html` draws it."""

from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from onlyif.documents.units import Unit
from onlyif.result import Result
from onlyif.rules.answers import Answer
from onlyif.views.reasons import MEANINGS, Row, rows_of
from onlyif.views.source import SIGNS, source_html
from onlyif.views.steps import StepLine, step_lines, steps_title
from onlyif.views.summary import headline, next_to_ask, premises, why_not
from onlyif.views.templating import templates


class AnswerView(NamedTuple):
    result: Result
    headline: str
    premises: list[str]
    trees: list[tuple[Answer, Row]]
    steps_title: str
    steps: list[StepLine]
    changes: list[str]
    source: Markup
    said: str | None
    """Where it is given, a verdict's cause is shown only if it is among these words."""
    meanings: dict[str, str] = MEANINGS
    signs: dict[str, str] = SIGNS


def answer_view(result: Result, units: Sequence[Unit], said: str | None = None) -> AnswerView:
    trees = [(each, root) for each in (*result.answers, *result.ruled_out) if (root := rows_of(each, result))]
    return AnswerView(
        result,
        headline(result),
        premises(result),
        trees,
        steps_title(result),
        step_lines(result),
        why_not(result),
        Markup(source_html(result, units)),
        said,
    )


def as_page(result: Result, units: Sequence[Unit], scenario: str = "") -> str:
    """One file, which needs nothing else."""
    page = templates().get_template("saved_answer.html")
    return page.render(view=answer_view(result, units), scenario=scenario, next=next_to_ask(result))
