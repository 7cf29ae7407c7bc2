"""A CSV's other numbers show what its 19,125 means."""

import csv
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).parent.parent / "stored"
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
    assert [out[each]["status"] for each in "123"] == ["conditional"] * 3


@pytest.mark.parametrize("release", ["34b66d9", "90c1d0d"])
def test_output_from_a_release_that_read_the_cells_differently_resumes(cli, tmp_path, monkeypatch, release):
    before = STORED / release / "weights.batch.v1.csv"
    for each in (before, STORED / "90c1d0d/weights.csv", STAFF / "policy.md", STAFF / "book.yaml"):
        shutil.copy(each, tmp_path)
    monkeypatch.chdir(tmp_path)
    with Path("weights.csv").open("a") as people:
        people.write("011;heavy;30;\n")
    done = cli("batch", "weights.csv", "-o", before.name, "-d", "policy.md", "--rule", "book.yaml")
    added = Path(before.name).read_bytes().removeprefix(before.read_bytes())
    assert ("5 answered and 0 failed" in done.stderr, added[:25]) == (True, b'"line 6","answered","yes"')


def test_diff_reads_people_alike(cli, tmp_path):
    book = (STAFF / "book.yaml").read_text(encoding="utf-8")
    (tmp_path / "new.yaml").write_text(book.replace("over 20 kg", "over 19 kg"), encoding="utf-8")
    (tmp_path / "people.csv").write_text("id;weight\nann;19,125\nbo;2,5\n", encoding="utf-8")
    said = cli("diff", STAFF / "book.yaml", tmp_path / "new.yaml", "--people", tmp_path / "people.csv").stdout
    assert "ann gains: no before, yes now." in said
