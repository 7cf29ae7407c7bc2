"""Finds a gutter, the strip of white between two columns, and how far up and down the page it runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from onlyif.documents.pdf.lines import LARGER, Line, as_one, is_marker, is_value
from onlyif.documents.pdf.tables import Span

NARROWEST = 0.7
"""As a share of the type's size. A space between words is narrower, even in a typewriter's face."""


@dataclass
class Stretch:
    """The rows of a page from `start` to before `end`, which a gutter runs through at `x`."""

    page: Sequence[list[Line]]
    start: int
    end: int
    x: float
    seed: int
    first_free: int
    """The rows above it are already taken."""
    right_from: int | None = None
    """Where in the file the right column starts, if a line of the left one juts into the gutter."""

    @property
    def lines(self) -> list[Line]:
        return [line for row in self.page[self.start : self.end] for line in row]

    def sides(self) -> tuple[list[Line], list[Line]]:
        left: list[Line] = []
        right: list[Line] = []
        for line in self.lines:
            if self.right_from is not None:
                (left if line.order < self.right_from else right).append(line)
                continue
            if before := [word for word in line.words if word.left < self.x]:
                left.append(line.part(before))
            if after := [word for word in line.words if word.left >= self.x]:
                right.append(line.part(after))
        return left, right

    def has_right(self, number: int) -> bool:
        return any(word.left >= self.x for line in self.page[number] for word in line.words)

    def step(self, number: int) -> float:
        """From the row above, as a share of the type's size."""
        line = self.page[number][0]
        return (self.page[number - 1][0].y - line.y) / line.size

    def from_its_first_pair(self) -> "Stretch":
        first = next(n for n in range(self.start, self.end) if self.has_right(n))
        if first > self.start and self.step(first) < 0.95:
            first -= 1
        return replace(self, start=first)

    def as_columns_only(self) -> "Stretch":
        """Titles and short lines above and below the columns stay clear of the gutter too."""
        start = self.start
        while start + 1 < self.end and self._is_title(start):
            start += 1
        own = replace(self, start=start)
        if not all(own.sides()):
            return self
        return own._as_far_as_stored() or replace(own, end=own._end_as_seen())

    def _is_title(self, number: int) -> bool:
        line, below = as_one(self.page[number]), self.page[number + 1][0]
        return len(line.runs) == 1 and line.size > LARGER * below.size and self.step(number + 1) > 1.5

    def _as_far_as_stored(self) -> "Stretch | None":
        """A file that stores each column whole shows where they end."""
        left, right = self.sides()
        top = max(right, key=lambda line: line.y)
        lower = [line for line in left if line.y < top.y - line.size or line.table is not None]
        earlier = [line.order for line in lower if line.order < top.order]
        if not earlier:
            return None
        later = [line.y for line in lower if line.order > top.order]
        if later:  # it goes back for what is under both
            rows = range(self.start, self.end)
            return replace(self, end=next(n for n in rows if any(e.y <= max(later) for e in self.page[n])))
        end = self.end
        for number in range(self.end, len(self.page)):
            if any(max(earlier) < line.order < top.order for line in self.page[number]):
                end = number + 1
        while self.end < end < len(self.page) and self.page[end][0].left > self.x:
            end += 1
        return replace(self, end=end, right_from=top.order) if end > self.end else self

    def _end_as_seen(self) -> int:
        """At a title or a short line that stands under both columns, with a gap all across the page."""
        rights = [n for n in range(self.start, self.end) if self.has_right(n)]
        for number in range(max(rights[0], self.seed) + 1, self.end):
            line, last = self.page[number][0], max(n for n in rights if n <= number)
            is_close = self.page[last][0].y - self.page[number - 1][0].y < 3 * line.size
            if last == number or not is_close or self.step(number) < 1.7:
                continue
            if last < rights[-1]:
                is_larger = line.size > LARGER * self.page[last][0].size
                if is_larger and self.step(number + 1) > 1.5 and self.has_right(number + 1):
                    return number
            elif line.bold or (self.end < len(self.page) and self.end - number <= 2):
                return number
        return self.end


def stretch_at(page: Sequence[list[Line]], seed: int, first_free: int) -> Iterator[Stretch]:
    """One for each wide gap in a row, the longest first. Two columns need not share their baselines."""
    runs = as_one(page[seed]).runs
    gaps = [(run.right, after.left) for run, after in pairwise(runs)]
    if seed + 1 < len(page) and page[seed][0].y - page[seed + 1][0].y < 1.1 * runs[0].size:
        below = as_one(page[seed + 1])
        gaps += [
            gap for gap in ((runs[-1].right, below.left), (below.right, runs[0].left)) if gap[0] < gap[1]
        ]
    found, least = [], NARROWEST * min(run.size for run in runs)
    for gap in gaps:
        gutter = _narrowed(gap, page[seed], least)
        start, end = seed, seed + 1
        while gutter and end < len(page) and (narrower := _narrowed(gutter, page[end], least)):
            gutter, end = narrower, end + 1
        while gutter and start > first_free and (narrower := _narrowed(gutter, page[start - 1], least)):
            gutter, start = narrower, start - 1
        if gutter:
            found.append(Stretch(page, start, end, sum(gutter) / 2, seed, first_free))
    for stretch in sorted(found, key=lambda each: each.start - each.end):
        if all(stretch.sides()):
            yield stretch


