"""Finds the variables that a decision only holds against fixed limits.

Two values that fall on the same side of every limit are in one band, and get the same answer by the same
route. So a long list needs one evaluation for each mix of bands, not one for each person.
"""

from collections.abc import Sequence

from onlyif.rules.book import Book
from onlyif.rules.dependencies import expressions_of, names_in, reached_from, section_of
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.given import Facts
from onlyif.rules.logic import leaves
from onlyif.rules.routes import route_of
from onlyif.rules.syntax import Expression, Node, parse
from onlyif.rules.unknowns import attempt


def tests_by_variable(book: Book) -> dict[str, list[Expression]]:
    """For each number or date of the book's first decision that is used in nothing but such tests."""
    tests: dict[str, list[Expression]] = {}
    used: set[str] = set()
    waiting: list[tuple[Expression, frozenset[str]]] = []

    def use(expression: Expression, local: frozenset[str] = frozenset()) -> None:
        for name in names_in(book, expression, local):
            if name not in used:
                used.add(name)
                own = frozenset(book.values[name].of if name in book.values else ())
                waiting.extend((each, own) for each in expressions_of(book, name))

    for answer in book.decision.answers:
        if answer.rule:
            waiting.append((parse(answer.rule), frozenset()))
        if answer.formula:
            use(parse(answer.formula))  # its working shows every figure in it
    while waiting:
        expression, local = waiting.pop()
        if not isinstance(expression, Node) or expression.operator not in (
            "compare",
            "and",
            "or",
            "not",
            "if",
        ):
            use(expression, local)
        elif expression.operator == "compare" and (variable := _only_variable(book, expression, local)):
            tests.setdefault(variable, []).append(expression)
        else:
            waiting.extend((part, local) for part in expression.parts)
    return {name: list(dict.fromkeys(own)) for name, own in tests.items() if name not in used}


def _only_variable(book: Book, test: Expression, local: frozenset[str]) -> str | None:
    facts = [
        name for name in reached_from(book, [test]) if section_of(book, name) not in ("values", "options")
    ]
    if len(facts) != 1 or facts[0] not in book.variables or not local.isdisjoint(leaves(test)):
        return None
    return facts[0] if book.variables[facts[0]].type in ("number", "date") else None


def band_of(program: Program, tests: Sequence[Expression], facts: Facts) -> str | None:
    """What each test comes to, and by which cases. None unless the facts settle them all."""
    band = []
    for test in tests:
        run = Evaluation(program, facts, assumes=False)
        holds = attempt(program.closure(test), run, {})
        if type(holds) is not bool:
            return None
        band.append((holds, run.by_today, route_of(run)))
    return repr(band)
