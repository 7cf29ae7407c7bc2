"""Opens files and folders."""

import hashlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from onlyif.documents import limits
from onlyif.documents.blocks import extract, skipped_in, to_units
from onlyif.documents.doubts import with_unread
from onlyif.documents.formats import SHEETS, SUFFIXES, UNREAD, read_bytes
from onlyif.documents.notes import with_notes
from onlyif.documents.text import read_text
from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache

PASSED_OVER = (
    "Passed over: {}. In a folder, a CSV or Excel file is read only if you name it too, "
    "since it may list people."
)


@dataclass
class Loaded:
    source: str
    text: str
    units: list[Unit]
    digest: str
    """Of the file's bytes."""
    warnings: list[str] = field(default_factory=list)
    is_extracted: bool = False
    """The text was drawn out of another format, so its structure is only in `units`."""


_read: LruCache[tuple[str, str], Loaded] = LruCache(8)


def read_file(path: Path) -> Loaded:
    """Threads that want the same file share one reading of it."""
    source = _source(path)
    data = _bytes(path, source)
    digest = hashlib.sha256(data).hexdigest()
    loaded = _read.get((source, digest), lambda: _loaded(data, source, digest))
    if not loaded.units:
        raise InputError(f"{source} has no text to read. If scripts draw the page, print it to PDF.")
    return loaded


def _loaded(data: bytes, source: str, digest: str) -> Loaded:
    content, warnings = read_bytes(data, source)
    if isinstance(content, str):
        return Loaded(source, content, read_text(content, source, format="markdown"), digest)
    text, blocks = extract(with_notes(each for each in content if not each.is_skipped))
    limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
    units = with_unread(to_units(blocks, text, source), content)
    return Loaded(source, text, units, digest, warnings + skipped_in(content, source), is_extracted=True)


def read_folder(
    folder: Path, leave_out: Collection[Path] = (), named: Collection[Path] = ()
) -> tuple[list[Loaded], list[str]]:
    """The readable files, and warnings of the others. A sheet may list people, so it must be `named`."""
    loaded: list[Loaded] = []
    sheets: list[str] = []
    warnings: list[str] = []
    has_named_sheet = False
    for number, path in enumerate(_documents_in(folder, warnings), 1):
        limits.check(number, limits.MAX_FILES, "documents", str(folder))
        real = Path(os.path.realpath(path))
        if real in leave_out:
            continue
        if path.suffix.lower() not in SHEETS:
            try:
                loaded.append(read_file(path))
            except InputError as error:
                warnings.append(f"Skipped: {error}")
        elif real in named:
            has_named_sheet = True
        else:
            sheets.append(_source(path))
    if sheets:
        warnings.insert(0, PASSED_OVER.format(", ".join(sheets)))
    if not (loaded or has_named_sheet):
        cause = f" {warnings[0]}" if warnings else ""
        raise InputError(f"{folder} holds no readable document.{cause}")
    return loaded, warnings


def _source(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def _documents_in(folder: Path, warnings: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        warnings.append(f"Skipped: {error.filename} cannot be opened ({error.strerror}).")

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        # A browser saves a page's scripts and frames in "<page>_files".
        saved_pages = {f"{Path(name).stem}_files" for name in names}
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in saved_pages)
        for name in sorted(names):
            if not name.startswith((".", "~$")) and Path(name).suffix.lower() in SUFFIXES | UNREAD.keys():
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
