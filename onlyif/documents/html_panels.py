"""Accordions and tabs: which hidden parts of a page open on a click, and what their buttons call them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from onlyif.documents.blocks import SHORTEST_RULE
from onlyif.documents.html_nodes import (
    ancestors,
    attribute,
    descendants,
    is_element,
    is_hidden,
    is_undisplayed,
    tag_of,
    text_in,
)

LONGEST_TITLE = 25
_WIDGET = re.compile(r"accordion|collaps|tab-?pane|faq|expand|toggle|disclosure")
_BODY = re.compile(r"body|content|answer|pane\b|collapse\b")
_HANDLE = re.compile(r"(?:accordion|collaps|faq|toggle)\S*(?:title|head|trigger|question|button|btn|toggle)")
_OPENS = re.compile(r"accordion|collaps|toggle|expand|\btab(?:s|-?links?|-?button|-?btn)?\b")
_ON_CLICK = ("onclick", "@click", "x-on:click", "data-toggle", "data-bs-toggle")
_HEADING = re.compile(r"h[1-6]|dt|summary")
_VERB = r"(?:show|hide|read|see|view|learn|open|close|expand|collapse|toggle|click)\b"
_BARE_PROMPT = re.compile(rf"(?i)(?:{_VERB})?(?:\W*\b(?:more|less|all|here|details?|info\w*|answer))*\W*")


class Panels:
    def __init__(self, elements: Sequence[Any]) -> None:
        self._order = {id(each): number for number, each in enumerate(elements)}
        self._next: dict[int, Any] = {}
        self._previous: dict[int, Any] = {}
        self._worded: dict[int, list[Any]] = {}
        for parent in reversed(elements):  # children first, so that each is looked at once
            worded = [each for each in parent.children or () if self._holds_words(each)]
            self._worded[id(parent)] = worded
            for first, second in pairwise(worded):
                self._next[id(first)], self._previous[id(second)] = second, first
        self._openers: dict[int, Any] = {}
        for opener, panel in _named_pairs(elements):
            if not is_undisplayed(opener):
                self._openers.setdefault(id(panel), opener)
        self._pair_tabs_in_order(elements)
        self._pair_neighbours(elements)
        self._titles = {
            id(panel): opener
            for panel in elements
            if (opener := self._openers.get(id(panel))) and self._is_title(opener, panel)
        }
        self._title_ids = {id(each) for each in self._titles.values()}

    def title_of(self, panel: Any) -> Any:
        """The button or tab that names it, if one does."""
        return self._titles.get(id(panel))

    def is_title(self, node: Any) -> bool:
        return id(node) in self._title_ids

    def opens_on_a_click(self, node: Any) -> bool:
        if id(node) in self._openers or _is_marked_as_panel(node):
            return True
        around = [attribute(each, "class") for each in ancestors(node, 3)]
        if self._is_all_of_a_section(node):
            return any(_WIDGET.search(classes) for classes in around)
        has_neighbours = id(node) in self._previous or id(node) in self._next
        if id(node.parent) in self._openers:
            return not has_neighbours
        # Among the open words of a panel, something hidden is really hidden.
        return bool(around and _WIDGET.search(around[0])) and not (has_neighbours and _BODY.search(around[0]))

    def may_open(self, node: Any) -> bool:
        """Whether a script, which cannot be seen, may well show this hidden text."""
        if not is_hidden(node) or len(text_in(node).split()) < SHORTEST_RULE:
            return False
        before = self._previous.get(id(node))
        opener = self._openers.get(id(before))
        shares_a_button = (
            opener is not None and opener.parent is node.parent and id(opener) not in self._previous
        )
        return self._is_all_of_a_section(node) or (shares_a_button and is_hidden(before))

    def _is_all_of_a_section(self, node: Any) -> bool:
        before, after = self._previous.get(id(node)), self._next.get(id(node))
        return before is not None and _is_heading(before) and (after is None or _is_heading(after))

    def _pair_tabs_in_order(self, elements: Sequence[Any]) -> None:
        paired = {id(each) for each in self._openers.values()}
        tabs = [each for each in elements if attribute(each, "role") == "tab" and id(each) not in paired]
        panels = [each for each in elements if attribute(each, "role") == "tabpanel"]
        panels = [each for each in panels if id(each) not in self._openers]
        if len(tabs) == len(panels):
            self._openers.update(zip(map(id, panels), tabs, strict=True))

    def _pair_neighbours(self, elements: Sequence[Any]) -> None:
        """A button that names no panel opens what comes straight after it."""
        paired = {id(each) for each in self._openers.values()}
        for opener in elements:
            is_taken = id(opener) in paired or id(opener) in self._openers  # some panels say `aria-expanded`
            if is_taken or not _is_clickable(opener) or is_undisplayed(opener):
                continue
            panel = self._after(opener)
            if panel is None or _is_clickable(panel) or attribute(panel, "role") in ("alert", "status"):
                continue
            if is_hidden(panel) or _is_marked_as_panel(panel) or _says_it_opens(opener):
                self._openers.setdefault(id(panel), opener)

    def _after(self, opener: Any) -> Any:
        """Through the heading or the bar that holds it."""
        for node in (opener, *ancestors(opener, 3)):
            if node is not opener and not _is_heading(node) and (_has_own_text(node) or not _is_short(node)):
                return None
            following = self._next.get(id(node))
            if following is not None:
                return self._closed_part(following) if is_element(following) else None
        return None

    def _closed_part(self, wrapper: Any) -> Any:
        """What is hidden within wrappers that hold nothing else. Failing that, the outermost."""
        node = wrapper
        while not is_hidden(node):
            inside = self._worded[id(node)]
            if len(inside) != 1 or not is_element(inside[0]):
                return wrapper
            node = inside[0]
        return node

    def _holds_words(self, node: Any) -> bool:
        """A button counts though it shows only an icon."""
        if node.name == "#text":
            return bool(node.data.strip())
        is_prose = node.name not in ("script", "style")
        return node.name == "button" or (is_prose and bool(self._worded.get(id(node))))

    def _is_title(self, opener: Any, panel: Any) -> bool:
        """A heading is one already, a link in a sentence belongs to it, and "Read more" names nothing."""
        if any(_is_heading(each) for each in (opener, *ancestors(opener, 3))) or _has_own_text(opener.parent):
            return False
        if self._order[id(opener)] >= self._order[id(panel)] or panel.name in ("span", "li", "tr", "tbody"):
            return False
        words = text_in(opener)
        is_prose = opener.name != "button" and (words.endswith((".", ":")) or not _is_one_line(opener))
        is_closable = is_hidden(panel) or _is_marked_as_panel(panel) or _says_it_opens(opener)
        lead_in = self._previous.get(id(opener)) or self._previous.get(id(opener.parent))
        if lead_in and text_in(lead_in).endswith(":") and re.match(_VERB, words.lower()):
            return False  # "Show the conditions" must not part them from their lead-in
        return is_closable and not is_prose and not _BARE_PROMPT.fullmatch(words)


def _named_pairs(elements: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Each opener with a panel that it names by id, or that names it."""
    by_id = {each.attrs["id"]: each for each in reversed(elements) if each.attrs.get("id")}
    for each in elements:
        label = by_id.get(each.attrs.get("aria-labelledby"))
        if label is not None and _says_it_opens(label):
            yield label, each
        for key, value in each.attrs.items():
            for name in _ids_in(key, value or ""):
                panel = by_id.get(name)
                is_mere_link = key == "href" and not _says_it_opens(each)
                if panel is not None and panel is not each and (is_hidden(panel) or not is_mere_link):
                    yield each, panel


