"""Figures, dates and choices as facts, and the amounts that follow. A rulebook stands in for the model."""

from datetime import date
from itertools import product

import pytest
from books import CLUB, ask_book, book_file
from hypothesis import given, settings
from hypothesis import strategies as st
from policies import FEES

import onlyif
from onlyif.engines.adoption import unplaced
from onlyif.migrations.books import book_from
from onlyif.review.examples import decided
from onlyif.rules.book_file import Lines
from onlyif.rules.evaluator import Program
from onlyif.rules.syntax import parse

TODAY = date(2025, 6, 15)


def outcome(result):
    return (
        "it depends" if result.status == "conditional" else result.answers[0].amount or result.answers[0].text
    )


@pytest.mark.parametrize(
    ("decision", "facts", "expected"),
    [
        ("fee", {"age": 17}, "£48"),
        ("fee", {"age": "１７\tyears"}, "£48"),
        ("fee", {"age": 17.9}, "£48"),
        ("fee", {"Age": "sixty-five"}, "£170"),
        ("fee", {"junior": 18}, "£260"),
        ("fee", {"age": date(2007, 6, 15)}, "£260"),
        ("fee", {"age": "16 June 2007"}, "£48"),
        ("fee", {"age": "20 to 30"}, "£260"),
        ("fee", {"age": "2007"}, "it depends"),
        ("fee", {"junior": False, "senior": False}, "£260"),
        ("bursary", {"income": "£384 pw", "plan": "Gold"}, "yes"),
        ("bursary", {"income": "£385 pw", "plan": "gold"}, "no"),
        ("bursary", {"income": 19_999.99, "plan": "other"}, "no"),
        ("bursary", {"income": "£1,700 pcm", "age": 30}, "no"),
        ("bursary", {"income": "$5,000", "plan": "gold"}, "it depends"),
        ("bursary", {"income": "£10 an hour", "plan": "gold"}, "it depends"),
        ("bursary", {"income": "£9,000 and £15,000", "plan": "gold"}, "it depends"),
        ("bursary", {"income": "£9,000 last year", "plan": "gold"}, "it depends"),
        ("mileage", {"miles": 101}, "£45.45"),
        ("mileage", {"miles": "1,000"}, "£50"),
        ("mileage", {"miles": "16.09344 km"}, "£4.50"),
        ("mileage", {"miles": "10 to 20"}, "it depends"),
        ("fee", {"junior": True, "senior": True}, "it depends"),
        ("fee", {"age": 9, "senior": True}, "it depends"),
    ],
)
def test_a_value_settles_every_test_of_it_with_no_model(tmp_path, decision, facts, expected):
    result = ask_book(tmp_path, decision, facts, today=TODAY)
    assert (outcome(result), result.usage.model_calls) == (expected, 0)
    assert bool(result.warnings) == (expected == "it depends")


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"income": "plenty"}, "income must be a number, in £ a year"),
        ({"plan": "glod"}, "one of gold, silver or other"),
        ({"income": False}, "income must be a number"),
        ({"incom": 5}, "no variable or condition incom"),
        ({"income": 5, "low_income": 6}, "Two facts give income"),
        ({"income": float("nan")}, "a number, a date"),
        ({"income": [5]}, "a number, a date"),
    ],
)
def test_a_fact_that_is_no_value_is_an_error(tmp_path, facts, cause):
    with pytest.raises(onlyif.InputError, match=cause):
        ask_book(tmp_path, "bursary", facts)


def test_the_result_records_today_only_where_it_was_used(tmp_path):
    dates = [ask_book(tmp_path, "fee", {"age": each}, today=TODAY).today for each in ("2000-01-01", 30)]
    assert dates == [TODAY, None]
    assert ask_book(tmp_path, "fee", {"age": "2000-01-01"}).today == date.today()


def test_an_amount_shows_its_working_and_follows_a_what_if(tmp_path):
    result = ask_book(tmp_path, "mileage", {"miles": 20})
    assert str(result).startswith("£9 (45p per mile).\n")
    assert "Working: min(miles × 0.45, 50) = min(20 × 0.45, 50) = £9" in str(result)
    assert result.what_if({"miles": 30}).answers[0].text == "£13.50 (45p per mile)"
    unknown = result.what_if({"miles": None})
    assert (unknown.answers[0].text, unknown.next_variable) == ("45p per mile", "miles")


def test_a_what_if_on_one_tier_reopens_the_others(tmp_path):
    result = ask_book(tmp_path, "fee", {"age": 9}).what_if({"junior": False})
    assert (result.status, [each.text for each in result.answers]) == ("conditional", ["£260", "£170"])


@pytest.mark.parametrize(
    ("unit", "test", "value"),
    [
        ("hours a week", "at least 16", "1 day a week"),
        ("weeks", "over 26", "2025"),
        ("years", "over 5", "45800"),
        ("years", "under 2", "-1"),
    ],
)
def test_a_value_that_cannot_be_meant_so_settles_nothing(unit, test, value):
    book = format_2({"x": unit}, [("x", test)], "c0")
    assert asked(book, {"x": value}).status == "conditional"


