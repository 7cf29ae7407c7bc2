"""Paragraphs, lists and unmarked headings in lines of text, as people type them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from onlyif.documents.blocks import Block, Piece
from onlyif.documents.markers import MARKER, Nesting, looks_like_heading

_MARGIN = re.compile(r"(?:\s*>)*(\s*)")


class Line(NamedTuple):
    start: int
    end: int
    indent: int
    words: str
    marker: str
    after_blank: bool


def read_line(text: str, start: int, end: int, *, after_blank: bool) -> Line:
    margin = _MARGIN.match(text, start, end)
    assert margin is not None
    marker = MARKER.match(text, margin.end(), end)
    start = (marker or margin).end()
    words = text[start:end].rstrip()
    name = (marker["bullet"] or marker["label"]) if marker else ""
    return Line(start, start + len(words), len(margin[1].expandtabs(4)), words, name, after_blank)


def outline_blocks(lines: Sequence[Line], inline: Callable[[int, int], list[Piece]]) -> Iterator[Block]:
    groups = _join_wrapped(lines)
    nesting, previous = Nesting(tolerance=1), Block("paragraph")
    titled: dict[int, int] = {}  # for each level of numbered heading that is open, its last number
    for index, line in enumerate(groups):
        block = Block("paragraph", [inline(line.start, line.end)])
        following = groups[index + 1] if index + 1 < len(groups) else None
        introduced = previous.words.endswith(":")
        in_list = introduced or previous.kind == "item"
        if line.marker:
            numbers = (
                [int(each) for each in re.findall(r"[0-9]+", line.marker)] if line.marker[0].isdigit() else []
            )
            level = 6 + len(numbers)
            follows_on = bool(numbers) and titled.get(level) == numbers[-1] - 1 and not introduced
            stands_apart = follows_on or line.after_blank or previous.kind == "heading"
            if (
                numbers
                and stands_apart
                and not introduced
                and _titles(line, following)
                and looks_like_heading(block.words)
            ):
                block = Block(
                    "heading", [[Piece(line.start, line.start, f"{line.marker} "), *block.cells[0]]], level
                )
            else:
                if follows_on and not (previous.kind == "item" and previous.label == f"{numbers[-1] - 1}."):
                    block.closes = level
                    nesting.close()
                block.kind, block.depth = "item", nesting.depth(line.indent, line.marker)
                block.label = line.marker if line.marker[-1] in ".)0123456789" else ""
            if block.kind == "heading" or block.closes:
                titled = {each: last for each, last in titled.items() if each < level} | {level: numbers[-1]}
        elif in_list and not previous.label and _is_bare_item(line, groups[index - 1], introduced, following):
            block.kind, block.depth = "item", nesting.depth(line.indent, "")
        elif following and not introduced and (looks_like_heading(block.words) or _is_bold_title(line)):
            block.kind, block.depth = "heading", 7 if index else 6
        if block.kind != "item" and block.words.lower().strip(" ,:") not in ("or", "and"):
            nesting.close()
        yield block
        previous = block


def _titles(line: Line, following: Line | None) -> bool:
    """Whether what follows a numbered line is its body, and not the next entry of the same list."""
    if following is None or not following.marker:
        return following is not None and (following.indent <= line.indent or line.words.isupper())
    return bool(re.match(rf"{re.escape(line.marker.rstrip('.'))}\.[0-9]", following.marker)) or (
        line.words.isupper() and not following.marker[0].isdigit()
    )


def _is_bold_title(line: Line) -> bool:
    return bool(re.fullmatch(r"(\*\*|__)[^*_.:]{1,60}\1", line.words))


def _is_bare_item(line: Line, above: Line, introduced: bool, following: Line | None) -> bool:
    """An entry of a list that has no bullets."""
    if introduced:
        return following is not None and not following.after_blank and not following.marker
    return not line.after_blank and not above.marker


def _join_wrapped(lines: Sequence[Line]) -> list[Line]:
    width = max((line.indent + len(line.words) for line in lines), default=0)
    groups: list[Line] = []
    above, in_bare_list = None, False
    for line in lines:
        if above is not None and not line.after_blank and _continues(line, above, width, in_bare_list):
            groups[-1] = groups[-1]._replace(end=line.end)
        else:
            listed = above is not None and above.words.endswith(":")
            in_bare_list = not line.marker and (listed or (in_bare_list and not line.after_blank))
            groups.append(line)
        above = line
    return groups


def _is_numbered_title(line: Line, below: Line) -> bool:
    is_short = line.words.isupper() or len(line.words.split()) <= 4
    return (
        line.marker[:1].isdigit()
        and is_short
        and below.words[:1].isupper()
        and looks_like_heading(line.words)
    )


def _continues(line: Line, above: Line, width: int, in_bare_list: bool) -> bool:
    if (
        line.marker
        or line.words.startswith("[^")
        or _is_numbered_title(above, line)
        or above.words.rstrip("*_").endswith(":")
        or not line.words
    ):
        return False
    if above.marker and line.indent > above.indent:
        return True
    if in_bare_list:
        same_opening = line.words.split()[:1] == above.words.split()[:1]
        if same_opening or line.indent or above.words.endswith((";", ",", ".")):
            return False
    was_full = above.indent + len(above.words) + len(line.words.split()[0]) >= 0.85 * min(width, 80)
    if line.words[0].isupper() and looks_like_heading(above.words):
        return was_full and len(above.words) > 35 and not above.marker
    if above.words.endswith((".", "!", "?")) or in_bare_list:
        return was_full and not above.marker
    return was_full or not line.words[0].isupper() or not above.marker
