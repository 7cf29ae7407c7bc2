"""docs/language.md is the specification, and this runs it."""

import json
import re
from pathlib import Path

import pytest
from small_books import decided, load

from onlyif.errors import InputError
from onlyif.rules import book, ceilings, kinds
from onlyif.rules.book_file import parse_yaml
from onlyif.rules.book_writing import as_yaml
from onlyif.rules.logic import write
from onlyif.rules.signatures import SIGNATURES
from onlyif.rules.syntax import parse

PAGE = (Path(__file__).parents[2] / "docs/language.md").read_text(encoding="utf-8")
FIRST, SHARED = BOOKS = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
ROWS = [
    [cell.strip() for cell in line.strip("|").split("|")]
    for table in re.findall(r"\| Expression \| Facts \| Result \|\n.*\n((?:\|.*\n)+)", PAGE)
    for line in table.splitlines()
]


def result_of(expression, facts):
    answer = json.dumps({"text": "it", "formula": expression, "quote": "q"})
    try:
        loaded = load(f"{SHARED}  asked: {{question: It, answers: [{answer}]}}")
    except InputError as error:
        return f"refused: {error}"
    assert parse(write(parse(expression))) == parse(expression)
    try:
        outcome = decided(loaded, parse_yaml(f"{{{facts}}}", "facts")[0], "asked")
    except InputError as error:
        return f"error: {error}"
    (only,) = outcome.answers
    assumed = ", ".join(each.name for each in outcome.assumed)
    value = f"needs `{', '.join(only.missing)}`" if only.missing else f"`{only.value}`"
    return f"{value} assuming `{assumed}`" if assumed else value


@pytest.mark.parametrize(("expression", "facts", "expected"), ROWS)
def test_each_row(expression, facts, expected):
    result = result_of(expression.strip("`"), facts.strip("`"))
    if failure := re.fullmatch(r"(error|refused): `(.*)`", expected):
        line = f"book.yaml, line {len(SHARED.splitlines()) + 1}: " if failure[1] == "refused" else ""
        assert result.startswith(f"{failure[1]}: {line}")
        assert failure[2] in result
    else:
        assert result == expected


def test_the_first_book_meets_its_example():
    (example,) = (first := load(FIRST)).examples
    assert decided(first, example.facts, example.decision, example.today).answers[0].value == example.expect


@pytest.mark.parametrize("text", BOOKS, ids=["first", "shared"])
def test_the_books_survive_being_written(text):
    assert load(as_yaml(load(text))).as_json() == load(text).as_json()


def test_the_rows_use_every_function():
    used = {name for expression, _, _ in ROWS for name in re.findall(r"(\w+)\(", expression)}
    assert {*SIGNATURES, "in_unit"} <= used


def test_the_page_names_every_key():
    entries = [
        each for each in vars(book).values() if isinstance(each, type) and issubclass(each, book.Entry)
    ]
    keys = {field.alias or name for each in entries for name, field in each.model_fields.items()}
    never_written = {"found", "context", "refused", "line", "is_set_aside"}
    assert [key for key in keys - never_written if not re.search(rf"`\{{?{key}[`:]", PAGE)] == []


def test_the_page_states_the_limits():
    stated = [
        int(each.replace(",", "")) for each in re.findall(r"([0-9,]+) \|\n", PAGE.split("## Limits")[1])
    ]
    assert stated == [
        *(ceilings.FILE_BYTES, ceilings.FILE_NESTING, ceilings.ENTRIES, 4 * ceilings.ENTRIES),
        *(ceilings.EXPRESSION_LENGTH, ceilings.EXPRESSION_NESTING, kinds.DEEPEST, ceilings.CHAIN),
        *(ceilings.LIST_ITEMS, ceilings.NUMBER_BITS, ceilings.STEPS),
    ]
