"""Opens files and folders. What a file is comes from its content first, then its name."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from onlyif.core.errors import InputError
from onlyif.core.units import Unit
from onlyif.readers import limits
from onlyif.readers.blocks import extract, to_units
from onlyif.readers.decoding import decode
from onlyif.readers.docx import docx_blocks
from onlyif.readers.html import html_blocks, looks_like_html
from onlyif.readers.pdf import pdf_blocks
from onlyif.readers.text import read_text

HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
SUFFIXES = {".md", ".markdown", ".txt", ".text", ".pdf", ".docx", *HTML_SUFFIXES}
# Documents that a folder's owner would expect to be read, so skipping one earns a warning.
_UNSUPPORTED = {".doc", ".rtf", ".odt", ".pages", ".xls", ".xlsx", ".ppt", ".pptx", ".mht", ".mhtml", ".epub"}


@dataclass
class Loaded:
    source: str
    text: str
    units: list[Unit]
    warnings: list[str] = field(default_factory=list)
    extracted: bool = False
    """The text was drawn out of another format, so its structure is only in `units`."""


def read_file(path: Path) -> Loaded:
    source = os.fsencode(path).decode(errors="replace")
    data, suffix, warnings = _bytes(path, source), path.suffix.lower(), list[str]()
    if data[:1024].lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        blocks, warnings = pdf_blocks(data, source)
    elif data.startswith(b"PK\x03\x04"):
        blocks = docx_blocks(data, source)
    elif data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")) or suffix in _UNSUPPORTED:
        raise InputError(
            f"{source} is encrypted, or in a format that is not read. Save it as plain DOCX or PDF."
        )
    elif suffix in (".pdf", ".docx"):
        raise InputError(
            f"{source} is not a {suffix[1:].upper()} file. Give it its real extension, or save it again."
        )
    else:
        text = decode(data, source)
        if suffix not in HTML_SUFFIXES and (suffix in (".md", ".markdown") or not looks_like_html(text)):
            return _not_empty(Loaded(source, text, read_text(text, source, format="markdown")))
        limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
        blocks = html_blocks(text, source)
    text, blocks = extract(blocks)
    limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
    return _not_empty(Loaded(source, text, to_units(blocks, text, source), warnings, extracted=True))


def read_folder(folder: Path) -> tuple[list[Loaded], list[str]]:
    """The readable files, and a warning for each of the others."""
    loaded, warnings = [], list[str]()
    for number, path in enumerate(_documents_in(folder, warnings), 1):
        limits.check(number, limits.MAX_FILES, "documents", str(folder))
        try:
            loaded.append(read_file(path))
        except InputError as error:
            warnings.append(f"Skipped: {error}")
    if not loaded:
        cause = f" {warnings[0]}" if warnings else ""
        raise InputError(f"{folder} holds no readable text, Markdown, HTML, PDF or DOCX file.{cause}")
    return loaded, warnings


def _documents_in(folder: Path, warnings: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        warnings.append(f"Skipped: {error.filename} cannot be opened ({error.strerror}).")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        # A browser saves a page's scripts and frames in "<page>_files".
        saved_pages = {f"{Path(name).stem}_files" for name in names}
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in saved_pages)
        for name in sorted(names):
            if not name.startswith((".", "~$")) and Path(name).suffix.lower() in SUFFIXES | _UNSUPPORTED:
                yield Path(parent, name)


def _bytes(path: Path, source: str) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.MAX_FILE_BYTES, "bytes", source)
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)  # a pipe has no size
    except FileNotFoundError as error:
        raise InputError(f"{source} does not exist. Check the path.") from error
    except OSError as error:
        raise InputError(
            f"{source} cannot be opened ({error.strerror}). Check its path and permissions."
        ) from error
    limits.check(len(data), limits.MAX_FILE_BYTES, "bytes", source)
    if not data.strip():
        raise InputError(f"{source} is empty. Pass a document with text in it.")
    return data


def _not_empty(loaded: Loaded) -> Loaded:
    if not loaded.units:
        raise InputError(f"{loaded.source} has no text to read. If scripts draw the page, print it to PDF.")
    return loaded