def _ids_in(key: str, value: str) -> list[str]:
    if key in ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-toggle"):
        return [name.lstrip("#") for name in value.split()]
    if key == "onclick":
        return re.findall(r"""['"]#?([\w-]+)['"]""", value)
    is_reference = key == "href" or (key.startswith("data-") and not key.endswith("parent"))
    return [value[1:]] if is_reference and value.startswith("#") else []


def _is_clickable(node: Any) -> bool:
    if node.name == "button":
        return attribute(node, "type") not in ("submit", "reset")
    if node.name == "label":  # of a check box that works the panel, by CSS alone
        return any(_WIDGET.search(attribute(each, "class")) for each in (node, *ancestors(node, 2)))
    target = attribute(node, "href")
    return bool(
        attribute(node, "role") in ("button", "tab")
        or any(key in node.attrs for key in ("aria-expanded", *_ON_CLICK))
        or target == "#"
        or target.startswith("javascript:")
        or _HANDLE.search(attribute(node, "class"))
    )


def _says_it_opens(node: Any) -> bool:
    if "aria-haspopup" in node.attrs:  # a menu
        return False
    kinds = " ".join(attribute(node, key) for key in ("role", "data-toggle", "data-bs-toggle"))
    if "aria-expanded" in node.attrs or re.search(r"\b(?:tab|pill|collapse)\b", kinds):
        return True
    return _is_clickable(node) and (node.name == "label" or bool(_OPENS.search(attribute(node, "class"))))


def _is_marked_as_panel(node: Any) -> bool:
    return (
        attribute(node, "role") in ("tabpanel", "region")
        or attribute(node, "data-state") in ("closed", "inactive")
        or bool(_WIDGET.search(attribute(node, "class")))
    )


def _is_heading(node: Any) -> bool:
    return bool(_HEADING.fullmatch(tag_of(node)))


def _has_own_text(node: Any) -> bool:
    return any(each.name == "#text" and each.data.strip() for each in node.children)


def _is_one_line(node: Any) -> bool:
    return _is_short(node) and not any(each.name in ("li", "table") for each in descendants(node))


def _is_short(node: Any) -> bool:
    return len(text_in(node).split()) <= LONGEST_TITLE
