"""Finds which passages of two columns belong together, as each exclusion does with the cover beside it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from onlyif.documents.markers import MARKER
from onlyif.documents.pdf.lines import Line, is_full, is_marker, leading_of, top_down
from onlyif.documents.pdf.tables import Field, Row

UNPAIRED = "it is not clear which passages of two columns belong together"
PARAGRAPH_GAP = 1.3
"""In lines, as is the next."""
PADDING = 2.6


class Pairing(NamedTuple):
    cuts: list[float]
    """The heights at which a new pair starts."""
    is_meant: bool = False
    """Space was left to line them up, or they are numbered. Otherwise they may line up by chance."""
    doubt: str | None = None
    misses: float = 0
    """The share of the left column's passages that start in the middle of one on the right."""


class _Meeting(NamedTuple):
    """What the right column does where an entry of the left one starts."""

    cut: float
    is_clear: bool
    """No passage runs on past it."""
    is_level: bool
    """A passage starts beside it."""
    is_padded: bool


def pairing(left: Sequence[Line], right: Sequence[Line]) -> Pairing:
    """Each column is given from the top down."""
    if not left:
        return Pairing([])
    leading = leading_of(left, right)
    own, others = _starts(left, leading), _starts(right, leading)
    named = _numbered(left) or [line for line in own if line.bold]
    entries = [line for line in named or own if line is not left[0]]
    if right and right[0].y > left[0].y + 1.4 * leading and left[0] in named:
        entries.insert(0, left[0])  # beside nothing, the exclusions of the page before go on
    meetings = [_meeting(line, own.get(line, 1), right, others, leading) for line in entries]
    # A list on the right that counts for itself is a list of its own, unless it was padded to line up.
    is_own_list = bool(_numbered(right)) and _labels(right) != _labels(left)
    if named and not right:
        return Pairing([each.cut for each in meetings], is_meant=True)
    if named:
        found = _at_names(meetings, is_own_list=is_own_list, has_own_titles=any(line.bold for line in others))
    elif is_own_list:
        found = Pairing([])
    else:
        found = _at_passages(meetings, is_list=is_marker(left[0].words[0].text))
    return found._replace(misses=sum(not each.is_clear for each in meetings) / max(len(meetings), 1))


def _at_names(meetings: list[_Meeting], *, is_own_list: bool, has_own_titles: bool) -> Pairing:
    """Where each entry on the left has a number or a title."""
    level = [each for each in meetings if each.is_level]
    blocked = [each for each in meetings if not each.is_clear]
    is_padded = any(each.is_padded for each in (level if blocked else meetings))
    if not is_padded and (is_own_list or len(level) <= len(blocked)):
        return Pairing([])
    cuts = [each.cut for each in meetings if each.is_clear]
    return Pairing(cuts, is_padded or not has_own_titles, UNPAIRED if blocked else None)


def _at_passages(meetings: list[_Meeting], *, is_list: bool) -> Pairing:
    """Where only their places show that passages belong together."""
    level = [each for each in meetings if each.is_level]
    padded = [each.cut for each in level if each.is_padded]
    if blocked := [each for each in meetings if not each.is_clear]:
        return Pairing(padded, len(padded) >= len(blocked))
    if not level or (is_list and not padded):
        return Pairing([])
    return Pairing([each.cut for each in meetings if each.is_level or each.is_padded], bool(padded))


def in_pairs(row: Row, *, only_numbered: bool = False) -> list[Row]:
    """A row whose cells each hold many passages, as one row for each entry of its first cell."""
    found = pairing(row[0].lines, top_down(line for each in row[1:] for line in each.lines))
    if only_numbered and not (found.is_meant and _label(row[0].lines[0])):
        return [row]
    bounds = pairwise([float("inf"), *found.cuts, float("-inf")])
    return [
        [Field([e for e in cell.lines if bottom < e.y <= top], cell.doubt or found.doubt) for cell in row]
        for top, bottom in bounds
    ]


def _starts(lines: Sequence[Line], leading: float) -> dict[Line, float]:
    """The lines that start a passage, each with its distance from the line above."""
    if not lines:
        return {}
    starts, edge, margin = {lines[0]: 1.0}, max(e.right for e in lines), min(e.left for e in lines)
    for above, line in pairwise(lines):
        gap = (above.y - line.y) / leading
        is_fresh = line.text[0].isupper() and line.left < margin + line.size
        has_ended = above.text.endswith(".") and not is_full(above, line, edge)
        if gap > PARAGRAPH_GAP or (is_fresh and has_ended):
            starts[line] = gap
    return starts


def _numbered(lines: Sequence[Line]) -> list[Line]:
    margin = min((line.left for line in lines), default=0)
    return [line for line in lines if line.left < margin + line.size and _label(line)]


def _label(line: Line) -> str | None:
    found = MARKER.match(line.text)
    return found["label"] if found else None


def _labels(lines: Sequence[Line]) -> list[str | None]:
    return [_label(line) for line in _numbered(lines)]


def _meeting(
    entry: Line, gap: float, right: Sequence[Line], starts: dict[Line, float], leading: float
) -> _Meeting:
    cut = entry.y + 0.7 * leading
    beside = next((line for line in right if line.y <= cut), None)
    if beside is None:
        return _Meeting(cut, is_clear=True, is_level=False, is_padded=gap > PADDING)
    if beside not in starts:
        return _Meeting(cut, is_clear=False, is_level=False, is_padded=False)
    is_level = beside.y > entry.y - (1.4 if starts[beside] > PADDING else 0.7) * leading
    if beside is right[0]:
        is_level = beside.y > entry.y - 1.4 * leading
    is_uneven = is_level and (
        starts[beside] > PADDING or beside is right[0] or abs(gap - starts[beside]) > 0.8
    )
    return _Meeting(cut, is_clear=True, is_level=is_level, is_padded=gap > PADDING or is_uneven)
