import io
import random
import re
import zipfile
from pathlib import Path

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

import onlyif
from onlyif.documents import limits
from onlyif.documents.files import read_file
from onlyif.documents.text import read_text

POLICY = Path(__file__).parents[1] / "policy"
CLEAN = (
    "# Café pass\n\nYou can get the members' pass if you meet all of these conditions:\n\n- "
    "you earn under £900\n- you live in the town or within a short walk of its edge\n"
)


def shape(units):
    return [
        (unit.kind, unit.depth * (unit.kind == "item"), unit.parent, unit.labelled().replace("’", "'"))
        for unit in units
    ]


def saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("bom.txt", CLEAN.encode("utf-8-sig")),
        ("wide.txt", CLEAN.encode("utf-16")),
        ("unmarked.txt", CLEAN.encode("utf-16-be")),
        ("windows.TXT", CLEAN.replace("\n", "\r\n").replace("'", "’").encode("cp1252")),
        ("mac.txt", CLEAN.replace("\n", "\r").encode()),
        ("spaces.MD", CLEAN.replace(" ", "\u00a0").encode()),
        ("dots.txt", CLEAN.replace("- ", "•\t").encode()),
        ("dashes.txt", CLEAN.replace("- ", "  – ").encode()),
        ("bare.txt", CLEAN.replace("# ", "").replace("\n\n", "\n").encode()),
        ("wrapped.txt", CLEAN.replace("meet all", "meet\nall").replace("walk of", "walk\nof").encode()),
        (
            "marked.md",
            (
                "---\ntitle: x\n---\n"
                + CLEAN.replace("under", "**[under](/a_(b))**").replace("town", "<em>town</em>")
            ).encode(),
        ),
        (
            "page.txt",
            "<h1>Café pass<p>You can get the members&#39; pass if you meet all of these "
            "conditions:<li>you earn under &pound;900<li>you live in the town or within a short walk "
            "of its edge".encode(),
        ),
    ],
)
def test_text_as_people_save_it_reads_as_the_clean_file(tmp_path, name, data):
    assert shape(read_file(saved(tmp_path, name, data)).units) == shape(read_text(CLEAN, "clean"))


def test_numbering_sets_the_nesting():
    units = read_text("It applies if:\n(a) one:\n(i) two\n(ii) three\n(b) four\n(h) five\n(i) six", "s")
    assert [(unit.label, unit.parent) for unit in units[1:]] == [
        ("(a)", 0),
        ("(i)", 1),
        ("(ii)", 1),
        ("(b)", 0),
        ("(h)", 0),
        ("(i)", 0),
    ]


def test_html_keeps_only_the_visible_main_content():
    page = """<body><nav>Menu</nav><div id="cookie-banner">Accept</div><script>if (a<b) x()</script>
    <p>Outside</p>
    <main><h1>Fees</h1><p hidden>Old</p><p style="display: none">Secret</p>
    <p>Pay <del>£4</del> £5.</p></main>"""
    assert [unit.text for unit in read_text(page, "s")] == ["Fees", "Pay £5."]


@pytest.mark.parametrize(
    "table",
    [
        "<tr>Age | Fee</tr><tr>Under 5 | £2</tr>",
        "<table><tr><th>Age<th>Fee<tr><td><p>Under 5<td>£2</table>",
        "Age|Fee\n-|-\nUnder 5|£2",
    ],
)
def test_a_row_knows_its_header(table):
    assert read_text(table, "s")[-1].labelled() == "Age: Under 5; Fee: £2"


def test_an_endless_paragraph_is_cut_between_sentences():
    text = "Tea &amp; **cake** are free. " * 400
    units = read_text(text, "s")
    assert len(units) > 1
    assert {unit.quote(4, 10).text for unit in units} == {"&amp; **cake"}
    assert all(unit.quote().text == text[unit.start : unit.end] for unit in units)


FRAGMENTS = [
    "<p>",
    "<li>",
    "</li>",
    "<ul>",
    "<tr>",
    "<td>",
    "<br>",
    "<![",
    "&amp;",
    "&#",
    "\n",
    "\n\n",
    "\r",
    "# ",
    "- ",
    "(a) ",
    "**",
    "[a](b)",
    "|",
    "-|-",
    "---",
    "```",
    "\\",
    "if:",
    "Word",
    " ",
    "\u00ad",
    "\x0c",
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join), st.sampled_from(["markdown", "html"]))
def test_every_quote_of_any_markup_is_an_exact_slice(text, format):
    for unit in read_text(text, "s", format=format):
        for start in range(len(unit.text)):
            quote = unit.quote(start)
            assert quote.text == text[quote.start : quote.end]


