"""What `diff` proves of two books, and what it does to a staff list."""

import csv
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from books import BOOK, book_file
from trips import TRIPS_BOOK

from onlyif.migrations.books import book_from
from onlyif.review.comparing import changes
from onlyif.review.examples import described
from onlyif.rules.book_file import parse_yaml

TODAY = date(2025, 6, 16)
TEMPLATE = """format: 3
holidays: [2025-06-18]
equivalents: [[50 lbs, 23 kg]]
variables:
  x: {type: number, unit: £, question: "What is your gross pay?"}
  y: {type: number, assume: 0}
  n: {type: number, whole: true}
  weight: {type: number, unit: lbs}
  service: {type: number, unit: years}
  pension: {type: number, optional: true}
  start: {type: date}
  grade: {type: choice, options: [staff, manager]}
  bags: {type: list, fields: {kg: {type: number}, tagged: {type: boolean, assume: true}}}
conditions:
  resident: {text: You live here., quote: q}
  adult: {text: You are an adult., when: n >= 18, assume: true, quote: q}
  small: {text: It is small., when: pension < 5, quote: q}
  large: {text: It is large., when: pension >= 5, quote: q}
decisions:
  asked:
    question: What?
    answers: [{text: it, unit: £, quote: q, formula: 'FORMULA'}]
"""


def load(text):
    return book_from(*parse_yaml(text, "book.yaml"))


def compared(formula, old, new, **options):
    text = TEMPLATE.replace("FORMULA", formula)
    assert old in text
    (change,) = changes(load(text), load(text.replace(old, new)), today=TODAY, **options)
    return change


def said(change):
    flip = change.flip
    return f"{described(flip.person)}: {flip.before} | {flip.after}" if flip else change.why


@pytest.mark.parametrize(
    ("formula", "old", "new", "words"),
    [
        ("min(max(x - 250, 0), 1000)", "250", "400", "x=251: £1 | £0"),
        ("floor(x / 7)", "floor", "ceil", "x=100: £14 | £15"),
        ("x > 1234.56", "x >", "x >=", "x=1234.56: no | yes"),
        ("abs(x)", "abs(x)", "x", "x=-1: £1 | -£1"),
        ("x * 1.000001", "1.000001", "1", "x=10000: £10,000.01 | £10,000"),
        ('in_unit(weight, "kg") > 20', "> 20", "> 25", "weight=45: yes | no"),
        ("x + y", "assume: 0", "assume: 5", "x=100: £100 | £105"),
        ("x + y", ", assume: 0", "", "x=100: £100 | it depends"),
        ("all(b.tagged for b in bags)", "boolean, assume: true", "boolean, assume: false", "yes | no"),
        ("adult", "assume: true, quote", "assume: false, quote", "anyone: yes | no"),
        ("adult and True", "adult and", "n >= 18 and", "anyone: yes | it depends"),
        ("not small", "not small", "large", "large=no, small=no: yes | no"),
        ('grade == "manager"', "[staff, manager]", "[manager]", "grade=staff: no | an error"),
        ("n * 2", ", whole: true", "", "n=1.5: an error | £3"),
        ("weight > 50", "unit: lbs", "unit: kg", "weight=51 lbs: yes | no"),
        ("x", "it, unit: £", "it, unit: $", "x=100: £100 | $100"),
        ("x", "text: it", "text: the most", "x=100: £100 (it) | £100 (the most)"),
        ("x", "text: it", "text: it, hedge: usually", '£100 (it) | £100 (it) ("usually")'),
        ("start + working_days(2)", "06-18", "06-19", "start=2025-06-16: 2025-06-19 | 2025-06-18"),
        ("x + 0 / n", "0 / n", "0", "x=100, n=0: an error | £100"),
        ("sum(b.kg for b in bags[:9])", "[:9]", "", "£9 | £10"),
        ("resident", "You live here.,", "You live here., when: n > 0,", "it depends | "),
    ],
)
def test_a_change_of_outcome_comes_with_a_person(formula, old, new, words):
    change = compared(formula, old, new)
    assert (change.verdict, words in said(change)) == ("differs", True), said(change)


