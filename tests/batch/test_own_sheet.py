"""The owner's own sheet, with a column for each decision."""

import json
import subprocess
import sys
import time
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from loopback import completion, failure, normal_reply
from scripted import PERMIT
from staff_lists import BOOK, HEADER, POLICY, STAFF, Office, columns_of, table, workbook

from onlyif.batch import by_code, line_run, sheet_run


@pytest.fixture
def office(cli, tmp_path, monkeypatch):
    return Office(cli, tmp_path, monkeypatch)


def set_clock(monkeypatch, year):
    clock = type("Clock", (), {"today": staticmethod(lambda: date(year, 1, 1))})
    for module in (line_run, sheet_run):
        monkeypatch.setattr(module, "date", clock)


def test_their_sheet_with_reasons_what_is_missing_and_a_summary(office):
    office.run(workbook(People=[HEADER, *STAFF]), "-q", "forfeited", "-q", "Do I get extra leave?")
    out = columns_of("out.xlsx")
    added = [
        f"{name}{part}" for name in ("forfeited", "extra_leave") for part in ("", ": reason", ": missing")
    ]
    assert list(out) == HEADER + added
    assert [list(row) for row in zip(*map(out.get, HEADER), strict=True)] == STAFF
    assert "max(260.5 - 240, 0) = 20.5 hours" in out["forfeited: reason"][1]
    assert out["extra_leave: reason"][0] == 'No. Because veteran: no. The policy says: "gets extra leave".'
    assert [bool(each and "(disability)" in each) for each in out["extra_leave: missing"]] == [
        False,
        False,
        True,
    ]
    for line in (
        "Today is taken to be 2026-01-01.",
        "  Total: 20.5 hours, without the rows that have no amount",
        "  no: 1; yes: 1; it depends: 1",
        "  Missing: disability is needed by 1 row, and alone would settle 1",
    ):
        assert line in office.said.splitlines()
        assert (line,) in openpyxl.load_workbook("out.xlsx")["Summary"].values


def test_one_question_to_csv_keeps_the_layout_for_programs(office):
    office.run(workbook(People=[HEADER, *STAFF]), "-q", "forfeited", out="out.csv")
    out = columns_of("out.csv")
    assert (out["id"], out["answer"][:2]) == (["00101", "00102", "00103"], ["0 hours", "20.5 hours"])


@pytest.mark.parametrize("out", ["out.xlsx", "out.csv"])
def test_text_stays_text(office, out):
    names = ["=1+1", "@a", "#N/A", "007", "a\x00\x1bb", "a;=1", 'two\n"lines"', "_x0041_", "-8", "-"]
    office.run(table([["Name", "weight"], *([each, 60] for each in names)]), "--all", out=out)
    expected = [*names[:4], "a\ufffd\ufffdb", *names[5:]]
    if out.endswith("csv"):
        expected[:2], expected[5] = ["'=1+1", "'@a"], "a;'=1"
    else:
        assert {each.data_type for each in openpyxl.load_workbook(out).active["A"]} == {"s"}
    written = columns_of(out)
    assert [each.replace("_x005F_", "_") for each in written["Name"]] == expected
    assert written["heavy"] == ["yes"] * len(names)


@pytest.mark.parametrize(
    ("old", "new", "label"),
    [
        ("rule: weight > 50", "rule: weight > 50 and fte > 0", "yes (assumed)"),
        ("quote: is heavy", "quote: is heavy, hedge: is", "yes (not certain)"),
        ("quote: is heavy", "quote: is heavy, ruling: Packing counts.", "yes (not certain)"),
        ("Is it heavy?", "Is it heavy?\n    note: Weigh it.", "yes (not certain)"),
        ("quote: is heavy", "quote: is heavy, ruling: Packing counts., approved: true", "yes"),
    ],
)
def test_only_a_plain_yes_is_a_bare_yes(office, old, new, label):
    Path("book.yaml").write_text(BOOK.replace(old, new), encoding="utf-8")
    assert office.decide(table([["weight"], [60], [70]]), "heavy") == [label, label]


