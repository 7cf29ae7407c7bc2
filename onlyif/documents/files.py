"""Opens files and folders."""

import hashlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from onlyif.documents import limits
from onlyif.documents.blocks import extract, skipped_in, to_units
from onlyif.documents.doubts import with_unread
from onlyif.documents.formats import SUFFIXES, UNREAD, read_bytes
from onlyif.documents.notes import with_notes
from onlyif.documents.text import read_text
from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache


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
    source = os.fsencode(path).decode(errors="replace")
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


def read_folder(folder: Path, leave_out: Collection[Path] = ()) -> tuple[list[Loaded], list[str]]:
    """The readable files, and a warning for each of the others."""
    loaded, warnings = [], list[str]()
    for number, path in enumerate(_documents_in(folder, warnings), 1):
        limits.check(number, limits.MAX_FILES, "documents", str(folder))
        try:
            loaded += [] if path.resolve() in leave_out else [read_file(path)]
        except InputError as error:
            warnings.append(f"Skipped: {error}")
    if not loaded:
        cause = f" {warnings[0]}" if warnings else ""
        raise InputError(f"{folder} holds no readable document.{cause}")
    return loaded, warnings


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