@pytest.mark.parametrize(
    ("formula", "old", "new", "words"),
    [
        ("resident", "live here", "were born here", 'was "You live here." and is now "You were born here."'),
        ("adult", "an adult", "a married adult", "the text of adult was"),
        ("resident", "here., quote: q", "here., quote: q, see: [{quote: r}]", "definitions of resident"),
        ("x", "gross", "net", "the question for x was"),
        ("x", "£, question", "$, question", "the unit of x was £ and is now $"),
        ("weight > 50", "23 kg", "22.5 kg", "the equivalents changed"),
        ("service > 2", "unit: years", "unit: years, since: true", "counted in another way"),
        ("start == start", "type: date", "type: boolean", "start was a date and is now a boolean"),
        ("3 * y == 1", "3 * y == 1", "False", "no short decimal form"),
        ("round(x, n)", "(x, n)", "(x + 0, n)", "the places that it rounds to"),
        ("bags[0]", "[0]'", "[-1]'", "an item of a list"),
    ],
)
def test_what_cannot_be_proved_is_never_called_the_same(formula, old, new, words):
    change = compared(formula, old, new)
    assert (change.verdict, words in said(change)) == ("not_proved", True), said(change)


@pytest.mark.parametrize(
    ("formula", "old", "new", "longest_list"),
    [
        ("max(x - 250, 0)", "max(x - 250, 0)", "x - min(x, 250)", None),
        ("n > 3", "> 3", ">= 4", None),
        ("round(x / 3, 2)", "round(x / 3, 2)", "x / 3", None),
        (
            "years_between(start, today) >= 5",
            "years_between(start, today) >= 5",
            "months_between(start, today) > 59",
            None,
        ),
        ("start + weeks(2)", "weeks(2)", "days(14)", None),
        ("x * 0 + y * 0", "assume: 0", "assume: 5", None),
        ("x", "06-18", "06-19", None),
        ("x", "23 kg", "22.5 kg", None),
        ("2 * sum(b.kg for b in bags)", "2 * sum(b.kg", "sum(2 * b.kg", 12),
        ("sum(i for i in range(n))", "sum(i for", "sum(i + 0 for", 12),
    ],
)
def test_another_way_to_say_it_is_proved_the_same(formula, old, new, longest_list):
    change = compared(formula, old, new)
    assert (change.verdict, change.longest_list) == ("same", longest_list), said(change)


def test_a_fact_in_the_same_words_may_have_a_new_name():
    change = compared("resident", "resident", "local")
    assert (change.verdict, change.renamed) == ("same", {"local": "resident"})


def test_a_proof_that_runs_out_of_time_is_not_proved():
    assert compared("n > 3", "> 3", ">= 4", seconds=0).why == "the time limit of 0 s ran out"


