"""Cells that neither rules nor wide gaps tell apart, and what stands at the head of an item or a title."""

import io

import pytest
from made_pdfs import Sheet, column, read, units_of
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from onlyif.documents.pdf.lines import Line, Word
from onlyif.documents.pdf.signs import MIXED_ICONS, with_drawn_signs
from onlyif.documents.symbols import UNKNOWN_SYMBOL

ALL = ((0, 0), (-1, -1))
BENEFITS = [
    ["Benefit", "Limit", "Excess"],
    ["Emergency medical treatment outside your home country", "£900 for each stay", "£50"],
    ["Hijack", "£300", "£10"],
    ["Personal possessions including travel documents", "Up to £250", "£25"],
    ["Missed Onward Connection Cover", "£700 for each trip", "£75"],
]


def printed(style, **type_):
    def cell(words, row):
        font = "Helvetica" if row else "Helvetica-Bold"
        return Paragraph(words, ParagraphStyle("cell", fontName=font, **type_))

    saved, cells = io.BytesIO(), [[cell(words, n) for words in row] for n, row in enumerate(BENEFITS)]
    SimpleDocTemplate(saved).build([Table(cells, [135, 110, 60], style=style)])
    return saved.getvalue()


@pytest.mark.parametrize("place", ["TOP", "MIDDLE"])
@pytest.mark.parametrize(
    ("style", "alignment"),
    [
        ([], 4),
        ([("LEFTPADDING", *ALL, 2), ("RIGHTPADDING", *ALL, 2)], 4),
        ([("LINEAFTER", (0, 0), (1, -1), 0.5, "black"), ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")], 0),
        ([("BOX", *ALL, 0.5, "black"), *(("GRID", (0, n), (-1, n), 0.5, "black") for n in (1, 3))], 0),
    ],
    ids=["justified", "justified and touching", "column rules only", "every other row ruled"],
)
def test_each_value_stays_in_its_cell(style, alignment, place):
    units = units_of(printed([*style, ("VALIGN", *ALL, place)], alignment=alignment))
    assert [[unit.text[start:end] for start, end in unit.cells] for unit in units] == BENEFITS
    assert [(unit.header, unit.doubt) for unit in units[1:]] == [(BENEFITS[0], None)] * 4


def test_the_wrapped_end_of_the_last_row_is_no_heading():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*Section*"), (200, 700, "*Limit*"), (54, 688, "*Hijack*"), (200, 688, "£70")])
    sheet.put_all([(54, 676, "*Missed Connection*"), (54, 664, "*Cover*"), (200, 676, "£75")])
    assert read(sheet.data)[-1] == "Section: Missed Connection Cover; Limit: £75"


def test_two_figures_that_all_but_touch_are_two_cells():
    sheet = Sheet()
    for y, name, limit, excess in (
        (700, "Item", "Limit", "Fee"),
        (684, "Pets", "£174", "£9"),
        (668, "Cash", "£200", "£8"),
    ):
        sheet.put_all([(54, y, name), (200, y, limit), (228, y, excess)])
    assert read(sheet.data)[1:] == ["Item: Pets; Limit: £174; Fee: £9", "Item: Cash; Limit: £200; Fee: £8"]


def test_a_dot_that_is_alone_in_a_cell_is_its_value():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*Cover*"), (204, 700, "*Gold*"), (54, 676, "Theft"), (204, 676, "•")])
    sheet.grid([50, 200, 400], [715, 690, 670])
    assert read(sheet.data)[1] == "Cover: Theft; Gold: •"


LEAK = "Water that leaks from a fixed tank, from a pipe or from a washing machine."
EMPTY = "Leaks while nobody has lived in the home for sixty days or more."
TREE, FELLING = "Damage by a falling tree.", "The cost of cutting it down."


def test_rules_part_the_rows_of_passages_that_are_stored_by_column():
    sheet = Sheet()
    sheet.put_all(column(54, 700, 200, "*Insured*", LEAK, "Being hit by a vehicle.", TREE, gap=12))
    sheet.put_all([*column(300, 700, 200, "*Excluded*", EMPTY, gap=12), (300, 616, FELLING)])
    for y in (690, 654, 630):
        sheet.line(50, y, 500, y)
    assert read(sheet.data)[1:] == [
        f"Insured: {LEAK}; Excluded: {EMPTY}",
        "Insured: Being hit by a vehicle.",
        f"Insured: {TREE}; Excluded: {FELLING}",
    ]


def test_two_pairs_under_a_header_in_plain_type():
    sheet = Sheet()
    sheet.put_all(column(54, 700, 200, "Insured", TREE, LEAK, gap=12))
    sheet.put_all(column(300, 700, 200, "Excluded", FELLING, EMPTY, gap=12))
    assert read(sheet.data)[1:] == [
        f"Insured: {TREE}; Excluded: {FELLING}",
        f"Insured: {LEAK}; Excluded: {EMPTY}",
    ]


def test_an_exclusion_that_is_alone_on_the_next_page_stays_in_its_cell():
    sheet = Sheet()
    sheet.put_all(column(54, 200, 200, "*Insured*", TREE, LEAK, gap=12))
    sheet.put_all(column(300, 200, 200, "*Excluded*", FELLING, EMPTY, gap=12))
    sheet.showPage()
    sheet.put_all([(300, 740, "Wear and tear."), (54, 700, "Tell us of a claim within a month.")])
    assert read(sheet.data)[2:] == [
        f"Insured: {LEAK}; Excluded: {EMPTY} Wear and tear.",
        "Tell us of a claim within a month.",
    ]


def test_a_column_of_text_with_a_table_in_it_is_no_table():
    sheet = Sheet()
    sheet.put(54, 700, "Leaks", size=13)
    sheet.put_all(column(54, 680, 120, LEAK, EMPTY))
    sheet.put(200, 700, "Limits", size=13)
    for y, row in (
        (680, ["Item", "Most", "Fee"]),
        (662, ["Pets", "£74", "£9"]),
        (644, ["Cash", "£20", "£8"]),
    ):
        sheet.put_all([(200 + 50 * n, y, words) for n, words in enumerate(row)])
    found = read(sheet.data)
    assert found[:4] == ["# Leaks", LEAK, EMPTY, "# Limits"]
    assert found[5:] == ["Item: Pets; Most: £74; Fee: £9", "Item: Cash; Most: £20; Fee: £8"]


def test_a_list_in_a_cell_shows_its_depth_and_its_end():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*Cover*"), (204, 700, "*Not for*"), (54, 676, "Theft")])
    sheet.put_all([(204, 676, "• bicycles that are:"), (222, 664, "• unlocked"), (204, 652, "• cash")])
    sheet.put(204, 628, "The excess is £50.")
    sheet.grid([50, 200, 400], [715, 690, 620])
    assert (
        read(sheet.data)[1]
        == "Cover: Theft; Not for: • bicycles that are: ◦ unlocked; • cash; The excess is £50."
    )


def test_a_title_with_a_cross_heads_what_follows_but_a_bold_list_stays_a_list():
    sheet = Sheet()
    for y, words in ((700, "What is not covered"), (660, "Frost"), (646, "Rot")):
        sheet.put(54, y, "✘", font="ZapfDingbats")
        sheet.put(68, y, words, bold=True)
    sheet.put(54, 682, "We pay for none of these.")
    assert read(sheet.data) == [
        "# ✘ What is not covered",
        "We pay for none of these.",
        "- ✘ Frost",
        "- ✘ Rot",
    ]


def test_a_whole_list_is_in_doubt_if_its_drawn_icons_differ():
    sheet = Sheet()
    for number, colour in enumerate(["green", "green", "red", "red"]):
        sheet.setFillColor(colour)
        sheet.circle(60, 703 - 44 * number, 5, stroke=0, fill=1)
        sheet.put_all(column(72, 700 - 44 * number, 150, LEAK))
    assert read(sheet.data) == [f"- {LEAK} (?)"] * 4


@pytest.mark.parametrize(("codes", "doubt"), [((0xF00C, 0xF00C), None), ((0xF00C, 0xF00D), MIXED_ICONS)])
def test_the_signs_of_an_unknown_font_are_bullets_and_in_doubt_if_they_differ(codes, doubt):
    lines = [
        Line(1, 700 - 14 * number, [Word(UNKNOWN_SYMBOL, 54, 62, code=code), Word("Flood", 72, 99)])
        for number, code in enumerate(codes)
    ]
    assert [(line.text, line.doubt) for line in with_drawn_signs(lines, {})] == [("• Flood", doubt)] * 2


@pytest.mark.parametrize("size", [24, 60])
def test_a_level_watermark_near_the_top_is_no_title(size):
    sheet = Sheet()
    sheet.put_all(column(54, 772, 200, LEAK))
    sheet.setFillGray(0.85)
    sheet.put(70, 756, "SPECIMEN", size=size)
    assert read(sheet.data) == [LEAK]
