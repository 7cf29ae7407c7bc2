"""What a result holds besides its value, and spellings that the page's rows do not reach."""

from datetime import date

import pytest
from small_books import answer_to, decided, load, with_formula

from onlyif.errors import InputError
from onlyif.rules import ceilings

ITEMS = """
variables:
  n: {type: number}
  flag: {type: boolean}
  items: {type: list, fields: {cost: {type: number}, kept: {type: boolean}}}"""
LEAVE = """
variables:
  served: {type: number, unit: years}
  manager: {type: boolean, assume: false}
  carried: {type: number, assume: 0}
values:
  basic:
    unit: days
    cases:
    - {when: manager, then: 30, ruling: A director is a manager.}
    - {when: served >= 5, then: 28, ruling: Five years means five or more., approved: true}
    - {then: 25, quote: 25 days}
  total: {formula: basic + carried, unit: days, quote: plus days carried over}"""
TIERS = """
format: 3
variables: {pay: {type: number}}
conditions:
  low: {text: Low., when: pay < 100, quote: q}
  high: {text: High., when: pay >= 500, quote: q}
  senior: {text: Senior., quote: q}
decisions:
  both: {question: Both, answers: [{text: yes, rule: (low and high) or (high and senior), quote: q}]}
  low_and_not_high: {question: One, answers: [{text: yes, rule: low and not high, quote: q}]}"""


@pytest.mark.parametrize(
    ("unit", "value", "amount"),
    [
        ("£", "1234.57", "£1,234.57"),
        ("£ a week", "1234.57", "£1,234.57 a week"),
        ("GBP", "1234.57", "1,234.57 GBP"),
        ("CHF", "1234.57", "1,234.57 CHF"),
        ("JPY", "1235", "1,235 JPY"),
        ("KWD", "1234.568", "1,234.568 KWD"),
        ("days", "1234.5675", "1,234.5675 days"),
    ],
)
def test_money_is_rounded_to_its_currency(unit, value, amount):
    answer = answer_to("1234.5675", unit=unit)
    assert (answer.value, answer.amount) == (value, amount)


def test_money_is_rounded_only_once():
    assert (
        answer_to("part * 3", "values: {part: {formula: 10 / 3, unit: £, quote: q}}", unit="£").value == "10"
    )


def test_a_book_may_have_another_weekend():
    sections = "holidays: []\nweekend: [Friday, Saturday]"
    assert answer_to("date(2025, 6, 19) + working_days(1)", sections).value == "2025-06-22"


def test_dated_cases_go_by_today_and_a_gap_between_them_is_an_error():
    cases = "[{until: 2024-12-31, then: 1}, {from: 2025-02-01, then: 2}]"
    book = load(with_formula("rate", f"values: {{rate: {{quote: q, cases: {cases}}}}}"))
    outcomes = [decided(book, {}, today=each) for each in (date(2024, 12, 31), date(2025, 2, 1))]
    assert [(each.answers[0].value, each.by_today) for each in outcomes] == [("1", True), ("2", True)]
    with pytest.raises(InputError, match="none of its cases holds"):
        decided(book, {}, today=date(2025, 1, 1))


def test_the_steps_give_each_value_with_its_case():
    outcome = decided(load(with_formula("total", LEAVE)), {"served": 6, "carried": 2})
    assert [(each.name, each.amount, each.case, each.depth) for each in outcome.steps] == [
        ("total", "30 days", None, 0),
        ("basic", "28 days", 2, 1),
    ]
    assert (outcome.steps[0].working, outcome.steps[1].because) == ("28 + 2", "served (6) >= 5")
    assert [(each.name, each.value) for each in outcome.assumed] == [("manager", False)]


@pytest.mark.parametrize(
    ("facts", "rulings"),
    [
        ({"manager": True}, [("A director is a manager.", True)]),
        ({"served": 5}, [("Five years means five or more.", False)]),
        ({"served": 4}, []),
    ],
)
def test_only_the_rulings_that_were_used_are_named(facts, rulings):
    steps = decided(load(with_formula("total", LEAVE)), facts).steps
    assert [(each.ruling, each.is_draft) for each in steps if each.ruling] == rulings


