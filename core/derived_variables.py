"""Variables for a rule that names none: conditions that differ only in their limit share one."""

import re
from collections.abc import Sequence

from onlyif.core.answers import Condition, Variable
from onlyif.core.figures import find_quantities
from onlyif.core.names import name_for, unused
from onlyif.core.quantities import Quantity, comparable
from onlyif.core.variables import in_unit, one_of, unit_of

AGE = "years old"
_CELL = re.compile(r"(?P<column>[^:.]{1,60}): (?P<value>[^:]+?)\.?")
_OF_AGE = re.compile(r"(?:you are|(?:your )?age(?: is|:))(?: aged?| the age of)? #")


def derive_variables(conditions: Sequence[Condition], given: Sequence[Variable] = ()) -> list[Variable]:
    """Sets `variable` and `test` on each condition that is one comparison. Gives all the variables."""
    variables, by_words = list(given), dict[str, Variable]()
    for condition in (each for each in conditions if not each.variable):
        if not (found := _comparison(condition)):
            continue
        words, test, new = found
        # With "a child under 5" there may be another child, so the same words are no one variable.
        key = condition.id if re.search(r"\b(?:an?|any|one|children)\b", words) else words
        key = "age" if new.name == "age" else key
        if not (key in by_words and _fits(by_words[key], new, test)):
            new.name = unused(new.name, [each.name for each in variables] + [each.id for each in conditions])
            by_words[key] = new
            variables.append(new)
        variable = by_words[key]
        variable.options += [test] * (variable.type == "choice" and test not in variable.options)
        condition.variable, condition.test = variable.name, test
    return variables


def variable_for(name: str, limit: Quantity) -> Variable:
    if limit.kind == "date":
        return Variable(name=name, type="date")
    is_age = limit.kind == "age" or ("age" in name.split("_") and limit.kind in ("number", "duration"))
    return Variable(name=name, unit=AGE if is_age else unit_of(limit))


def _comparison(condition: Condition) -> tuple[str, str, Variable] | None:
    """The words around the limit, the limit, and a variable for it."""
    text, cell = condition.text.rstrip("."), _CELL.fullmatch(condition.text)
    is_cell = cell and condition.quote.words == cell["value"]
    start = cell.start("value") if cell and is_cell else 0
    limits = [each for each in find_quantities(text) if each.start >= start]
    if cell and is_cell and not limits and not re.search(r",|/| or | and ", cell["value"]):
        return (
            cell["column"],
            cell["value"],
            Variable(name=name_for(cell["column"], whole=True), type="choice"),
        )
    if len(limits) != 1 or not (limits[0].bounded or is_cell) or limits[0].kind == "time":
        return None
    limit = limits[0]
    words = f"{text[: limit.start]}#{text[limit.end :]}".lower()
    if re.search(r"\b(?:not|no|or|and|but|unless)\b|[,;(]", words):
        return None
    is_own_age = _OF_AGE.fullmatch(words) and limit.kind in ("age", "number", "duration")
    name = "age" if is_own_age else name_for(words, most=4 if is_cell else 3, whole=bool(is_cell))
    return words, text[limit.start : limit.end], variable_for(name, limit)


def _fits(variable: Variable, new: Variable, test: str) -> bool:
    if variable.type != "number" or new.type != "number":
        return variable.type == new.type
    like, limit = one_of(variable.unit), in_unit(test, variable.unit)
    return bool(like and limit and comparable(limit, like))
