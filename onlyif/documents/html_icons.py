"""What an icon says: its label, or else the tick or cross that its icon font draws."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from onlyif.documents.html_nodes import (
    FOR_SCREEN_READERS,
    ancestors,
    attribute,
    descendants,
    has_text,
    is_element,
    is_undisplayed,
    number_in,
    text_in,
)
from onlyif.documents.symbols import CROSS, EMPTY_BOX, TICK, TICKED_BOX, UNLABELLED_ICON, as_label, from_font

LONGEST_LABEL_BESIDE_WORDS = 4
_ICON_CLASS = re.compile(r"icon|\b(?:fa|bi|mdi|lucide|feather)-|material-symbols|\b(?:tick|check|cross)")
_NAMED_BY_ITS_TEXT = re.compile(r"material-(?:icons|symbols)")
# The names in Font Awesome, Bootstrap, Material, Lucide and their like.
_GLYPH = re.compile(
    r"(?:(?:fa|bi|mdi|lucide|feather|\w*icons?)[-_]+)?(?:circle-|square-)?"
    r"(?:(?P<tick>check2?|checkmark|tick|done|ok)|x|xmark|times|cross|close|remove|cancel|clear|ban)"
    r"(?:[-_](?:circle|square|lg|fill|outline|o|mark))*"
)
_LOOKS = ("src", "class", "d", "points", "href", "xlink:href")
_TOOLTIP = re.compile(r"info|question|help|tooltip|popover")


def is_icon(node: Any) -> bool:
    if node.name in ("img", "svg") or _is_check_box(node):
        return True
    classes = attribute(node, "class")
    if _NAMED_BY_ITS_TEXT.search(classes):
        return len(_shown_words(node).split()) <= 1
    may_be_one = (
        attribute(node, "role") == "img"
        or node.name.endswith("-icon")
        or (node.name == "i" and classes)
        or (node.name == "span" and _ICON_CLASS.search(classes))
    )
    return bool(may_be_one) and not _shown_words(node)


class Icons:
    def __init__(self, elements: Sequence[Any], drawn: Mapping[int, str]) -> None:
        """`drawn` holds the CSS that draws something in an element, by the element's id."""
        self._by_id = {each.attrs["id"]: each for each in elements if each.attrs.get("id")}
        self._drawn = drawn

    def label_in(self, cell: Any) -> str:
        return next(filter(None, map(self._label, _parts_of(cell))), "")

    def in_place_of_words(self, cell: Any) -> str:
        """What a cell with no words shows. It is empty only if the cell is."""
        inside = _parts_of(cell)
        icons = [each for each in inside if is_icon(each) or id(each) in self._drawn]
        icons = [each for each in icons if min(number_in(each, side, 9) for side in ("width", "height")) > 1]
        boxes = [_box(each) for each in icons if _is_check_box(each)]
        signs = [_sign(each) for each in (*icons, cell)]
        muted = [text_in(each) for each in inside if _is_muted_text(each) and not is_icon(each)]
        titles = [as_label(each.attrs.get("title")) for each in inside]
        words = next(filter(None, [*boxes, self.label_in(cell), *muted, *titles, *signs]), "")
        return from_font(words, None) or (UNLABELLED_ICON if icons else "")

    def beside_words(self, icon: Any, *, in_entry: bool) -> str:
        """Most are decoration. In a cell or a list's entry, one may say that the words do not apply."""
        around = [icon, *ancestors(icon, 2)]
        if is_undisplayed(icon) or any(each.name in ("a", "button") for each in around):
            return ""
        if _is_check_box(icon):
            return _box(icon) if "disabled" in icon.attrs else ""
        label = next(filter(None, map(self._label, _with_its_label(icon))), "")
        if not label and _sign(icon):  # the title of any other icon is a tooltip
            label = as_label(icon.attrs.get("title"))
        if label and not any(character.isalnum() for character in label):  # an emoji, or a sign such as ≥
            return label
        names = " ".join(attribute(icon, key) for key in ("class", "src", "data-toggle", "data-bs-toggle"))
        is_short = len(label.split()) <= LONGEST_LABEL_BESIDE_WORDS
        if label and in_entry and is_short and not _TOOLTIP.search(names):
            holder = next((each for each in around[1:] if _shown_words(each)), icon)
            return "" if label.lower() == _shown_words(holder).lower() else label
        return _sign(icon)

    def unread_entries(self, listing: Any) -> set[int]:
        """The ids of a list's entries that have an icon which is not read, and which is no common bullet."""
        looks = {id(entry): self._look(entry) for entry in listing.children if entry.name == "li"}
        is_mixed = len(set(looks.values())) > 1
        return {entry for entry, look in looks.items() if look and (is_mixed or _names_a_cross(look))}

    def _look(self, entry: Any) -> str:
        """What tells one unread icon at the head of an entry from another."""
        if _sign(entry) == CROSS:  # for a style sheet that is not at hand
            return attribute(entry, "class")
        for node in descendants(entry):
            if node.name in ("a", "button") or (node.name == "#text" and node.data.strip()):
                break
            if is_element(node) and is_icon(node) and not is_undisplayed(node):
                if _is_check_box(node) or self.beside_words(node, in_entry=True):
                    break
                parts = filter(is_element, (node, *descendants(node)))
                return " ".join(attribute(part, key) for part in parts for key in _LOOKS)
        return self._drawn.get(id(entry), "")

    def _label(self, node: Any) -> str:
        if FOR_SCREEN_READERS.search(attribute(node, "class")) or node.name == "title":
            return text_in(node)
        names = (node.attrs.get("aria-labelledby") or "").split()
        named = " ".join(text_in(self._by_id[name]) for name in names if name in self._by_id)
        return as_label(named or node.attrs.get("aria-label") or node.attrs.get("alt"))


