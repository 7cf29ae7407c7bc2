"""A rulebook beside its document, for a reviewer who does not read YAML."""

from collections.abc import Mapping, Sequence
from html import escape

from onlyif.core.book import Book, BookAnswer, Example
from onlyif.core.facts import as_words
from onlyif.core.outcome import OPPOSITE
from onlyif.core.quoting import Passage
from onlyif.core.review import Cited
from onlyif.core.review_quotes import Sources
from onlyif.core.rules import Group, Rule, parse
from onlyif.core.units import Unit
from onlyif.views.source import Mark, marked_source
from onlyif.views.standalone import html_page

_STYLE = """
@media(min-width:50rem){#source{position:sticky;top:0;max-height:100vh;overflow:auto}}
.decision ul{margin:.2rem 0;padding-left:1.2rem}.decision table{font-size:.85rem}
.finding{border-left:4px solid #9a6700;background:#fff8c5;padding:.2rem .6rem}
.error{border-color:#cf222e;background:#ffebe9}.condition{background:#dafbe1;border-bottom:2px solid #1a7f37}
.tag{white-space:normal}
"""
_GROUPS = {"and": "all of", "or": "one of"}


def book_page(
    book: Book,
    units: Sequence[Unit],
    errors: Sequence[str],
    warnings: Sequence[str],
    unused: Sequence[Passage],
) -> str:
    sources = Sources(book.sources, units)
    cited: list[tuple[Cited, str, str]] = [
        (each, "condition", name) for name, each in book.conditions.items()
    ]
    cited += [(quote, "condition", "") for each in book.conditions.values() for quote in each.see]
    cited += [(answer, "evidence", "") for each in book.decisions.values() for answer in each.answers]
    marks = [Mark(passage, kind, name, name) for each, kind, name in cited if (passage := sources.find(each))]
    marks += [Mark(each, "not_mentioned") for each in unused]
    findings = [*(("finding error", each) for each in errors), *(("finding", each) for each in warnings)]
    key = {
        "condition": "a condition",
        "evidence": "an outcome",
        "not_mentioned": "may be a rule, and is not used",
    }
    names = ", ".join(dict.fromkeys(unit.source for unit in units))
    body = [
        f"<header><h1>Rulebook</h1><p>{escape(names)}</p></header><main><section><h2>Decisions</h2>",
        *(f'<p class="{kind}">{escape(text)}</p>' for kind, text in findings),
        *(_decision(book, name) for name in book.decisions),
        '</section><section id="source"><h2>In the source</h2><p class="key">',
        " &nbsp; ".join(f'<span class="{kind}">{words}</span>' for kind, words in key.items()),
        f"</p>{marked_source(marks, units, folded=False)}</section></main>",
    ]
    return html_page("Rulebook", "\n".join(body), _STYLE)


def _decision(book: Book, name: str) -> str:
    decision, examples = book.decisions[name], [each for each in book.examples if each.decision == name]
    parts = [f'<h3>{escape(decision.question)}</h3><p class="name">{escape(name)}</p>']
    parts += [_answer(each, book) for each in decision.answers]
    parts += [
        f"<details><summary>{len(examples)} example people</summary>{_table(examples)}</details>"
    ] * bool(examples)
    return f'<article class="decision">{"".join(parts)}</article>'


def _answer(answer: BookAnswer, book: Book) -> str:
    said = f"<b>{escape(answer.text.capitalize() if answer.text in OPPOSITE else answer.text)}</b>"
    said += f", worked out as <code>{escape(answer.formula)}</code>" if answer.formula else ""
    said += f" (the document says only <q>{escape(answer.hedge)}</q>)" if answer.hedge else ""
    if not answer.rule:
        return f"<p>{said}, for everyone.</p>"
    otherwise = f"<p>Otherwise <b>{OPPOSITE[answer.text]}</b>.</p>" if answer.text in OPPOSITE else ""
    return f"<p>{said}, if:</p><ul><li>{_logic(parse(answer.rule), book)}</li></ul>{otherwise}"


def _logic(rule: Rule[str], book: Book) -> str:
    if not isinstance(rule, Group):
        return f'{escape(book.conditions[rule].text)} <a href="#{escape(rule)}">{escape(rule)}</a>'
    if rule.operator == "not":
        return f"<b>Not:</b> {_logic(rule.parts[0], book)}"
    entries = "".join(f"<li>{_logic(part, book)}</li>" for part in rule.parts)
    return f"{_GROUPS.get(rule.operator, f'at least {rule.count} of')}<ul>{entries}</ul>"


def _table(examples: Sequence[Example]) -> str:
    def person(facts: Mapping[str, bool | str]) -> str:
        return (
            "<br>".join(escape(f"{key.replace('_', ' ')}: {as_words(value)}") for key, value in facts.items())
            or "Anyone"
        )

    rows = "".join(
        f"<tr><td>{person(each.facts)}</td><td>{escape(each.expect)}</td></tr>" for each in examples
    )
    return f"<table><tr><th>Person</th><th>Outcome</th></tr>{rows}</table>"
