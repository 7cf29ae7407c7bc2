"""Which parts of a page a person reads."""

import re
from contextlib import suppress
from enum import IntEnum
from typing import Any

from justhtml import SelectorError

from onlyif.documents.html_icons import Icons
from onlyif.documents.html_nodes import (
    FOR_SCREEN_READERS,
    attribute,
    descendants,
    is_element,
    is_hidden,
    is_undisplayed,
    tag_of,
    text_in,
)
from onlyif.documents.html_panels import Panels

_NO_PROSE = {"script", "style", "title", "template", "noscript", "svg", "iframe", "nav", "select", "textarea"}
_STRUCK = {"del", "s", "strike"}
_FURNITURE = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|message|popup)|consent[-_]?(?:banner|manager)|breadcrumb"
    r"|skip[-_]?link|footnote-back|(?:^| )(?:navbar|nav|menu|cookies?)(?: |$)|" + FOR_SCREEN_READERS.pattern
)
_STRIKING_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_RAISING_STYLE = re.compile(r"vertical-align\s*:\s*super")
_DRAWING_STYLE = re.compile(
    r"""(?<![\w-])content\s*:\s*["'][^"'\s]|(?:background|mask)[\w-]*\s*:[^;]*url\("""
)
_PSEUDO_ELEMENT = re.compile(r"::?(?:before|after)")


class Sight(IntEnum):
    SEEN = 0
    SKIPPED = 1
    """Left out, with a warning if it holds a sentence."""
    IGNORED = 2


class Sighting:
    def __init__(self, page: Any) -> None:
        elements = [each for each in descendants(page.root) if is_element(each)]
        sheet = re.sub(
            r"(?s)/\*.*?\*/", "", " ".join(text_in(each) for each in elements if each.name == "style")
        )
        rules = [rule.rpartition("{")[::2] for rule in sheet.split("}")]

        def styled(style: re.Pattern[str]) -> dict[int, str]:
            """By each element's id, the declarations of that kind that apply to it."""
            own = ((each, attribute(each, "style")) for each in elements)
            found = {id(each): body for each, body in own if style.search(body)}
            for head, body in rules:
                if not style.search(body.lower()):
                    continue
                selector = head.rpartition("{")[2].strip()
                if style is _DRAWING_STYLE:
                    selector = _PSEUDO_ELEMENT.sub("", selector)
                with suppress(SelectorError):  # such as :hover, which a still page does not show
                    for each in page.query(selector):
                        found[id(each)] = found.get(id(each), "") + body
            return found

        self._struck, self._raised = styled(_STRIKING_STYLE), styled(_RAISING_STYLE)
        self.icons, self.panels = Icons(elements, styled(_DRAWING_STYLE)), Panels(elements)

    def is_raised(self, node: Any) -> bool:
        return node.name == "sup" or id(node) in self._raised or node.attrs.get("role") == "doc-noteref"

    def is_hidden_row(self, row: Any) -> bool:
        own = [each for each in (row, row.parent) if tag_of(each) != "table"]
        return any(is_undisplayed(each) and not self.panels.opens_on_a_click(each) for each in own)

    def of(self, node: Any, *, in_content: bool, in_heading: bool) -> Sight:
        tag, given = node.name, {name: (value or "").lower() for name, value in node.attrs.items()}
        if tag in ("html", "body", "main"):
            return Sight.SEEN
        names = " ".join(given.get(name, "") for name in ("class", "id")[: 2 - in_content])
        role = given.get("role")
        if tag in _NO_PROSE | _STRUCK or id(node) in self._struck or _FURNITURE.search(names):
            return Sight.IGNORED
        if role in ("navigation", "search", "banner", "contentinfo", "doc-backlink"):
            return Sight.IGNORED
        if tag == "aside" or role == "complementary" or "sidebar" in names.split():
            links = sum(len(text_in(each).split()) for each in descendants(node) if each.name == "a")
            return Sight.SKIPPED if 2 * links >= len(text_in(node).split()) else Sight.SEEN
        is_apart = tag in ("dialog", "label") or role in ("dialog", "alertdialog")
        is_apart |= (tag in ("header", "footer") and not in_content) or (tag == "button" and not in_heading)
        is_closed = is_hidden(node) and not self.panels.opens_on_a_click(node)
        return Sight.SKIPPED if is_apart or is_closed else Sight.SEEN
