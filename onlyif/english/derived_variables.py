"""Variables for a rule that names none: conditions that differ only in their limit share one."""

import re

from onlyif.english.figures import find_quantities
from onlyif.english.limit_words import limit_as_test
from onlyif.english.names import name_for, unused
from onlyif.english.quantities import Quantity
from onlyif.english.units_of_measure import one_of, unit_of
from onlyif.rules.book import Book, BookCondition, BookVariable
from onlyif.rules.logic import write

AGE = "years old"
_CELL = re.compile(r"(?P<column>[^:.]{1,60}): (?P<value>[^:]+?)\.?")
_OF_AGE = re.compile(r"(?:you are|(?:your )?age(?: is|:))(?: aged?| the age of)? #")


def derive_variables(book: Book) -> None:
    """Gives a `when` to each condition that is one comparison and has none."""
    by_words: dict[str, str] = {}
    for own, condition in book.conditions.items():
        if condition.when is not None or not (found := _comparison(condition)):
            continue
        words, limit, name, new = found
        # With "a child under 5" there may be another child, so the same words are no one variable.
        key = "age" if name == "age" else own if re.search(r"\b(?:an?|any|one|children)\b", words) else words
        if not (key in by_words and add_test(book, condition, limit, by_words[key], new)):
            name = unused(name, [*book.variables, *book.conditions, *book.values])
            by_words |= {key: name} if add_test(book, condition, limit, name, new) else {}


def add_test(book: Book, condition: BookCondition, limit: str, name: str, new: BookVariable) -> bool:
    """On the variable of that name, or else on `new`. False, with nothing changed, unless the limit fits."""
    variable = book.variables.get(name, new)
    if variable.type == new.type == "choice" and limit not in variable.options:
        variable = variable.model_copy(update={"options": [*variable.options, limit]})
    if variable.type != new.type or (test := limit_as_test(limit, name, variable)) is None:
        return False
    book.variables[name], condition.when, condition.limit = variable, write(test), limit
    return True


def variable_for(name: str, limit: Quantity) -> BookVariable:
    if limit.kind == "date":
        return as_told(BookVariable(type="date"))
    is_age = limit.kind == "age" or ("age" in name.split("_") and limit.kind in ("number", "duration"))
    return as_told(BookVariable(type="number", unit=AGE if is_age else unit_of(limit)))


def as_told(variable: BookVariable) -> BookVariable:
    """For a variable that only English conditions test, and whose owner never said more of it.

    Everyone has an age, but one who does not "work over 30 hours" may not work at all. Six months and a day
    are "more than 6 months".
    """
    like = one_of(variable.unit) if variable.type == "number" else None
    if like and like.kind == "age":
        return variable.model_copy(update={"since": True, "whole": True})
    counts = {"since": True, "whole": False} if like and like.kind == "duration" and not like.per else {}
    return variable.model_copy(update={"optional": True, **counts})


def _comparison(condition: BookCondition) -> tuple[str, str, str, BookVariable] | None:
    """The words around the limit, the limit, and a name and a variable for it."""
    text, cell = condition.text.rstrip("."), _CELL.fullmatch(condition.text)
    is_cell = cell and (condition.found.words if condition.found else condition.quote) == cell["value"]
    start = cell.start("value") if cell and is_cell else 0
    limits = [each for each in find_quantities(text) if each.start >= start]
    if cell and is_cell and not limits and not re.search(r",|/| or | and ", cell["value"]):
        choice = as_told(BookVariable(type="choice"))
        return cell["column"], cell["value"], name_for(cell["column"], whole=True), choice
    if len(limits) != 1 or not (limits[0].bounded or is_cell) or limits[0].kind == "time":
        return None
    limit = limits[0]
    words = f"{text[: limit.start]}#{text[limit.end :]}".lower()
    if re.search(r"\b(?:not|no|or|and|but|unless)\b|[,;(]", words):
        return None
    is_own_age = _OF_AGE.fullmatch(words) and limit.kind in ("age", "number", "duration")
    name = "age" if is_own_age else name_for(words, most=4 if is_cell else 3, whole=bool(is_cell))
    return words, text[limit.start : limit.end], name, variable_for(name, limit)
