"""A list of people that lies beside a policy is not taken for a part of it."""

import pytest
from made_files import workbook

import onlyif
from onlyif.loading import load

STAFF = [["name", "salary"], ["A. Example", "41000"]]


@pytest.fixture
def folder(tmp_path, grant):
    (tmp_path / "hr").mkdir()
    (tmp_path / "hr" / "Staff.XLSX").write_bytes(workbook(STAFF))
    (tmp_path / "rates.csv").write_text("grade,rate\nJunior,£70\n", encoding="utf-8")
    (tmp_path / "staff.tsv").write_text("\n".join(map("\t".join, STAFF)), encoding="utf-8")
    return tmp_path


def test_sheets_in_a_folder_are_passed_over_and_named(folder, grant):
    documents, (warning,) = load(folder)
    assert [each["source"] for each in documents] == [str(grant)]
    assert all(name in warning for name in ("Staff.XLSX", "rates.csv", "staff.tsv"))


@pytest.mark.parametrize("step", [1, -1])
def test_a_sheet_that_is_named_too_is_read_once(folder, grant, step):
    rates = folder / "hr" / ".." / "rates.csv"
    documents, (warning,) = load([folder, rates][::step])
    assert [each["source"] for each in documents] == [str(grant), str(rates)][::step]
    assert "rates.csv" not in warning


def test_a_folder_of_sheets_alone_says_how_to_read_them(folder):
    with pytest.raises(onlyif.InputError, match=r"Staff\.XLSX.*only if you name it"):
        load(folder / "hr")
    assert len(load([folder / "hr", folder / "hr" / "Staff.XLSX"])[0]) == 1
