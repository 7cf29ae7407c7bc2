"""A PDF's prose is read in the order in which it is seen, however the file stores it."""

import io
import random
from collections import Counter
from pathlib import Path

import pytest
from made_pdfs import Sheet, column, read, units_of
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from onlyif.documents.pdf.reading import pdf_blocks
from onlyif.documents.text import read_text
from onlyif.documents.units import outline

LAYOUTS = Path(__file__).parents[1] / "layouts"
DOGS = (
    "You may keep one dog in your flat if the landlord has agreed in writing and the dog is never left alone "
    "for more than five hours. Guide dogs need no agreement."
)
PARTIES = "You may hold a party only on a Friday or a Saturday, and the music must stop by eleven at night."
BIKES = (
    "Bicycles are kept in the shed by the gate and not on the stairs, where the caretaker will remove them "
    "without any warning and charge you a fee of £15."
)


@pytest.mark.parametrize("name", ["chromium.pdf", "libreoffice.pdf"])
def test_a_page_that_was_saved_as_pdf_reads_as_the_page_does(name):
    page = outline(read_text((LAYOUTS / "layouts.html").read_text(encoding="utf-8"), "a")).split("\n")
    shown = read((LAYOUTS / name).read_bytes())
    cover = shown.index("We cover | We do not cover")
    assert shown[cover + 1 : cover + 4] == [
        "We cover: 1. Theft from the rack.; We do not cover: Theft of a bicycle that was not locked. "
        "Theft of lights or of a saddle bag.",
        "We cover: 2. Fire.",
        "We cover: 3. Damage in a collision.; We do not cover: Damage during a race.",
    ]
    assert shown[: cover + 1] == page[: cover + 1]
    assert shown[cover + 4 :] == page[page.index("# Working at home") :]


@pytest.mark.parametrize("gap", [12, 18, 36])
@pytest.mark.parametrize(
    ("outer", "inner", "labels"),
    [
        (("•", "Symbol"), ("o", "Courier"), "---"),
        (("-", None), ("■", "ZapfDingbats"), "---"),
        (("1.", None), ("a.)", None), ["1.", "a.)", "1."]),
    ],
)
@pytest.mark.parametrize("markers_last", [False, True])
def test_markers_a_tab_away_from_their_words_make_a_list(gap, outer, inner, labels, markers_last):
    items = [(72, outer, "You hold one of these:"), (108, inner, "A pass."), (72, outer, "You are over 18.")]
    sheet = Sheet()
    sheet.put(54, 700, "You can come in if:")
    markers = [(x, 686 - 14 * n, *marker) for n, (x, marker, _) in enumerate(items)]
    words = [(x + gap + 4, 686 - 14 * n, text, None) for n, (x, _, text) in enumerate(items)]
    for x, y, text, font in (
        words + markers if markers_last else sorted(words + markers, key=lambda e: (-e[1], e[0]))
    ):
        sheet.put(x, y, text, font=font)
    assert read(sheet.data)[1:] == [
        f"{labels[0]} You hold one of these:",
        f"  {labels[1]} A pass.",
        f"{labels[2]} You are over 18.",
    ]


def test_a_cross_stays_with_its_item_and_other_dingbats_are_bullets():
    sheet = Sheet()
    for number, (sign, words) in enumerate([("✔", "Fire"), ("✘", "Flood"), ("★", "Theft")]):
        sheet.put(54, 700 - 14 * number, sign, font="ZapfDingbats")
        sheet.put(72, 700 - 14 * number, words)
    assert read(sheet.data) == ["- Fire", "- ✘ Flood", "- Theft"]


@pytest.mark.parametrize(("second", "mark"), [("green", ""), ("red", " (?)")])
def test_drawn_icons_are_bullets_and_in_doubt_if_they_differ(second, mark):
    sheet = Sheet()
    sheet.put_all([(72, 700, "Fire"), (72, 684, "Flood")])
    for y, colour in ((703, "green"), (687, second)):
        sheet.setFillColor(colour)
        sheet.circle(60, y, 5, stroke=0, fill=1)
    assert read(sheet.data) == [f"- Fire{mark}", f"- Flood{mark}"]


def test_dots_that_lead_to_a_price_are_no_table_of_contents():
    sheet = Sheet()
    sheet.put_all([(54, 700, "Fees .......... 2"), (54, 680, "Pets .......... 2")])
    sheet.showPage()
    sheet.put_all([(54, 700, "Adult .......... 25"), (54, 660, "Child .......... 10")])
    assert " ".join(read(sheet.data)) == "Adult .......... 25 Child .......... 10"


def test_clauses_with_their_numbers_in_the_margin_are_no_table():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*4*"), (90, 700, "*Pets*"), (54, 680, "4.1"), *column(90, 680, 420, DOGS)])
    sheet.put_all([(54, 644, "4.2"), *column(90, 644, 420, BIKES)])
    assert read(sheet.data) == ["# 4 Pets", f"4.1 {DOGS}", f"4.2 {BIKES}"]


