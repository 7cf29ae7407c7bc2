"""Leaves out a PDF's running headers and footers, its page numbers and its table of contents."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from onlyif.documents.pdf.lines import MARGIN, Box, Line, as_one, levels

_NUMBER = re.compile(r"[0-9]{1,9}")
_PAGE_NUMBER = re.compile(r"(?:page )?-? ?#(?: ?(?:/|of) ?#)? ?-?|\w+://\S+ #/#")
_IN_CONTENTS = re.compile(r"(?:\. ?){5}([0-9]{1,4})$")


class _Marginal(NamedTuple):
    line: Line
    numbers: list[int]

    def follows(self, other: "_Marginal") -> bool:
        """Its figures are the other's, or count the pages. Those of a table's rows do neither."""
        pages = self.line.page - other.line.page
        return all(a - b in (0, pages, 2 * pages) for a, b in zip(self.numbers, other.numbers, strict=True))


def without_running_text(pages: Sequence[list[Line]], frames: Sequence[Box]) -> list[list[Line]]:
    rows = [[(as_one(level), level) for level in levels(page)] for page in pages]
    alike: dict[tuple[str, int], list[_Marginal]] = {}
    for page, frame in zip(rows, frames, strict=True):
        for line, _ in page:
            share = (line.y - frame.bottom) / (frame.height or 1)
            if not MARGIN < share < 1 - MARGIN:
                key = (_NUMBER.sub("#", line.text.lower()), round(share * 50))
                alike.setdefault(key, []).append(_Marginal(line, list(map(int, _NUMBER.findall(line.text)))))
    running: set[Line] = set()
    for (words, _), found in alike.items():
        if _PAGE_NUMBER.fullmatch(words):
            running.update(each.line for each in found)
        elif len({each.line.page for each in found}) >= max(2, 0.4 * len(pages)):
            for number, each in enumerate(found):
                near = found[max(number - 2, 0) : number + 3]
                if any(each.follows(other) for other in near if other.line.page != each.line.page):
                    running.add(each.line)
    kept: list[list[Line]] = []
    for page in rows:
        kept.append([])
        contents = _contents([line for line, _ in page], len(pages))
        for number, (line, level) in enumerate(page):
            neighbours = [each for each, _ in page[max(number - 1, 0) : number + 2] if each not in running]
            is_running = line in running and not any(_in_one_table(line, each) for each in neighbours)
            if not (is_running or line in contents):
                kept[-1] += level
    return kept


def _contents(lines: Sequence[Line], pages: int) -> list[Line]:
    """Dots lead to a price as well as to a page, but pages come in order and are in the file."""
    entries = {line: int(found[1]) for line in lines if (found := _IN_CONTENTS.search(line.text))}
    numbers = list(entries.values())
    return list(entries) if numbers == sorted(numbers) and all(n <= pages + 2 for n in numbers) else []


def _in_one_table(line: Line, other: Line) -> bool:
    """A table's header is repeated on each page too."""
    if abs(line.y - other.y) > 3 * line.size or len(line.runs) < 2 or len(other.runs) < 2:
        return False
    return all(any(a.left < b.right and b.left < a.right for b in other.runs) for a in line.runs)
