"""A list gives the same facts however it was saved, or a message that names the cause."""

import csv
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from staff_lists import BOOK, EXPECTED, HEADER, STAFF, Office, columns_of, table, workbook

DEPENDS = "it depends"
TITLE = [['Staff list, "final', None], ["FTE:", "all"], []]
TOTAL = ["Total", None, None, None, None, 442.5, 2.6]


@pytest.fixture
def office(cli, tmp_path, monkeypatch):
    return Office(cli, tmp_path, monkeypatch)


def as_shown(sheet):
    sheet.row_dimensions[3].hidden = True
    sheet["A2"], sheet["A2"].number_format = 101, "00000"
    sheet["E3"], sheet["E3"].number_format = 0.4, "0%"
    sheet["F3"].number_format = sheet["G3"].number_format = "0"


def from_1904(sheet):
    sheet.parent.epoch = CALENDAR_MAC_1904
    sheet["C2"], sheet["C2"].number_format = 45355 - 1462, "General"


def commas(row):
    return [str(each).replace(".", ",") if isinstance(each, float) else each for each in row]


SAVED = {
    "workbook": lambda: workbook(People=[HEADER, *STAFF]),
    "formatted": lambda: workbook(People=[HEADER, *STAFF], change=as_shown),
    "1904": lambda: workbook(People=[HEADER, *STAFF], change=from_1904),
    "later sheet": lambda: workbook(Notes=[["About", "this"]], People=[*TITLE, HEADER, [], *STAFF, TOTAL]),
    "title": lambda: table([*TITLE, HEADER, STAFF[0], [], HEADER, *STAFF[1:], TOTAL], dates="%m/%d/%Y"),
    "continental": lambda: table([HEADER, *map(commas, STAFF)], dates="%d.%m.%Y", delimiter=";"),
    "unicode text": lambda: table([HEADER, *STAFF], "in.txt", "%d/%m/%Y %H:%M", "utf-16", delimiter="\t"),
    "reversed": lambda: table([row[::-1] for row in (HEADER, *STAFF)], quoting=csv.QUOTE_ALL),
    "wrapped": lambda: table([[each.replace("e D", "e\nD") for each in HEADER], *STAFF]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_one_result(office, way):
    assert office.run(SAVED[way](), "--all").exit_code == 0
    out = columns_of("out.xlsx")
    assert {name: out[name] for name in EXPECTED} == EXPECTED
    assert [str(each).zfill(5) for each in out["Employee ID"]] == ["00101", "00102", "00103"]


def test_a_footer_is_no_person_and_a_note_beside_a_row_is_kept(office):
    rows = [["id", "weight"], *([n, 60] for n in range(60)), ["x", 40, "Check this"], ["Exported: 1 May"]]
    assert office.decide(workbook(People=rows), "heavy") == [*["yes"] * 60, "no"]
    assert (columns_of("out.xlsx")[None][-1], "(line 63)" in office.said) == ("Check this", True)


def test_a_cell_that_is_not_understood_is_named_in_the_summary(office):
    assert office.decide(table([["al balance"], ["about 8-"], [250]]), "forfeited") == [DEPENDS, 10]
    assert 'Warnings on 1 row, such as: The fact "al_balance: about 8-" is taken as unknown' in office.said


def test_dates_that_excel_may_have_swapped_are_warned_of(office):
    office.decide(workbook(People=[["service date"], [datetime(2024, 3, 4)], ["29/12/2011"]]), "step")
    assert "swaps day and month" in office.said


def test_a_department_named_total_is_no_row_of_totals(office):
    rows = [["Team", "weight"], ["Total Rewards", 60], ["Grand Total", 60]]
    assert (office.decide(table(rows), "heavy"), "row of totals" in office.said) == (["yes"], True)


@pytest.mark.parametrize(
    ("header", "cells", "columns", "expected"),
    [
        ("Service date", ["03/04/2024", "13/04/2024"], None, datetime(2026, 4, 3)),
        ("Service date", ["03/04/2024", "4/13/2024"], None, datetime(2026, 3, 4)),
        ("Service date (MM/DD/YYYY)", ["03/04/2024"], None, datetime(2026, 3, 4)),
        ("Service date", ["03/04/2024"], "columns: {service_date: {dates: day first}}", datetime(2026, 4, 3)),
        ("Service date", ["45355"], None, datetime(2026, 3, 4)),
        ("Service date", ["03/04/2024", "05/06/2024"], None, DEPENDS),
        ("Service date", ["03/04/2024", "13/04/2024", "04/13/2024"], None, DEPENDS),
        ("Service date", ["12/29/2011"], "columns: {service_date: {dates: day first}}", "error"),
    ],
)
def test_the_order_of_day_and_month(office, header, cells, columns, expected):
    assert office.decide(table([[header], *zip(cells)]), "step", columns=columns)[0] == expected
    assert ("may be in either month" in office.said) == (expected == DEPENDS)


@pytest.mark.parametrize(
    ("cells", "unit", "expected"),
    [
        ([0.4, 0.1, 1], None, [DEPENDS, "no", DEPENDS]),
        ([1], None, [DEPENDS]),
        ([1, 0, "40%"], None, [DEPENDS, "no", "yes"]),
        ([0.4, 0.1, 1], "fraction", ["yes", "no", "yes"]),
        ([0.4, 0.1, 1], '"%"', ["no", "no", "no"]),
        ([0.4, 45, 1], None, ["no", "yes", "no"]),
    ],
)
@pytest.mark.parametrize("save", [table, lambda rows: workbook(People=rows)])
def test_a_percentage_column_of_0_to_1_is_asked_about(office, save, cells, unit, expected):
    source = save([["veteran", "Disability %"], *(["Y", each] for each in cells)])
    columns = unit and f"columns: {{disability: {{unit: {unit}}}}}"
    assert office.decide(source, "extra_leave", columns=columns) == expected
    assert ("holds only 0 to 1" in office.said) == (DEPENDS in expected)


def test_a_1_decides_what_both_its_meanings_agree_on(office):
    assert office.decide(table([["veteran", "Disability %"], ["N", 1], ["Y", 1]]), "extra_leave") == [
        "no",
        DEPENDS,
    ]
    Path("book.yaml").write_text(BOOK.replace("disability >= 30", "disability >= 1"), encoding="utf-8")
    assert office.decide("in.csv", "extra_leave") == ["no", "yes"]


def test_a_draft_suggests_only_a_header_that_is_like_the_name(office):
    office.run(table([["weight", "Svc Comp Date", "Internal"], [1, "2024-01-01", "x"]]), "--all")
    draft = Path("in.columns.yaml").read_text(encoding="utf-8")
    assert ('perhaps "Svc Comp Date"' in draft, 'perhaps "Internal"' in draft) == (True, False)


def test_a_percentage_for_a_variable_with_no_unit_is_asked_about(office):
    source = table([["service date", "fte"], ["2025-01-01", "60%"]])
    assert (office.decide(source, "accrual"), "percentage or a fraction" in office.said) == ([DEPENDS], True)
    assert office.decide(source, "accrual", columns="columns: {fte: {unit: fraction}}") == [2.4]


@pytest.mark.parametrize(
    ("rows", "columns", "expected"),
    [
        ([["id", "Weight (kg)"], [1, 30]], None, "yes"),
        ([["id", "Weight"], [None, "kg"], [1, 30]], None, "yes"),
        ([["id", "Weight"], [1, 30]], "columns: {weight: {unit: kg}}", "yes"),
        ([["id", "Weight"], [1, "30 lb"]], "columns: {weight: {unit: kg}}", "no"),
        ([["id", "Weight"], [1, "30 to 40"]], "columns: {weight: {unit: kg}}", "error"),
        ([["id", "Weight (€)", "fte"], [1, 60, 1]], None, DEPENDS),
        ([["id", "Weight (packed)", "fte"], [1, 60, 1]], None, DEPENDS),
    ],
)
def test_a_columns_unit_is_never_passed_over(office, rows, columns, expected):
    assert office.decide(table(rows), "heavy", columns=columns) == [expected]


def test_a_cell_that_holds_no_value_is_unknown_and_only_a_blank_is_what_the_map_says(office):
    cells = [None, "N/A", "-", "#DIV/0!", "=1/2"]
    source = workbook(People=[["service date", "fte"], *(["2025-01-01", each] for each in cells)])
    assert office.decide(source, "accrual") == [DEPENDS] * 5
    assert office.decide(source, "accrual", columns="columns: {fte: {blank: 0.5}}") == [2, *[DEPENDS] * 4]
    assert ("no saved value" in office.said, "#DIV/0!" in office.said) == (True, True)


def test_a_blank_does_not_take_the_assume_of_a_condition_that_tests_it(office):
    book = Path("book.yaml").read_text(encoding="utf-8").replace("rule: weight > 50", "rule: over")
    condition = "conditions: {over: {text: It is over., when: weight > 50, assume: true, quote: over 50 lb}}"
    Path("book.yaml").write_text(f"{book}{condition}", encoding="utf-8")
    assert office.decide(table([["id", "weight"], [1, ""]]), "heavy") == [DEPENDS]


def test_a_merged_cell_holds_for_each_of_its_rows(office):
    source = workbook(
        People=[["id", "weight"], [1, 60], [2]], change=lambda sheet: sheet.merge_cells("B2:B3")
    )
    assert office.decide(source, "heavy", columns="columns: {weight: {blank: 0}}") == ["yes", "yes"]


def test_a_draft_map_is_corrected_and_used(office):
    source = table([["ID", "Veteran Status", "Disability %"], [1, "Protected Veteran", 40], [2, "N", 40]])
    assert office.decide(source, "extra_leave") == [DEPENDS, DEPENDS]
    assert "no column for veteran.\nA draft column map is in in.columns.yaml" in office.said
    draft = Path("in.columns.yaml").read_text(encoding="utf-8")
    assert office.decide(source, "extra_leave", columns=draft) == [DEPENDS, DEPENDS]  # no guess is taken up
    corrected = draft.replace(' # perhaps "', '"')
    Path("in.columns.yaml").write_text(corrected, encoding="utf-8")
    assert office.decide(source, "extra_leave", columns=corrected) == ["error", "no"]
    assert Path("in.columns.yaml").read_text(encoding="utf-8") == corrected
    second = Path("in.columns-2.yaml").read_text(encoding="utf-8")
    second = second.replace('"Protected Veteran":', '"Protected Veteran": yes')
    assert (office.decide(source, "extra_leave", columns=second), "draft" in office.said) == (
        ["yes", "no"],
        False,
    )


def test_a_list_with_no_known_column_gets_a_draft_and_no_output(office):
    refused = office.run(table([["Who", "Mass"], ["A", 60]]), "--all")
    assert (refused.exit_code, "in.columns.yaml" in office.said, Path("out.xlsx").exists()) == (
        2,
        True,
        False,
    )
    draft = Path("in.columns.yaml").read_text(encoding="utf-8")
    corrected = draft.replace("in lb.\n    column:", "in lb.\n    column: Mass")
    assert office.decide("in.csv", "heavy", columns=corrected) == ["yes"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("columns:\n  wieght: Name", "line 2: columns.wieght: the book has no such name"),
        ("columns:\n  weight: Mass", 'line 2: columns.weight: the list has no column "Mass"'),
        ("columns: {al_balance: {unit: days}}", "is in days, which does not convert to hours"),
        ("columns: {veteran: {codes: {P: protected}}}", 'must be yes or no, not "protected"'),
        ("columns: {fte: {blanks: 0}}", "there is no such key"),
        ("lists: {trips: {sheet: Journeys}}", 'there is no sheet "Journeys"'),
        ("just words", "is not a column map"),
    ],
)
def test_a_mistake_in_a_map_is_named(office, columns, cause):
    refused = office.run(workbook(People=[HEADER, *STAFF]), "--all", columns=columns)
    assert (refused.exit_code, cause in office.said) == (2, True), office.said


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("in.xlsx", b"PK\x03\x04 cut", "damaged"),
        ("in.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("in.csv", b"", "has no rows"),
        ("in.csv", b"Weight,weight.\n1,2", "two columns"),
    ],
)
def test_a_file_that_cannot_be_used(office, name, data, cause):
    Path(name).write_bytes(data)
    assert (office.run(name, "--all").exit_code, cause in office.said) == (2, True)


