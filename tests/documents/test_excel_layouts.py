"""An Excel sheet is read as it is shown."""

import re
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule, IconSetRule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.numbers import BUILTIN_FORMATS

from onlyif.documents.files import read_file
from onlyif.documents.units import outline

RATES = [["Vehicle", "Old", "Older", "Rate"], ["Car", 38, 30, 47], ["Van", 39, 31, 52], ["Cycle", 9, 8, 21]]


@pytest.fixture
def sheet():
    return openpyxl.Workbook().active


@pytest.fixture
def read(sheet, tmp_path):
    def loaded():
        sheet.parent.save(tmp_path / "a.xlsx")
        return read_file(tmp_path / "a.xlsx")

    return loaded


def fill(sheet, rows):
    for row in rows:
        sheet.append(row)


SHOWN = [
    (5, '0"%"', "5%"),
    (5, "0\\%", "5%"),
    (0.125, "0.0%", "12.5%"),
    (85000, '"£"#,##0,"k"', "£85k"),
    (2500000, '£0.0,,"m"', "£2.5m"),
    (12.5, '"£"0', "£13"),
    (2 / 3, "# ?/?", "2/3"),
    (1.5, "# ??/??", "1 1/2"),
    (0, '0;-0;"Free"', "Free"),
    (-30, "#,##0;(#,##0)", "(30)"),
    (1, '[=1]0" day";0" days"', "1 day"),
    (1234.5, BUILTIN_FORMATS[44], "$1,234.50"),
    (0.1 + 0.2, "General", "0.3"),
    (5, ";;;", ""),
    (True, "General", "TRUE"),
    ("B", '"Grade "@', "Grade B"),
    (timedelta(hours=37.5), "[h]:mm", "37:30"),
    (1.5625, "[hh]:mm:ss", "37:30:00"),
    (time(17, 30), "h:mm AM/PM", "5:30 PM"),
    (date(2025, 4, 3), "mm-dd-yy", "3 April 2025"),
    (date(2025, 4, 3), '"from "dd\\/mm\\/yyyy', "from 3 April 2025"),
    (date(2025, 4, 3), 'd"/"m', "3 April"),
    (date(2025, 4, 3), "mmmm yyyy", "April 2025"),
    (datetime(2025, 4, 3, 9), "m/d/yy h:mm", "3 April 2025 9:00"),
]


@pytest.mark.parametrize("year", [1899, 1904])
def test_a_cell_is_read_as_its_format_shows_it(sheet, read, year):
    sheet.parent.epoch = datetime(1904, 1, 1) if year == 1904 else sheet.parent.epoch
    sheet.append(["Item", "Value"])
    for value, form, _ in SHOWN:
        sheet.append(["It", value])
        sheet.cell(sheet.max_row, 2).number_format = form
    rows = read().units[2:]
    assert [row.text[slice(*row.cells[1])] for row in rows] == [words for *_, words in SHOWN]
    assert not any(row.doubt for row in rows)


def test_a_cells_fonts_decide_what_it_says(sheet, read):
    changed = CellRichText(TextBlock(InlineFont(strike=True), "£40 "), "£50")
    marked = CellRichText("£9", TextBlock(InlineFont(vertAlign="superscript"), "1"))
    fill(sheet, [["Item", "Value"], ["Gym", "ü"], ["Hotel", changed], ["Meal", marked], ["Taxi", 30]])
    sheet["B2"].font, sheet["B5"].font = Font(name="Wingdings"), Font(strike=True)
    assert [row.text for row in read().units[2:]] == ["Gym | ✓", "Hotel | £50", "Meal | £9", "Taxi"]


