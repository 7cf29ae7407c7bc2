"""A rulebook beside its document, for a reviewer who does not read YAML."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from onlyif.documents.quoting import Passage
from onlyif.documents.units import Unit
from onlyif.english.values import as_words
from onlyif.rules.book import (
    OPPOSITE,
    Book,
    BookAnswer,
    BookCondition,
    BookVariable,
    Cell,
    Example,
    Line,
    Table,
    Value,
)
from onlyif.rules.branches import branches_of
from onlyif.rules.citing import Sources
from onlyif.rules.logic import counted, write
from onlyif.rules.syntax import Expression, Node, parse
from onlyif.rules.wording import path_in_words
from onlyif.views.source import Mark, marked_source
from onlyif.views.standalone import html_page

_STYLE = """
@media(min-width:50rem){#source{position:sticky;top:0;max-height:100vh;overflow:auto}}
.decision ul{margin:.2rem 0;padding-left:1.2rem}.decision table{font-size:.85rem}
.finding{border-left:4px solid #9a6700;background:#fff8c5;padding:.2rem .6rem}
.error{border-color:#cf222e;background:#ffebe9}.condition{background:#dafbe1;border-bottom:2px solid #1a7f37}
.tag{white-space:normal}.decision a{white-space:nowrap}
.decision{overflow-x:auto}.decision table{overflow-wrap:break-word}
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
    named = [(each, name) for name, each in book.conditions.items()]
    marks = [Mark(found, "condition", name, name) for each, name in named if (found := sources.find(each))]
    for label, line in book.lines():
        name = label.partition(",")[0]
        if not isinstance(line, BookCondition) and (found := sources.find(line)):
            kind = "condition" if name in book.conditions else "evidence"
            marks.append(Mark(found, kind, *((_anchor(label), label) if name in book.values else ())))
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
        "<h2>Values</h2>" if book.values else "",
        *(_value(name, each) for name, each in book.values.items()),
        _variables(book),
        _calendar(book),
        '</section><section id="source"><h2>In the source</h2><p class="key">',
        " &nbsp; ".join(f'<span class="{kind}">{words}</span>' for kind, words in key.items()),
        f"</p>{marked_source(marks, units, folded=False)}</section></main>",
    ]
    return html_page("Rulebook", "\n".join(body), _STYLE)


def _decision(book: Book, name: str) -> str:
    decision, examples = book.decisions[name], [each for each in book.examples if each.decision == name]
    parts = [f'<h3>{escape(decision.question)}</h3><p class="name">{escape(name)}</p>']
    parts += [_answer(each, book) for each in decision.answers]
    people = f"{len(examples)} example {'person' if len(examples) == 1 else 'people'}"
    parts += [f"<details><summary>{people}</summary>{_table(examples)}</details>"] * bool(examples)
    return f'<article class="decision">{"".join(parts)}</article>'


def _answer(answer: BookAnswer, book: Book) -> str:
    said = f"<b>{escape(answer.text.capitalize() if answer.text in OPPOSITE else answer.text)}</b>"
    said += f", worked out as <code>{escape(answer.formula)}</code>" if answer.formula else ""
    said += f" (the document says only <q>{escape(answer.hedge)}</q>)" if answer.hedge else ""
    said += _ruling(answer)
    if not answer.rule:
        return f"<p>{said}, for everyone.</p>"
    otherwise = f"<p>Otherwise <b>{OPPOSITE[answer.text]}</b>.</p>" if answer.text in OPPOSITE else ""
    return f"<p>{said}, if:</p><ul><li>{_logic(parse(answer.rule), book)}</li></ul>{otherwise}"


def _logic(rule: Expression, book: Book) -> str:
    if isinstance(rule, str) and (condition := book.conditions.get(rule)):
        when = f" <code>{escape(condition.when)}</code>" if condition.when else ""
        if condition.assume is not None:
            when += f" (taken as {'true' if condition.assume else 'false'} if nothing is said)"
        return (
            f'{escape(condition.text)}{when} <a href="#{escape(rule)}">{escape(rule)}</a>{_ruling(condition)}'
        )
    if not (isinstance(rule, Node) and (rule.operator in ("and", "or", "not") or counted(rule))):
        return f"<code>{escape(write(rule))}</code>"
    if rule.operator == "not":
        return f"<b>Not:</b> {_logic(rule.parts[0], book)}"
    entries = "".join(f"<li>{_logic(part, book)}</li>" for part in rule.parts[rule.operator == "call" :])
    return f"{_GROUPS.get(rule.operator, f'at least {counted(rule)} of')}<ul>{entries}</ul>"


def _value(name: str, value: Value) -> str:
    title = (
        name + (f"({', '.join(value.of)})" if value.of else "") + (f", in {value.unit}" if value.unit else "")
    )
    if value.table:
        body = _grid(name, value.table)
    elif value.formula:
        body = f"<p><code>{escape(value.formula)}</code></p>"
    else:
        rows = (
            f"<tr><td><code>{escape(_with_plain_dates(write(each.when or 'otherwise')))}</code></td>"
            f"<td><code>{escape(write(each.then))}</code>"
            f"{_cited(f'{name}, case {each.place}', case)}</td></tr>"
            for each, case in zip(branches_of(name, value), value.cases, strict=True)
        )
        body = f"<table><tr><th>When</th><th>Then</th></tr>{''.join(rows)}</table>"
    return f'<article class="decision"><h3>{escape(title)}</h3>{body}{_cited(name, value)}</article>'


def _with_plain_dates(text: str) -> str:
    return re.sub(r"\bdate\((\d{4}), (\d+), (\d+)\)", lambda day: f"{day[1]}-{day[2]:0>2}-{day[3]:0>2}", text)


def _variables(book: Book) -> str:
    def rows(variables: Mapping[str, BookVariable], within: str) -> Iterator[str]:
        for name, each in variables.items():
            form = ", ".join(each.choices) or each.unit or each.type
            assumed = "unknown" if each.assume is None else f"<b>{escape(as_words(each.assume))}</b>"
            yield (
                f"<tr><td><code>{escape(within + name)}</code><br>{escape(each.question or '')}</td>"
                f"<td>{escape(form)}</td><td>{assumed}</td></tr>"
            )
            yield from rows(each.fields, f"{within}{name}: ")

    header = "<tr><th>Fact</th><th>Given as</th><th>If not said</th></tr>"
    table = f"<table>{header}{''.join(rows(book.variables, ''))}</table>"
    return f'<h2>What a person is asked</h2><article class="decision">{table}</article>' * bool(
        book.variables
    )


def _calendar(book: Book) -> str:
    if book.holidays is None:
        return ""
    years = (
        f"<p><b>{year}:</b> {', '.join(f'{day.day} {day:%B}' for day in days)}</p>"
        for year, days in groupby(sorted(book.holidays), key=lambda day: day.year)
    )
    weekend = escape(", ".join(each.capitalize() for each in book.weekend) or "none")
    body = f"<p><b>Every week:</b> {weekend}</p>{''.join(years)}"
    return f'<h2>Days that are not worked</h2><article class="decision">{body}</article>'


def _grid(name: str, table: Table) -> str:
    def cells(tag: str, given: Sequence[Cell]) -> str:
        return "".join(
            f"<{tag}>{escape(each if isinstance(each, str) else ', '.join(each))}</{tag}>" for each in given
        )

    rows = (
        f"<tr>{cells('td', row.cells)}<td>{_cited(f'{name}, row {n}', row)}</td></tr>"
        for n, row in enumerate(table.rows, 1)
    )
    across = f"<p>Across: <code>{escape(table.across)}</code></p>" if table.across else ""
    header = cells("th", [*table.by, *(table.columns or [name]), ""])
    return f"{across}<table><tr>{header}</tr>{''.join(rows)}</table>"


def _anchor(label: str) -> str:
    return label.replace(", ", "-").replace(" ", "-")


def _cited(label: str, line: Line) -> str:
    return (f' <a href="#{escape(_anchor(label))}">its words</a>' if line.quote else "") + _ruling(line)


def _ruling(line: Line) -> str:
    kind = "Ruling" if line.approved else "Draft ruling"
    return f"<br><b>{kind}:</b> {escape(line.ruling)}" if line.ruling else ""


def _table(examples: Sequence[Example]) -> str:
    def person(example: Example) -> str:
        facts = example.facts | ({"today": example.today} if example.today else {})
        return "<br>".join(escape(_fact(*each)) for each in _by_item(facts)) or "Anyone"

    rows = "".join(f"<tr><td>{person(each)}</td><td>{escape(each.expect)}</td></tr>" for each in examples)
    return f"<table><tr><th>Person</th><th>Outcome</th></tr>{rows}</table>"


def _by_item(facts: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in facts.items():
        if isinstance(value, list) and value:
            yield from ((f"{key}[{n}]", item) for n, item in enumerate(value))
        else:
            yield str(key), value


def _fact(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{path_in_words(key)} ({'; '.join(_fact(*each) for each in _by_item(value))})"
    return f"{path_in_words(key)}: {'unknown' if value is None else as_words(value)}"
