"""Every rule of policy.md at its boundaries. The expected figures come from its words and a calendar."""

from datetime import date
from pathlib import Path

import pytest

import onlyif

POLICY, BOOK = Path(__file__).with_name("policy.md"), Path(__file__).with_name("book.yaml")
TODAY = date(2025, 12, 31)
FULL_TIME = {"start_date": "2023-01-01", "hours": 37.5}


def ask(decision, today=TODAY, **facts):
    return onlyif.ask(POLICY, decision, rule=BOOK, facts=facts, today=today)


def value_of(decision, **facts):
    result = ask(decision, **facts)
    assert (result.status, result.reviewed, result.warnings) == ("answered", True, [])
    return result.answers[0].value


def test_the_book_holds_the_whole_policy(cli):
    warning, summary = cli("check", POLICY, "--rule", BOOK).stdout.splitlines()
    assert warning.startswith("Warning: untaken_days has a draft ruling")
    assert summary.endswith("errors: 0, warnings: 1")


@pytest.mark.parametrize(
    ("start", "today", "days"),
    [
        ("2020-06-15", date(2025, 6, 14), "25"),
        ("2020-06-15", date(2025, 6, 15), "30"),
        ("2020-02-29", date(2025, 2, 28), "25"),
        ("2020-02-29", date(2025, 3, 1), "30"),
    ],
)
def test_holiday_rises_after_five_years(start, today, days):
    assert value_of("holiday", start_date=start, hours=37.5, today=today) == days


@pytest.mark.parametrize(
    ("hours", "days"),
    [(0, "0"), (0.01, "0.5"), (22.49, "15"), (22.5, "15"), (22.51, "15.5"), (37.5, "25"), (40, "25")],
)
def test_holiday_is_pro_rated_by_hours_and_rounded_up_to_a_half_day(hours, days):
    assert value_of("holiday", start_date="2023-01-01", hours=hours) == days


@pytest.mark.parametrize(
    ("start", "hours", "days"),
    [
        ("2025-01-01", 37.5, "25"),
        ("2025-01-08", 37.5, "25"),  # 25 × 358/365 = 24.52
        ("2025-01-09", 37.5, "24.5"),  # 25 × 357/365 = 24.45
        ("2025-10-19", 37.5, "5.5"),  # 25 × 74/365 = 5.07
        ("2025-10-20", 37.5, "5"),  # 25 × 73/365 = 5
        ("2025-12-31", 37.5, "0.5"),
        ("2024-07-01", 37.5, "13"),  # 25 × 184/366 = 12.57
        ("2024-07-02", 37.5, "12.5"),  # 25 × 183/366 = 12.5
        ("2025-06-23", 20, "7.5"),  # 25 × 20/37.5 × 192/365 = 7.01
        ("2025-06-24", 20, "7"),  # 25 × 20/37.5 × 191/365 = 6.98, and 7.06 if it were rounded twice
    ],
)
def test_holiday_is_pro_rated_in_the_first_year(start, hours, days):
    assert value_of("holiday", start_date=start, hours=hours, today=date(int(start[:4]), 12, 31)) == days


@pytest.mark.parametrize(("carried", "days"), [(0, "25"), (4.5, "29.5"), (5, "30"), (5.5, "30")])
def test_up_to_five_days_are_carried_over(carried, days):
    assert value_of("holiday", **FULL_TIME, carried_over=carried) == days


def test_no_days_are_carried_over_only_if_nothing_was_said():
    assert [(each.name, each.value) for each in ask("holiday", **FULL_TIME).assumed] == [
        ("carried_over", "0")
    ]
    assert ask("holiday", **FULL_TIME, carried_over=None).answers[0].missing == ["carried_over"]


