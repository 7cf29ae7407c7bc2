"""Holds the variables and formulas that a chat model gives to the document's own figures."""

import re
from collections.abc import Mapping, Sequence

from onlyif.core.answers import Condition, Variable
from onlyif.core.book import BookVariable, misfit
from onlyif.core.derived_variables import variable_for
from onlyif.core.figures import find_quantities
from onlyif.core.formulas import invented_figures, read_formula
from onlyif.core.names import as_name
from onlyif.core.quoting import find_words
from onlyif.core.rules import is_name
from onlyif.core.units import Unit
from onlyif.core.variables import one_of
from onlyif.engines.chat.replies import Amount, Tested


def add_test(condition: Condition, tested: Tested, variables: dict[str, Variable]) -> None:
    """One that does not fit is left out, and the condition is then a plain yes or no."""
    name, limits = as_name(tested.name), find_quantities(tested.test)
    if not is_name(name) or re.fullmatch(r"c[0-9]+", name) or not find_words(tested.test, condition.text):
        return
    if len(limits) > 1 or any(each.kind == "time" for each in limits):
        return
    is_figure = limits and (limits[0].bounded or (limits[0].start, limits[0].end) == (0, len(tested.test)))
    new = variable_for(name, limits[0]) if is_figure else Variable(name=name, type="choice")
    variable = variables.get(name, new).model_copy(deep=True)
    variable.options += [tested.test] * (
        variable.type == new.type == "choice" and tested.test not in variable.options
    )
    if not misfit(
        condition.text, tested.test, BookVariable(**variable.model_dump(include={"type", "unit", "options"}))
    ):
        variable.question = variable.question or tested.question or ""
        variables[name], condition.variable, condition.test = variable, name, tested.test


def inputs_of(
    amount: Amount, variables: Mapping[str, Variable], units: Sequence[Unit]
) -> dict[str, Variable]:
    """Raises `ValueError` unless the formula can be worked out from its inputs and the document."""
    formula, inputs = read_formula(amount.formula), {each.name: each for each in amount.inputs}
    if invented := invented_figures(amount.formula, " ".join(unit.text for unit in units)):
        raise ValueError(f"{float(invented[0]):g} in a formula is not a figure of the document")
    for name in formula.names:
        if name not in inputs or not is_name(name) or re.fullmatch(r"c[0-9]+", name):
            raise ValueError(f"{name} in a formula is not a lower-case name among its inputs")
        unit, known = inputs[name].unit, variables.get(name)
        if not (like := one_of(unit)) or (unit and like.kind == "number"):
            raise ValueError(f'the unit {unit!r} is not written as "miles", "£", "£ a month" or ""')
        if known and (known.type != "number" or (known.unit and _meaning(known.unit) != _meaning(unit))):
            raise ValueError(
                f"{name} is in {unit} in a formula, but not in a condition. Give it another name"
            )
    return {
        name: Variable(name=name, unit=inputs[name].unit, question=inputs[name].question)
        for name in formula.names
    }


def _meaning(unit: str) -> object:
    return (like := one_of(unit)) and (like.kind, like.unit.rstrip("s"), like.low, like.per)
