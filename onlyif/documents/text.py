"""A document that is already text, as units."""

from typing import Literal

from onlyif.documents import limits
from onlyif.documents.blocks import skipped_in, to_units
from onlyif.documents.doubts import with_unread
from onlyif.documents.html import html_blocks, looks_like_html
from onlyif.documents.markdown import markdown_blocks
from onlyif.documents.notes import with_notes
from onlyif.documents.units import Unit
from onlyif.lru_cache import LruCache

Format = Literal["text", "markdown", "html"]

_read: LruCache[tuple[object, ...], tuple[list[Unit], list[str]]] = LruCache(8)


def read_text(text: str, source: str, title: str | None = None, format: Format | None = None) -> list[Unit]:
    return read_with_warnings(text, source, title, format)[0]


def read_with_warnings(
    text: str, source: str, title: str | None, format: Format | None
) -> tuple[list[Unit], list[str]]:
    """Threads that want the same text share one reading of it, so the units must not be changed."""

    def read() -> tuple[list[Unit], list[str]]:
        is_html = format == "html" or (format is None and looks_like_html(text))
        blocks = list((html_blocks if is_html else markdown_blocks)(text))
        shown = with_notes(each for each in blocks if not each.is_skipped)
        return with_unread(to_units(shown, text, source, title), blocks), skipped_in(blocks, source)

    limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
    return _read.get((text, source, title, format), read)
