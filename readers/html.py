"""The main content of a page or fragment, however loose its markup."""

import html
import re
from dataclasses import dataclass
from html.parser import HTMLParser

from onlyif.readers import limits
from onlyif.readers.blocks import Block, Piece
from onlyif.readers.markers import MARKER

_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "iframe", "nav", "select", "del", "s"}
_UNSEEN |= {"dialog", "textarea", "label", "strike"}
_AROUND_CONTENT = {"header", "footer", "aside"}
_BREAKS = {
    "p",
    "div",
    "section",
    "article",
    "main",
    "blockquote",
    "pre",
    "dd",
    "dl",
    "details",
    "figure",
    "hr",
}
_BREAKS |= {"body", "caption", "figcaption", "address", "form", "fieldset", *_AROUND_CONTENT}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7, "summary": 7}
# An opening tag closes these, unless one of the second set comes first.
_IMPLIED_ENDS = {
    "li": ({"li"}, {"ul", "ol", "table"}),
    "tr": ({"tr"}, {"table"}),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"tr", "table"})),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, {"dl"})),
}
_FURNITURE = re.compile(
    r"cookie[-_]?(?:banner|consent|notice|bar|message|popup)|consent[-_]?(?:banner|manager)|breadcrumb"
    r"|skip[-_]?link|visually-?hidden|sr-only|(?:^| )(?:hidden|d-none|navbar|nav|menu|sidebar"
    r"|cookies?)(?: |$)"
)
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])"
)
_ROLES = {"navigation", "banner", "contentinfo", "search", "dialog", "alertdialog", "complementary"}


@dataclass
class _Open:
    tag: str
    hidden: bool = False
    main: bool = False
    lists: int = 0
    within: str = ""
    """The nearest item, row or heading."""
    children: int = 0


def looks_like_html(text: str) -> bool:
    opening = r"<(?:!doctype|\?xml|html|head|body|main|div|p|h[1-6]|ul|ol|li|table|tr|section|article|meta)\b"
    starts = re.match(rf"\ufeff?\s*(?:<!--.*?-->\s*)?{opening}", text, re.IGNORECASE | re.DOTALL)
    is_markdown = re.search(r"^(?:#{1,6}|[-*]) \w", text, re.MULTILINE) and "<html" not in text[:2000].lower()
    return bool(starts) and not is_markdown


def html_blocks(text: str, source: str, offset: int = 0) -> list[Block]:
    reader = _Reader(text, source, offset)
    try:
        reader.feed(text)
        reader.close()
    except AssertionError:  # the parser's way to refuse "<![": read that as text
        return html_blocks(text.replace("<![", "< ["), source, offset) if "<![" in text else []
    found = [(block, in_main) for block, in_main in reader.blocks if block.words.strip(" |")]
    return [_tidy(block) for block in [block for block, in_main in found if in_main] or [b for b, _ in found]]


def _tidy(block: Block) -> Block:
    if block.kind == "row" and len(block.cells) == 1:
        block.cells = _split_at_bars(block.cells[0])
    elif block.kind == "paragraph" and (marker := MARKER.match(block.cells[0][0].words.lstrip())):
        start, end, words = block.cells[0][0]  # a list typed into paragraphs
        skipped = len(words) - len(words.lstrip()) + marker.end()
        block.cells[0][0] = Piece(min(start + skipped, end) if words[skipped:] else end, end, words[skipped:])
        block.kind, block.depth, block.label = "item", 1, marker["label"] or ""
    return block


def _split_at_bars(pieces: list[Piece]) -> list[list[Piece]]:
    cells: list[list[Piece]] = [[]]
    for piece in pieces:
        start = piece.start
        for number, words in enumerate(piece.words.split("|")):
            cells += [[]] if number else []
            cells[-1].append(Piece(start, start + len(words), words) if "|" in piece.words else piece)
            start += len(words) + 1
    return cells


