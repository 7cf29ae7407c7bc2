"""Refuses a book that does not hold together, before anyone is decided by it."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import partial
from graphlib import CycleError, TopologicalSorter

from onlyif.rules import ceilings
from onlyif.rules.book import OPPOSITE, Book, BookVariable, Line, Mistake, Value, Where
from onlyif.rules.date_counting import WEEKDAYS
from onlyif.rules.dependencies import expressions_in, reached_from, section_of, used_by
from onlyif.rules.given import assumption
from onlyif.rules.inference import Inference, Mixture
from onlyif.rules.kinds import ANY
from onlyif.rules.logic import counted, nodes_in
from onlyif.rules.syntax import parse

_ASSUME = {
    "number": "plain digits, such as 0",
    "date": "a date, such as 2024-03-31, or today",
    "choice": "one of its options",
    "boolean": "true or false",
    "list": "[], or a list of items with its fields",
}


def vet(book: Book) -> list[Mixture]:
    """Raises `Mistake`. Gives the places where two units meet, which may or may not be mistakes."""
    for mistake in _mistakes(book):
        raise mistake
    inference = Inference(book)
    for check in _checks_of_kinds(book, inference):
        check()
    return list(inference.mixtures)


def every_mistake(book: Book) -> list[Mistake]:
    """For a writer who should hear of them all at once, where `vet` stops at the first."""
    mistakes = list(_mistakes(book))
    try:
        for check in [] if mistakes else _checks_of_kinds(book, Inference(book)):
            try:
                check()
            except Mistake as mistake:
                mistakes.append(mistake)
    except Mistake as circle:
        mistakes.append(circle)
    return mistakes


def _checks_of_kinds(book: Book, inference: Inference) -> Iterator[Callable[[], object]]:
    for name in _in_order(book):
        if name in book.conditions and (when := book.conditions[name].when) is not None:
            yield partial(inference.at, ("conditions", name, "when"), parse(when), {}, is_test=True)
        elif section_of(book, name) == "values":
            yield partial(inference.of_value, name, [ANY] * len(book.values[name].of))
    for name in book.decisions:
        yield partial(inference.of_decision, name)


def _in_order(book: Book) -> list[str]:
    """Each after those that it is built on."""
    uses = {name: used_by(book, name) for name in (*book.conditions, *book.values, *book.decisions)}
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        cause = f"it is built on itself: {' uses '.join(circle[:12])}. Break the circle"
        raise Mistake(cause, section_of(book, circle[0]) or "", circle[0]) from None
    depths: dict[str, int] = {}
    for name in order:
        depths[name] = 1 + max((depths[each] for each in uses.get(name, ())), default=-1)
        if depths[name] > ceilings.CHAIN:
            cause = f"it is the last of more than {ceilings.CHAIN} that are each built on the next. Join some"
            raise Mistake(cause, section_of(book, name) or "", name)
    return order


def _mistakes(book: Book) -> Iterator[Mistake]:
    for section in ("conditions", "values", "options"):
        for name in getattr(book, section):
            if (first := section_of(book, name)) != section:
                yield Mistake(f"one of the {first} has the same name. Rename one", section, name)
    days = {each.lower() for each in book.weekend}
    if not days < set(WEEKDAYS):
        yield Mistake("list the days that are not worked, such as [saturday, sunday]", "weekend")
    yield from _of_variables(book.variables, "variables")
    for name, condition in book.conditions.items():
        if not (condition.quote or condition.ruling):
            yield Mistake("it is missing. Add it", "conditions", name, "quote")
        yield from (
            Mistake("it has no `quote`. Add it", "conditions", name, "see")
            for each in condition.see
            if not each.quote
        )
    for name, value in book.values.items():
        yield from _of_value(value, ("values", name))
    yield from _of_decisions(book)
    for n, example in enumerate(book.examples):
        if example.decision not in book.decisions:
            yield Mistake("it is not among the decisions. Correct it", "examples", n, "decision")
        for key in example.facts:
            if section_of(book, key.partition("[")[0]) not in ("variables", "conditions"):
                yield Mistake("it is no variable or condition. Correct it", "examples", n, "facts", key)


def _of_variables(variables: Mapping[str, BookVariable], *where: str) -> Iterator[Mistake]:
    for name, variable in variables.items():
        if (variable.type == "choice") != bool(variable.options):
            yield Mistake("a choice needs `options`, and no other type has them", *where, name)
        if len(set(variable.options)) < len(variable.options):
            yield Mistake("an option is given twice. Delete one", *where, name, "options")
        if (variable.type == "list") != bool(variable.fields):
            yield Mistake("a list needs `fields`, and no other type has them", *where, name)
        if variable.type != "number" and (variable.whole or variable.since):
            yield Mistake("only a number can be `whole` or have `since`. Delete it", *where, name)
        yield from _of_variables(variable.fields, *where, name, "fields")
        try:
            if variable.assume is not None:
                assumption(variable, variable.assume, date.min)
        except ValueError:
            yield Mistake(
                f"it is no value of this variable. Write {_ASSUME[variable.type]}", *where, name, "assume"
            )


def _of_value(value: Value, where: Where) -> Iterator[Mistake]:
    if sum([value.formula is not None, bool(value.cases), bool(value.table)]) != 1:
        yield Mistake("a value has a `formula`, `cases` or a `table`. Give it just one", *where)
    if len(set(value.of)) < len(value.of):
        yield Mistake("a parameter is given twice. Rename one", *where, "of")
    lines: dict[Where, Line] = {(*where, "cases", n): each for n, each in enumerate(value.cases)}
    if value.table:
        lines = {(*where, "table", "rows", n): each for n, each in enumerate(value.table.rows)}
    for place, line in lines.items() or [(where, value)]:
        if not (line.quote or line.ruling or value.quote or value.ruling):
            yield Mistake(
                "it has no `quote` and no `ruling`. Add the document's words, or say how it reads them",
                *place,
            )
    for n, case in enumerate(value.cases):
        if case.first_day and case.until and case.first_day > case.until:
            yield Mistake("`from` is after `until`. Correct one", *where, "cases", n)


def _of_decisions(book: Book) -> Iterator[Mistake]:
    for name, decision in book.decisions.items():
        if not decision.answers:
            yield Mistake("it has no answers. Add one", "decisions", name, "answers")
        for n, answer in enumerate(decision.answers):
            where = ("decisions", name, "answers", n)
            if not (answer.quote or answer.ruling):
                yield Mistake("it is missing. Add it", *where, "quote")
            if answer.text in OPPOSITE and len(decision.answers) > 1:
                yield Mistake(
                    "a yes or no must be the only answer. Its opposite follows when its rule fails", *where
                )
            for node in nodes_in(parse(answer.rule or "True")):
                if (counted(node) or 0) >= len(node.parts) > 0:
                    yield Mistake("at_least asks for more than it lists. Lower its count", *where, "rule")
    if book.one_question:
        if len(book.decisions) > 1:
            yield Mistake("the book has several decisions. Delete this line", "one_question")
        used = reached_from(book, expressions_in(book.decision))
        for name in book.conditions.keys() - set(used):
            yield Mistake("no answer's rule uses it. Add it to a rule, or delete it", "conditions", name)
