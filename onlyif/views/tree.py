"""A result as plain text. Each verdict has its own mark, so it reads without colour."""

from collections.abc import Callable, Iterator

from onlyif.result import Result
from onlyif.views.reasons import MEANINGS, Row, rows_of
from onlyif.views.steps import step_lines, steps_title
from onlyif.views.summary import WOULD_CHANGE, headline, next_to_ask, one_line, place, premises, why_not

MAX_COLUMN = 56


def as_tree(result: Result, paint: Callable[[str], str] = str) -> str:
    """`paint` may colour a mark."""
    lines = [headline(result), *premises(result)]
    options = [*result.answers, *result.ruled_out]
    for answer in options:
        if (root := rows_of(answer, result)) is None:
            continue
        lines.append("")
        if len(options) > 1:
            lines.append(f"  {one_line(answer.text)}{' (ruled out)' * (answer in result.ruled_out)}")
        rows = list(_rows(root, "  ", "  ", top=True))
        column = min(max(len(f"{lead}{branch.label}") for lead, branch in rows) + 4, MAX_COLUMN)
        for lead, branch in rows:
            mark = f"{branch.mark} " if branch is not root or not branch.children else ""
            padding = " " * max(column - len(lead + mark + branch.label), 2)
            lines.append(
                f"{lead}{mark and paint(branch.mark) + ' '}{branch.label}{padding}{_note(branch)}".rstrip()
            )
    lines += _working(result)
    if changes := why_not(result):
        lines += ["", WOULD_CHANGE, *(f"  {'or ' * bool(n)}{change}" for n, change in enumerate(changes))]
    lines += _sources(result)
    if result.provisional:
        lines += ["", f"Unsupported guess: {one_line(result.provisional)}"]
    if question := next_to_ask(result):
        lines += ["", f"Next: {one_line(question)}"]
    return "\n".join(lines)


def _rows(branch: Row, lead: str, below: str, *, top: bool = False) -> Iterator[tuple[str, Row]]:
    yield lead, branch
    below += "" if top else "  "
    for child in branch.children:
        last = child is branch.children[-1]
        yield from _rows(child, below + ("└─ " if last else "├─ "), below + ("   " if last else "│  "))


def _note(branch: Row) -> str:
    if branch.note or branch.condition is None:
        return branch.note
    if branch.condition.because:
        return f'"{one_line(branch.condition.because)}"'
    return MEANINGS["·"] if branch.mark == "·" else place(branch.condition.quote)


def _working(result: Result) -> list[str]:
    lines = []
    for step in step_lines(result):
        indent = "  " * (step.depth + 1)
        lines.append(f"{indent}- {step.label}: {step.sum}{step.since}")
        if quote := step.quote:
            lines.append(f'{indent}  "{one_line(quote.words)}" ({one_line(quote.section or quote.source)})')
        if step.ruling:
            lines.append(f"{indent}  {step.ruling}")
    return ["", f"{steps_title(result)}:", *lines] if lines else []


def _sources(result: Result) -> list[str]:
    """The document's own words: for each condition, or else the evidence."""
    if result.conditions:
        quotes = [("", each.quote) for each in result.answers if each.formula and each.quote]
        quotes += [(f"{each.id} ", each.quote) for each in result.conditions]
        quotes += [(f"{each.id}, see ", quote) for each in result.conditions for quote in each.definitions]
    else:
        own = [answer.quote for answer in result.answers if answer.quote]
        holding = [
            q
            for q in result.evidence
            if any(q.source == a.source and q.start <= a.start < q.end for a in own)
        ]
        quotes = [("", quote) for quote in holding or result.evidence]
    lines, above = [], None
    for name, quote in quotes:
        if (where := place(quote)) != above:
            lines += ["", f"From {where}:"]
        lines.append(f'  {name}"{one_line(quote.words)}"')
        above = where
    return lines