@pytest.fixture
def diff(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(old, new, *options):
        return cli("diff", book_file(Path(), old, "old.yaml"), book_file(Path(), new, "new.yaml"), *options)

    return run


def test_every_decision_gets_a_verdict(diff):
    new = (
        TRIPS_BOOK.replace("> 50", ">= 50").replace("  parking:", "  cycling:").replace("car park?", "shed?")
    )
    new = new.replace("(0.20 if t.by_bike else 0.45)", "(0.2 if t.by_bike else 0.45)")
    verdicts = [each.splitlines()[-1].strip() for each in diff(TRIPS_BOOK, new).stdout.split("\n\n")]
    assert verdicts == [
        "The rule changed. Proved the same for lists of up to 12 items only.",
        "This decision is gone.",
        "It differs. For weight=50: no before, yes now.",
        "This decision is new.",
        "Proved the same. Nothing in it was edited.",
    ]


CHANGED = BOOK.replace("£20,000", "£18,000").replace("£48", "£40").replace("0.45, 50", "0.45, 60")
STAFF = "Staff no,Age,income,plan,miles\n=Al,9,19000,gold,5\nBo,30,100,gold,900\nCy,old,,,\n"


def test_a_sheet_says_who_gains_and_loses_and_by_how_much(diff):
    Path("staff.csv").write_text(STAFF, encoding="utf-8")
    done = diff(BOOK, CHANGED, "--people", "staff.csv", "-o", "out.xlsx")
    header, *rows = openpyxl.load_workbook("out.xlsx")["People"].values
    al, bo, cy = (dict(zip(header, each, strict=True)) for each in rows)
    assert [al[f"fee: {each}"] for each in ("before", "now", "effect", "difference")] == [48, 40, "gains", -8]
    assert (al["Staff no"], al["bursary: effect"], al["mileage: effect"]) == ("=Al", "loses", "no change")
    assert (bo["mileage: difference"], cy["fee: effect"], cy["bursary: effect"]) == (
        10,
        "failed",
        "not known",
    )
    assert "People: failed 1, gains 1, no change 1.\n  In all, that is £8 less." in done.stdout
    diff(BOOK, CHANGED, "--people", "staff.csv", "-o", "out.csv")
    al = next(csv.DictReader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (al["Staff no"], al["fee: difference"]) == ("'=Al", "-8")


def test_everyone_goes_through_both_books_whatever_was_proved(diff):
    old = TEMPLATE.replace("FORMULA", "len(bags)")
    Path("staff.jsonl").write_text(json.dumps({"id": "Al", "facts": {"bags": [{}] * 21}}), encoding="utf-8")
    printed = diff(old, old.replace("len(bags)", "min(len(bags), 20)"), "--people", "staff.jsonl").stdout
    assert "up to 12 items only.\n  Al goes down: £21 before, £20 now. That is £1 less." in printed


def test_a_field_that_only_one_book_has_is_kept_from_the_other(diff):
    new = TRIPS_BOOK.replace("by_bike", "on_foot")
    rows = "id,permanent,trips[0].miles,trips[0].by_bike,trips[0].on_foot\nAl,yes,10,yes,no\n"
    Path("staff.csv").write_text(rows, encoding="utf-8")
    new = new.replace("Did you cycle?", "Did you walk?")
    printed = diff(TRIPS_BOOK, new, "--people", "staff.csv").stdout
    assert "trips=[miles=1, by_bike=no, on_foot=yes], permanent=yes: £0.45 before, £0.20 now." in printed
    assert "Al goes up: £2 before, £4.50 now." in printed


def test_a_column_map_names_the_columns(diff):
    Path("staff.csv").write_text("id,Years\nAl,9\n", encoding="utf-8")
    Path("map.yaml").write_text("columns: {age: {column: Years}}", encoding="utf-8")
    assert "has no column for age" in diff(BOOK, CHANGED, "--people", "staff.csv").stderr
    assert "Al gains" in diff(BOOK, CHANGED, "--people", "staff.csv", "--columns", "map.yaml").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--people", "staff.csv", "-o", "staff.csv", "--force"), "a file that this command reads"),
        (("--people", "staff.csv", "-o", "kept.csv"), "add --force"),
        (("--people", "staff.csv", "-o", "out.pdf"), "End its name in .xlsx or .csv"),
        (("-o", "out.csv"), "Add --people"),
    ],
)
def test_no_file_is_lost_to_the_sheet(diff, options, cause):
    for name in ("staff.csv", "kept.csv"):
        Path(name).write_text(STAFF, encoding="utf-8")
    done = diff(BOOK, CHANGED, *options)
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr
    assert {Path(name).read_text(encoding="utf-8") for name in ("staff.csv", "kept.csv")} == {STAFF}
