"""A result as HTML. Every word of a document or a user is escaped."""

from html import escape

from onlyif.core.result import Result
from onlyif.core.units import Quote
from onlyif.views.branches import MEANINGS, Branch, branches
from onlyif.views.summary import headline, place

_COLOURS = {"✓": "#1a7f37", "✗": "#cf222e", "?": "#9a6700", "·": "#6e7781"}


def as_html(result: Result) -> str:
    parts = [f"<p><strong>{escape(headline(result))}</strong></p>"]
    options = [*result.answers, *result.ruled_out]
    for answer in options:
        if root := branches(answer, result):
            title = escape(answer.text) + " (ruled out)" * (answer in result.ruled_out)
            parts += [f"<p>{title}</p>" * (len(options) > 1), _list([root])]
    parts += [f"<p>{_quote(quote)}</p>" for quote in result.evidence if not result.conditions]
    parts += [f"<p>Next: {escape(result.next_question)}</p>"] if result.next_question else []
    parts += [f"<p>Warning: {escape(warning)}</p>" for warning in result.warnings]
    # The classes stop a notebook from typesetting "$5 or $10" as mathematics.
    return f'<div class="onlyif tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _quote(quote: Quote) -> str:
    return f"<q>{escape(quote.text)}</q> <small>{escape(place(quote))}</small>"


def _list(rows: list[Branch]) -> str:
    items = []
    for row in rows:
        mark = f'<b style="color:{_COLOURS[row.mark]}" title="{MEANINGS[row.mark]}">{row.mark}</b>'
        detail = _list(row.children) if row.children else ""
        if row.condition:
            said = f" (you said <q>{escape(row.condition.because)}</q>)" if row.condition.because else ""
            detail = f'{said}<div style="opacity:.75;margin-left:1.1em">{_quote(row.condition.quote)}</div>'
        items.append(f"<li>{mark} {escape(row.label)}{detail}</li>")
    return f'<ul style="list-style:none;padding-left:1.2em">{"".join(items)}</ul>'