class _Reader(HTMLParser):
    def __init__(self, text: str, source: str, offset: int) -> None:
        super().__init__(convert_charrefs=False)
        self.blocks: list[tuple[Block, bool]] = []
        self._text, self._source, self._base = text, source, offset
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._open = [_Open("")]
        self._block: Block | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "br":
            self._line_break()
        if tag in _VOID:
            return
        self._close_implied(tag)
        above, attributes = self._open[-1], {name: (value or "").lower() for name, value in attrs}
        element = _Open(
            tag,
            hidden=above.hidden or self._hides(tag, attributes),
            main=above.main or tag == "main" or attributes.get("role") == "main",
            lists=above.lists + (tag in ("ul", "ol")),
            within=tag if tag in ("li", "tr", *_HEADINGS) else above.within,
        )
        self._open.append(element)
        limits.check(len(self._open), limits.MAX_TAG_DEPTH, "levels of nested tags", self._source)
        if not element.hidden:
            self._begin(tag, above, element)

    def _begin(self, tag: str, above: _Open, element: _Open) -> None:
        if tag == "tr":
            last = self.blocks[-1][0] if self.blocks else None
            table = next((each for each in reversed(self._open) if each.tag == "table"), None)
            follows = last is not None and last.kind == "row" and (table is None or table.children > 0)
            self._start(Block("row", depth=last.depth + 1 if last and follows else 0, is_header=False))
            (table or element).children += 1
        elif tag in ("td", "th") and self._block and self._block.kind == "row":
            self._block.is_header = tag == "th" and (self._block.is_header or not above.children)
            self._block.cells = [*self._block.cells, []] if above.children else [[]]
            above.children += 1
        elif above.within == "tr":
            self._add(0, " ")
        elif tag in _HEADINGS:
            self._start(Block("heading", depth=_HEADINGS[tag]))
        elif tag == "li":
            above.children += 1
            label = f"{above.children}." if above.tag == "ol" else ""
            self._start(Block("item", depth=max(element.lists, 1), label=label))
        elif tag in _BREAKS or tag in ("ul", "ol", "table"):
            self._boundary(inside=bool(element.within) and tag in _BREAKS)

    def handle_endtag(self, tag: str) -> None:
        for index in range(len(self._open) - 1, 0, -1):
            if self._open[index].tag == tag:
                hidden = self._open[index].hidden
                del self._open[index:]
                if not hidden and (
                    tag in _BREAKS or tag in _HEADINGS or tag in ("li", "tr", "ul", "ol", "table")
                ):
                    within = self._open[-1].within
                    self._boundary(inside=tag != "tr" and (within == "tr" or bool(within and tag in _BREAKS)))
                return

    def handle_data(self, data: str) -> None:
        self._add(len(data), data)

    def handle_entityref(self, name: str) -> None:
        self._reference(len(name) + 1)

    def handle_charref(self, name: str) -> None:
        self._reference(len(name) + 2)

    def _reference(self, length: int) -> None:
        start = self._position()
        length += self._text.startswith(";", start + length)
        self._add(length, html.unescape(self._text[start : start + length]))

    def _hides(self, tag: str, attributes: dict[str, str]) -> bool:
        if tag in ("html", "body", "main"):
            return False
        in_content = self._open[-1].main or any(each.tag == "article" for each in self._open)
        return (
            tag in _UNSEEN
            or (tag in _AROUND_CONTENT and not in_content)
            or (tag == "button" and self._open[-1].within not in _HEADINGS)
            or attributes.get("hidden", "until-found") != "until-found"
            or attributes.get("aria-hidden") == "true"
            or attributes.get("role") in _ROLES
            or bool(_HIDING_STYLE.search(attributes.get("style", "")))
            or any(_FURNITURE.search(attributes.get(name, "")) for name in ("class", "id")[: 2 - in_content])
        )

    def _close_implied(self, tag: str) -> None:
        is_block = tag in _BREAKS or tag in _HEADINGS or tag in ("ul", "ol", "li", "table", "tr")
        if is_block and self._open[-1].tag in ("p", *(f"h{level}" for level in range(1, 7))):
            self.handle_endtag(self._open[-1].tag)
        if tag in ("p", *_HEADINGS) and self._open[-1].tag == "li" and not self._open[-1].lists:
            self.handle_endtag("li") if self._block and self._block.words else None
        closed, stops = _IMPLIED_ENDS.get(tag, ((), ()))
        for element in reversed(self._open if closed else []):
            if element.tag in closed:
                self.handle_endtag(element.tag)
            if element.tag in closed or element.tag in stops:
                break

    def _line_break(self) -> None:
        rest = self._text[self._position() : self._position() + 40].partition(">")[2]
        starts_item = MARKER.match(html.unescape(rest).lstrip()) or rest.lstrip().startswith("<br")
        self._boundary(inside=bool(self._open[-1].within) or not starts_item)

    def _boundary(self, *, inside: bool) -> None:
        if inside:
            self._add(0, " ")
        else:
            self._block = None

    def _start(self, block: Block) -> Block:
        self._block = block
        self.blocks.append((block, self._open[-1].main))
        return block

    def _add(self, length: int, words: str) -> None:
        if not self._open[-1].hidden and (self._block or words.strip()):
            start = self._base + self._position()
            (self._block or self._start(Block("paragraph"))).cells[-1].append(
                Piece(start, start + length, words)
            )

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
