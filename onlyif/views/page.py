"""A result as HTML, for a notebook. Every word of a document or a user is escaped."""

from html import escape

from onlyif.documents.units import Quote
from onlyif.result import Result
from onlyif.views.reasons import MEANINGS, Row, rows_of
from onlyif.views.steps import step_lines, steps_title
from onlyif.views.summary import WOULD_CHANGE, headline, next_to_ask, place, premises, why_not

_COLOURS = {"✓": "#1a7f37", "✗": "#cf222e", "?": "#9a6700", "·": "#6e7781"}


def as_html(result: Result) -> str:
    body = f"<p><strong>{escape(headline(result))}</strong></p>{_details(result)}"
    # The classes stop a notebook from typesetting "$5 or $10" as mathematics.
    return f'<div class="onlyif tex2jax_ignore mathjax_ignore">{body}</div>'


def _details(result: Result) -> str:
    parts = [f"<p>{escape(each)}</p>" for each in premises(result)]
    options = [*result.answers, *result.ruled_out]
    for answer in options:
        if root := rows_of(answer, result):
            title = escape(answer.text) + " (ruled out)" * (answer in result.ruled_out)
            parts += [f"<p><b>{title}</b></p>" * (len(options) > 1), _list([root], indent=0)]
    parts.append(_working(result))
    if changes := why_not(result):
        parts.append(f"<p>{WOULD_CHANGE} {escape('; or '.join(changes))}.</p>")
    parts += [f"<p>{_quote(quote)}</p>" for quote in result.evidence if not result.conditions]
    parts += [f"<p>Unsupported guess: {escape(result.provisional)}</p>"] if result.provisional else []
    parts += [f"<p><b>Next:</b> {escape(question)}</p>"] if (question := next_to_ask(result)) else []
    return "".join([*parts, *(f"<p><b>Warning:</b> {escape(warning)}</p>" for warning in result.warnings)])


def _quote(quote: Quote) -> str:
    return f"<q>{escape(quote.words)}</q> <small>{escape(place(quote))}</small>"


def _working(result: Result) -> str:
    items = []
    for step in step_lines(result):
        source = _quote(step.quote) if step.quote else ""
        below = "<br>".join(filter(None, [source, escape(step.ruling)]))
        items.append(
            f'<li style="margin:.35em 0 .35em {step.depth * 0.9:.1f}em;padding-left:.6em;'
            f'border-left:2px solid #d0d7de">'
            f"{escape(step.label)}: <b>{escape(step.sum)}</b>{escape(step.since)}"
            f'<div style="opacity:.8;font-size:.9em">{below}</div></li>'
        )
    listed = f'<ol style="list-style:none;padding-left:0">{"".join(items)}</ol>'
    return f"<p><b>{steps_title(result)}</b></p>{listed}" if items else ""


def _list(rows: list[Row], indent: float) -> str:
    items = []
    for row in rows:
        meaning = MEANINGS[row.mark]
        mark = (
            f'<b role="img" aria-label="{meaning}" title="{meaning}" '
            f'style="position:absolute;left:0;color:{_COLOURS[row.mark]}">{row.mark}</b>'
        )
        detail = _list(row.children, 0.2) if row.children else ""
        if row.note and not row.condition:
            detail = f'<div style="opacity:.8;font-size:.9em">{escape(row.note)}</div>'
        if condition := row.condition:
            said = (
                f"You said <q>{escape(condition.because)}</q>"
                if condition.because
                else escape(row.note or meaning).capitalize()
            )
            detail = f'<div style="opacity:.8;font-size:.9em">{said}<br>{_quote(condition.quote)}</div>'
        items.append(
            f'<li style="position:relative;padding-left:1.3em;margin:.3em 0">'
            f"{mark}{escape(row.label)}{detail}</li>"
        )
    return f'<ul style="list-style:none;padding-left:{indent}em">{"".join(items)}</ul>'
