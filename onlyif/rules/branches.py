"""A value's formula, cases or table as one list of branches, of which the first that holds is taken."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from onlyif.rules import ceilings
from onlyif.rules.book import Case, Cell, Line, Mistake, Table, Value, Where
from onlyif.rules.logic import join, number
from onlyif.rules.syntax import Expression, Node, RuleError, parse

ANY = "any"
_BOUND = re.compile(r"\s*(<=|>=|<|>|==|!=)(.+)")


class Branch(NamedTuple):
    when: Expression | None
    then: Expression
    line: Line
    """What it quotes: the case or the row, or else the value itself."""
    place: int | None
    """Of the case or the row, counted from 1."""
    when_at: Where
    then_at: Where


def branches_of(name: str, value: Value) -> list[Branch]:
    where = ("values", name)
    if value.table:
        return list(_of_table(value.table, value, (*where, "table")))
    if value.formula is not None:
        return [Branch(None, parse(value.formula), value, None, where, (*where, "formula"))]
    return [
        Branch(
            _test_of(case, parse(value.as_of or "today")),
            parse(case.then),
            _line_of(case, value),
            n + 1,
            (*where, "cases", n, "when"),
            (*where, "cases", n, "then"),
        )
        for n, case in enumerate(value.cases)
    ]


def date_literal(day: date) -> Node[str]:
    return Node("call", tuple(number(each) for each in (day.year, day.month, day.day)), "date")


def _line_of(own: Line, value: Value) -> Line:
    return own if own.quote or own.ruling else value


def _test_of(case: Case, day: Expression) -> Expression | None:
    ends = ((">=", case.first_day), ("<=", case.until))
    tests: list[Expression] = [
        Node("compare", (day, date_literal(end)), (sign,)) for sign, end in ends if end
    ]
    if case.when is not None:
        tests.append(parse(case.when))
    return join("and", tests) if tests else None


def _of_table(table: Table, value: Value, where: Where) -> Iterator[Branch]:
    keys = [parse(each) for each in table.by]
    if bool(table.across) != bool(table.columns):
        raise Mistake("`across` and `columns` go together. Give both or neither", *where)
    if len(table.rows) * len(keys + table.columns) > 4 * ceilings.ENTRIES:
        raise Mistake(f"it has more than {4 * ceilings.ENTRIES:,} cells. Split it", *where)
    headings = [_matches(parse(table.across or ""), each, (*where, "columns")) for each in table.columns]
    for n, row in enumerate(table.rows):
        at, width = (*where, "rows", n), len(keys) + max(len(headings), 1)
        if len(row.cells) != width:
            raise Mistake(f"it has {len(row.cells)} cells. Give it {width}, with the `by` cells first", *at)
        tests = [test for pair in zip(keys, row.cells, strict=False) for test in _matches(*pair, at)]
        for heading, cell in zip(headings or [[]], row.cells[len(keys) :], strict=True):
            if not isinstance(cell, str):
                raise Mistake("an outcome is one expression. Put a list in quotation marks", *at)
            when = join("and", tests + heading) if tests or heading else None
            yield Branch(when, _parsed(cell, at), _line_of(row, value), n + 1, at, at)


def _matches(key: Expression, cell: Cell, where: Where) -> list[Expression]:
    if isinstance(cell, list):
        return [Node("compare", (key, Node("list", tuple(_literal(each) for each in cell))), ("in",))]
    if cell == ANY:
        return []
    if not (bounds := bounds_in(cell, where)):
        return [Node("compare", (key, _literal(cell)), ("==",))]
    return [Node("compare", (key, _parsed(limit, where)), (sign,)) for sign, limit in bounds]


def bounds_in(cell: str, where: Where = ()) -> list[tuple[str, str]]:
    """The signs and limits of a band. Any other cell has none."""
    if not _BOUND.match(cell):
        return []
    bounds = [_BOUND.fullmatch(each) for each in re.split(r" and (?=[<>=!])", cell)]
    if not all(bounds):
        raise Mistake('a band is written as "> 2 and <= 10"', *where)
    return [(each[1], each[2]) for each in bounds if each]


def _literal(cell: str) -> Expression:
    is_plain = re.fullmatch(r'-?[0-9]{1,30}(?:\.[0-9]{1,30})?|[Tt]rue|[Ff]alse|"[^"\\]*"', cell)
    return parse(cell) if is_plain else Node("text", value=cell)


def _parsed(cell: str, where: Where) -> Expression:
    try:
        return parse(cell)
    except RuleError as error:
        raise Mistake(f"{cell[:40]}: {error}", *where) from None
