"""Small questions about the elements of a parsed page."""

import re
from collections.abc import Iterator
from typing import Any

from onlyif.documents.markers import counter

_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_ROLES = {
    **dict.fromkeys(("table", "grid", "treegrid"), "table"),
    **dict.fromkeys(("cell", "gridcell", "rowheader"), "td"),
    "row": "tr",
    "columnheader": "th",
}
_HIDING_CLASS = re.compile(r"(?:^| )(?:hidden|d-none)(?: |$)")
_SHOWN_ON_WIDE_SCREENS = re.compile(
    r"(?:^| )(?:d-(?:sm|md|lg|x+l)-|(?:sm|md|lg|2?xl):)(?:block|flex|grid|inline|table)"
)
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])"
)
FOR_SCREEN_READERS = re.compile(r"visually-?hidden|sr-only|screen-reader-(?:text|only)|show-for-sr")


def descendants(node: Any) -> Iterator[Any]:
    stack = list(reversed(node.children or ()))
    while stack:
        yield (each := stack.pop())
        stack += reversed(each.children or ())


def is_element(node: Any) -> bool:
    return node.name[0] not in "#!"


def text_in(node: Any) -> str:
    texts = (each.data for each in (node, *descendants(node)) if each.name == "#text")
    return " ".join("".join(texts).split())


def has_text(node: Any) -> bool:
    if node.name == "#text":
        return bool(node.data.strip())
    return any(each.name == "#text" and each.data.strip() for each in descendants(node))


def attribute(node: Any, name: str) -> str:
    """In lower case, and empty if the node lacks it."""
    return str((node.attrs or {}).get(name) or "").lower() if is_element(node) else ""


def number_in(node: Any, name: str, default: int) -> int:
    found = re.match(r"\s*-?[0-9]{1,6}", attribute(node, name) or attribute(node, f"aria-{name}"))
    return int(found[0]) if found else default


def item_labels(numbered: Any) -> dict[int, str]:
    """The number that each item of an `ol` shows, by the item's id."""
    items = [each for each in numbered.children if each.name == "li"]
    step = -1 if "reversed" in numbered.attrs else 1
    number = number_in(numbered, "start", len(items) if step < 0 else 1) - step
    labels = {}
    for item in items:
        number = number_in(item, "value", number + step)
        labels[id(item)] = f"{counter(number, _LIST_STYLES.get(numbered.attrs.get('type'), ''))}."
    return labels


def tag_of(node: Any) -> str:
    """The tag that it acts as, since tables and headings are also built of `div`s with roles."""
    role = attribute(node, "role")
    if role == "heading":
        return f"h{min(max(number_in(node, 'level', 2), 1), 6)}"
    return _ROLES.get(role, node.name) if node.name not in ("td", "th") else str(node.name)


def is_undisplayed(node: Any) -> bool:
    classes = attribute(node, "class")
    return bool(
        ("hidden" in node.attrs and attribute(node, "hidden") != "until-found")
        or _HIDING_STYLE.search(attribute(node, "style"))
        or (_HIDING_CLASS.search(classes) and not _SHOWN_ON_WIDE_SCREENS.search(classes))
    )


def is_hidden(node: Any) -> bool:
    return is_undisplayed(node) or attribute(node, "aria-hidden") == "true"


def ancestors(node: Any, levels: int) -> Iterator[Any]:
    while levels and (node := node.parent) is not None and is_element(node):
        levels -= 1
        yield node
