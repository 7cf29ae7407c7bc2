"""The values that a chat model reads from a person's words. Code holds each to those words."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from onlyif.documents.quoting import find_words
from onlyif.engines.chat.shapes import Stated
from onlyif.engines.protocol import Wanted
from onlyif.english.figures import find_quantities
from onlyif.english.figures.measures import measure_named
from onlyif.english.figures.numbers import numbers_in
from onlyif.english.units_of_measure import one_of
from onlyif.english.values import NoValue, read_value
from onlyif.facts import MAX_VALUE, Given
from onlyif.rules.book import BookVariable
from onlyif.rules.standings import variable_at

MOST_ITEMS = 200


def described(path: str, variable: BookVariable) -> Iterator[tuple[str, str]]:
    kinds = {"boolean": "true or false", "choice": f"one of {', '.join(variable.choices)}"}
    yield path, f"{variable.question} ({kinds.get(variable.type) or variable.unit or variable.type})"
    for name, field in variable.fields.items():
        yield from described(f"{path}[n].{name}", field)


def checked_values(
    stated: Sequence[Stated], wanted: Sequence[Wanted], said: str, today: date
) -> dict[str, Given]:
    """Raises `ValueError` for words that are not theirs. A value that they do not bear out is unknown."""
    variables, values = {each.name: each.variable for each in wanted}, dict[str, Given]()
    for each in stated:
        if not (variable := variables.get(each.name) or variable_at(variables, each.name)):
            raise ValueError(f'{each.name} is not among "wanted"')
        if not (span := find_words(each.words, said) or _as_written(each.words, said)):
            raise ValueError(f'"words" of {each.name} must be the person\'s own, letter for letter')
        words = said[slice(*span)]
        value = (
            None if each.value is None and variable.type != "number" else _value(each, variable, words, today)
        )
        given = Given(value=value, because=words)
        is_torn = each.name in values and values[each.name].value != value
        values[each.name] = Given(because=words) if is_torn else given
    for path in (each for each in values if "[" in each and each not in variables):
        items, _, rest = path.rpartition("[")
        if not (items in values and int(rest.partition("]")[0]) < len(values[items].value or ())):
            raise ValueError(f'{path} is given, so "values" needs {items} too, with the number of its items')
    return values


def _as_written(words: str, said: str) -> tuple[int, int] | None:
    """The 13 of "22x13x6" is no word of its own."""
    found = re.search(rf"(?<![0-9.,]){re.escape(words)}(?![.,]?[0-9])", said) if words[:1].isdigit() else None
    return found.span() if found else None


def _value(stated: Stated, variable: BookVariable, words: str, today: date) -> Any:
    value = stated.value
    if variable.type == "list":
        is_a_count = (
            isinstance(value, str) and value.isdecimal() and len(value) < 4 and int(value) <= MOST_ITEMS
        )
        return [{} for _ in range(int(value or 0))] if is_a_count else None
    if variable.type in ("number", "date"):
        if _is_read(stated.name, variable, words, today) and not (
            variable.type == "number" and value is None
        ):
            return words
        if not isinstance(value, str):
            return None
        value = _date(value, words, today) or (
            _figure(value, words, variable) if variable.type == "number" else None
        )
    return value if _is_read(stated.name, variable, value, today) else None


def _is_read(name: str, variable: BookVariable, value: Any, today: date) -> bool:
    with suppress(NoValue):
        is_short = len(str(value)) <= MAX_VALUE
        return is_short and read_value(name.rpartition(".")[2], variable, value, today).value is not None
    return False


def _date(value: str, words: str, today: date) -> str | None:
    """The words' one date. Only a year that they leave out is taken from the model."""
    try:
        claimed = date.fromisoformat(value)
    except ValueError:
        return None
    found = [each for each in find_quantities(words, today) if each.kind in ("date", "duration")]
    if len(found) != 1 or found[0].bounded:
        return None
    if found[0].kind == "duration":  # "yesterday", "3 days ago"
        is_exact = found[0].unit == "days" and found[0].low == found[0].high == abs((today - claimed).days)
        return value if is_exact else None
    if not found[0].unit:
        return (
            words[slice(*found[0].figure)] if found[0].low <= claimed.toordinal() <= found[0].high else None
        )
    day = date.fromordinal(int(found[0].low))
    is_near = abs((today - claimed).days) <= 366 and found[0].low == found[0].high
    return value if is_near and (day.month, day.day) == (claimed.month, claimed.day) else None


def _figure(value: str, words: str, variable: BookVariable) -> str | None:
    """As the words have it, with their own unit and period."""
    claimed, written = numbers_in(value), numbers_in(re.sub(r"(?<=[0-9])[x×](?=[0-9])", " x ", words))
    if len(claimed) != 1 or not claimed <= written:
        return "0" if claimed == {0} and not written else None  # "no children"
    figures = find_quantities(words)
    own = [each for each in figures if claimed <= numbers_in(words[each.start : each.end])]
    if own and all(
        each.kind not in ("number", "count") or each.bounded or each.low != each.high for each in own
    ):
        texts = {words[each.start : each.end] for each in own}
        is_exact = all(each.low == each.high or each.bounded for each in own)
        same_sign = all((each.low < 0) == ("-" in value) for each in own if not each.bounded)
        return texts.pop() if len(texts) == 1 and is_exact and same_sign else None
    # A bare figure, as in "22 x 13 x 6 cm", is in the one unit that the words have.
    units = {each.written for each in figures if each.kind not in ("number", "count", "date", "time")}
    like = one_of(variable.unit)
    units = {each for each in units if like and getattr(measure_named(each), "kind", like.kind) == like.kind}
    number = re.search(r"-?[0-9][0-9.,]*", value)
    return f"{number[0] if number else value} {''.join(units)}".strip() if len(units) < 2 else None
