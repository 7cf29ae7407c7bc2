"""Every value in a PDF's table stays in its row and under its header, or else is in doubt."""

import io

import pytest
from made_pdfs import Sheet, column, read, units_of
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from onlyif.documents.pdf.signs import as_shown

ALL = ((0, 0), (-1, -1))
STYLES = {
    "grid": [("GRID", *ALL, 0.5, "black")],
    "open sides": [("INNERGRID", *ALL, 0.5, "black")],
    "row rules": [("LINEBELOW", *ALL, 0.5, "grey")],
    "first column ruled": [("LINEBELOW", *ALL, 0.5, "grey"), ("LINEAFTER", (0, 0), (0, -1), 0.5, "grey")],
    "stripes": [("ROWBACKGROUNDS", *ALL, ["lightgrey", None])],
    "bare": [],
}
TABLES = {
    "amounts": [
        ["Expense", "Most Paid For Any One Journey", "Your Share"],
        ["A taxi after the last train has left for the night", "£35", "10%"],
        ["Breakfast", "£8", "None"],
        ["Rooms Booked Through The Travel Desk Or Its Agents", "£90 for each night, up to three", "20%"],
    ],
    "ticks": [
        ["", "Off Peak Only Card", "Any Time Family Card"],
        ["Pool", "✓", "✓"],
        ["Climbing wall when an instructor is there", "", "✓"],
        ["Sauna", "", ""],
        ["Parking", "✓", ""],
    ],
    "exclusions": [
        ["We pay for", "We do not pay for"],
        [
            "A cracked screen, with the cost of posting it to us.",
            "Scratches that do not stop it from working.",
        ],
        ["Lightning.", ""],
        ["Theft.", "Theft from a car that was unlocked, or where it could be seen."],
    ],
}


def printed(rows, style=(), *, bold=True, widths=None, **options):
    def cell(words, is_header):
        font = "ZapfDingbats" if words == "✓" else "Helvetica-Bold" if is_header and bold else "Helvetica"
        return Paragraph(words, ParagraphStyle("cell", fontName=font))

    saved, cells = io.BytesIO(), [[cell(words, n == 0) for words in row] for n, row in enumerate(rows)]
    widths = widths or ([150, 150] if len(rows[0]) == 2 else [150, 90, 80])
    document = SimpleDocTemplate(saved, topMargin=20, bottomMargin=20)
    document.build([Table(cells, widths, style=list(style), **options)])
    return saved.getvalue()


def assert_read_as(data, rows):
    units = units_of(data)
    assert [[unit.text[start:end] for start, end in unit.cells] for unit in units] == rows
    assert [unit.header for unit in units[1:]] == [rows[0]] * len(rows[1:])
    assert [unit.doubt for unit in units if unit.doubt] == []


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("place", "bold"), [("TOP", True), ("MIDDLE", False), ("BOTTOM", True)])
def test_wrapped_and_blank_cells(table, style, place, bold):
    assert_read_as(
        printed(TABLES[table], [*STYLES[style], ("VALIGN", *ALL, place)], bold=bold), TABLES[table]
    )


@pytest.mark.parametrize("style", ["grid", "row rules", "bare"])
@pytest.mark.parametrize(("repeated", "bold"), [(0, True), (1, True), (0, False), (1, False)])
@pytest.mark.parametrize("length", [44, 100])
def test_a_table_keeps_its_header_and_every_row_over_pages(style, repeated, bold, length):
    rows = [["Grade", "Pay", "Leave"], *([f"Grade {n}", f"£{n * 7}", f"{n % 9} days"] for n in range(length))]
    assert_read_as(printed(rows, STYLES[style], bold=bold, repeatRows=repeated), rows)


def test_merged_cells_stand_in_each_place_that_they_cover():
    rows = [
        ["Area", "Rate", ""],
        ["", "Day", "Night"],
        ["North", "£5", "£7"],
        ["South", "", "£9"],
        ["Isles", "Ask", ""],
    ]
    spans = [((0, 0), (0, 1)), ((1, 0), (2, 0)), ((1, 2), (1, 3)), ((1, 4), (2, 4))]
    assert read(printed(rows, [*STYLES["grid"], *(("SPAN", *span) for span in spans)]))[2:] == [
        "Area: North; Rate Day: £5; Rate Night: £7",
        "Area: South; Rate Day: £5; Rate Night: £9",
        "Area: Isles; Rate Day: Ask; Rate Night: Ask",
    ]


