"""Words the question that asks for a variable."""

import re
from collections.abc import Sequence

from onlyif.core.answers import Condition, Variable
from onlyif.core.derived_variables import derive_variables
from onlyif.core.variables import one_of
from onlyif.english.phrasing import as_question

_ASKS = {"age": "How old", "duration": "How long", "count": "How many"}


def variables_with_questions(
    conditions: Sequence[Condition], given: Sequence[Variable] = ()
) -> list[Variable]:
    variables = derive_variables(conditions, given)
    for variable in (each for each in variables if not each.question):
        first = next((each for each in conditions if each.variable == variable.name), None)
        variable.question = _question(variable, first)
    return variables


def _question(variable: Variable, condition: Condition | None) -> str:
    like, named = one_of(variable.unit), variable.name.replace("_", " ").capitalize()
    if variable.name == "age":
        return "How old are you?"
    if variable.type == "choice":
        return f"{named}: which applies?"
    opening, _, rest = condition.text.partition(condition.test or "?") if condition else ("", "", "")
    wanted = "date" if variable.type == "date" else "figure"
    is_sentence = opening and ":" not in opening
    blank = (
        f'What {wanted} goes here: "{opening}…{rest.rstrip(".")}"?'
        if is_sentence
        else f"{named}: what is the {wanted}?"
    )
    if not like or not opening or ":" in opening or rest.strip(" .") not in ("", like.written):
        return blank
    asked = as_question(re.sub(r" (?:for|aged)$", "", opening.strip()))
    asks = "When" if variable.type == "date" else _ASKS.get(like.kind, "How much")
    if like.kind == "count" or (like.kind == "duration" and like.per):
        asks = f"How many {variable.unit}"
    is_inverted = not asked.startswith(("Is it true", "Does this apply"))
    return f"{asks} {asked[0].lower()}{asked[1:]}" if is_inverted else blank


def as_asked(variable: Variable) -> str:
    """With the options, or the unit that a bare number will be taken in."""
    hint = ", ".join(variable.options) or variable.unit
    is_plain = not hint or hint == "years old" or hint in variable.question
    return variable.question if is_plain else f"{variable.question.rstrip('?')} ({hint})?"