@pytest.mark.parametrize("by_line", [False, True])
@pytest.mark.parametrize(
    ("width", "gutter", "drop"), [(230, 12, 0), (200, 40, 0), (220, 20, 5), (140, 16, 0)]
)
def test_columns_are_read_one_after_the_other(by_line, width, gutter, drop):
    sheet = Sheet()
    sheet.put(297, 760, "House rules", size=18, centred=True)
    lines = column(54, 720, width, DOGS, PARTIES) + column(
        54 + width + gutter, 720 - drop, width, BIKES, DOGS
    )
    third = [PARTIES] if width < 150 else []
    sheet.put_all(lines + column(54 + 2 * (width + gutter), 720, width, *third), by_line=by_line)
    sheet.put_all(column(54, 540, 480, BIKES))
    assert read(sheet.data) == ["# House rules", DOGS, PARTIES, BIKES, DOGS, *third, BIKES]


@pytest.mark.parametrize("by_line", [False, True])
def test_a_sentence_and_a_list_run_on_into_the_next_column(by_line):
    first, second = column(54, 700, 200, "You may not keep:", "• a snake of any kind", f"• {DOGS}", gap=0), []
    for number, (_, _, words) in enumerate(first[4:]):
        second.append((310, 700 - 12 * number, words))
    first[3] = (60, *first[3][1:])
    second += column(304, 700 - 12 * len(second), 200, "• a bird that can talk or sing", gap=0)
    sheet = Sheet()
    sheet.line(280, 720, 280, 640)
    sheet.put_all(first[:4] + second, by_line=by_line)
    assert read(sheet.data) == [
        "You may not keep:",
        "- a snake of any kind",
        f"- {DOGS}",
        "- a bird that can talk or sing",
    ]


@pytest.mark.parametrize("by_line", [False, True])
def test_two_lists_side_by_side_each_stay_under_their_own_title(by_line):
    sheet = Sheet()
    left = column(54, 700, 200, "*What is insured*", "• Fire", "• Theft", "• Flood", gap=2)
    right = column(300, 700, 200, "*What is not insured*", "• Wear and tear", "• War", gap=2)
    sheet.put_all(left + right, by_line=by_line)
    assert read(sheet.data) == [
        *("# What is insured", "- Fire", "- Theft", "- Flood"),
        *("# What is not insured", "- Wear and tear", "- War"),
    ]


@pytest.mark.parametrize(("by_line", "size"), [(False, 10), (False, 14), (True, 14)])
def test_a_short_title_parts_two_sections_that_are_each_in_columns(by_line, size):
    sheet = Sheet()
    sheet.put_all(column(54, 700, 220, DOGS) + column(300, 700, 220, BIKES), by_line=by_line)
    sheet.put(54, 630, "Noise", size=size, bold=True)
    sheet.put_all(column(54, 608, 220, BIKES) + column(300, 608, 220, PARTIES), by_line=by_line)
    assert read(sheet.data) == [DOGS, BIKES, "# Noise", BIKES, PARTIES]


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_a_booklet_in_columns_reads_as_it_was_written(count, seed):
    """Its headings and paragraphs often line up across the page by chance."""
    rng, story, written = random.Random(seed), [], []
    body = ParagraphStyle("body", fontSize=9, leading=11, spaceAfter=6, alignment=rng.choice([0, 4]))
    heading = ParagraphStyle("heading", body, fontName="Helvetica-Bold", spaceBefore=12, keepWithNext=True)
    heading.fontSize = rng.choice([9, 13])
    for number in range(1, 28):
        passages = [rng.choice([DOGS, PARTIES, BIKES]) for _ in range(rng.randint(1, 3))]
        story += [Paragraph(f"{number}. Rules", heading), *(Paragraph(each, body) for each in passages)]
        written += [f"{number}. Rules", *passages]
    saved, width = io.BytesIO(), 500 / count
    frames = [Frame(48 + width * n, 90, width, 660) for n in range(count)]
    BaseDocTemplate(saved, pageTemplates=[PageTemplate(frames=frames)]).build(story)
    units = units_of(saved.getvalue())
    assert " ".join(f"{unit.label} {unit.text}" for unit in units).split() == " ".join(written).split()
    assert [unit.doubt for unit in units if unit.doubt] == []


def test_a_line_that_juts_into_the_gutter_does_not_end_the_columns():
    sheet, address = Sheet(), "See www.example.org/residents/house-rules/animals/dogs."
    sheet.put_all([*column(54, 700, 220, DOGS), (54, 640, address), *column(54, 610, 220, PARTIES)])
    sheet.put_all(column(300, 700, 220, BIKES) + column(300, 622, 220, DOGS))
    assert read(sheet.data) == [DOGS, address, PARTIES, BIKES, DOGS]


def test_a_table_goes_on_from_one_column_into_the_next():
    sheet = Sheet()
    sheet.put_all([*column(54, 700, 220, DOGS), (54, 626, "*Pet*"), (154, 626, "*Fee*")])
    sheet.put_all([(54, 606, "Cat"), (154, 606, "£5"), (304, 700, "Dog"), (404, 700, "£9")])
    sheet.put_all(column(304, 670, 220, BIKES))
    sheet.grid([50, 150, 250], [640, 620, 600])
    sheet.grid([300, 400, 500], [714, 694])
    assert read(sheet.data) == [DOGS, "Pet | Fee", "Pet: Cat; Fee: £5", "Pet: Dog; Fee: £9", BIKES]


