"""Which parts of a page a person reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from typing import Any

from justhtml import SelectorError

_NO_PROSE = {"script", "style", "title", "template", "noscript", "svg", "iframe", "nav", "select", "textarea"}
_STRUCK = {"del", "s", "strike"}
_FURNITURE = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|message|popup)|consent[-_]?(?:banner|manager)|breadcrumb"
    r"|skip[-_]?link|visually-?hidden|sr-only|footnote-back|(?:^| )(?:navbar|nav|menu|cookies?)(?: |$)"
)
_HIDING_CLASS = re.compile(r"(?:^| )(?:hidden|d-none)(?: |$)")
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])"
)
_STRIKING_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_RAISING_STYLE = re.compile(r"vertical-align\s*:\s*super")
_PANEL = re.compile(r"accordion|collaps|tab-?pane|faq|expand|toggle")


class Sight(IntEnum):
    SEEN = 0
    SKIPPED = 1
    """Left out, with a warning if it holds a sentence."""
    IGNORED = 2


def descendants(node: Any) -> Iterator[Any]:
    stack = list(reversed(node.children or ()))
    while stack:
        yield (each := stack.pop())
        stack += reversed(each.children or ())


def _text_in(node: Any) -> str:
    return "".join(each.data for each in descendants(node) if each.name == "#text")


class Sighting:
    def __init__(self, page: Any) -> None:
        elements = [each for each in descendants(page.root) if each.name[0] not in "#!"]
        sheet = re.sub(
            r"(?s)/\*.*?\*/", "", " ".join(_text_in(each) for each in elements if each.name == "style")
        )
        rules = [rule.rpartition("{")[::2] for rule in sheet.split("}")]

        def styled(style: re.Pattern[str]) -> set[int]:
            found = [each for each in elements if style.search((each.attrs.get("style") or "").lower())]
            for selector in (selector for selector, body in rules if style.search(body.lower())):
                with suppress(SelectorError):  # such as :hover, which a still page does not show
                    found += page.query(selector.rpartition("{")[2].strip())
            return set(map(id, found))

        self._struck, self._raised = styled(_STRIKING_STYLE), styled(_RAISING_STYLE)
        opens = ("aria-controls", "data-target", "data-bs-target")
        self._opened = {
            name.lstrip("#")
            for each in elements
            for key in opens
            for name in (each.attrs.get(key) or "").split()
        }

    def is_raised(self, node: Any) -> bool:
        return node.name == "sup" or id(node) in self._raised or node.attrs.get("role") == "doc-noteref"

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
            links = sum(len(_text_in(each).split()) for each in descendants(node) if each.name == "a")
            return Sight.SKIPPED if 2 * links >= len(_text_in(node).split()) else Sight.SEEN
        is_hidden = (
            given.get("hidden", "until-found") != "until-found"
            or given.get("aria-hidden") == "true"
            or _HIDING_STYLE.search(given.get("style", ""))
            or _HIDING_CLASS.search(names)
        )
        is_apart = tag in ("dialog", "label") or role in ("dialog", "alertdialog")
        is_apart |= (tag in ("header", "footer") and not in_content) or (tag == "button" and not in_heading)
        return Sight.SKIPPED if is_apart or (is_hidden and not self._opens_on_a_click(node)) else Sight.SEEN

    def _opens_on_a_click(self, node: Any) -> bool:
        classes = " ".join((each.attrs or {}).get("class") or "" for each in (node, node.parent))
        is_panel = node.attrs.get("role") in ("tabpanel", "region") or bool(_PANEL.search(classes.lower()))
        return is_panel or node.attrs.get("id") in self._opened