def test_a_condition_may_rest_on_a_ruling():
    book = load(with_formula("here", "conditions: {here: {text: You live here., ruling: Lodgers count.}}"))
    assert [(each.name, each.is_draft) for each in decided(book, {"here": True}).steps] == [("here", True)]


def test_why_not_knows_that_tiers_exclude_each_other():
    book = load(TIERS)
    assert decided(book, {"pay": 200, "senior": False}, "both").answers[0].why_not == [["high", "senior"]]
    assert decided(book, {"pay": 600}, "low_and_not_high").answers[0].why_not == [["low", "high"]]


def test_showing_the_working_never_costs_the_answer(monkeypatch):
    monkeypatch.setattr(ceilings, "STEPS", 5000)
    sections = "values: {many: {formula: 'sum(n + 1 for n in range(400))', quote: q}}"
    assert answer_to("many", sections).value == "80200"


def test_options_may_be_shared_by_an_alias():
    sections = "variables:\n  a: {type: choice, options: &both [x, y]}\n  b: {type: choice, options: *both}"
    assert answer_to("a == b", sections, {"a": "y", "b": "y"}).value == "true"


def test_one_value_may_serve_two_choices():
    sections = """
variables: {a: {type: choice, options: [bus, car]}, b: {type: choice, options: [bus, air]}}
values: {rate: {of: [key], formula: '3 if key == "air" else 2 if key == "car" else 1', quote: q}}"""
    assert answer_to("rate(a) + rate(key=b)", sections, {"a": "car", "b": "air"}).value == "5"
    with pytest.raises(InputError, match="Did you mean air"):
        answer_to("rate(a)", sections.replace('"air"', '"airr"'))


def test_a_table_may_have_more_keys_than_are_ever_looked_up():
    sections = """values: {band: {quote: q, cases: [{when: 1 > 2, then: '"low"'}, {then: '"high"'}]}}"""
    assert answer_to('{"low": 1, "high": 2, "top": 3}[band]', sections).value == "2"
    with pytest.raises(InputError, match="Did you mean high"):
        answer_to('{"low": 1, "hihg": 2}[band]', sections)


@pytest.mark.parametrize(
    "formula",
    [
        "today + days(n) - days(n)",
        "date(2025, 1, 30) + months(n) == date(2025, 1, 31) + months(n)",
        "date(2025, 1, 31) + months(n) - months(n) == date(2025, 1, 31)",
    ],
)
def test_an_unknown_period_does_not_cancel_out(formula):
    assert answer_to(formula, ITEMS).missing == ["n"]


@pytest.mark.parametrize(
    ("formula", "items", "value"),
    [
        ("max(i.cost for i in items if i.kept)", [{"cost": 9, "kept": True}, {"cost": 5}], "9"),
        ("sum([i.cost for i in items if i.kept][:1])", [{"cost": 9, "kept": True}, {}], "9"),
        ('sum(i.kept for i in sorted(items, key="cost")[:2])', [{"kept": True}, {"kept": False}], "1"),
        ('len(sorted(items, key="cost")[1:])', [{}, {}, {}], "2"),
        ("sorted([5 if flag else 6, 1])[0]", [], "1"),
        ("min(600, sum(i.cost + (1 if i.kept else 0) for i in items))", [{"cost": 10}] * 200, "600"),
        ('min(2 for i in sorted(items, key="cost"))', [{}] * 40, "2"),
        ("sum(i.kept and False for i in items)", None, "0"),
    ],
)
def test_a_list_does_not_ask_for_what_cannot_matter(formula, items, value):
    assert answer_to(formula, ITEMS, {"items": items}).value == value


def test_a_long_list_of_unknowns_is_asked_about():
    answer = answer_to("sum(i.cost for i in items)", ITEMS, {"items": [{}] * 1500})
    assert len(answer.missing) == 1500


@pytest.mark.parametrize("formula", ["any(i.kept for i in items)", "[i for i in items if i.kept] == []"])
def test_a_test_too_deep_to_follow_stays_unknown(formula):
    assert answer_to(f"1 if not ({formula}) else 2", ITEMS, {"items": [{}] * 300}).missing