@pytest.mark.parametrize(
    ("old", "new", "decision", "answer", "is_marked"),
    [
        ("quote: is heavy", "quote: is heavy, ruling: Packing counts.", "heavy", "no (not certain)", True),
        ("Is it heavy?", "Is it heavy?\n    note: Weigh it.", "heavy", "no (not certain)", True),
        ("quote: is heavy", "quote: is heavy, hedge: is", "heavy", "no", False),
        ("quote: are forfeited", "quote: are forfeited, ruling: In May.", "forfeited", "10", True),
        ("I forfeit?", "I forfeit?\n    note: Ask first.", "forfeited", "10", True),
        ("text: lost,", 'text: lost, rule: "True",', "forfeited", "10", False),
    ],
)
def test_nor_does_a_no_or_an_amount_in_doubt_pass_for_plain(office, old, new, decision, answer, is_marked):
    Path("book.yaml").write_text(BOOK.replace(old, new), encoding="utf-8")
    office.run(table([["weight", "al balance"], [40, 250]]), "--all", out="out.csv")
    out = columns_of("out.csv")
    (reason,), (missing,) = out[f"{decision}: reason"], out[f"{decision}: missing"]
    assert out[decision] == [answer]
    assert [each.startswith("Not certain") for each in (reason, missing)] == [is_marked] * 2
    assert "True" not in reason


def test_no_answer_from_a_doubtful_passage_is_plain(office, monkeypatch):
    monkeypatch.setattr("onlyif.decider.doubts_of_book", lambda book, units: ["page 2 was not read"])
    source = table([["weight", "al balance"], [60, 250], [40, 260]])
    assert office.decide(source, "heavy") == ["yes (not certain)", "no (not certain)"]
    office.run(source, "-q", "forfeited", out="out.csv")
    assert columns_of("out.csv")["answer"] == ["10 hours (not certain)", "20 hours (not certain)"]


def test_an_assumed_amount_is_a_number_that_says_so(office):
    assert office.decide(table([["service date"], ["2025-01-01"]]), "accrual") == [4]
    _, amount, reason, missing = openpyxl.load_workbook("out.xlsx").active[2]
    assert ("(assumed)" in amount.number_format, reason.value[:16]) == (True, "Assumed: 4 hours")
    assert missing.value == "Assumed: fte"
    assert "Total: 4 hours\n  Of that, 4 hours is assumed or not certain" in office.said


def test_a_workbook_names_no_folder_of_this_computer(office, tmp_path):
    table([["id", "miles", "tolls"], [1, 10, 0]], "trips.csv")
    source, columns = tmp_path / table([["id"], [1]]), f"lists: {{trips: {{file: {tmp_path}/trips.csv}}}}"
    assert office.decide(source, "mileage", columns=columns) == [4.5]
    assert ('Read trips from trips.csv, by "id".',) in openpyxl.load_workbook("out.xlsx")["Summary"].values


def test_a_decision_that_a_change_in_the_policy_touches_is_made_for_nobody(office):
    Path("leave.md").write_text(POLICY.replace("is heavy", "is light"), encoding="utf-8")
    source = table([["weight", "al balance"], [60, 250]])
    assert office.run(source, "--all").exit_code == 1
    out = columns_of("out.xlsx")
    assert (out["heavy"], out["forfeited"], "Not decided: heavy." in office.said) == ([None], [10], True)
    for name in ("alone.xlsx", "alone.csv"):
        assert (office.run(source, "-q", "heavy", out=name).exit_code, Path(name).exists()) == (2, False)


@pytest.mark.parametrize(
    ("options", "out", "cause"),
    [
        (["-q", "haevy"], "out.xlsx", "Did you mean heavy?"),
        ([], "out.xlsx", "or --all"),
        (["--all"], "out.jsonl", "cannot hold a sheet"),
        (["--all"], "out.xls", "End its name in .xlsx"),
        (["--all", "-q", "heavy"], "out.xlsx", "without -q"),
    ],
)
def test_options_that_cannot_be_met(office, options, out, cause):
    refused = office.run(table([["weight"], [60]]), *options, out=out)
    assert (refused.exit_code, cause in office.said, Path(out).exists()) == (2, True, False)


@pytest.mark.parametrize("out", ["out.xlsx", "out.csv", "out.jsonl"])
def test_only_its_owner_can_read_what_is_written(office, out):
    before = {*Path().iterdir(), Path(table([["veteran"], ["Y"]]))}
    office.run("in.csv", "-q", "extra_leave", out=out)
    assert {each.stat().st_mode & 0o777 for each in set(Path().iterdir()) - before} == {0o600}


@pytest.mark.parametrize("out", ["in.csv", "book.yaml", "leave.md", "map.yaml"])
def test_no_file_that_is_read_is_written_over(office, out):
    table([["weight"], [60]])
    Path("map.yaml").write_text("columns: {}", encoding="utf-8")
    before = Path(out).read_bytes()
    assert office.run("in.csv", "-q", "heavy", "--columns", "map.yaml", out=out).exit_code == 2
    assert Path(out).read_bytes() == before


