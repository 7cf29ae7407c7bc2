"""A CSV's other numbers show what its 19,125 means."""

import csv
from pathlib import Path

import pytest

from onlyif.batch import rows

STAFF = Path(__file__).parent / "staff_values"


@pytest.fixture
def batch(cli, tmp_path):
    def run(text):
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        files = ["-o", tmp_path / "out.csv", "-d", STAFF / "policy.md", "--rule", STAFF / "book.yaml"]
        done = cli("batch", tmp_path / "in.csv", *files, "--today", "2025-06-15")
        assert done.exit_code == 0, done.stderr
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}

    return run


def test_a_continental_export_gets_no_wrong_answer(batch):
    out = batch((STAFF / "people.csv").read_text(encoding="utf-8"))
    assert [out[each]["answer"] for each in "1245"] == ["no", "no", "yes", "yes"]
    assert out["3"]["answer"] == "£0.23"
    assert out["8"]["answer"].startswith("308.64 GBP")
    assert [out[each]["status"] for each in "69"] == ["conditional", "conditional"]
    assert "Write it with a % sign" in out["6"]["warnings"]


@pytest.mark.parametrize(
    ("delimiter", "question", "cell", "others", "expected"),
    [
        (";", "heavy", "19,125", ["2,5"], "no"),
        (";", "heavy", "19,125 kg", ["1.234,50"], "no"),
        (",", "heavy", "19,125", ["0,750"], "no"),
        (";", "heavy", "19,1250", [], "no"),
        (";", "heavy", "19,125", ["2.5"], "yes"),
        (";", "heavy", "19,125", ["1,234,567"], "yes"),
        (";", "heavy", "19.125", ["2,5"], "yes"),
        (";", "heavy", "19.125", ["2.5"], "no"),
        (",", "heavy", "19.125", [], "no"),
        (",", "heavy", "19,125", [], None),
        (";", "heavy", "19,125", ["1,500", "12", "15.06.70"], None),
        (";", "heavy", "19,125", ["2,5", "2.5"], None),
        (";", "heavy", "19,125", ["£30,00"], None),
        (";", "heavy", "19.125", [], None),
        (";", "grant", "30.000", ["2,5"], "no"),
        (";", "grant", "£30,000", ["2,5"], "no"),
        (",", "grant", "30,000", [], "no"),
        (";", "grant", "30,000", ["2,5"], None),
        (";", "grant", "30,000", [], None),
    ],
)
def test_the_other_numbers_settle_it_or_the_row_says_so(batch, delimiter, question, cell, others, expected):
    column = {"heavy": "weight", "grant": "salary"}[question]
    table = [["id", "question", column, "miles"], ["it", question, cell, ""]]
    table += [[str(n), "mileage", "", each] for n, each in enumerate(others)]
    row = batch("".join(delimiter.join(f'"{each}"' for each in cells) + "\n" for cells in table))["it"]
    assert (row["answer"] or None) == expected
    assert row["error"].startswith(f'Line 2: "{column}" has {cell},') == (expected is None)


def test_a_one_among_fractions_may_be_a_hundred_per_cent(batch):
    out = batch("id,question,attendance,absence\n1,prize,0.96,\n2,prize,1,\n3,warning,,1\n")
    assert ("1% or 100%" in out["2"]["error"], out["3"]["answer"]) == (True, "no")


@pytest.mark.parametrize("other", ["2,5", "2"])
def test_output_from_before_the_marks_were_settled_resumes(batch, monkeypatch, other):
    text = f"id;question;weight\n1;heavy;19,125\n2;heavy;{other}\n"
    with monkeypatch.context() as older:
        older.setattr(rows, "_settled", lambda row, marks: row)
        before = batch(text)
    after = batch(f"{text}3;heavy;30\n")
    assert (after["1"], after["3"]["answer"]) == (before["1"], "yes")


def test_diff_reads_people_alike(cli, tmp_path):
    book = (STAFF / "book.yaml").read_text(encoding="utf-8")
    (tmp_path / "new.yaml").write_text(book.replace("over 20 kg", "over 19 kg"), encoding="utf-8")
    (tmp_path / "people.csv").write_text("id;weight\nann;19,125\nbo;2,5\n", encoding="utf-8")
    said = cli("diff", STAFF / "book.yaml", tmp_path / "new.yaml", "--people", tmp_path / "people.csv").stdout
    assert "ann gains: no before, yes now." in said