@pytest.mark.parametrize("how", [{"hidden": True}, {"height": 0.1}])
@pytest.mark.parametrize("row", [2, 4])
def test_a_hidden_row_is_left_out_and_puts_only_its_table_in_doubt(sheet, read, how, row):
    fill(sheet, [*RATES, [], ["Meal", "Limit"], ["Lunch", 8]])
    for name, value in how.items():
        setattr(sheet.row_dimensions[row], name, value)
    loaded = read()
    assert RATES[row - 1][0] not in loaded.text + loaded.warnings[0]
    assert ["hidden rows" in (unit.doubt or "") for unit in loaded.units[1:]] == [True] * 3 + [False] * 2


def test_a_group_of_hidden_columns_is_left_out(sheet, read):
    fill(sheet, RATES)
    sheet.column_dimensions.group("B", "C", hidden=True)
    car = read().units[2]
    assert (car.labelled(), "hidden columns" in car.doubt) == ("Vehicle: Car; Rate: 47", True)


def test_hiding_what_is_empty_changes_nothing(sheet, read):
    fill(sheet, [RATES[0], [], ["Bus", "none", "none", "none"]])
    sheet.row_dimensions[2].hidden = True
    sheet.column_dimensions.group("E", "XFD", hidden=True)
    loaded = read()
    assert (loaded.units[-1].header, loaded.units[-1].doubt, loaded.warnings) == (RATES[0], None, [])


def test_a_merged_cell_shows_while_any_of_its_rows_does(sheet, read):
    fill(sheet, [["Region", "Grade", "Limit"], ["North", "A", 1], [None, "B", 2], ["South", "C", 3]])
    sheet.merge_cells("A2:A3")
    sheet.row_dimensions[2].hidden = True
    assert outline(read().units[2:]) == "Region: North; Grade: B; Limit: 2\nRegion: South; Grade: C; Limit: 3"


def test_a_hidden_sheet_is_named_and_not_quoted(sheet, read):
    fill(sheet, RATES)
    staff = sheet.parent.create_sheet("Staff")
    fill(staff, [["Name", "Town", "Pay"], ["Ada Okafor", "Leeds", 51000]])
    staff.sheet_state = "veryHidden"
    loaded = read()
    assert "The sheet Staff is hidden" in loaded.warnings[0]
    assert "Okafor" not in loaded.text + loaded.warnings[0]


def test_a_row_that_may_show_something_else_is_in_doubt(sheet, read):
    values = ["#REF!", "=1+1", 1, 2, 1e30, 3]
    fill(sheet, [["Item", "Value"], *(["It", each] for each in values)])
    sheet.conditional_formatting.add("B4", IconSetRule("3Symbols", "num", [0, 1, 2], showValue=False))
    sheet.conditional_formatting.add("B5", FormulaRule(["B5>1"], font=Font(strike=True)))
    sheet["B6"].number_format = "0.00"
    sheet.conditional_formatting.add("B7:B99", FormulaRule(["B7>1"], fill=PatternFill(bgColor="FF0000")))
    *doubted, plain = read().units[2:]
    reasons = ["error", "no saved value", "conditional", "conditional", "number format"]
    assert all(why in row.doubt for why, row in zip(reasons, doubted, strict=True))
    assert plain.doubt is None


def test_a_formula_that_gave_no_words_is_no_doubt(sheet, tmp_path):
    fill(sheet, [["Item", "Value", "Note"], ["It", 1, '=""']])
    sheet.parent.save(tmp_path / "made.xlsx")
    with zipfile.ZipFile(tmp_path / "made.xlsx") as made, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as saved:
        for name in made.namelist():
            saved.writestr(name, re.sub(rb'<c r="C2"', rb'\g<0> t="str"', made.read(name)))  # as Excel does
    loaded = read_file(tmp_path / "a.xlsx")
    assert (loaded.units[-1].doubt, loaded.warnings) == (None, [])


def test_a_header_over_several_columns_need_not_be_merged(sheet, read):
    fill(sheet, [["Age", "Pool", None, "Gym"], [None, "Day", "Week", "Day"], ["Child", 2, 9, 3]])
    assert read().units[-1].labelled() == "Age: Child; Pool Day: 2; Pool Week: 9; Gym Day: 3"