def test_its_own_sheet_is_replaced_and_an_edited_one_is_not(office):
    assert office.decide(table([["weight"], [60]]), "heavy") == ["yes"]
    Path("out.xlsx").chmod(0o640)
    assert office.decide(table([["weight"], [40]]), "heavy") == ["no"]
    assert Path("out.xlsx").stat().st_mode & 0o777 == 0o640
    edited = Path(workbook("out.xlsx", Mine=[["notes"]])).read_bytes()
    assert (office.run("in.csv", "--all").exit_code, Path("out.xlsx").read_bytes()) == (2, edited)


def test_a_stopped_sheet_carries_on_with_its_date_and_a_finished_one_starts_afresh(office, monkeypatch):
    source = table([["service date", "fte"], *(["2024-01-01", n] for n in (1, 2, 3))])
    monkeypatch.setattr(by_code.Likeness, "route", lambda self, facts: None)  # so each takes the slow way
    evaluated, real = [], by_code.ByCode._result

    def stopping(self, facts):
        evaluated.append(facts["fte"])
        if len(evaluated) == 3:
            raise SystemExit(9)
        return real(self, facts)

    monkeypatch.setattr(by_code.ByCode, "_result", stopping)
    set_clock(monkeypatch, 2026)
    assert (office.run(source, "-q", "accrual", today=None).exit_code, Path("out.xlsx").exists()) == (
        9,
        False,
    )
    set_clock(monkeypatch, 2030)
    assert (office.decide(source, "accrual", today=None), evaluated) == ([4, 8, 12], ["1", "2", "3", "3"])
    assert "2026-01-01, as when this run was begun" in office.said
    assert office.decide(source, "accrual", today=None) == [6, 12, 18]


@pytest.mark.parametrize("out", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize("given", [None, "2026-01-01"])
def test_so_do_lines_and_the_summary_counts_them_all(office, monkeypatch, out, given):
    rows = [["id", "service date", "fte"], [1, "2024-01-01", 1], [2, "", 1], [3, "2024-01-01", 2]]
    set_clock(monkeypatch, 2026)
    office.run(table(rows[:3]), "-q", "accrual", out=out, today=given)
    set_clock(monkeypatch, 2030)
    office.run(table(rows), "-q", "accrual", out=out, today=None)
    assert "Total: 12 hours" in office.said
    assert "service_date is needed by 1 row" in office.said


def test_a_journal_of_format_1_carries_on(office, monkeypatch):
    stored = Path(__file__).parent.parent / "stored/sheet"
    for each in stored.iterdir():
        Path(each.name.replace("journal.v1", ".out.xlsx.onlyif")).write_bytes(each.read_bytes())
    monkeypatch.setattr(by_code.Likeness, "route", lambda self, facts: None)
    monkeypatch.setattr(by_code.ByCode, "_result", None)
    assert office.decide("in.csv", "accrual", today=None) == [4, "it depends"]


@pytest.mark.slow
def test_rows_in_words_keep_their_order_and_none_is_paid_for_twice(cli, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("permit.md").write_text(PERMIT, encoding="utf-8")
    table([["Name", "scenario"], *([n, f"Hello {n}."] for n in "abc")])
    command = [
        "batch",
        "in.csv",
        "-o",
        "out.xlsx",
        "-d",
        "permit.md",
        "-q",
        "Can I get a permit?",
        "-m",
        "openai:m",
    ]

    def respond(request):
        is_first = "Hello a." in request["messages"][-1]["content"]
        return failure(400, "no") if is_first else completion(normal_reply(request))

    server.respond = respond
    assert "2 answered and 1 failed" in cli(*command).stderr
    server.respond = lambda request: completion(normal_reply(request))
    server.requests.clear()
    assert "3 answered and 0 failed" in cli(*command).stderr
    asked = json.dumps(server.requests, default=str)
    assert (columns_of("out.xlsx")["Name"], "Hello a." in asked, "Hello b." in asked) == (
        list("abc"),
        True,
        False,
    )


@pytest.mark.slow
def test_a_kill_leaves_no_broken_workbook(office):
    table([["id", "al balance"], *([n, 240 + n] for n in range(4000))])
    command = [
        "batch",
        "in.csv",
        "-o",
        "out.xlsx",
        "-d",
        "leave.md",
        "--rule",
        "book.yaml",
        "-q",
        "forfeited",
    ]
    with subprocess.Popen(
        [Path(sys.executable).with_name("onlyif"), *command, "--today", "2020-01-01"]
    ) as run:
        while not list(Path().glob(".out.xlsx.????????.part")):
            assert run.poll() is None
            time.sleep(0.01)
        run.kill()
    assert not Path("out.xlsx").exists()
    assert office.decide("in.csv", "forfeited", today=None) == list(range(4000))
    assert ("2020-01-01" in office.said, list(Path().glob(".*.part"))) == (True, [])
