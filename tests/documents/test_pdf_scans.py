"""A scanned page keeps every answer from its document from being plain. OCR can read it."""

import pytest
from made_pdfs import Sheet, scan
from PIL import Image, ImageFilter

import onlyif
from onlyif.documents.files import read_file
from onlyif.documents.pdf import reading
from onlyif.documents.pdf.scans import has_ocr

RULE = "You can claim the boot allowance if you work outdoors."
AMENDMENT = (
    "Agency workers cannot claim the boot allowance, whatever",
    "their hours, until they have served for 12 months.",
)
BOOK = """format: 2
conditions:
  outdoors: {text: You work outdoors., quote: you work outdoors}
decisions:
  boots:
    question: Can I claim for boots?
    answers:
    - {text: yes, rule: outdoors, quote: You can claim the boot allowance}
"""
needs_ocr = pytest.mark.skipif(not has_ocr(), reason="needs the ocr extra")


def whole_page(sheet):
    sheet.picture(scan(*AMENDMENT), 0, 0, 595, 842)


def with_page_number(sheet):
    whole_page(sheet)
    sheet.put(280, 30, "Page 2")


def with_stamp(sheet):
    whole_page(sheet)
    sheet.put(200, 400, "Received by the personnel office on 3 May, and filed with the handbook.")


def in_strips(sheet):
    image = scan(*AMENDMENT, paper=215)
    for number in range(40):
        sheet.picture(image.crop((0, 44 * number, 1240, 44 * number + 44)), 0, 821 - 21 * number, 595, 21)
    sheet.put(54, 300, "Copy for the staff room.")


def pasted_between_paragraphs(sheet):
    sheet.put_all([(54, 700, "The board added this in May."), (54, 500, "It applies from June.")])
    sheet.picture(scan(*AMENDMENT, size=(1000, 200)), 54, 560, 480, 96)


def inside_a_form(sheet):
    sheet.beginForm("scan")
    whole_page(sheet)
    sheet.endForm()
    sheet.doForm("scan")
    sheet.put(280, 30, "2")


def photograph(sheet):
    picture = Image.effect_mandelbrot((600, 400), (-0.9, 0.1, -0.6, 0.3), 60).filter(ImageFilter.SMOOTH)
    sheet.picture(picture, 0, 300, 595, 400)
    sheet.put(54, 250, "Our people at work")


def letterhead(sheet):
    sheet.picture(scan("Riverside Parks and Gardens Limited", size=(900, 80)), 54, 780, 450, 40)
    sheet.put(54, 700, "Ask your manager for a form.")


def logo(sheet):
    sheet.picture(scan("Riverside Parks", size=(260, 50)), 150, 500, 300, 58)
    sheet.put(200, 400, "Staff handbook", size=24)


def already_read_by_ocr(sheet):
    whole_page(sheet)
    for number, words in enumerate(AMENDMENT):
        text = sheet.beginText(66, 690 - 17.3 * number)
        text.setTextRenderMode(3)
        text.setFont("Helvetica", 12.6)
        text.textOut(words)
        sheet.drawText(text)


def blank(sheet):
    sheet.put(280, 30, "Page 2")


@pytest.fixture
def policy(tmp_path):
    def with_second_page(draw):
        sheet = Sheet()
        sheet.put(54, 700, RULE)
        sheet.showPage()
        draw(sheet)
        (tmp_path / "boots.pdf").write_bytes(sheet.data)
        return tmp_path / "boots.pdf"

    return with_second_page


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(reading, "has_ocr", lambda: False)


def asked(path):
    path.with_suffix(".yaml").write_text(BOOK, encoding="utf-8")
    return onlyif.ask(path, "boots", rule=path.with_suffix(".yaml"), facts={"outdoors": True})


SCANS = [whole_page, with_page_number, with_stamp, in_strips, pasted_between_paragraphs, inside_a_form]


@pytest.mark.parametrize("draw", SCANS)
def test_no_answer_is_plain_while_a_scan_is_unread(policy, without_ocr, draw):
    result = asked(policy(draw))
    assert (result.answers[0].text, result.is_yes) == ("yes", False)
    assert str(result).startswith("Not certain, since the scanned text on page 2 was not read")
    assert ".[ocr]" in result.warnings[0]


@pytest.mark.parametrize("draw", [photograph, letterhead, logo, already_read_by_ocr, blank])
def test_other_pictures_leave_it_plain(policy, without_ocr, draw):
    result = asked(policy(draw))
    assert (result.is_yes, result.warnings) == (True, [])


def test_a_file_of_scans_with_typed_page_numbers_is_refused(tmp_path, without_ocr):
    sheet = Sheet()
    with_page_number(sheet)
    (tmp_path / "a.pdf").write_bytes(sheet.data)
    with pytest.raises(onlyif.InputError, match=r"scanned.*\[ocr\]"):
        read_file(tmp_path / "a.pdf")


@needs_ocr
@pytest.mark.slow
@pytest.mark.parametrize("draw", [with_page_number, pasted_between_paragraphs])
def test_ocr_reads_a_scan_in_its_place_but_no_answer_is_plain(policy, draw):
    loaded = read_file(policy(draw))
    doubted = [(unit.text, unit.page) for unit in loaded.units if unit.doubt]
    assert doubted == [(" ".join(AMENDMENT), 2)]
    assert str(asked(policy(draw))).startswith("Not certain, since OCR may have missed")
    assert loaded.text.count("The board added this in May.\n\nAgency") == (draw is pasted_between_paragraphs)
    assert "read by OCR" in loaded.warnings[0]


@needs_ocr
@pytest.mark.slow
def test_a_scan_that_ocr_cannot_make_out_stays_unread(policy):
    smudged = scan(*AMENDMENT).filter(ImageFilter.GaussianBlur(7))
    assert not asked(policy(lambda sheet: sheet.picture(smudged, 0, 0, 595, 842))).is_yes


@needs_ocr
@pytest.mark.slow
def test_ocr_finds_that_a_scanned_sheet_is_blank(policy):
    result = asked(policy(lambda sheet: sheet.picture(scan(), 0, 0, 595, 842)))
    assert (result.is_yes, result.warnings) == (True, [])