def test_an_exclusion_with_no_cover_beside_it_keeps_its_header():
    rows = [["Covered", "Not covered"], ["", "Any damage that you caused on purpose."], ["Fire.", "Smoke."]]
    assert read(printed(rows, STYLES["grid"]))[1] == "Not covered: Any damage that you caused on purpose."


def test_a_table_of_definitions_has_no_header():
    rows = [["Home", "The flat that is named in your schedule."], ["Pet", "A cat or a dog that lives there."]]
    assert read(printed(rows, STYLES["grid"], bold=False)) == [" | ".join(row) for row in rows]


def placed(sheet, rows, xs, *, top=700, step=12):
    for number, row in enumerate(rows):
        sheet.put_all([(x, top - step * number, words) for x, words in zip(xs, row, strict=True) if words])


@pytest.mark.parametrize("has_rules", [False, True])
def test_typed_lines_with_nothing_between_the_rows(has_rules):
    lines = [
        ["*Service*", "*Weeks At*", "*Weeks At*"],
        ["", "*Full Pay*", "*Half Pay*"],
        ["Under a year, with time", "2", "3"],
        ["on probation", "", ""],
        ["Longer", "6", ""],
        ["Retired", "", "9"],
    ]
    sheet = Sheet()
    placed(sheet, lines, [54, 200, 280])
    if has_rules:
        sheet.grid([50, 195, 275, 350], [712, 685, 630])
    assert read(sheet.data)[1:] == [
        "Service: Under a year, with time on probation; Weeks At Full Pay: 2; Weeks At Half Pay: 3",
        "Service: Longer; Weeks At Full Pay: 6",
        "Service: Retired; Weeks At Half Pay: 9",
    ]


def test_a_line_that_may_be_a_row_or_the_end_of_one_is_in_doubt():
    sheet = Sheet()
    placed(
        sheet,
        [["*Item*", "*Limit*"], ["Jewellery And Watches", "£500"], ["Cameras", ""], ["Cash", "£50"]],
        [54, 200],
    )
    assert read(sheet.data)[1:] == [
        "Item: Jewellery And Watches Cameras; Limit: £500 (?)",
        "Item: Cash; Limit: £50",
    ]


def test_a_value_between_two_unruled_columns_is_in_doubt():
    sheet = Sheet()
    rows = [["*Item*", "*Basic*", "*Plus*"], ["Cash", "£50", "£90"], ["Keys", "", ""], ["Bags", "£70", "£95"]]
    placed(sheet, rows, [54, 200, 300], step=20)
    sheet.put(250, 660, "£20")
    assert [line.endswith("(?)") for line in read(sheet.data)] == [False, False, True, False]


COVERS = [
    ("Storm, and any flood that it causes in the two days after it.", "Damage to fences, gates or hedges."),
    ("Riot.", ""),
    (
        "Escape of water from a tank.",
        "Damage while the home is empty, or damage to the tank itself by rust or age.",
    ),
    ("Theft by force.", "Theft by a lodger or a guest, or by anyone else whom you let in."),
]


def side_by_side(sheet, covers, *, first=1, top=690, by_line=False, drift=0):
    left, right = [], []
    for number, (cover, exclusion) in enumerate(covers):
        left += column(54, top - 60 * number, 170, f"{first + number}. {cover}" if first else cover)
        right += column(260, top - 60 * number + (drift if number == 3 else 0), 170, exclusion)
    sheet.put_all(left + right, by_line=by_line)


def paired(first):
    rows = [(f"{first + n}. {cover}" if first else cover, words) for n, (cover, words) in enumerate(COVERS)]
    return [f"Covered: {cover}" + (f"; Not covered: {words}" if words else "") for cover, words in rows]


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("rules", ["none", "middle", "box"])
@pytest.mark.parametrize("header", ["*{}*", "{}"])
def test_each_exclusion_stays_with_the_cover_beside_it(by_line, first, rules, header):
    sheet = Sheet()
    sheet.put_all([(54, 712, header.format("Covered")), (260, 712, header.format("Not covered"))])
    side_by_side(sheet, COVERS, first=first, by_line=by_line)
    if rules == "box":
        sheet.grid([50, 255, 450], [725, 705, 450])
    elif rules == "middle":
        sheet.line(255, 725, 255, 450)
    assert read(sheet.data)[1:] == paired(first)