@pytest.mark.parametrize(
    ("taken", "salary", "pay"),
    [
        (24, 26_000, "100"),
        (24.5, 26_000, "50"),
        (25, 26_000, "0"),
        (26, 26_000, "0"),
        (22, 30_000, "346.15"),  # three days rounded one by one would be 346.14
        (24, 26_001.30, "100.01"),  # 100.005
        (24, 26_001.29, "100"),
    ],
)
def test_untaken_holiday_is_paid_to_the_penny(taken, salary, pay):
    assert value_of("leaving_pay", **FULL_TIME, days_taken=taken, salary=salary) == pay


def test_leaving_pay_names_its_draft_ruling():
    result = ask("leaving_pay", **FULL_TIME, days_taken=20, salary=26_000)
    assert [each.name for each in result.steps if each.is_draft] == ["untaken_days"]


@pytest.mark.parametrize(
    ("children", "income", "subsidy"),
    [
        (0, 20_000, "0"),
        (1, 0, "200"),
        (1, 40_000, "200"),
        (1, 40_099.99, "200"),
        (1, 40_100, "199"),
        (1, 59_999, "1"),
        (1, 60_000, "0"),
        (1, 60_100, "0"),
        (2, 60_000, "200"),
        (3, 45_050, "550"),
    ],
)
def test_the_subsidy_tapers_to_nothing(children, income, subsidy):
    assert value_of("childcare_subsidy", children=children, income=income) == subsidy


@pytest.mark.parametrize(
    ("worths", "payment"),
    [
        ([], "0"),
        ([74.99], "0"),
        ([75], "0"),
        ([75.01], "0.01"),
        ([50, 50], "25"),
        ([299.99], "224.99"),
        ([300], "225"),
        ([300.01], "225"),
        ([900, 120], "345"),
        ([300] * 5 + [74.99], "1499.99"),
        ([300] * 5 + [75], "1500"),
        ([300] * 5 + [75.01], "1500"),
    ],
)
def test_baggage_has_two_limits_and_an_excess(worths, payment):
    items = [{"worth": each} for each in worths]
    assert value_of("baggage_payment", baggage_lost=True, items=items) == payment


def test_baggage_that_is_not_lost_is_not_paid_for():
    result = ask("baggage_payment", baggage_lost=False)
    assert (result.status, result.answers[0].text) == ("answered", "none")


def test_an_item_of_unknown_worth_leaves_the_payment_open():
    result = ask("baggage_payment", baggage_lost=True, items=[{"worth": 100}, {}])
    answer = result.answers[0]
    assert (result.status, answer.value, answer.missing) == ("conditional", None, ["items[1].worth"])


@pytest.mark.parametrize(
    ("returned", "last_day"),
    [("2025-01-31", "2025-03-03"), ("2024-01-29", "2024-02-29"), ("2025-12-01", "2026-01-01")],
)
def test_a_claim_has_31_days(returned, last_day):
    assert value_of("claim_deadline", returned_on=returned) == last_day


@pytest.mark.parametrize(("told", "is_in_time"), [("2025-03-03", True), ("2025-03-04", False)])
def test_the_31st_day_is_in_time(told, is_in_time):
    result = ask("claim_in_time", returned_on="2025-01-31", told_on=told)
    assert (result.status, result.is_yes) == ("answered", is_in_time)


@pytest.mark.parametrize(
    ("told", "last_day"),
    [
        ("2025-06-06", "2025-06-20"),  # a Friday
        ("2025-06-07", "2025-06-20"),
        ("2025-06-08", "2025-06-20"),
        ("2025-06-09", "2025-06-23"),
        ("2025-04-03", "2025-04-17"),  # ends on the day before Good Friday
        ("2025-04-04", "2025-04-22"),
        ("2025-12-19", "2026-01-07"),  # over three holidays
    ],
)
def test_a_reply_has_10_working_days(told, last_day):
    assert value_of("reply_deadline", told_on=told) == last_day


def test_working_days_are_not_guessed_in_a_year_without_listed_holidays():
    with pytest.raises(onlyif.InputError, match="2027, for which the book lists no holidays"):
        ask("reply_deadline", told_on="2026-12-21")
