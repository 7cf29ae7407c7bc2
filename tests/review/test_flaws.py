"""What the proofs find in a book's logic, and what they leave alone."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
import z3

from onlyif.migrations.books import book_from
from onlyif.review.flaws import flaws_in
from onlyif.rules.book_file import parse_yaml

TODAY = date(2025, 6, 16)
VARIABLES = {
    "x": {"type": "number"},
    "y": {"type": "number"},
    "n": {"type": "number", "whole": True},
    "age": {"type": "number", "unit": "years old"},
    "start": {"type": "date"},
    "member": {"type": "boolean"},
    "zone": {"type": "choice", "options": ["home", "europe", "world"]},
    "bags": {"type": "list", "fields": {"kg": {"type": "number"}}},
}


def book_of(answers, **values):
    data = {"format": 3, "variables": VARIABLES, "holidays": ["2025-12-25"]}
    data["values"] = {name: each | {"quote": "q"} for name, each in values.items()}
    data["decisions"] = {"fee": {"question": "What?", "answers": [each | {"quote": "q"} for each in answers]}}
    return book_from(*parse_yaml(json.dumps(data, ensure_ascii=False), "book.yaml"))


def tiers(*rules):
    return book_of([{"text": f"£{n}", "rule": each} for n, each in enumerate(rules, 1)])


def formula(text, rule="True", **values):
    return book_of([{"text": "it", "formula": text, "rule": rule}], **values)


def cases(*tests, used_as="rate", rule="True", of=()):
    listed = [(each if isinstance(each, dict) else {"when": each}) for each in tests]
    return formula(used_as, rule, rate={"of": of, "cases": [{"then": n} | e for n, e in enumerate(listed)]})


def table(by, *rows, **more):
    return formula("rate", rate={"table": {"by": by, "rows": rows, **more}})


YEARS = "years_between(start, today)"
EACH_BAG = {"used_as": "sum(rate(i, b) for i, b in enumerate(bags, 1))", "of": ["i", "b"]}
FLAWED = [
    (tiers("x <= 1", "2 <= x <= 3", "x >= 4"), "gap", ["to x=1.5.", "to x=3.5."]),
    (tiers("x < 3", "x > 3"), "gap", ["fee: the tiers leave a gap: none applies to x=3."]),
    (tiers("x <= 999.99", "x >= 1000"), "gap", ["to x=999.9901."]),
    (tiers("age < 16", "age >= 18"), "gap", ["to age=16 to 17."]),
    (tiers("x < -5", "x > -4.5"), "gap", ["to x=-5."]),
    (tiers("member and x * 12 < 60", "member and x * 12 > 60"), "gap", ["to x=5."]),
    pytest.param(
        tiers(f"{YEARS} < 2", f"{YEARS} > 2"),
        "gap",
        ["to start=2022-06-17 to 2023-06-16."],
        marks=pytest.mark.slow,
    ),
    (tiers("start < date(2025, 1, 1)", "start > date(2025, 1, 9)"), "gap", ["2025-01-01 to 2025-01-09."]),
    (tiers("len(bags) < 3", "len(bags) > 3"), "gap", ["to bags=[kg=1; kg=1; kg=1]."]),
    (tiers("x <= 10", "x >= 10"), "overlap", ['the tiers "£1" and "£2" overlap: both apply to x=10.']),
    (tiers('zone != "world"', 'zone != "home"'), "overlap", ["to zone=europe."]),
    (tiers("x > 5", "x > 5 and member"), "overlap", ["to x=6, member=yes."]),
    (tiers("n < 4", "3 < n < 4", "n >= 4"), "unreachable", ['"£2" can never happen']),
    (tiers("len(bags) > 40 and len(bags) < 30"), "unreachable", ['"£1" can never happen']),
    (cases("x <= 1", "2 <= x <= 3", "x >= 4"), "gap", ["rate: the cases leave a gap", "rate: the cases"]),
    (cases("member", "x < 50"), "gap", ["none applies to member=no, x=50."]),
    (cases({"until": "2025-04-05"}, {"from": "2025-04-07"}), "gap", ["to anyone, asked on 2025-04-06."]),
    (cases({"until": "2025-04-06"}, {"from": "2025-04-06"}), "overlap", ["asked on 2025-04-06"]),
    (cases("x <= 10", "x >= 10"), "overlap", ["case 1 and case 2 overlap: both apply to x=10, and case 1"]),
    (cases("b.kg <= 23", "b.kg >= 23", **EACH_BAG), "overlap", ["to bags=[kg=23]"]),
    (cases("x > 5", "x > 10", "True"), "unreachable", ["rate: case 2 can never be reached"]),
    (cases("x < 5", "x < 20", "True", rule="x >= 10"), "unreachable", ["case 1"]),
    (cases("b.kg > 5", "b.kg > 10", "True", **EACH_BAG), "unreachable", ["case 2"]),
    (table("zone", ["home", 1], ["world", 2]), "gap", ["the rows leave a gap: none applies to zone=europe."]),
    (table("zone", ["home", 1], ["any", 2], ["world", 3]), "unreachable", ["row 3"]),
    (
        table("x", ["<= 2", 1, 2], [">= 2", 3, 4], across="member", columns=["true", "false"]),
        "overlap",
        ["row 1 and row 2 overlap"],
    ),
    (formula("100 / (x - 2.5)"), "division_by_zero", ["fee: for x=2.5, it divides by zero."]),
    (formula("100 / (x + 5)"), "division_by_zero", ["for x=-5,"]),
    (formula("sum(b.kg for b in bags) / len(bags)"), "division_by_zero", ["for bags=[],"]),
    (
        formula('{"home": 1, "world": 2}[zone]'),
        "missing_key",
        ["zone=europe, a table has no entry for europe"],
    ),
    (formula("[0, 1, 2, 3, 4, 5][len(bags)]"), "missing_key", ["a list of 6 has no item [6]"]),
    (formula("start + days(x)"), "error", ["x=1.5, the count of days is not a whole number"]),
    (formula("date(2025, start.month, start.day)"), "error", ["for start=2024-02-29, there is no date"]),
    (formula("1 / (3 * x - 1)"), "not_proved", ["no short decimal form"]),
    (formula("round(x, n)"), "not_proved", ["the places that it rounds to depend on the facts"]),
]
SOUND = [
    tiers("n <= 3", "n >= 4"),
    tiers("age <= 17", "18 <= age <= 64", "age >= 65"),
    tiers("10 <= x < 20", "20 <= x < 30"),
    tiers(f"2 <= {YEARS} < 5", f"{YEARS} >= 5"),
    book_of([{"text": "a vote", "rule": "x > 5 and member"}, {"text": "a desk", "rule": "x > 5 and y > 1"}]),
    tiers("len(bags) > 40"),
    cases("0 <= x < 10", "x >= 10"),
    cases("member", "x < 10", "x < 20", "True"),
    cases("x <= 53", "x <= 70 and member", "x <= 70", "True"),
    cases("x < 18", "x >= 10 and member", "True"),
    cases({"when": "x <= 10", "then": "x"}, {"when": "x >= 10", "then": "2 * x - 10"}),
    cases("x < 50", rule="x < 40"),
    cases({"from": "2020-01-01"}),
    cases("i == 1", "i == 20", "True", **EACH_BAG),
    cases("sum(b.kg > 1 for b in bags[5:]) > 30", "True"),
    formula("0 if x == 0 else 1 / x"),
    formula("y / x", "x > 0"),
    formula("x / (n + 1)"),
    formula("start + working_days(5) + months(n)"),
    formula("sum(i for i in range(n))"),
]


@pytest.mark.parametrize(("book", "kind", "said"), FLAWED)
def test_each_flaw_is_found_with_an_ordinary_person(book, kind, said):
    found = sorted(flaws_in(book, today=TODAY), key=lambda each: each.message)
    assert [each.kind for each in found] == [kind] * len(said), found
    assert all(words in each.message for words, each in zip(said, found, strict=True)), found


@pytest.mark.parametrize("book", SOUND)
def test_a_sound_book_has_none(book):
    assert list(flaws_in(book, today=TODAY)) == []


def test_a_flaw_names_its_line_and_a_person_to_try():
    found = flaws_in(cases("x > 5", "x > 10", {"when": "x < 5", "then": "1 / x"}), today=TODAY)
    assert {(each.kind, each.where, str(each.person), each.decision) for each in found} == {
        ("division_by_zero", ("values", "rate", "cases", 2), "{'x': 0}", "fee"),
        ("gap", ("values", "rate"), "{'x': 5}", "fee"),
        ("unreachable", ("values", "rate", "cases", 1), "None", None),
    }


def test_a_case_that_any_decision_reaches_is_reached_and_a_shared_flaw_is_given_once():
    book = cases("x < 5", "x < 20", rule="x >= 10")
    book.decisions["other"] = cases("True").decision
    assert [each.kind for each in flaws_in(book)] == ["gap"]


def test_many_gaps_are_cut_short():
    found = list(flaws_in(tiers(*(f"x == {n}" for n in range(13)))))
    assert (len(found), found[-1].message.endswith(", and there may be more.")) == (10, True)


def test_what_runs_out_of_time_is_not_proved():
    (flaw,) = flaws_in(cases("x > 5", "x > 10", "True"), seconds=0)
    assert flaw.message == "fee: its logic is not proved sound: the time limit of 0 s ran out."


@pytest.mark.parametrize(
    ("first", "step", "cause"), [("x", "*", "multiplies more"), ("[x]", "+", "may hold more")]
)
def test_a_book_that_doubles_at_each_step_is_given_up_on(first, step, cause):
    values = {f"v{n}": {"formula": f"v{n - 1} {step} v{n - 1}" if n else first} for n in range(41)}
    (flaw,) = flaws_in(formula("v40", **values))
    assert cause in flaw.message


def test_threads_do_not_disturb_each_other():
    books = [tiers(f"x < {n}", f"x > {n}") for n in range(1, 13)]
    with ThreadPoolExecutor(4) as pool:
        people = list(pool.map(lambda book: [each.person for each in flaws_in(book)], books))
    assert people == [[{"x": n}] for n in range(1, 13)]
    assert z3.z3._main_ctx is None


@pytest.mark.slow
def test_asking_does_not_load_the_solver():
    code = """import sys, pathlib, onlyif, onlyif.cli.main
policy = pathlib.Path("examples/home-office-policy.md")
onlyif.ask(policy, "broadband_payment", rule="examples/home-office-book.yaml")
sys.exit("z3" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
