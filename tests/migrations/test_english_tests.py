"""A `test` of format 2 becomes a `when` only if every word of it is understood."""

from datetime import date
from pathlib import Path

import pytest

import onlyif
from onlyif.engines.adoption import unplaced
from onlyif.migrations.books import book_from
from onlyif.review.examples import decided, outcome_in_words
from onlyif.rules.book_file import Lines
from onlyif.rules.evaluator import Program

STORED = Path(__file__).parents[1] / "stored" / "34b66d9"
POLICY, BOOK = STORED / "tiers.md", STORED / "tiers.v2.yaml"
TODAY = date(2026, 3, 1)


def outcome(unit, test, value):
    variable = {"type": "date"} if unit == "date" else {"type": "number", "unit": unit}
    book = {
        "format": 2,
        "variables": {"x": variable},
        "conditions": {
            "c": {"text": "It is so.", "question": "Is it?", "quote": "so", "variable": "x", "test": test}
        },
        "decisions": {"it": {"question": "Is it?", "answers": [{"text": "yes", "rule": "c", "quote": "so"}]}},
    }
    return outcome_in_words(decided(Program(unplaced(book_from(book, Lines()), "it")), {"x": value}, TODAY))


@pytest.mark.parametrize(
    ("decision", "facts", "expected"),
    [
        ("rate", {"salary": 20_000}, "3%"),
        ("rate", {"salary": 20_000.01}, "5%"),
        ("rate", {"salary": 40_000}, "5%"),
        ("travel", {"salary": 25_000}, "yes"),
        ("travel", {"salary": 30_000}, "no"),
        ("night", {"age": 17}, "no"),
        ("night", {"age": 30}, "yes"),
        ("tool", {"service": 12}, "yes"),
        ("tool", {"service": 5}, "no"),
    ],
)
def test_limits_that_were_once_misread(decision, facts, expected):
    result = onlyif.ask(POLICY, decision, rule=BOOK, facts=facts)
    assert ([each.text for each in result.answers], result.status) == ([expected], "answered")


@pytest.mark.parametrize(
    ("unit", "test", "yes", "no"),
    [
        ("years old", "18 to 64", [18, 64.9, "1961-03-02"], [17, 65, "1961-03-01"]),
        ("years old", "over 18", [19], [18.5]),
        ("years old", "at least 18", ["2008-02-29"], ["2008-03-02"]),
        ("years old", "under 6 months", ["2025-09-02", "5 months"], ["2025-09-01", 1]),
        ("years old", "at least 59.5", ["1966-09-01", 60], ["1966-09-02", 58]),
        ("months", "at least 5 years", [60, "2021-03-01"], [59, "2021-03-02"]),
        ("months", "more than 6 months", ["2025-08-31", 7], ["2025-09-01", 6]),
        ("months", "at least 90 days", ["2025-12-01", "13 weeks", 4], ["2025-12-02", "89 days", 2]),
        ("days a week", "1 or fewer", [1, 0], [2]),
        ("days", "within 14 days", [14], [15]),
        ("£ a year", "under £500 a week", [25_999, "£499 a week"], [26_000]),
        ("£ a month", "at most £20,000 a year", [1666.66], [1666.67]),
        ("£", "under £500 a week", [499, "£25,000 a year"], [500]),
        ("£", "£25-30k", [25_000, 30_000], [24_999]),
        ("£", "from £100 to £200", [100], [201]),
        ("£", "more than £100 but less than £200", [150], [100, 200]),
        ("£", "no more than £100", [100], [101]),
        ("£", "max. £100", [100], [101]),
        ("", "at least £100", [100, "£100"], [99]),
        ("", "3", [3], [4]),
        ("kg", "over 44 lbs", [20], [19.9]),
        ("°C", "below 0 °C", [-1, "31 °F"], [0]),
        ("%", "at least 95%", [95], ["94.9%"]),
        ("children", "at least 2 children", [2], [1]),
        ("date", "before 6 April 1960", ["1960-04-05", "1959"], ["1960-04-06"]),
        ("date", "on or after 6 April 1960", ["1960-04-06"], ["1960-04-05"]),
        ("date", "after 2016", ["2017-01-01"], ["2016-12-31"]),
        ("date", "between 1 May 2020 and 30 June 2020", ["2020-05-01", "2020-06-30"], ["2020-07-01"]),
    ],
)
def test_a_limit_keeps_its_meaning(unit, test, yes, no):
    assert [outcome(unit, test, each) for each in (*yes, *no)] == ["yes"] * len(yes) + ["no"] * len(no)


@pytest.mark.parametrize(
    ("unit", "test", "value"),
    [
        ("months", "at least 90 days", 3),
        ("years old", "under 6 months", 0),
        ("", "at least £100", "$500"),
        ("date", "before 1 April 2024", "03/04/2024"),
    ],
)
def test_what_may_lie_on_either_side_is_unknown(unit, test, value):
    assert outcome(unit, test, value) == "it depends"


@pytest.mark.parametrize(
    ("unit", "test"),
    [
        ("£", "at lest 100"),
        ("£", "100 minimum"),
        ("£", "about £100"),
        ("£", "not £100"),
        ("£", "under £100 or over £500"),
        ("£", "over £100 except in May"),
        ("£", "£100 twice a month"),
        ("£", "over $100"),
        ("£", "modest"),
        ("months", "up to 6 months exclusive"),
        ("date", "before 03/04/2024"),
        ("date", "before 6 April"),
    ],
)
def test_any_other_is_refused(unit, test):
    with pytest.raises(onlyif.InputError, match="not a limit that can be read in full"):
        outcome(unit, test, "2024-01-01" if unit == "date" else 100)


def test_a_refused_test_names_its_line_and_spares_the_other_decisions(cli, tmp_path):
    book = tmp_path / "book.yaml"
    book.write_text(
        BOOK.read_text(encoding="utf-8").replace("test: min. 6", "test: at lest 6"), encoding="utf-8"
    )
    assert onlyif.ask(POLICY, "night", rule=book, facts={"age": 30}).is_yes
    for facts in ({"service": 12}, {"served": True}):
        with pytest.raises(onlyif.InputError, match=r'line 12: .*"at lest 6 months".*when: service >= 18'):
            onlyif.ask(POLICY, "tool", rule=book, facts=facts)
    checked = cli("check", POLICY, "--rule", book)
    assert (checked.exit_code, "Error: tool: " in checked.stdout) == (1, True)
