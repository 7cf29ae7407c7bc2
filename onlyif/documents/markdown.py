"""Markdown and plain text. Offsets point into the text as given."""

import html
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

from markdown_it import MarkdownIt

from onlyif.documents.blocks import Block, Piece
from onlyif.documents.grid import Cell, table_blocks
from onlyif.documents.html import html_blocks
from onlyif.documents.notes import raised
from onlyif.documents.outline import Line, outline_blocks, read_line
from onlyif.documents.symbols import EMPTY_BOX, TICKED_BOX, UNLABELLED_ICON, as_label, with_doubts

_FRONT_MATTER = re.compile(r"\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=\w+ ?[:=]).*?\n\1[ \t]*(?:\r?\n|$)", re.DOTALL)
_TARGET = r"\((?:[^()]|\([^()]{0,300}\)){0,2000}\)"
_LONE_PICTURE = re.compile(rf"\s*(?P<markup>!\[(?P<label>[^\[\]]{{0,500}})\]{_TARGET})\s*")
_MARKUP = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?P<entity>&#?\w{1,30};)|(?P<space><br ?/?>|(?<=\n)[ \t]*>+)"
    rf"|!\[[^\[\]]{{0,500}}\]{_TARGET}|\[\^(?P<note>[\w-]+)\]:?|<sup>(?P<raised>[^<]{{1,20}})</sup>"
    rf"|<!--.{{0,5000}}?-->|\{{%[^{{}}]*%\}}|\{{[:#][^{{}}]*\}}"
    r"|(?:(?<=[-*+] )|(?<=[0-9][.)] ))\[(?P<box>[ xX])\](?=\s)"
    r"|~~[^~]{1,2000}~~|<(?P<struck>del|s|strike)\b[^<>]*>.{0,2000}?</(?P=struck)>"
    r"|<(?P<styled>\w+) [^<>]*line-through[^<>]*>.{0,2000}?</(?P=styled)>"
    r"|</?[a-zA-Z][a-zA-Z0-9-]*(?:\s+[\w-]+=[^<>]*)?\s*/?>"
    rf"|\[(?P<link>[^\[\]]{{1,500}})\](?:{_TARGET}|\[[^\[\]]{{0,100}}\])"
    r"|(?<![\w*])(?P<mark>\*{1,3}|_{1,3}|`{1,2})(?=[^\s*_])(?P<stressed>.{1,1000}?)(?<=\S)(?P=mark)(?!\w)",
    re.DOTALL,
)


@cache
def _parser() -> MarkdownIt:
    # Lists are left to `outline`, which also knows the bullets and numbering that Markdown lacks.
    return MarkdownIt("commonmark").enable("table").disable(["list", "code", "inline", "blockquote"])


def inline_pieces(text: str, start: int, end: int) -> list[Piece]:
    pieces = []
    for markup in _MARKUP.finditer(text, start, end):
        pieces.append(Piece(start, markup.start(), text[start : markup.start()]))
        if markup.lastgroup in ("link", "stressed"):
            pieces += inline_pieces(text, *markup.span(markup.lastgroup))
        elif markup["note"]:
            pieces.append(Piece(*markup.span(), "", f"^{markup['note']}"))
        elif markup["box"]:
            pieces.append(Piece(*markup.span(), EMPTY_BOX if markup["box"] == " " else TICKED_BOX))
        elif markup["raised"]:
            pieces += map(raised, inline_pieces(text, *markup.span("raised")))
        elif markup.lastgroup in ("escaped", "entity", "space"):
            words = " " if markup["space"] else markup["escaped"] or html.unescape(markup[0])
            pieces.append(Piece(*markup.span(), words))
        start = markup.end()
    return [*pieces, Piece(start, end, text[start:end])]


def markdown_blocks(text: str) -> Iterator[Block]:
    body = front.end() if (front := _FRONT_MATTER.match(text)) else int(text.startswith("\ufeff"))
    starts = [body, *(found.end() for found in re.compile(r"\r\n?|\n").finditer(text, body)), len(text)]
    lines: list[Line] = []
    rows: list[list[Cell]] = []
    # The second change stops a short footnote from being taken for a link's address.
    for token in _parser().parse(text[body:].replace("\u00a0", " ").replace("[^", "x^")):
        if token.type == "table_close":
            yield from with_doubts(table_blocks(rows))
            rows = []
        if token.map is None or token.type in ("inline", "thead_open", "tbody_open"):
            continue
        first, last = token.map
        if token.type in ("paragraph_open", "fence"):
            numbers = range(first, last) if token.type != "fence" else range(first + 1, last - 1)
            lines += (read_line(text, starts[n], starts[n + 1], after_blank=n == first) for n in numbers)
            continue
        yield from _outline(lines, text)
        lines = []
        if token.type == "heading_open":
            yield from _heading(text, starts[first : last + 1], int(token.tag[1]), token.markup)
        elif token.type == "html_block":
            yield from html_blocks(text[starts[first] : starts[last]], offset=starts[first])
        elif token.type == "tr_open":
            spans = _cell_spans(text, starts[first], starts[first + 1])
            rows.append([Cell(_in_cell(text, *span), is_header=not rows) for span in spans])
    yield from _outline(lines, text)


def _in_cell(text: str, start: int, end: int) -> list[Piece]:
    """A picture that is all that a cell holds stands for its label."""
    if picture := _LONE_PICTURE.fullmatch(text, start, end):
        return [Piece(*picture.span("markup"), as_label(picture["label"]) or UNLABELLED_ICON)]
    return inline_pieces(text, start, end)


def _outline(lines: list[Line], text: str) -> Iterator[Block]:
    return outline_blocks([line for line in lines if line.words], partial(inline_pieces, text))


def _heading(text: str, starts: list[int], level: int, markup: str) -> Iterator[Block]:
    if markup.startswith("#"):
        line = text[starts[0] : starts[1]]
        start, end = len(line) - len(line.lstrip().lstrip("#")), len(line.rstrip().rstrip("#"))
        yield Block("heading", [inline_pieces(text, starts[0] + start, starts[0] + max(start, end))], level)
        return
    lines = [read_line(text, a, b, after_blank=a == starts[0]) for a, b in pairwise(starts[:-1])]
    if len(lines) > 1 or lines[0].marker in ("-", "*") or lines[0].words.endswith("."):
        yield from _outline(lines, text)  # the dashes below are a rule, not an underline
    else:
        yield Block("heading", [inline_pieces(text, starts[0], starts[1])], level)


def _cell_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    bars = [start - 1, *(bar.start() for bar in re.compile(r"(?<!\\)\|").finditer(text, start, end)), end]
    spans = [(a + 1, b) for a, b in pairwise(bars)]
    return [span for n, span in enumerate(spans) if 0 < n < len(spans) - 1 or text[slice(*span)].strip()]
