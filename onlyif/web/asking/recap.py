"""What an answer takes to be true of the person, in a list from which each can be changed."""

import re
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from onlyif.english.values import as_words
from onlyif.result import Result
from onlyif.rules.book import BookVariable
from onlyif.rules.wording import path_in_words
from onlyif.web.asking.controls import value_of, variable_for
from onlyif.web.asking.journey import Journey


class Said(NamedTuple):
    name: str
    question: str
    lines: list[str]
    """One for each item of a list."""
    is_assumed: bool = False
    words: str = ""
    """Their own, where a model read the value from them."""


def recap_of(journey: Journey, result: Result | None) -> list[Said]:
    if (program := journey.program) is None:
        return []

    def said(name: str, value: Any, **more: Any) -> Said:
        variable = variable_for(program.book, name)
        whose = f"{path_in_words(name.rpartition('.')[0]).capitalize()}: " if "." in name else ""
        return Said(name, f"{whose}{variable.question}", _lines(variable, value), **more)

    rows = []
    if (person := result and result.person) and journey.reading:
        causes = {name: each.because for name, each in person.values.items() if "[" not in name}
        causes |= {name: each.because or "" for name, each in person.findings.items()}
        for name, words in causes.items():
            if (
                name in program.book.names
                and name not in journey.answers
                and value_of(person, name) is not None
            ):
                rows.append(said(name, value_of(person, name), words=words))
    rows += (said(name, value) for name, value in journey.answers.items())
    return rows + [
        said(each.name, each.value, is_assumed=True) for each in (result.assumed if result else ())
    ]


def _lines(variable: BookVariable, value: Any) -> list[str]:
    if variable.type != "list" or not isinstance(value, list):
        return [in_plain_words(variable, value)]
    items = (
        "; ".join(
            f"{key.replace('_', ' ')}: {' / '.join(_lines(variable.fields[key], each))}"
            for key, each in item.items()
        )
        for item in (each or {} for each in value)
    )
    return [f"{number}. {words or 'no details'}" for number, words in enumerate(items, 1)] or ["None"]


def in_plain_words(variable: BookVariable, value: Any) -> str:
    if value is None:
        return "I don't know"
    text = "None" if value == [] else as_words(value)
    if variable.type == "date":
        with suppress(ValueError):
            day = date.fromisoformat(text)
            return f"{day.day} {day:%B %Y}"
    if variable.type == "number" and re.fullmatch(r"[-0-9.,]+", text):
        sign, rest = re.findall(r"(?s)([£$€¥₹]?)(.*)", variable.unit)[0]
        return f"{sign}{text} {rest.strip()}".strip()
    text = text.replace("_", " ")
    return text[:1].upper() + text[1:]
