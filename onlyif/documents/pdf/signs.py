"""Bullets, ticks and other signs in a PDF, whether they are set in a symbol font or drawn."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onlyif.documents.pdf.drawing import MOST_SHAPES, Look
from onlyif.documents.pdf.lines import Box, Line, Word
from onlyif.documents.symbols import UNKNOWN_SYMBOL, UNLABELLED_ICON, from_font

_DINGBATS = re.compile(r"(w[ie][nb]g?dings)[ -]?([23]?)")
LARGEST_DOT = 7
MIXED_ICONS = "the items of a list have different icons, which could not be read"


class _Bullet(NamedTuple):
    """One that is drawn, or is in a font whose signs are unknown."""

    line: Line
    left: float
    look: Look


def as_shown(character: str, font: str) -> str:
    """`font` is its name in the file, in lower case, which may have a prefix and a suffix."""
    if dingbats := _DINGBATS.search(font):
        return from_font(character, f"{dingbats[1]} {dingbats[2]}".strip())
    is_private = "\uf020" <= character <= "\uf0ff"
    is_symbol = "symbol" in font and "opensymbol" not in font
    return from_font(character, "Symbol" if is_private and is_symbol else None)


def with_drawn_signs(lines: list[Line], marks: Mapping[Box, Look]) -> list[Line]:
    """Gives each item its bullet, and adds a line for each icon that stands alone, as in a table of ticks."""
    bullets: list[_Bullet] = []
    for line in lines:
        first = line.words[0]
        if first.text == "o":  # Word's second-level bullet
            line.words[0] = first._replace(text="◦")
        elif first.text == UNKNOWN_SYMBOL and _is_bullet_among(line, lines):
            line.words[0] = first._replace(text="•")
            bullets.append(_Bullet(line, first.left, (first.code,)))
    icons: list[Line] = []
    for mark in marks if len(marks) < MOST_SHAPES else ():
        if item := _add_bullet(mark, lines):
            bullets.append(_Bullet(item, mark.left, marks[mark]))
        elif icon := _icon(mark, [*lines, *icons]):
            icons.append(icon)
    for listed in _lists(bullets, lines):
        if len({bullet.look for bullet in listed}) > 1:  # they may be ticks and crosses
            for bullet in listed:
                bullet.line.doubt = MIXED_ICONS
    return lines + icons if len(icons) > 1 else lines


def _lists(bullets: Sequence[_Bullet], lines: Sequence[Line]) -> list[list[_Bullet]]:
    """The bullets that stand one under another, until a line starts in their place or before it."""
    lists: list[list[_Bullet]] = []
    for bullet in sorted(bullets, key=lambda each: -each.line.y):
        listed = next((each for each in reversed(lists) if abs(each[-1].left - bullet.left) < 3), None)
        between = [line for line in lines if listed and bullet.line.y + 1 < line.y < listed[-1].line.y - 1]
        if listed and not any(line.left < bullet.left + 3 < line.right for line in between):
            listed.append(bullet)
        else:
            lists.append([bullet])
    return lists


def _is_bullet_among(line: Line, lines: Sequence[Line]) -> bool:
    """A sign that opens a line of words, in the same place as on another line."""
    alike = [each for each in lines if each.words[0].text in (UNKNOWN_SYMBOL, "•") and each.left == line.left]
    return len(alike) > 1 and len(line.words) > 1 and line.words[1].text[0].isalpha()


def _add_bullet(mark: Box, lines: Sequence[Line]) -> Line | None:
    """Browsers draw bullets as shapes. Gives the line that the mark is the bullet of, if it is one."""
    if not (mark.width > 1.5 and abs(mark.width - mark.height) < max(1.5, 0.4 * mark.width)):
        return None
    for line in lines:
        size = line.words[-1].size
        if not (0 < mark.middle[1] - line.y < 0.7 * size and mark.width < 1.5 * size):
            continue
        for number, word in enumerate(line.words):
            # Further along a line, anything larger than a dot may be a table's cell.
            is_clear = number == 0 or (
                line.words[number - 1].right < mark.left - size and mark.width < LARGEST_DOT
            )
            if is_clear and 0 < word.left - mark.right < 2 * size:
                line.words.insert(number, Word("•", mark.left, mark.right, size))
                return line
    return None


def _icon(mark: Box, lines: Sequence[Line]) -> Line | None:
    """For a mark that is clear of all words, with a row's name to its left and a column's name above."""
    if mark.width < 4:
        return None
    named, has_header = None, False
    for line in lines:
        rise = line.y - mark.middle[1]
        if rise > 0 and not has_header:
            has_header = any(word.left < mark.right and mark.left < word.right for word in line.words)
        size = line.words[-1].size
        near = (word.left - 1.5 * size < mark.right and mark.left < word.right + size for word in line.words)
        if -size < rise < 0.3 * size and any(near):
            return None
        if abs(rise) < 1.5 * size and line.right < mark.left:
            named = line if named is None or abs(rise) < abs(named.y - mark.middle[1]) else named
    if not (named and has_header):
        return None
    size = named.words[-1].size
    y = named.y if abs(mark.middle[1] - 0.3 * size - named.y) < 0.5 * size else mark.middle[1] - 0.3 * size
    return Line(named.page, y, [Word(UNLABELLED_ICON, mark.left, mark.right, size)], named.order)
