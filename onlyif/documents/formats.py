"""Tells what a file is, from its content first and then its name, and hands it to its reader."""

import csv
import email
import email.policy
import io
import zipfile
from pathlib import PurePath

from onlyif.documents import limits
from onlyif.documents.blocks import Block, loose_block
from onlyif.documents.decoding import decode
from onlyif.documents.docx import docx_blocks
from onlyif.documents.html import html_blocks, looks_like_html
from onlyif.documents.markdown import markdown_blocks
from onlyif.documents.sheets import csv_blocks, xlsx_blocks
from onlyif.errors import InputError

_HTML = {".html", ".htm", ".xhtml"}
_MAIL = {".eml", ".mht", ".mhtml"}
SHEETS = {".xlsx", ".csv", ".tsv"}
SUFFIXES = {".md", ".markdown", ".txt", ".text", ".pdf", ".docx", *SHEETS, *_HTML, *_MAIL}
# Documents that a folder's owner would expect to be read, so skipping one earns a warning.
UNREAD = {
    ".doc": "an old Word file. Save it as DOCX",
    ".rtf": "an RTF file. Save it as DOCX",
    ".odt": "an OpenDocument text (ODT). Save it as DOCX",
    ".pages": "a Pages file. Export it as DOCX",
    ".xls": "an old Excel file. Save it as XLSX",
    ".ods": "an OpenDocument spreadsheet (ODS). Save it as XLSX",
    ".ppt": "a PowerPoint file. Export it as PDF",
    ".pptx": "a PowerPoint file. Export it as PDF",
    ".epub": "an EPUB book. Convert it to DOCX, with pandoc or Calibre",
    ".msg": "an Outlook message. Save it as EML",
}
_MEDIA_TYPES = {
    b"opendocument.text": ".odt",
    b"opendocument.spreadsheet": ".ods",
    b"application/epub+zip": ".epub",
}


def read_bytes(data: bytes, source: str) -> tuple[list[Block] | str, list[str]]:
    """The blocks, or else the text of a plain or Markdown file; and warnings."""
    suffix = PurePath(source).suffix.lower()
    if data[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from onlyif.documents.pdf.reading import pdf_blocks  # PDFium is slow to load

        return pdf_blocks(data, source)
    is_archive = data.startswith(b"PK\x03\x04")
    inside = [named for kind, named in _MEDIA_TYPES.items() if is_archive and kind in data[:120]]
    unread = ".rtf" if data.startswith(b"{\\rtf") else next(iter(inside), suffix)
    if unread in UNREAD and not (is_archive and suffix in (".doc", ".xls")):
        raise InputError(f"{source} is not read, as it is {UNREAD[unread]}.")
    if is_archive:
        return _office_blocks(data, source), []
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{source} is encrypted, or in an old Office format. Save it as plain DOCX, XLSX or PDF."
        )
    if suffix in (".pdf", ".docx", ".xlsx"):
        raise InputError(
            f"{source} is not a {suffix[1:].upper()} file. Give it its real extension, or save it again."
        )
    if suffix in _MAIL:
        return _mail_blocks(data, source)
    text = decode(data, source)
    limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
    if suffix in (".csv", ".tsv"):
        try:
            return csv_blocks(text), []
        except csv.Error as error:
            raise InputError(f"{source} is not sound CSV ({error}). Save it again.") from error
    is_html = suffix in _HTML or (suffix not in (".md", ".markdown") and looks_like_html(text))
    return html_blocks(text) if is_html else text, []


def _office_blocks(data: bytes, source: str) -> list[Block]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            is_workbook = "xl/workbook.xml" in archive.namelist()
        limits.check(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        return xlsx_blocks(data, source) if is_workbook else docx_blocks(data)
    except InputError:
        raise
    except Exception as error:  # zip, XML and package errors share no base class
        raise InputError(
            f"{source} is not a readable Word or Excel file: it is damaged, cut short or another "
            f"kind of archive. "
            "Save it again as DOCX or XLSX."
        ) from error


def _mail_blocks(data: bytes, source: str) -> tuple[list[Block], list[str]]:
    """The subject, the body, and each attachment under its name."""
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        body = message.get_body(("html", "plain"))
        text = "" if body is None else body.get_content()
        blocks, warnings = [loose_block("heading", str(message["subject"] or ""), -1)], list[str]()
        attached = [
            (part.get_filename(), part.get_payload(decode=True))
            for part in message.walk()
            if part is not body
        ]
    except Exception as error:  # the parser is lenient, but a header or a charset can still fail it
        raise InputError(
            f"{source} is not a readable email ({error}). Save it again, or print it to PDF."
        ) from error
    blocks += html_blocks(text) if body and body.get_content_subtype() == "html" else markdown_blocks(text)
    for name, content in attached:
        try:
            if name and isinstance(content, bytes) and PurePath(name).suffix.lower() in SUFFIXES - _MAIL:
                inner, own = read_bytes(content, f"{source}: {name}")
                blocks += [
                    loose_block("heading", name, 0),
                    *(markdown_blocks(inner) if isinstance(inner, str) else inner),
                ]
                warnings += own
            elif name:
                warnings.append(
                    f"{source} has an attachment that was not read: {name}. Save it as PDF, and pass it too."
                )
        except InputError as error:
            warnings.append(f"Skipped: {error}")
    return blocks, warnings