PEOPLE = [["Employee ID"], ["001"], ["002"], ["003"]]
TRIPS = [["Employee ID", "Miles", "Tolls"], [1, 10, 1], [2, 100, None], [1, 20, 0], [9, 5, 0]]


@pytest.mark.parametrize("name", ["Trips", "Sheet1"])
def test_a_list_comes_from_a_second_sheet(office, name):
    source = workbook(**{name: TRIPS}, People=PEOPLE)
    assert office.decide(source, "mileage") == [14.5, DEPENDS, DEPENDS]
    assert "not among the people, whose rows are left out: 9." in office.said
    columns = "lists: {trips: {no_rows: none, columns: {tolls: {blank: 0}}}}"
    assert office.decide(source, "mileage", columns=columns) == [14.5, 45, 0]


def test_or_from_a_second_file(office):
    table([["Who", "Miles (km)", "Tolls"], ["002", "160.9344", 0]], "trips.csv")
    columns = "lists: {trips: {file: trips.csv, id: Who}}"
    assert office.decide(table(PEOPLE), "mileage", columns=columns) == [DEPENDS, 45, DEPENDS]
    assert office.run("in.csv", "--all", out="trips.csv", columns=columns).exit_code == 2


@pytest.mark.parametrize(
    ("trips", "cause"),
    [([[None, 5, 0]], "Say whose row it is"), ([["E1", 5, 0]], "everyone would have no trips")],
)
def test_items_that_cannot_be_joined_never_come_to_zero(office, trips, cause):
    source = workbook(People=PEOPLE, Trips=[TRIPS[0], *trips])
    refused = office.run(source, "-q", "mileage", columns="lists: {trips: {no_rows: none}}")
    assert (refused.exit_code, cause in office.said) == (2, True)


def test_two_people_with_one_id_do_not_both_get_its_items(office):
    assert office.decide(workbook(People=[*PEOPLE, ["001"]], Trips=TRIPS), "mileage")[::3] == [
        "error",
        "error",
    ]


def test_a_list_across_columns_ends_with_its_last_filled_item(office):
    header = ["trips[0].miles", "trips[0].tolls", "Trips[1] Miles", "trips[1].tolls", "id"]
    rows = [header, [10, 0, 20, 1, "a"], [10, 0, "", "", "b"], [10, "", "", "", "c"], ["", "", "", "", "d"]]
    assert office.decide(table(rows), "mileage") == [14.5, 4.5, DEPENDS, DEPENDS]


def test_a_map_of_format_1(office):
    columns = (Path(__file__).parent.parent / "stored/sheet/columns.v1.yaml").read_text(encoding="utf-8")
    people = [["Who", "Began", "Share"], ["a", "02/01/2023", "Half"], ["b", "01/01/2023", None]]
    source = workbook(Journeys=[["Traveller", "Far", "Tolls"], ["a", "1.000", None]], People=people)
    assert [office.decide(source, each, columns=columns) for each in ("accrual", "mileage")] == [
        [2, 6],
        [450, 0],
    ]