def _with_its_label(icon: Any) -> Iterator[Any]:
    """The icon, its parts, a wrapper that holds nothing else, and a neighbour meant for screen readers."""
    yield from filter(is_element, (icon, *descendants(icon)))
    siblings = [each for each in icon.parent.children if is_element(each) or has_text(each)]
    if len(siblings) == 1:
        yield icon.parent
    place = siblings.index(icon)
    for each in siblings[max(place - 1, 0) : place + 2]:
        if FOR_SCREEN_READERS.search(attribute(each, "class")):
            yield each


def _sign(icon: Any) -> str:
    names = [*attribute(icon, "class").split(), attribute(icon, "data-icon"), attribute(icon, "name")]
    if _NAMED_BY_ITS_TEXT.search(attribute(icon, "class")) or icon.name.endswith("-icon"):
        names.append(text_in(icon))
    for part in descendants(icon) if icon.name == "svg" else ():
        names.append((attribute(part, "href") or attribute(part, "xlink:href")).rpartition("#")[2])
    # Alone, these two name a layout's classes more often than a cross.
    glyphs = (_GLYPH.fullmatch(name) for name in names if name not in ("clear", "x") or has_text(icon))
    glyph = next(filter(None, glyphs), None)
    if glyph is None:
        return ""
    return TICK if glyph["tick"] else CROSS


def _names_a_cross(look: str) -> bool:
    """A file's name, such as "red-cross.png", is too weak to read as a cross, but enough for a doubt."""
    glyphs = (_GLYPH.fullmatch(name) for name in re.split(r"[\W_]+", look) if len(name) > 1)
    return any(glyph and not glyph["tick"] for glyph in glyphs)


def _is_check_box(node: Any) -> bool:
    return node.name == "input" and attribute(node, "type") in ("checkbox", "radio")


def _box(node: Any) -> str:
    return TICKED_BOX if "checked" in node.attrs else EMPTY_BOX


def _is_muted_text(node: Any) -> bool:
    """It shows, though a screen reader passes over it."""
    return attribute(node, "aria-hidden") == "true" or node.name in ("button", "label")


def _parts_of(cell: Any) -> list[Any]:
    elements = filter(is_element, (cell, *descendants(cell)))
    return [each for each in elements if not _is_out_of_sight(each, cell)]


def _is_out_of_sight(node: Any, cell: Any) -> bool:
    while node is not cell:
        if is_undisplayed(node) or node.name in ("del", "s", "strike", "template"):
            return True
        node = node.parent
    return False


def _shown_in(node: Any) -> Iterator[Any]:
    stack = list(reversed(node.children or ()))
    while stack:
        each = stack.pop()
        if each.name != "svg" and not FOR_SCREEN_READERS.search(attribute(each, "class")):
            yield each
            stack += reversed(each.children or ())


def _shown_words(node: Any) -> str:
    return " ".join("".join(each.data for each in _shown_in(node) if each.name == "#text").split())
