"""The working of an amount or a date, and its book, as an employee and the owner see them."""

from datetime import date
from pathlib import Path

import pytest
from markupsafe import Markup

import onlyif
from onlyif.views.message import as_markdown
from onlyif.views.page import as_html
from onlyif.views.steps import step_lines
from onlyif.views.summary import as_brief, deciding_quotes, headline
from onlyif.views.sums import sum_in_words

ROOT = Path(__file__).parents[2]
POLICY, BOOK = ROOT / "examples/expenses-policy.md", ROOT / "examples/expenses-book.yaml"
CALCULATIONS = ROOT / "tests/calculations"
TRIPS = [
    {"start": "2026-03-30", "miles": 120, "tolls": 6.5, "nights": 0},
    {"start": "2026-05-11", "miles": 30, "nights": 2, "city": "London"},
]
FACTS = {"approved": True, "office": "Manchester", "trips": TRIPS}


def ask(decision="claim_total", book=BOOK, **facts):
    return onlyif.ask(POLICY, decision, rule=book, facts=FACTS | facts)


@pytest.fixture
def page_of(cli, tmp_path):
    def write(policy, book):
        cli("check", policy, "--rule", book, "--html", tmp_path / "book.html")
        return (tmp_path / "book.html").read_text(encoding="utf-8")

    return write


def test_the_example_has_no_findings(cli):
    assert cli("check", POLICY, "--rule", BOOK).stdout.endswith("errors: 0, warnings: 0\n")


@pytest.mark.parametrize("today", [date(2020, 1, 1), date(2040, 1, 1)])
def test_the_example_does_not_turn_on_today(today):
    decisions = ("claim_total", "claim_deadline")
    results = [onlyif.ask(POLICY, each, rule=BOOK, facts=FACTS, today=today) for each in decisions]
    assert [(each.answers[0].value, each.today) for each in results] == [
        ("355.5", None),
        ("2026-05-29", None),
    ]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("2026-03-30 + days(60)", "2026-03-30 + 60 days"),
        ("told_on + working_days(1)", "told on + 1 working day"),
        ("day + months(n + 1)", "day + months(n + 1)"),
        ("rest_days(3)", "rest days(3)"),
        ("ceil(7.01 × 2) / floor(2.5)", "round up(7.01 × 2) / round down(2.5)"),
        ("start (2026-05-11) >= 2026-04-01", "start (2026-05-11) is on or after 2026-04-01"),
        ("start (2026-05-11) < end (2026-06-01)", "start (2026-05-11) is before end (2026-06-01)"),
        ("2 < weight (10) <= 10", "2 < weight (10) ≤ 10"),
        ("nights (0) == 0 and city (Leeds) != York", "nights is 0 and city (Leeds) is not York"),
        ("nights (1) == 1 + extra", "nights (1) is 1 + extra"),
    ],
)
def test_sums_and_tests_are_put_in_words(code, words):
    assert sum_in_words(code) == words


def test_each_step_stands_below_the_sum_that_it_is_part_of():
    assert [(each.depth, f"{each.label}: {each.sum}{each.since}") for each in step_lines(ask())] == [
        (0, "trip total (trips no. 1): 54 + 0 + 6.5 = £60.50"),
        (1, "mileage (trips no. 1): 120 × 0.45 = £54, since start (2026-03-30) is on or before 2026-03-31"),
        (1, "overnight allowance (trips no. 1): £0, since nights is 0"),
        (0, "trip total (trips no. 2): 15 + 280 + 0 = £295"),
        (1, "mileage (trips no. 2): 30 × 0.5 = £15, since start (2026-05-11) is on or after 2026-04-01"),
        (1, "overnight allowance (trips no. 2): 2 × 140 = £280"),
        (2, "nightly rate (city: London): £140"),
    ]


@pytest.mark.parametrize("view", [str, as_html, as_markdown])
def test_every_view_says_why_a_case_was_taken_and_shows_no_loop(view):
    shown = view(ask())
    assert "Working: 60.5 + 295 = £355.50" in shown
    assert ", since nights is 0" in shown


def test_a_sum_of_one_term_is_not_repeated():
    assert "Working:" not in str(ask(trips=TRIPS[:1]))


def test_a_deadline_is_counted_in_words():
    assert "Working: first trip + 60 days = 2026-03-30 + 60 days = 2026-05-29" in str(ask("claim_deadline"))


def test_the_parts_of_an_unknown_sum_are_not_put_below_another():
    result = ask(office=None)
    assert {each.depth for each in step_lines(result)} == {0}
    assert "Worked out so far" in str(result)
    assert "Worked out so far" in as_html(result)


@pytest.mark.parametrize(
    ("approved", "tail"), [(True, "."), (None, ", if your manager approved the trips in advance.")]
)
def test_only_an_open_rule_is_said_to_have_conditions_left(approved, tail):
    result = ask(approved=approved, trips=None)
    assert headline(result) == f"It depends: the total of your claim{tail}"


def test_an_amount_quotes_its_own_words_first():
    assert deciding_quotes(ask())[0].words.startswith("You can claim mileage")


def test_a_program_is_told_the_fields_of_a_list():
    assert (
        "Give a list of objects with start (YYYY-MM-DD), miles (miles), tolls (£), nights (a number), "
        "city (London or Edinburgh or Manchester or elsewhere)."
    ) in as_brief(ask(trips=None))


def test_the_owner_sees_each_item_of_an_example_and_what_is_assumed(page_of):
    page = page_of(POLICY, BOOK)
    assert "trips no. 1 (start: 2026-03-31; miles: 100; nights: 0)" in page
    assert "in tolls? A number, in £. If nothing is said, it is taken as 0." in Markup(page).striptags()
    assert "If trip’s start is on or after 1 April 2026" in Markup(page).striptags()
    assert "1 example person" in page


def test_the_owner_sees_the_holidays(page_of):
    page = page_of(CALCULATIONS / "policy.md", CALCULATIONS / "book.yaml")
    assert "<b>2026:</b> 1 January, 3 April, 6 April" in page


def test_a_books_words_are_escaped(page_of, tmp_path):
    text = BOOK.read_text(encoding="utf-8").replace("Manchester", "<i>M").replace("Where is", "<i>Where is")
    (book := tmp_path / "book.yaml").write_text(text, encoding="utf-8")
    result = ask(book=book, office="<i>M", trips=[TRIPS[1] | {"city": "<i>M"}])
    for shown in (page_of(POLICY, book), as_html(result)):
        assert "&lt;i&gt;M" in shown
        assert "<i>" not in shown
