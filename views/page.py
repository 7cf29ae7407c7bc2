"""A result as HTML, for a notebook or a page. Every word of a document or a user is escaped."""

from html import escape

from onlyif.core.result import Result
from onlyif.core.units import Quote
from onlyif.views.branches import MEANINGS, Branch, branches
from onlyif.views.summary import WOULD_CHANGE, headline, next_to_ask, place, premises, why_not

_COLOURS = {"✓": "#1a7f37", "✗": "#cf222e", "?": "#9a6700", "·": "#6e7781"}


def as_html(result: Result) -> str:
    body = f"<p><strong>{escape(headline(result))}</strong></p>{details(result)}"
    # The classes stop a notebook from typesetting "$5 or $10" as mathematics.
    return f'<div class="onlyif tex2jax_ignore mathjax_ignore">{body}</div>'


def details(result: Result, *, linked: bool = False) -> str:
    """All but the headline. With `linked`, a condition links to its place in the source."""
    parts = [f"<p>{escape(each)}</p>" for each in premises(result)]
    options = [*result.answers, *result.ruled_out]
    for answer in options:
        if (root := branches(answer, result)) and not (answer.by_refutation and result.ruled_out):
            title = escape(answer.text) + " (ruled out)" * (answer in result.ruled_out)
            parts += [f"<p><b>{title}</b></p>" * (len(options) > 1), _list([root], linked, indent=0)]
    if changes := why_not(result):
        parts.append(f"<p>{WOULD_CHANGE} {escape('; or '.join(changes))}.</p>")
    parts += [f"<p>{_quote(quote)}</p>" for quote in result.evidence if not result.conditions]
    parts += [f"<p>Unsupported guess: {escape(result.provisional)}</p>"] if result.provisional else []
    parts += [f"<p><b>Next:</b> {escape(question)}</p>"] if (question := next_to_ask(result)) else []
    return "".join([*parts, *(f"<p><b>Warning:</b> {escape(warning)}</p>" for warning in result.warnings)])


def _quote(quote: Quote) -> str:
    return f"<q>{escape(quote.words)}</q> <small>{escape(place(quote))}</small>"


def _list(rows: list[Branch], linked: bool, indent: float) -> str:
    items = []
    for row in rows:
        meaning = MEANINGS[row.mark]
        mark = (
            f'<b role="img" aria-label="{meaning}" title="{meaning}" '
            f'style="position:absolute;left:0;color:{_COLOURS[row.mark]}">{row.mark}</b>'
        )
        detail = _list(row.children, linked, 0.2) if row.children else ""
        if condition := row.condition:
            name = escape(condition.id)
            said = (
                f"You said <q>{escape(condition.because)}</q>" if condition.because else meaning.capitalize()
            )
            source = "" if linked else f"<br>{_quote(condition.quote)}"
            link = f' <a href="#{name}">{name}</a>' * linked
            detail = f'{link}<div style="opacity:.8;font-size:.9em">{said}{source}</div>'
        items.append(
            f'<li style="position:relative;padding-left:1.3em;margin:.3em 0">'
            f"{mark}{escape(row.label)}{detail}</li>"
        )
    return f'<ul style="list-style:none;padding-left:{indent}em">{"".join(items)}</ul>'
