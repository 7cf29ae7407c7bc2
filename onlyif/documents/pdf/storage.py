"""What the order in which a page's lines are stored shows, where the gaps between their words mislead."""

from collections.abc import Sequence
from itertools import pairwise

from onlyif.documents.pdf.lines import WIDE_GAP, Line, Word, is_value

SPACE = 0.3
"""As a share of the type's size."""


def mark_cells(lines: Sequence[Line]) -> None:
    """Where the file goes up and to the right, it starts another cell, however close that is to the last."""
    boundaries: list[float] = []
    for before, line in pairwise(lines):
        if line.y > before.y + 0.3 * line.words[0].size and line.left > before.right:
            boundaries.append(before.right)
        boundaries = [x for x in boundaries if x < line.left]
        if boundaries:
            line.words[0] = line.words[0]._replace(opens_cell=True)


def close_justified_gaps(lines: Sequence[Line]) -> None:
    """In a narrow cell, justified words stand as far apart as columns do."""
    for line, below in reversed(list(pairwise(lines))):
        first = next((n for n, word in enumerate(line.words) if abs(word.left - below.left) < 1), None)
        if first is None or not 0 < line.y - below.y < 2.5 * line.words[first].size:
            continue
        if _is_stretched(line.words[first:], [word for word in below.words if word.left < line.right]):
            for number in range(first, len(line.words) - 1):
                word, following = line.words[number : number + 2]
                line.words[number] = word._replace(right=following.left - SPACE * word.size)


def _is_stretched(words: Sequence[Word], below: Sequence[Word]) -> bool:
    """Whether they are evenly spread, over words that have no columns."""
    gaps = _gaps(words)
    if not gaps or min(gaps) < 2 * SPACE or max(gaps) - min(gaps) > 0.1:
        return False
    if not below or max(_gaps(below), default=0) > WIDE_GAP or all(is_value(e.text) for e in words[1:]):
        return False
    # One gap is always even. Two words must read on into the line below.
    return len(words) > 2 or (words[1].text[0].islower() and below[0].text[0].islower())


def _gaps(words: Sequence[Word]) -> list[float]:
    return [(after.left - word.right) / word.size for word, after in pairwise(words)]