@pytest.mark.parametrize("has_rules", [False, True])
def test_the_pairs_go_on_over_a_page_that_repeats_no_header(has_rules):
    sheet = Sheet()
    sheet.put_all([(54, 712, "*Covered*"), (260, 712, "*Not covered*")])
    for first, ys in ((1, [725, 705, 450]), (3, [705, 450])):
        side_by_side(sheet, COVERS[first - 1 : first + 1], first=first)
        if has_rules:
            sheet.grid([50, 255, 450], ys)
        sheet.showPage()
    assert read(sheet.data)[1:] == paired(1)


def test_an_exclusion_that_stands_beside_two_covers_is_in_doubt():
    sheet = Sheet()
    sheet.put_all([(54, 712, "*Covered*"), (260, 712, "*Not covered*")])
    side_by_side(sheet, COVERS, drift=12)
    sheet.grid([50, 255, 450], [725, 705, 450])
    assert all(unit.doubt for unit in units_of(sheet.data) if "lodger" in unit.text or "force" in unit.text)


def test_a_pages_frame_and_shaded_lines_make_no_rows():
    sheet = Sheet()
    sheet.rect(50, 50, 500, 700)
    sheet.setFillGray(0.9)
    for box in ((50, 650, 150, 34), (52, 667, 146, 12), (52, 655, 146, 12)):
        sheet.rect(*box, stroke=0, fill=1)
    sheet.setFillGray(0)
    sheet.grid([50, 200, 550], [700, 684, 650, 630])
    sheet.put(54, 720, "These are the limits.")
    placed(sheet, [["*Item*", "*Limit*"], ["Cash That Is Kept", "£50"]], [54, 205], top=688, step=17)
    sheet.put_all([(54, 659, "In A Safe"), (54, 636, "Keys"), (205, 636, "£90"), (54, 600, "Ask for more.")])
    assert read(sheet.data) == [
        "These are the limits.",
        "Item | Limit",
        "Item: Cash That Is Kept In A Safe; Limit: £50",
        "Item: Keys; Limit: £90",
        "Ask for more.",
    ]


@pytest.mark.parametrize("has_rules", [False, True])
def test_a_drawn_tick_is_not_taken_for_a_blank(has_rules):
    sheet = Sheet()
    placed(
        sheet, [["*Item*", "*Basic*", "*Plus*"], ["Cash", "", ""], ["Keys", "", ""]], [54, 200, 300], step=20
    )
    for x, y in ((205, 680), (305, 680), (305, 660)):
        path = sheet.beginPath()
        path.moveTo(x, y + 4)
        path.lineTo(x + 3, y)
        path.lineTo(x + 9, y + 8)
        sheet.drawPath(path)
    if has_rules:
        sheet.grid([50, 195, 295, 350], [714, 694, 674, 654])
    assert read(sheet.data)[2] == "Item: Keys; Plus: [unlabelled icon] (?)"


def test_a_header_that_runs_up_the_page():
    sheet = Sheet()
    sheet.grid([50, 150, 180, 210], [770, 694, 674, 654])
    placed(
        sheet,
        [["Item", "", ""], ["Cash in the home", "£5", "£9"], ["Keys and locks", "", "£7"]],
        [54, 155, 185],
        step=20,
    )
    sheet.rotate(90)
    sheet.put_all([(700, -168, "Basic plan"), (700, -198, "Plus plan")])
    assert read(sheet.data)[2] == "Item: Keys and locks; Plus plan: £7"


def test_a_table_on_a_page_that_is_placed_inside_another():
    sheet = Sheet()
    sheet.beginForm("page")
    sheet.grid([50, 150, 250, 350], [714, 694, 674, 654])
    placed(
        sheet, [["Item", "Day", "Night"], ["Cash", "£5", "£9"], ["Keys", "£6", "£7"]], [54, 155, 255], step=20
    )
    sheet.put_all([(54, 640, "Pens"), (155, 640, "vary.")])
    sheet.endForm()
    sheet.translate(80, -60)
    sheet.scale(0.8, 0.8)
    sheet.doForm("page")
    assert read(sheet.data)[2:] == ["Item: Keys; Day: £6; Night: £7", "Pens vary."]


@pytest.mark.parametrize(
    ("stored", "font", "shown"),
    [
        ("\uf0fc", "abcdef+wingdings-regular", "✓"),
        ("û", "wingdings", "✗"),
        ("P", "bcdgee+wingdings2", "✓"),
        ("\uf0b3", "symbolmt", "≥"),
        ("×", "symbolmt", "×"),
        ("\ue123", "icons", "[unknown symbol]"),
    ],
)
def test_a_symbol_fonts_signs(stored, font, shown):
    assert as_shown(stored, font) == shown
