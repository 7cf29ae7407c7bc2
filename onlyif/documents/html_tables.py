"""The rows and cells of a table on a page."""

from collections.abc import Iterator
from typing import Any

from onlyif.documents.html_nodes import attribute, descendants, is_element, tag_of


def rows_of(table: Any) -> list[Any]:
    """Without those of a table in one of its cells."""
    return list(_nearest(table, ("tr",)))


def cells_of(row: Any) -> list[Any]:
    return list(_nearest(row, ("td", "th")))


def holds_data(table: Any) -> bool:
    """Old pages and emails lay themselves out with tables."""
    rows = [cells_of(row) for row in rows_of(table)]
    if attribute(table, "role") == "presentation" or max(map(len, rows), default=0) < 2:
        return False
    inside = {tag_of(each) for each in descendants(table)}
    has_header = any(tag_of(cell) == "th" for cell in rows[0])
    return not inside & {"h1", "h2"} and (has_header or "table" not in inside)


def _nearest(node: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    stack = list(reversed(node.children))
    while stack:
        each = stack.pop()
        if tag_of(each) in tags:
            yield each
        elif is_element(each) and tag_of(each) != "table":
            stack += reversed(each.children or ())
