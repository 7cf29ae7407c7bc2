import io
import tempfile
from pathlib import Path

import openpyxl
import pytest
from library import edit, write
from made_files import workbook
from reviewing import Owner

EXAMPLES = Path(__file__).parent.parent.parent / "examples"
HOME = EXAMPLES / "home-office-policy.md", EXAMPLES / "home-office-book.yaml"
CLAIMS = EXAMPLES / "expenses-policy.md", EXAMPLES / "expenses-book.yaml"


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    yield
    assert list((tmp_path / "tmp").iterdir()) == []


def owner_of(policy, book):
    write("book.yaml", book.read_text(encoding="utf-8"))
    return Owner.of([policy]).open("/review/staff")


def file(name):
    return name, (EXAMPLES / name).read_bytes()


def by_batch(cli, policy, people, columns, out):
    cli(
        "batch",
        EXAMPLES / people,
        "-d",
        policy,
        "--rule",
        "book.yaml",
        "--all",
        "--columns",
        columns,
        "-o",
        out,
    )
    return Path(out).read_bytes()


def cells(content):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))]


def test_columns_are_matched_and_the_sheet_is_that_of_batch(cli):
    owner = owner_of(*HOME).press("Upload", {"people": file("staff-export.csv")})
    assert owner.value(".columns.days_at_home.column") == "Days at home"
    owner.press(
        "Check", {".columns.service.column": "Hire Date", ".columns.permanent_employee.column": "Contract"}
    )
    assert "“Agency” means" in owner.text
    codes = {".columns.permanent_employee.0": "yes", ".columns.permanent_employee.1": "no"}
    codes |= {".columns.permanent_employee.2": "no", ".columns.service.dates": "day first"}
    owner.press("Make a CSV", codes)
    expected = by_batch(cli, HOME[0], "staff-export.csv", EXAMPLES / "staff-columns.yaml", "out.csv")
    assert owner.another_tab().follow("Download staff-export-decided.csv").page.data == expected
    Path("columns.yaml").write_bytes(owner.another_tab().follow("Download these matches").page.data)
    assert by_batch(cli, HOME[0], "staff-export.csv", "columns.yaml", "again.csv") == expected
    assert "onlyif-" not in owner.text

    edit("book.yaml", "service >= 6", "service >= 7")
    assert "Make it again" in owner.open("/review/staff/sheet").text
    assert "Match the columns" not in Owner(owner.app).open("/review/staff").text
    assert "Match the columns" not in owner.press("Forget this list").text


@pytest.mark.slow
def test_a_lists_items_come_from_a_second_file(cli):
    owner = owner_of(*CLAIMS).press(
        "Upload", {"people": file("claims.csv"), "items.trips": file("claims-trips.csv")}
    )
    said = {
        "trips.columns.miles.column": "Distance",
        "trips.columns.tolls.blank": "0",
        "trips.no_rows": "none",
    }
    made = owner.press("Make the Excel sheet", said).follow("Download claims-decided.xlsx").page.data
    expected = by_batch(cli, CLAIMS[0], "claims.csv", EXAMPLES / "claims-columns.yaml", "out.xlsx")
    assert cells(made)[0] == cells(expected)[0]


@pytest.mark.slow
def test_a_match_that_cannot_be_used_keeps_the_form():
    rows = [["id", "Days at home", "<i>Months"], ["A1", 3, 7]]
    owner = owner_of(*HOME).press("Upload", {"people": ("../Сотрудники.XLSX", workbook(rows))})
    owner.press(
        "Make a CSV", {".columns.days_at_home.blank": "plenty", ".columns.service.column": "<i>Months"}
    )
    assert "columns.days_at_home.blank" in owner.tree.find_class("bad")[0].text_content()
    assert (owner.value(".columns.service.column"), "<i>" in owner.page.text) == ("<i>Months", False)
    assert "1 answered and 0 failed" in owner.press("Make a CSV", {".columns.days_at_home.blank": ""}).text


@pytest.mark.slow
def test_a_list_with_no_matched_column_makes_no_sheet():
    owner = owner_of(*HOME).press("Upload", {"people": ("staff.csv", b"id,Shoe size\nA1,9\n")})
    assert "No column is matched" in owner.press("Make a CSV").text


@pytest.mark.parametrize(
    ("people", "words"),
    [
        (("", b""), "Choose a file."),
        (("staff.pdf", b"%PDF"), "staff.pdf cannot be read"),
        (("staff.csv", b""), " staff.csv has no rows."),
        (("staff.xlsx", b"PK\x03\x04 cut short"), " staff.xlsx "),
    ],
)
@pytest.mark.slow
def test_a_file_that_is_no_list_is_refused_by_its_own_name(people, words):
    assert words in owner_of(*HOME).press("Upload", {"people": people}).text


@pytest.mark.slow
def test_a_list_outlasts_a_fact_that_the_book_loses():
    owner = owner_of(*CLAIMS).press(
        "Upload", {"people": file("claims.csv"), "items.trips": file("claims-trips.csv")}
    )
    edit("book.yaml", " + trip.tolls", "")
    edit("book.yaml", "      tolls: {", "      # tolls: {")
    edit("book.yaml", " tolls: 5,", "")
    assert "3 answered and 0 failed" in owner.press("Make a CSV").text