@pytest.mark.parametrize(
    "name", ["policy.md", "policy.html", "policy.docx", "libreoffice.pdf", "chromium.pdf"]
)
@pytest.mark.parametrize(
    ("question", "scenario", "answers"),
    [
        (
            "Can I borrow a power tool?",
            "I am 30 and I have paid a deposit.",
            [("yes", "c1 and c2 and (c3 or c4) and not c5", ["c2", "c5"])],
        ),
        ("How much does a bench cost?", "My booking is for 3 hours.", [("£11", "c2", [])]),
        ("Can I rent a locker?", "I travel by bicycle.", [("yes", "c1 or (c2 and c3)", ["c1", "c3"])]),
    ],
)
def test_one_policy_gives_the_same_answers_in_every_format(name, question, scenario, answers):
    result = onlyif.ask(POLICY / name, question, scenario=scenario, model="local:small")
    text = onlyif.read_text(POLICY / name)
    assert [(each.text, each.rule, each.missing) for each in result.answers] == answers
    for quote in (each.quote for each in result.conditions):
        assert quote.text == text[quote.start : quote.end]
        assert bool(quote.page) == name.endswith(".pdf")


def test_tracked_deletions_are_not_text(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("You must be ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>21</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>18</w:t></w:r></w:ins>"))
    document.save(tmp_path / "a.docx")
    assert onlyif.read_text(tmp_path / "a.docx") == "You must be 18"


def blank_pdf():
    pdf, buffer = pypdfium2.PdfDocument.new(), io.BytesIO()
    pdf.new_page(100, 100)
    pdf.save(buffer)
    return buffer.getvalue()


def encrypted_pdf():
    keys = b"/O <" + b"ab" * 32 + b"> /U <" + b"cd" * 32 + b">"
    return blank_pdf().replace(
        b"/Root", b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 " + keys + b" >> /Root"
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", b" \n", "empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("a.txt", CLEAN.encode("utf-16")[:-1], "UTF-8"),
        ("a.pdf", b"Just text.", "not a PDF"),
        ("a.pdf", (POLICY / "chromium.pdf").read_bytes()[:900], "truncated"),
        ("a.pdf", blank_pdf(), "scanned"),
        ("a.pdf", encrypted_pdf(), "encrypted"),
        ("a.docx", (POLICY / "policy.docx").read_bytes()[:900], "cut short"),
        ("a.html", b"<html><script>draw()</script></html>", "no text"),
        (
            "a.odt",
            b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/vnd.oasis.opendocument.text",
            "ODT.*DOCX",
        ),
        ("a.zip", b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/epub+zip", "EPUB.*Convert"),
        ("a.xlsx", b"PK\x03\x04 cut", "cut short"),
        ("a.eml", b"Content-Type: text/plain; charset=none\n\nHello", "not a readable email"),
        ("a.md", "".join(f"{'  ' * n}- x\n" for n in range(40)).encode(), "nested lists"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, data, cause):
    with pytest.raises(onlyif.InputError, match=f"{name}.*{cause}"):
        read_file(saved(tmp_path, name, data))


def test_an_archive_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2000)
    with pytest.raises(onlyif.InputError, match="unpacked"):
        read_file(tmp_path / "a.docx")


def test_in_a_folder_an_unreadable_file_is_a_warning(tmp_path):
    saved(tmp_path, "broken.pdf", b"%PDF-1.4")
    saved(tmp_path, "photo.png", b"\0")
    (tmp_path / "inner").mkdir()
    saved(tmp_path / "inner", "pass.md", CLEAN.encode())
    result = onlyif.ask(tmp_path, "Can I get the pass?", model="local:small")
    assert result.conditions[0].quote.source.endswith("pass.md")
    assert ["broken.pdf" in warning for warning in result.warnings] == [True]


@pytest.mark.parametrize("name", ["policy.md", "docs/My Policy.PDF", "./handbook", "staff handbook.docx"])
def test_a_file_name_in_a_str_is_an_error(name):
    with pytest.raises(onlyif.InputError, match="Pass Path"):
        onlyif.ask(name, "Can I?")


@pytest.mark.parametrize("name", ["policy.docx", "libreoffice.pdf", "chromium.pdf", "policy.html"])
def test_a_damaged_file_is_read_or_refused_by_name(name, tmp_path):
    rng, whole = random.Random(0), (Path(__file__).parents[1] / "policy" / name).read_bytes()
    for _ in range(40):
        (tmp_path / name).write_bytes(
            damaged_inside(whole, rng)
            if name.endswith("docx") and rng.random() < 0.7
            else damaged(whole, rng)
        )
        try:
            outcome = read_file(tmp_path / name)
        except onlyif.InputError as error:
            outcome = str(error)
        if isinstance(outcome, str):
            assert name in outcome
        else:
            assert all(outcome.text[unit.start : unit.end] == unit.text for unit in outcome.units)


def damaged(data, rng):
    start = rng.randrange(len(data))
    return (
        data[:start]
        + rng.choice([b"", b"-1", b"99999999999", rng.randbytes(3)])
        + data[start + rng.choice([1, 3, 40, len(data)]) :]
    )


def damaged_inside(archive, rng):
    """The archive stays sound, so that the damage reaches the XML."""
    changed, target = io.BytesIO(), rng.choice(["word/document.xml", "word/numbering.xml", "word/styles.xml"])
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(changed, "w") as copy:
        for part in source.namelist():
            data = source.read(part)
            if part == target:
                data = re.sub(
                    rb'(?<=w:val=")[^"]*',
                    lambda value: rng.choice([value[0]] * 6 + [b"", b"-1", b"x", b"99999"]),
                    data,
                )
            copy.writestr(part, data)
    return changed.getvalue()
