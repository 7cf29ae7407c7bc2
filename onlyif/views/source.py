"""The documents as HTML, with each condition and piece of evidence marked where it stands."""

from collections.abc import Sequence
from html import escape
from itertools import groupby, pairwise
from typing import NamedTuple

from onlyif.documents.quoting import Passage, passage_of
from onlyif.documents.units import Quote, Unit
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
    """Only documents that are quoted. Long stretches with no quote are folded."""
    marks: dict[int, list[_Mark]] = {}
    for (unit, start, end), kind, name, label in marked:
        marks.setdefault(unit.id, []).append(_Mark(start, end, kind, name, label))
    near = {number + step for number in marks for step in range(-NEAR, NEAR + 1)}
    for is_table, together in groupby(units, key=lambda unit: bool(unit.cells)):
        rows = {unit.id for unit in together}
        near |= rows if is_table and rows & near else set()  # a row means nothing without its header
    parts = []
    for _, group in groupby(units, key=lambda unit: unit.document):
        own = list(group)
        if any(unit.id in marks for unit in own):
            parts.append(f'<article><p class="name">{escape(own[0].source)}</p>')
            for is_near, stretch in groupby(own, key=lambda unit: unit.id in near):
                run = list(stretch)
                is_folded = folded and not is_near and len(run) >= FOLDED_FROM
                html = _blocks(run, marks)
                parts.append(
                    f"<details><summary>{len(run)} more passages</summary>{html}</details>"
                    if is_folded
                    else html
                )
            parts.append("</article>")
    return "".join(parts)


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