def test_a_title_in_the_margin_heads_the_passage_beside_it():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*Pets and other*"), (54, 688, "*animals*"), *column(170, 700, 330, DOGS)])
    sheet.put_all([(54, 650, "*Bicycles*"), *column(170, 650, 330, BIKES)])
    assert read(sheet.data) == ["# Pets and other animals", DOGS, "# Bicycles", BIKES]


def test_two_terms_that_share_a_cell_each_keep_their_own_passage():
    sheet = Sheet()
    sheet.put_all([(54, 700, "*Dogs*"), *column(170, 700, 330, DOGS)])
    sheet.put_all([(54, 650, "*Bicycles*"), (54, 600, "*Parties*"), *column(170, 650, 330, BIKES)])
    sheet.put_all([*column(170, 600, 330, PARTIES), (54, 550, "*Cats*"), *column(170, 550, 330, DOGS)])
    assert read(sheet.data) == ["# Dogs", DOGS, "# Bicycles", BIKES, "# Parties", PARTIES, "# Cats", DOGS]


def test_titles_that_are_stored_last_head_their_own_passages():
    sheet = Sheet()
    sheet.put_all(column(54, 600, 480, BIKES) + column(54, 700, 480, DOGS))
    sheet.put(54, 625, "Bicycles", size=14)
    sheet.put(54, 725, "Pets", size=14)
    assert read(sheet.data) == ["# Pets", DOGS, "# Bicycles", BIKES]


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize(
    ("angle", "size", "grey", "opacity"),
    [
        (45, 60, 0.85, 1),
        (-30, 40, 0, 1),
        (0, 70, 0.8, 1),
        (0, 50, 0, 0.2),
        (55, 10, 0.8, 1),
        (90, 60, 0.8, 1),
    ],
)
def test_a_watermark_is_no_part_of_the_words_under_it(is_first, angle, size, grey, opacity):
    def stamp():
        sheet.saveState()
        sheet.translate(200, 490)
        sheet.rotate(angle)
        sheet.setFillGray(grey, opacity)
        sheet.put(0, 0, "Draft 2: not for issue", size=size)
        sheet.restoreState()

    sheet = Sheet()
    for draw in (stamp, lambda: sheet.put_all(column(54, 502, 400, DOGS)))[:: 1 if is_first else -1]:
        draw()
    data = sheet.data
    assert read(data) == [DOGS]
    assert "Draft 2: not for issue" in [block.words for block in pdf_blocks(data, "a")[0] if block.is_skipped]


def test_a_large_title_is_no_watermark():
    sheet = Sheet()
    sheet.put(54, 500, "Pets", size=40)
    sheet.put_all(column(54, 460, 480, DOGS))
    sheet.setFillGray(0.7)
    sheet.put(54, 740, "House rules", size=40)
    assert read(sheet.data) == ["# House rules", "# Pets", DOGS]


def test_a_list_crosses_a_page_without_its_running_text():
    sheet = Sheet()
    first = [(54, 124, "You qualify if:"), (54, 112, "• you have given written notice of your resig-")]
    for number, lines in enumerate([first, [(64, 700, "nation"), (54, 688, "• you are over 60")]], 1):
        sheet.put_all(
            [(54, 800, f"Staff handbook 2031, sheet {number}"), *lines, (54, 20, f"Page {number} of 2")]
        )
        sheet.showPage()
    assert [(unit.kind, unit.text, unit.page) for unit in units_of(sheet.data)] == [
        ("paragraph", "You qualify if:", 1),
        ("item", "you have given written notice of your resignation", 1),
        ("item", "you are over 60", 2),
    ]


def test_no_word_of_any_layout_is_lost():
    rng = random.Random(0)
    for _ in range(80):
        sheet, written = Sheet(), []
        for page in range(2):
            xs, ys = sorted(rng.sample(range(50, 500, 75), 3)), sorted(rng.sample(range(400, 700, 7), 9))
            for number, (x, y) in enumerate((x, y) for x in xs for y in ys):
                if rng.random() < 0.7:
                    written.append(f"{rng.choice('wW£')}{page}{number:02}")
                    text = (
                        rng.choice(["", "", "• ", "1. ", "a b "])
                        + written[-1]
                        + rng.choice(["", ".", " c d"])
                    )
                    sheet.put(x, y, text, bold=rng.random() < 0.2, size=rng.choice([6, 6, 6, 7]))
                if rng.random() < 0.15:
                    sheet.line(*rng.choice([(x - 3, 390, x - 3, 710), (40, y - 1.5, 560, y - 1.5)]))
            sheet.showPage()
        text = " ".join(unit.text for unit in units_of(sheet.data))
        assert Counter(word in text for word in written) == {True: len(written)}
