"""In every format, the text that is read is the text that a person sees."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from made_files import cell, mail, paragraph, pdf_file, run, shown, table, word_file, workbook

import onlyif
from onlyif.documents.files import read_file
from onlyif.documents.text import read_text
from onlyif.documents.units import outline
from onlyif.loading import load, units_in
from onlyif.retrievers.chunks import make_chunks
from onlyif.views.answer import as_page
from onlyif.views.message import as_markdown
from onlyif.views.summary import as_brief

LETTER = 6.6  # the width of one, in the PDFs' typeface
RAISED = '<w:vertAlign w:val="superscript"/>'


@pytest.fixture
def read(tmp_path):
    def units_of(name, data):
        """A name with no suffix stands for text that is passed as it is, and must be quoted exactly."""
        if "." not in name:
            units, warnings = units_in(load(data)[0])
            assert all(unit.quote().text == data[unit.start : unit.end] for unit in units)
        else:
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
            loaded, warnings = load(tmp_path / name)
            units, more = units_in(loaded)
            warnings += more
        return units, warnings

    return units_of


def named(value):
    return value if isinstance(value, str) and len(value) < 12 else ""


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.html",
            '<p>Save under £4,000<sup><a href="#n">2</a></sup>.<p>Apply online.<ol><li '
            'id="n">Shares count.</ol>',
        ),
        ("html", "<p>Save under £4,000<sup>[2]</sup>.<p>Apply online.<p><sup>2</sup> Shares count."),
        (
            "b.html",
            "<style>.f{vertical-align:super}</style><p>Save under £4,000<i class=f>a</i>.<p>Apply "
            "online.<p><i class=f>a</i> Shares count.",
        ),
        ("a.md", "Save under £4,000[^n].\n\nApply online.\n\n[^n]: Shares count."),
        ("a.txt", "Save under £4,000².\n\nApply online.\n\n² Shares count."),
        (
            "a.docx",
            word_file(
                paragraph("Save under £4,000", '<w:r><w:footnoteReference w:id="5"/></w:r>', ".")
                + paragraph("Apply online."),
                notes=f'<w:footnote w:id="5">{paragraph("Shares count.")}</w:footnote>',
            ),
        ),
        (
            "b.docx",
            word_file(
                paragraph("Save under £4,000", run("2", RAISED), ".")
                + paragraph("Apply online.")
                + paragraph(run("2", RAISED), " Shares count.")
            ),
        ),
        (
            "a.pdf",
            pdf_file(
                shown(50, 700, "Save under £4,000")
                + shown(50 + 17 * LETTER, 704, "2", 7)
                + shown(54.2 + 17 * LETTER, 700, ".")
                + shown(50, 660, "Apply online.")
                + shown(50, 103, "2", 6)
                + shown(58, 100, "Shares count.", 9)
            ),
        ),
    ],
    ids=named,
)
def test_a_footnote_leaves_the_figure_alone_and_joins_its_rule(read, name, data):
    units, _ = read(name, data)
    assert outline(units) == "Save under £4,000.\nNote: Shares count.\nApply online."
    assert make_chunks(units)[0].units == units[:2]


def test_a_raised_ending_or_power_is_no_footnote(read):
    units, _ = read("a.html", "<p>From the 1<sup>st</sup>, plots of 40 m<sup>2</sup> or 9m³ cost more.")
    assert outline(units) == "From the 1st, plots of 40 m² or 9m³ cost more."


STRIKE_OUT = "/Annots [<< /Subtype /StrikeOut /Rect [0 0 1 1] /QuadPoints [89 709 102 709 89 697 102 697] >>]"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", '<p>Serve <span style="TEXT-DECORATION: line-through">12</span> 6 months.'),
        (
            "html",
            "<style>p .old, a:hover { text-decoration-line: line-through }</style><p>Serve <b "
            "class=old>12</b> 6 months.",
        ),
        (
            "a.md",
            'Serve <strike>1</strike><span style="text-decoration:line-through">2</span>~~0~~ 6 months.',
        ),
        (
            "a.docx",
            word_file(
                paragraph("Serve ", run("12 ", "<w:dstrike/>"), run("6", '<w:strike w:val="0"/>'), " months.")
            ),
        ),
        (
            "a.pdf",
            pdf_file(
                shown(50, 700, "Serve 12 6 months.") + "0.5 w 89 703 m 103 703 l S 109 698 m 160 698 l S"
            ),
        ),
        ("b.pdf", pdf_file(shown(50, 700, "Serve 12 6 months."), page=STRIKE_OUT)),
    ],
    ids=named,
)
def test_struck_out_words_are_not_read(read, name, data):
    assert outline(read(name, data)[0]) == "Serve 6 months."


SPANS = (
    "<table><tr><th colspan=3>Hotel limits<tr><th>Region<th>Grade<th>Limit<tr><td rowspan=2>North"
    "<td>Junior<td>£70"
    "<tr><td>Senior<td>£95<tr><td>South<td><td>£110</table>"
)
ROWS = [
    ["Region", "Grade", "Limit"],
    ["North", "Junior", "£70"],
    ["", "Senior", "£95"],
    ["South", "", "£110"],
]
PRINTED = shown(50, 730, "Hotel limits") + "".join(
    shown(50 + 120 * n, 700 - 18 * line, words)
    for line, row in enumerate(ROWS)
    for n, words in enumerate(row)
)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", SPANS),
        ("html", SPANS),
        (
            "a.md",
            "|Hotel limits|||\n|-|-|-|\n|Region|Grade|Limit|\n"
            "|North|Junior|£70|\n|North|Senior|£95|\n|South||£110|",
        ),
        (
            "a.docx",
            word_file(
                table(
                    [cell("Hotel limits", '<w:gridSpan w:val="3"/>')],
                    ROWS[0],
                    [cell("North", '<w:vMerge w:val="restart"/>'), "Junior", "£70"],
                    [
                        cell("", "<w:vMerge/>"),
                        "Senior",
                        f"<w:sdt><w:sdtContent>{cell('£95')}</w:sdtContent></w:sdt>",
                    ],
                    ROWS[3],
                )
            ),
        ),
        ("a.pdf", pdf_file(PRINTED)),
        ("turned.pdf", pdf_file(PRINTED, page="/Rotate 90")),
        ("wide.pdf", pdf_file("0 1 -1 0 800 0 cm\n" + PRINTED, page="/Rotate 90")),
        ("side.pdf", pdf_file("0 -1 1 0 0 800 cm\n" + PRINTED)),
        ("over.pdf", pdf_file("-1 0 0 -1 800 800 cm\n" + PRINTED, page="/Rotate 180")),
        (
            "a.csv",
            "Hotel limits\nRegion;Grade;Limit\nNorth;Junior;£70\nNorth;Senior;£95\nSouth;;£110\n".encode(
                "cp1252"
            ),
        ),
        (
            "a.tsv",
            "Hotel limits\nRegion\tGrade\tLimit\nNorth\tJunior\t£70\n"
            "North\tSenior\t£95\nSouth\t\t£110".encode("utf-16"),
        ),
        (
            "a.xlsx",
            workbook(
                [
                    ["Hotel limits"],
                    ROWS[0],
                    ["North", "Junior", 70],
                    [None, "Senior", 95],
                    ["South", None, 110],
                ],
                merged=["A1:C1", "A3:A4"],
                formats={"C": "[$£-809]#,##0;[Red]-[$£-809]#,##0"},
            ),
        ),
    ],
    ids=named,
)
def test_every_value_stays_under_its_header(read, name, data):
    assert outline(read(name, data)[0]).removeprefix("# Sheet\n").splitlines() == [
        "Hotel limits",
        "Region | Grade | Limit",
        "Region: North; Grade: Junior; Limit: £70",
        "Region: North; Grade: Senior; Limit: £95",
        "Region: South; Limit: £110",
    ]


def test_a_header_of_two_rows_and_a_value_across_columns(read):
    page = "<table><tr><th rowspan=2>Age<th colspan=2>Fee<tr><th>Day<th>Week"
    page += "<tr><td>Under 5<td colspan=2>Free</table>"
    assert read("html", page)[0][-1].labelled() == "Age: Under 5; Fee Day: Free; Fee Week: Free"


def test_a_sheet_is_read_as_it_is_shown(read):
    rows = [["Band", "Discount", "Pay"], ["A", 0.125, 1234.5], [], ["Total", None, "=SUM(C2)"]]
    units, warnings = read("a.xlsx", workbook(rows, formats={"B": "0.0%", "C": '"€"#,##0.00_)'}))
    assert "Band: A; Discount: 12.5%; Pay: €1,234.50" in outline(units)
    assert "C4" in warnings[0]


RULE, EXCLUSION = "Students can get it.", "You cannot get it twice."
BOX = f"<w:txbxContent>{paragraph(EXCLUSION)}</w:txbxContent>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", f"<p>{RULE}<aside>{EXCLUSION}</aside>"),
        ("b.html", f"<p>{RULE}</p><button aria-controls=x>More</button><div id=x hidden>{EXCLUSION}</div>"),
        ("html", f'<p>{RULE}<div class="accordion"><div style="display:none">{EXCLUSION}</div></div>'),
        ("c.html", f"<table><tr><td><p>{RULE}<table><tr><td>{EXCLUSION}</table><td></table>"),
        (
            "a.docx",
            word_file(
                paragraph(
                    RULE,
                    f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{BOX}</w:drawing></mc:Choice>"
                    f"<mc:Fallback><w:pict>{BOX}</w:pict></mc:Fallback></mc:AlternateContent></w:r>",
                )
            ),
        ),
    ],
    ids=named,
)
def test_text_beside_the_rule_is_read_once(read, name, data):
    units, warnings = read(name, data)
    assert (outline(units), warnings) == (f"{RULE}\n{EXCLUSION}", [])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", f"<main><p>{RULE}</main><p>{EXCLUSION}"),
        ("b.html", f"<p>{RULE}<footer>{EXCLUSION}</footer>"),
        ("html", f"<p>Students <span hidden>{EXCLUSION}</span>can get it."),
        ("a.md", f"{RULE}\n\n<div hidden>{EXCLUSION}</div>"),
        ("a.docx", word_file(paragraph(RULE, run(EXCLUSION, "<w:vanish/>")))),
        (
            "a.pdf",
            pdf_file(shown(50, 700, RULE), page=f"/Annots [<< /Subtype /Text /Contents ({EXCLUSION}) >>]"),
        ),
    ],
    ids=named,
)
def test_skipped_text_gets_a_warning(read, name, data):
    units, (warning,) = read(name, data)
    assert (outline(units), EXCLUSION in warning) == (RULE, True)


def test_html_lists_keep_their_numbers(read):
    page = (
        "<ol start=4><li>a<li value=9>b<ol type=i><li>c<li>d</ol></ol><p>e<ol reversed type=A><li>f<li>g</ol>"
    )
    assert [unit.label for unit in read("html", page)[0]] == ["4.", "9.", "i.", "ii.", "", "B.", "A."]


def test_word_headings_and_lists_keep_their_numbers(read):
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText '
        f'w:val="{form}"/></w:lvl>'
        for n, form in enumerate(("%1", "%1.%2"))
    )
    lists = "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="90"/>{more}</w:num>'
        for n, more in (
            (90, ""),
            (91, ""),
            (92, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'),
        )
    )
    body = "".join(
        paragraph(
            "Words",
            style=f'<w:pStyle w:val="{style}"/>'
            f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{n}"/></w:numPr>',
        )
        for style, n, level in (
            ("Heading1", 90, 0),
            ("Heading1", 91, 0),
            ("", 90, 1),
            ("", 92, 0),
            ("", 92, 0),
        )
    )
    units, _ = read(
        "a.docx",
        word_file(body, numbering=f'<w:abstractNum w:abstractNumId="90">{levels}</w:abstractNum>{lists}'),
    )
    assert [unit.label or unit.text for unit in units] == ["1 Words", "2 Words", "2.1", "7", "8"]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_each_clause_of_a_lease_is_under_its_own_heading(gap):
    lines = [
        "1. Rent",
        "The rent is due monthly.",
        "2. PETS",
        "2.1 The tenant may keep a cat.",
        "3. Repairs",
        "The landlord mends the roof.",
        "4. The tenant may not sublet.",
    ]
    units = read_text("LEASE\n\n" + gap.join(lines), "lease")
    assert [unit.section for unit in units if unit.kind != "heading"] == [
        "1. Rent",
        "2. PETS",
        "3. Repairs",
        "LEASE",
    ]


def test_an_email_is_its_subject_body_and_attachments(read):
    attached = [("rates.csv", "Days,Payment\n1,£10\n2,£18".encode()), ("scan.png", b"\x89PNG")]
    units, (warning,) = read("a.eml", mail("Plain £5.", html="<p>It is <s>£4</s> £5.", attached=attached))
    assert outline(units).splitlines()[:4] == ["# Grant", "It is £5.", "# rates.csv", "Days | Payment"]
    assert "scan.png" in warning
    assert outline(read("b.eml", mail("It’s £5."))[0]) == "# Grant\nIt’s £5."


def test_an_old_page_of_unclosed_tags_is_read(read):
    page = "".join(f"<font color=#{n:06}>" for n in range(3000)) + "<div>" * 1500 + RULE
    assert outline(read("a.html", page)[0]) == RULE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Możesz otrzymać dodatek, jeśli mieszkasz w Łodzi.", "cp1250"),
        ("You can get the grant if you earn under £900.", "cp1252"),
        ("A line of plain words.\n" * 20_000 + "It’s £5.", "cp1252"),
    ],
    ids=named,
)
def test_old_encodings_keep_their_letters(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert onlyif.read_text(tmp_path / "a.txt") == text


def test_a_shown_quote_holds_a_links_words_and_its_offsets_stay_exact():
    text = "You can get it if you live in [the zone](https://example.org/map) today."
    result = onlyif.ask(text, "Can I get it?", model="local:small")
    quote = result.conditions[0].quote
    assert (text[quote.start : quote.end], "example.org" in quote.text) == (quote.text, True)
    for view in (str(result), as_brief(result), as_markdown(result), result._repr_html_()):
        assert ("live in the zone today" in view, "example.org" in view) == (True, False)


def test_the_page_keeps_a_tables_header_with_its_body():
    units = read_text("|Age|Fee|\n|-|-|\n" + "".join(f"|{n}|£{n}|\n" for n in range(60)), "fees")
    page = as_page(onlyif.Result(status="not_covered", evidence=[units[40].quote()]), units)
    assert (page.count("<table>"), page.count("<details>")) == (1, 0)


@pytest.mark.parametrize(
    ("name", "reader"), [("a.html", "formats.html_blocks"), ("a.md", "text.markdown_blocks")]
)
def test_threads_share_one_reading_of_a_new_document(tmp_path, monkeypatch, name, reader):
    module, function = f"onlyif.documents.{reader}".rsplit(".", 1)
    real, calls = getattr(sys.modules[module], function), []
    monkeypatch.setattr(
        f"{module}.{function}", lambda text: (calls.append(1), time.sleep(0.1), real(text))[2]
    )
    (tmp_path / name).write_text(f"Words of {tmp_path}.")
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda _: units_in(load(tmp_path / name)[0]), range(12)))
    assert len(calls) == 1
    (tmp_path / name).write_text("Changed.")
    assert read_file(tmp_path / name).text == "Changed."