def format_2(units, tests, rule):
    """A book of format 2."""
    return {
        "format": 2,
        "variables": {name: {"type": "number", "unit": unit} for name, unit in units.items()},
        "conditions": {
            f"c{n}": {
                "text": "It is so.",
                "question": "Is it?",
                "quote": "so",
                "variable": name,
                "test": test,
            }
            for n, (name, test) in enumerate(tests)
        },
        "decisions": {
            "it": {"question": "Is it?", "answers": [{"text": "yes", "rule": rule, "quote": "so"}]}
        },
    }


def asked(book, facts):
    return decided(Program(unplaced(book_from(book, Lines()), "it")), facts, TODAY)


FEES_IN_FORMAT_1 = """format: 1
question: How much is the fee?
conditions:
  c1: {text: Your age is under 16., quote: under 16}
  c2: {text: Your age is 16 to 64., quote: 16 to 64}
  c3: {text: Your age is 65 or over., quote: 65 or over}
answers:
  - {text: £2, rule: c1, quote: £2}
  - {text: £9, rule: c2, quote: £9}
  - {text: £4, rule: c3, quote: £4}
"""


@pytest.mark.parametrize("text", [None, FEES_IN_FORMAT_1], ids=["as saved now", "format 1"])
def test_a_rule_file_gets_its_variables_from_its_words(cli, tmp_path, text):
    (tmp_path / "fees.md").write_text(FEES, encoding="utf-8")
    files = [tmp_path / "fees.md", "--rule", tmp_path / "rule.yaml"]
    if text:
        files[2].write_text(text, encoding="utf-8")
    else:
        cli("rules", files[0], "-q", "How much is the fee?", "-o", files[2])
    assert [cli("ask", *files, "-f", each).stdout[:3] for each in ("age=70", "c3=10")] == ["£4.", "£2."]
    born = cli("ask", *files, "-f", "age=3 May 2010", "--today", "2026-05-03").stdout
    assert born.startswith("£9.\nToday is taken to be 2026-05-03.")


@pytest.mark.parametrize(
    ("typed", "questions"),
    [("I'm 70\n", 1), ("1 May 1950\n", 1), ("yes\nno\nno\n", 3)],
)
def test_the_interview_asks_for_a_shared_variable_once(cli, tmp_path, typed, questions):
    (tmp_path / "club.md").write_text(CLUB, encoding="utf-8")
    options = ["--rule", book_file(tmp_path), "--store", tmp_path / "chats.sqlite", "-q", "fee"]
    said = cli("chat", tmp_path / "club.md", *options, typed=typed).stdout
    assert (said.count("How old are you?"), said.count("\n> "), "\n£170." in said) == (1, questions, True)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("100", "£45 (45p per mile)."),
        ("The round trip came to 100 miles.", "£45 (45p per mile)."),
        ("It was 60 miles there and 40 miles back.\nskip", "It depends: 45p per mile."),
    ],
)
def test_the_interview_finds_an_amounts_one_figure_in_a_sentence(cli, tmp_path, typed, answer):
    (tmp_path / "club.md").write_text(CLUB, encoding="utf-8")
    options = ["--rule", book_file(tmp_path), "--store", tmp_path / "chats.sqlite", "-q", "mileage"]
    assert f"\n{answer}" in cli("chat", tmp_path / "club.md", *options, typed=f"{typed}\n").stdout


LIMITS = {
    "under {}": int.__lt__,
    "at most {}": int.__le__,
    "more than {}": int.__gt__,
    "{} or more": int.__ge__,
}
TESTS = st.tuples(st.sampled_from("xy"), st.sampled_from(list(LIMITS)), st.integers(1, 5))
RULES = st.recursive(
    st.sampled_from(["c0", "c1", "c2", "c3"]),
    lambda inner: (
        inner.map("not ({})".format)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
    max_leaves=6,
)
RANGES = st.none() | st.tuples(st.integers(0, 6), st.integers(0, 6)).map(sorted)


def value_of(rule, truth):
    if isinstance(rule, str):
        return truth[rule]
    parts = [value_of(each, truth) for each in rule.parts]
    return {"and": all(parts), "or": any(parts), "not": not parts[0]}[rule.operator]


@settings(max_examples=300)
@given(st.lists(TESTS, min_size=4, max_size=4), RULES, RANGES, RANGES)
def test_typed_solving_agrees_with_trying_every_value(tests, rule, x, y):
    spans, limits = {"x": x, "y": y}, [(name, form.format(limit)) for name, form, limit in tests]
    facts = {name: "{} to {}".format(*span) for name, span in spans.items() if span}
    people = product(*(range(span[0], span[1] + 1) if span else range(7) for span in spans.values()))
    possible = {
        value_of(
            parse(rule),
            {
                f"c{n}": LIMITS[form](ages["xy".index(name)], limit)
                for n, (name, form, limit) in enumerate(tests)
            },
        )
        for ages in people
    }
    (answer,) = asked(format_2(dict.fromkeys(spans, "years old"), limits, rule), facts).answers
    assert ({True, False} if answer.missing else {answer.text == "yes"}) == possible
