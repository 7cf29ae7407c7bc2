"""A document that is already text, as units."""

from typing import Literal

from onlyif.core.units import Unit
from onlyif.readers import limits
from onlyif.readers.blocks import to_units
from onlyif.readers.html import html_blocks, looks_like_html
from onlyif.readers.markdown import markdown_blocks

Format = Literal["text", "markdown", "html"]


def read_text(text: str, source: str, title: str | None = None, format: Format | None = None) -> list[Unit]:
    limits.check(len(text), limits.MAX_CHARACTERS, "characters", source)
    is_html = format == "html" or (format is None and looks_like_html(text))
    return to_units((html_blocks if is_html else markdown_blocks)(text, source), text, source, title)
