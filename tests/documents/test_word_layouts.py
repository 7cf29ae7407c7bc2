"""Symbols, equations, check boxes, and tables in the forms that Word and its likes save them."""

import pytest
from made_files import cell, paragraph, run, table, word_file

from onlyif.documents.files import read_file
from onlyif.documents.units import outline

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
W2010 = 'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
DRAWING = 'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"'


@pytest.fixture
def read(tmp_path):
    def units_of(*body, **parts):
        (tmp_path / "a.docx").write_bytes(word_file("".join(body), **parts))
        return read_file(tmp_path / "a.docx").units

    return units_of


def lines(units):
    assert not any(unit.doubt for unit in units)
    return outline(units).splitlines()


def symbol(font, code, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def in_font(words, font):
    return run(words, f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>')


def field(instruction, data=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{data}</w:fldChar></w:r>'
        f'<w:r><w:instrText>{instruction}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def check_box(state):
    return field("FORMCHECKBOX", f"<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>")


def control(checked, content):
    box = f'<w14:checkbox {W2010}><w14:checked w14:val="{checked}"/></w14:checkbox>'
    return f"<w:sdt><w:sdtPr>{box}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def holding(*content):
    return f"<w:tc>{''.join(content)}</w:tc>"


def picture(description):
    inline = f'<wp:inline {DRAWING}><wp:docPr id="1" name="Picture 1" descr="{description}"/></wp:inline>'
    return holding(paragraph(f"<w:r><w:drawing>{inline}</w:drawing></w:r>"))


EMOJI = (
    '<w:r><mc:AlternateContent><mc:Choice><e:symEx e:font="Segoe UI Emoji" e:char="274C" '
    'xmlns:e="http://schemas.microsoft.com/office/word/2015/wordml/symex"/></mc:Choice>'
    "<mc:Fallback><w:t>❌</w:t></mc:Fallback></mc:AlternateContent></w:r>"
)
CHOICE = '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="may"/><w:listEntry w:val="may not"/>'
SIGNS = [
    (symbol("Symbol", "F0B3"), "≥"),
    (symbol("Symbol", "00A3"), "≤"),
    (symbol("Wingdings 2", "F050"), "✓"),
    (symbol("Wingdings 2", "F04F"), "✗"),
    (symbol("Segoe UI Symbol", "2714"), "✔"),
    (in_font("\uf0b3", "Symbol"), "≥"),
    (in_font("£", "Symbol"), "≤"),
    (in_font("£", "Arial"), "£"),
    (in_font("ü", "Wingdings"), "✓"),
    (in_font("r", "Webdings"), "✗"),
    (run("&gt;", '<w:u w:val="single"/>'), "≥"),
    (run("&gt;", '<w:u w:val="none"/>'), ">"),
    (field('SYMBOL 179 \\f "Symbol" \\s 10'), "≥"),
    (EMOJI, "❌"),
    (symbol("Symbol", "F0B3", "<w:strike/>") + symbol("Symbol", "F0B3", "<w:vanish/>") + run("="), "="),
    (check_box('<w:default w:val="0"/><w:checked/>'), "☒"),
    (check_box('<w:default w:val="1"/><w:checked w:val="0"/>'), "☐"),
    (check_box(""), "☐"),
    (control(1, run("☒")), "☒"),
    (control(1, symbol("Wingdings", "F0FE")), "☑"),
    (control(1, run("")), "☒"),
    (control(0, run("")), "☐"),
    (field("FORMDROPDOWN", f"{CHOICE}</w:ddList></w:ffData>"), "may not"),
]


def test_a_sign_is_read_however_it_was_put_in(read):
    units = read(*(paragraph("It is ", markup, " 3.") for markup, _ in SIGNS))
    assert lines(units) == [f"It is {sign} 3." for _, sign in SIGNS]


def m(tag, *inside):
    parts = (each if each[:1] == "<" else f"<m:r><m:t>{each}</m:t></m:r>" for each in inside)
    return f"<m:{tag} {MATH}>{''.join(parts)}</m:{tag}>"


def over(above, below):
    return m("f", m("num", above), m("den", below))


EQUATIONS = [
    (m("oMath", over("pay+bonus", "52×5")), "(pay+bonus) / (52×5)"),
    (m("oMathPara", m("oMath", "rate=", over("pay", "260"), "×days")), "rate=(pay / 260)×days"),
    (m("oMath", "1", over("1", "2")), "1 1/2"),
    (m("oMath", over("pay", over("2", "3"))), "pay / (2/3)"),
    (m("oMath", m("sSup", m("e", m("d", m("e", "1+r"))), m("sup", "n"))), "(1+r)^n"),
    (m("oMath", m("func", m("fName", "min"), m("e", m("d", m("e", "pay, 500"))))), "min(pay, 500)"),
    (m("oMath", m("rad", m("deg"), m("e", "area"))), "√(area)"),
    (m("oMath", "x≥", "<w:del><m:r><m:t>2</m:t></m:r></w:del><w:ins><m:r><m:t>3</m:t></m:r></w:ins>"), "x≥3"),
    (m("oMath", "<m:r><w:rPr><w:strike/></w:rPr><m:t>2</m:t></m:r>", "3"), "3"),
]


def test_an_equation_keeps_its_meaning_on_one_line(read):
    units = read(*(paragraph("It is ", markup) for markup, _ in EQUATIONS))
    assert lines(units) == [f"It is {words}" for _, words in EQUATIONS]


OLD_EQUATION = '<o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office" ProgID="Equation.3"/>'


@pytest.mark.parametrize(
    ("markup", "why"),
    [
        (symbol("House Icons", "F041"), "symbol"),
        (in_font("4", "Monotype Sorts"), "symbol"),
        (m("oMath", m("m", m("mr", m("e", "1"), m("e", "2")))), "equation"),
        (f"<w:r><w:object>{OLD_EQUATION}</w:object></w:r>", "equation"),
        (field("EQ \\f(1,2)"), "equation"),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_puts_only_its_passage_in_doubt(read, markup, why):
    doubted, other = read(paragraph("It is ", markup, "."), paragraph("Apply online."))
    assert (why in doubted.doubt, other.doubt) == (True, None)


def test_a_picture_in_a_cell_is_its_description_or_a_doubt(read):
    _, described, bare = read(
        table(
            [picture(""), "Staff", "Agency"],
            ["Gym", picture("Tick&#10;&#10;Description automatically generated")],
            ["Car", picture("image1.png")],
        )
    )
    assert (described.labelled(), described.doubt) == ("Gym; Staff: Tick", None)
    assert "no label" in bare.doubt


def listed(number, *levels):
    own = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
        f'<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr></w:lvl>'
        for n, (form, text) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="{number}">{own}</w:abstractNum>'
        f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
    )


def item(words, number, level=0):
    return paragraph(words, style=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>')


LISTS = (
    listed(90, ("decimal", "%1."), ("lowerLetter", "(%2)"))
    + listed(91, ("bullet", "\uf0fc"))
    + listed(92, ("bullet", "\uf0fb"))
)


def test_lists_in_cells_keep_their_numbers_and_count_on(read):
    terms = holding(
        item("you hold: ", 90), item("a pass ", 90, 1), item("a key", 90, 1), paragraph("Ask us.")
    )
    rows = [["Grant", "Terms"], ["Travel", terms], [holding(item("", 90)), holding(item("tools", 91))]]
    assert lines(read(table(*rows), item("Apply.", 90), numbering=LISTS))[1:] == [
        "Grant: Travel; Terms: 1. you hold: (a) a pass; (b) a key; Ask us.",
        "Grant: 2.; Terms: • tools",
        "3. Apply.",
    ]


def test_a_cross_for_a_bullet_is_kept(read):
    assert lines(read(item("fire", 91), item("flood", 92), numbering=LISTS)) == ["- fire", "- ✗ flood"]


RATES = table(["Shift", "Rate"], ["Day", "£7"])


def test_a_table_in_a_cell_is_under_both_headers(read):
    rows = [["Kind", "Amount", "Who"], ["Meals", holding(paragraph("Each day:"), RATES), "Drivers"]]
    assert lines(read(table(*rows, ["Boots", holding(table(["£60"])), "All"])))[-2:] == [
        "Kind: Meals; Amount: Each day:; Amount Shift: Day; Amount Rate: £7; Who: Drivers",
        "Kind: Boots; Amount: £60; Who: All",
    ]


def test_a_table_that_only_frames_others_is_no_table(read):
    framed = table([cell("Meals are paid."), holding(RATES)])
    assert lines(read(framed)) == ["Meals are paid.", "Shift | Rate", "Shift: Day; Rate: £7"]


def typed(text, style=""):
    """A slash ends a paragraph."""
    breaks = {"\t": "</w:t><w:tab/><w:t>", "\n": "</w:t><w:br/><w:t>"}
    return "".join(paragraph(run(line.translate(str.maketrans(breaks)), style)) for line in text.split("/"))


FEES = ["Age | Day | Week", "Age: Child; Day: £2; Week: £9", "Age: Adult; Day: £4; Week: £15"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (typed("Age\t\tDay\tWeek/Child\t £2\t\t£9/Adult\t£4\t£15\t"), FEES),
        (typed("\tAge\tDay\tWeek\n\tChild\t£2\t£9\n\tAdult\t£4\t£15"), FEES),
        (typed("Age\tDay\tWeek", "<w:b/>") + typed("---\t---\t---//Child\t£2\t£9//Adult\t£4\t£15"), FEES),
        (typed("Age\tDay\tWeek/Child\t£2\t£9/Members/Adult\t£4\t£15"), [*FEES[:2], "Members", FEES[2]]),
        (typed("Age\tDay\tWeek/Child\t£2\t£9/Adult\t\t£15"), [*FEES[:2], "Age: Adult; Week: £15"]),
        (typed("\tDay\tWeek/Child\t£2\t£9"), ["Day | Week", "Child; Day: £2; Week: £9"]),
        (typed("Subject:\tFees/Age\tDay\tWeek/Child\t£2\t£9"), ["Subject: Fees", *FEES[:2]]),
        (typed("Years\tDays/1\t20/2\t24"), ["Years | Days", "Years: 1; Days: 20", "Years: 2; Days: 24"]),
        (typed("Car\t45p/Cycle\t20p"), ["Car | 45p", "Cycle | 20p"]),
        (
            typed("Age\tDay\tWeek/Child\t£2\t£9//Pet\tFee/Dog\t£1/Ask at the desk"),
            [*FEES[:2], "Pet | Fee", "Pet: Dog; Fee: £1", "Ask at the desk"],
        ),
        (typed("(a)\tyou are 18/(b)\tyou live here"), ["(a) you are 18", "(b) you live here"]),
        (typed("1.1\tRent is due/1.2\tNo pets"), ["1.1 Rent is due", "1.2 No pets"]),
        (
            typed("1\tThe rent is due./2\tYou may keep a cat."),
            ["1 The rent is due.", "2 You may keep a cat."],
        ),
        (typed("To:\tAll staff/From:\tPayroll"), ["To: All staff", "From: Payroll"]),
        (
            typed("Car\tmeans a road vehicle./Day\tmeans 8 hours."),
            ["Car means a road vehicle.", "Day means 8 hours."],
        ),
    ],
    ids=range(15),
)
def test_tabs_make_a_table_only_where_they_part_columns(read, body, expected):
    assert lines(read(body)) == expected


@pytest.mark.parametrize("last", ["Adult\t\t\t£15", "\t\t(in summer)"])
def test_tabs_that_leave_a_values_column_open_are_a_doubt(read, last):
    units = read(typed(f"Age\t\tDay\tWeek/Child\t£2\t\t£9/{last}"))
    assert all("do not line up" in unit.doubt for unit in units)