def _narrowed(gutter: Span, row: Sequence[Line], least: float) -> Span | None:
    """The widest part of it that the row's words leave free."""
    left, right = gutter
    inside = sorted(
        (w.left, w.right) for line in row for w in line.words if w.left < right and w.right > left
    )
    free = []
    for start, end in inside:
        free.append((left, start))
        left = max(left, end)
    widest = max([*free, (left, right)], key=lambda span: span[1] - span[0])
    if widest[1] - widest[0] >= least:
        return widest
    # Columns that all but touch: the next word shows by itself that it starts one.
    beyond = [word for line in row for word in line.words if word.left >= widest[1]]
    following = min(beyond, key=lambda word: word.left, default=None)
    if following is None or following.left - widest[0] >= least:
        is_clear = widest[1] == right
    else:
        is_clear = following.opens_cell or abs(following.left - right) < 0.1
    return widest if is_clear and widest[1] - widest[0] > least / 5 else None


def as_table_only(stretch: Stretch) -> Stretch:
    """Without the titles and short lines above and below a table, but with a header that is too wide."""
    seed = stretch.seed
    last = seed
    for number in range(seed + 1, stretch.end):
        if _starts_another(stretch, number):
            break
        if stretch.has_right(number):
            last = number
    while last + 1 < stretch.end and not _starts_another(stretch, last + 1):
        if not (_is_stored_within(stretch, last + 1) or _is_last_row(stretch, last + 1)):
            break
        last += 1
    first = seed
    while first > stretch.first_free and _is_header_line(stretch, first - 1):
        first -= 1
    return replace(stretch, start=first, end=last + 1)


def _starts_another(stretch: Stretch, number: int) -> bool:
    """Whether a row is a heading or a lead-in, or the header of a table with other columns."""
    line, above = as_one(stretch.page[number]), as_one(stretch.page[number - 1])
    if line.size > LARGER * max(each.size for each in stretch.page[stretch.seed]):
        return True
    if stretch.has_right(number):
        is_header = line.bold and len(line.runs) > 1 and not any(is_value(run.text) for run in line.runs)
        return is_header and not above.bold and stretch.step(number) > 1.9
    if number + 1 == len(stretch.page) or stretch.step(number) < 1.7:
        return False
    below = as_one(stretch.page[number + 1])
    return (below.bold and len(below.runs) > 1) or (line.text.endswith(":") and len(below.runs) == 1)


def _is_stored_within(stretch: Stretch, number: int) -> bool:
    """Whether the file has a row straight after the line above, and then goes back up to the cells beside."""
    order = stretch.page[number][0].order
    above = [line.order for row in stretch.page[stretch.seed : number] for line in row]
    return stretch.step(number) < 1.6 and order - 1 in above and order < max(above)


def _is_last_row(stretch: Stretch, number: int) -> bool:
    """Whether a line under the first column is a cell's wrapped end, or a row with its other cells blank."""
    line, step = as_one(stretch.page[number]), stretch.step(number)
    steps = [stretch.step(n) for n in range(stretch.seed + 1, number)]
    if step < 0.95 or (step < 1.6 and (line.text[0].islower() or step < 0.9 * max(steps, default=0))):
        return True
    names = [as_one(row).runs[0] for row in stretch.page[stretch.seed : number] if row[0].left < stretch.x]
    if _counts_on(line, names):
        return True
    if (
        not any(abs(step - each) < 0.1 for each in steps)
        or line.bold
        or line.size != stretch.page[number - 1][0].size
    ):
        return False
    return not line.is_closed and any(abs(name.left - line.left) < 1 for name in names[1:])


def _counts_on(line: Line, names: Sequence[Line]) -> bool:
    number = line.words[0].text
    if not (is_marker(number) and number[:-1].isdecimal()):
        return False
    previous = f"{int(number[:-1]) - 1}{number[-1]}"
    return any(name.words[0].text == previous and name.bold == line.bold for name in names)


def _is_header_line(stretch: Stretch, number: int) -> bool:
    """Whether the row above a table's first is a part of it."""
    line, below = as_one(stretch.page[number]), as_one(stretch.page[number + 1])
    step = stretch.step(number + 1)
    if line.table is not None or step > 2.6 or line.size > 1.2 * below.size or line.is_closed:
        return False
    if number >= stretch.start:
        is_inset = line.left > min(each.left for each in stretch.lines) + 4 * line.size
        return (
            stretch.has_right(number)
            or (is_inset and step < 1.6)
            or step < 0.95
            or (step < 1.5 and below.text[0].islower())
        )
    # It crosses the gutter, so its words must start where the columns do.
    starts = [run.left for run in below.runs[1:]]
    lines_up = bool(starts) and all(any(abs(word.left - x) < 1 for word in line.words) for x in starts)
    return number + 1 == stretch.seed and not below.bold and (lines_up or (line.bold and len(line.runs) > 1))
