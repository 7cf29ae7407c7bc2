"""Small Word, PDF, Excel and email files, made for a test."""

import io
from email.message import EmailMessage

import docx
import openpyxl
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"
_NOTES_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"


def run(words, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def paragraph(*runs, style=""):
    return (
        f"<w:p><w:pPr>{style}</w:pPr>{''.join(each if each[:1] == '<' else run(each) for each in runs)}</w:p>"
    )


def cell(words, style=""):
    return f"<w:tc><w:tcPr>{style}</w:tcPr>{paragraph(words)}</w:tc>"


def table(*rows):
    cells = ("".join(each if each[:1] == "<" else cell(each) for each in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{each}</w:tr>' for each in cells)}</w:tbl>"


def word_file(body, *, numbering="", notes=""):
    document, saved = docx.Document(), io.BytesIO()
    spaces = nsdecls("w") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    for home, markup in ((document.element.body, body), (document.part.numbering_part.element, numbering)):
        home.extend(parse_xml(f"<w:body {spaces}>{markup}</w:body>"))
    if notes:
        content = f"<w:footnotes {spaces}>{notes}</w:footnotes>".encode()
        document.part.relate_to(Part(PackURI("/word/footnotes.xml"), _NOTES_TYPE, content), _RELATION)
    document.save(saved)
    return saved.getvalue()


def shown(x, y, words, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET\n"


def pdf_file(content, *, page=""):
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Contents 4 0 R {page} /Resources << "
        f"/Font << /F "
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >> >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode("cp1252")


def workbook(rows, *, merged=(), formats=None):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    for column, form in (formats or {}).items():
        for each in book.active[column]:
            each.number_format = form
    book.save(saved)
    return saved.getvalue()


def mail(text, *, html=None, attached=()):
    message = EmailMessage()
    message["Subject"], message["From"] = "Grant", "hr@example.org"
    message.set_content(text, charset="cp1252", cte="base64")
    if html:
        message.add_alternative(html, subtype="html")
    for name, data in attached:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()
