"""The documents as HTML, with each condition and piece of evidence marked where it stands."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from onlyif.documents.quoting import Passage, passage_of
from onlyif.documents.units import Quote, Unit, by_document
from onlyif.result import Result
from onlyif.views.steps import step_lines

FOLDED_FROM = 15
NEAR = 3
SIGNS = {"satisfied": "✓ true", "contradicted": "✗ false", "not_mentioned": "? unknown"}


class Mark(NamedTuple):
    passage: Passage
    kind: str
    name: str = ""
    label: str = ""

    @property
    def is_quoted(self) -> bool:
        """False for a passage that is marked because nothing rests on it."""
        return self.kind != "not_mentioned" or bool(self.name)


class _Mark(NamedTuple):
    start: int
    end: int
    kind: str
    name: str
    label: str


def source_html(result: Result, units: Sequence[Unit]) -> str:
    quotes: list[tuple[Quote, str, str, str]] = [
        (each.quote, each.verdict, each.id, f"{each.id} {SIGNS[each.verdict]}") for each in result.conditions
    ]
    others = [*result.evidence, *(each.quote for each in result.answers if each.quote)]
    others += [quote for each in result.conditions for quote in each.definitions]
    quotes += [(each, "evidence", "", "") for each in others]
    steps = enumerate(step_lines(result), 1)
    quotes += [(step.quote, "evidence", f"step-{n}", f"step {n}") for n, step in steps if step.quote]
    return marked_source(
        [Mark(found, *rest) for quote, *rest in quotes if (found := passage_of(quote, units))], units
    )


def marked_source(marked: Sequence[Mark], units: Sequence[Unit], *, folded: bool = True) -> str:
    """Only documents that are quoted. Long stretches with no quote are folded.

    A sheet may list people, and a page gets passed on, so it holds only those rows of one that are quoted.
    """
    quoted = {mark.passage.unit.id for mark in marked if mark.is_quoted}
    marks: dict[int, list[_Mark]] = {}
    for (unit, start, end), kind, name, label in marked:
        if unit.id in quoted or not unit.in_sheet:
            marks.setdefault(unit.id, []).append(_Mark(start, end, kind, name, label))
    near = {number + step for number in marks for step in range(-NEAR, NEAR + 1)}
    for is_table, table in groupby(units, key=lambda unit: bool(unit.cells)):
        rows = {unit.id for unit in table}
        near |= rows if is_table and rows & near else set()  # a row means nothing without its header
    parts = []
    for own in by_document(units):
        if any(unit.id in marks for unit in own):
            parts.append(f'<article><p class="name">{escape(own[0].source)}</p>')
            for in_sheet, together in groupby(own, key=lambda unit: unit.in_sheet):
                if in_sheet:
                    parts.append(_quoted_rows(list(together), marks))
                else:
                    parts += _stretches(together, marks, near, folded=folded)
            parts.append("</article>")
    return "".join(parts)


def _stretches(
    units: Iterable[Unit], marks: dict[int, list[_Mark]], near: set[int], *, folded: bool
) -> Iterator[str]:
    for is_near, stretch in groupby(units, key=lambda unit: unit.id in near):
        run = list(stretch)
        html = _blocks(run, marks)
        if folded and not is_near and len(run) >= FOLDED_FROM:
            html = f"<details><summary>{len(run)} more passages</summary>{html}</details>"
        yield html


def _quoted_rows(units: Sequence[Unit], marks: dict[int, list[_Mark]]) -> str:
    """Each under the name of its sheet and the names of its columns."""
    parts = []
    quoted = [unit for unit in units if unit.id in marks]
    for section, on_sheet in groupby(quoted, key=lambda unit: unit.section):
        rows = list(on_sheet)
        if section and rows[0].kind != "heading":
            parts.append(f"<h3>{escape(section)}</h3>")
        for header, table in groupby(rows, key=lambda unit: unit.header):
            if header:
                names = "".join(f"<th>{escape(name)}</th>" for name in header)
                lines = "".join(_block(row, marks[row.id]) for row in table)
                parts.append(f"<table><tr>{names}</tr>{lines}</table>")
            else:
                parts.append(_blocks(list(table), marks))
    return "".join([*parts, '<p class="name">Of a sheet, only the rows that are quoted are shown.</p>'])


def _blocks(units: Sequence[Unit], marks: dict[int, list[_Mark]]) -> str:
    parts = []
    for is_table, group in groupby(units, key=lambda unit: bool(unit.cells)):
        lines = "".join(_block(unit, marks.get(unit.id, [])) for unit in group)
        parts.append(f"<table>{lines}</table>" if is_table else lines)
    return "".join(parts)


def _block(unit: Unit, marks: Sequence[_Mark]) -> str:
    if unit.cells:
        # The gaps between cells go with the cell before, so that every mark ends in some cell.
        edges = [0, *(start for start, _ in unit.cells[1:]), len(unit.text)]
        cells = zip(unit.cells, pairwise(edges), strict=True)
        row = (f"<td>{_marked(unit.text, *cell, marks)}{_tags(marks, *span)}</td>" for cell, span in cells)
        return f"<tr>{''.join(row)}</tr>"
    words = _marked(unit.text, 0, len(unit.text), marks, tagged=True)
    if unit.kind == "item":
        indent, label = 1.4 * max(unit.depth, 1), escape(unit.label or "•")
        return f'<p class="item" style="margin-left:{indent:.1f}em">{label} {words}</p>'
    return f"<h3>{words}</h3>" if unit.kind == "heading" else f"<p>{words}</p>"


def _marked(text: str, start: int, end: int, marks: Sequence[_Mark], *, tagged: bool = False) -> str:
    """Where marks overlap, the narrowest shows."""
    cuts = sorted({start, end, *(at for mark in marks for at in mark[:2] if start < at < end)})
    parts = []
    for first, last in pairwise(cuts):
        covering = [mark for mark in marks if mark.start <= first and last <= mark.end]
        words = escape(text[first:last])
        if covering:
            words = (
                f'<mark class="{min(covering, key=lambda mark: mark.end - mark.start).kind}">{words}</mark>'
            )
        parts.append(words + _tags(marks, first, last) * tagged)
    return "".join(parts)


def _tags(marks: Sequence[_Mark], after: int, until: int) -> str:
    return "".join(
        f'<small class="tag" id="{escape(mark.name)}">{escape(mark.label)}</small>'
        for mark in marks
        if mark.name and after < mark.end <= until
    )
