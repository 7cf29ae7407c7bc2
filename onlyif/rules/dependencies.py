"""What each line of a book is built on."""

from collections.abc import Container, Iterable, Iterator

from onlyif.rules.book import Book, Decision
from onlyif.rules.branches import branches_of
from onlyif.rules.logic import leaves
from onlyif.rules.syntax import Expression, Node, parse


def section_of(book: Book, name: str) -> str | None:
    """Where a name in an expression is defined. A decision gives way to anything else of its name."""
    sections = ("variables", "conditions", "values", "options", "decisions")
    return next((each for each in sections if name in getattr(book, each)), None)


def expressions_of(book: Book, name: str) -> list[Expression]:
    match section_of(book, name):
        case "conditions":
            when = book.conditions[name].when
            return [] if when is None else [parse(when)]
        case "values":
            branches = branches_of(name, book.values[name])
            return [part for each in branches for part in (each.when, each.then) if part is not None]
        case "decisions":
            return expressions_in(book.decisions[name])
    return []


def expressions_in(decision: Decision) -> list[Expression]:
    return [
        parse(text) for each in decision.answers for text in (each.rule, each.formula) if text is not None
    ]


def every_expression(book: Book) -> Iterator[Expression]:
    for name in (*book.conditions, *book.values):
        yield from expressions_of(book, name)
    for decision in book.decisions.values():
        yield from expressions_in(decision)


def names_in(book: Book, expression: Expression, local: frozenset[str] = frozenset()) -> Iterator[str]:
    """The book's own, in the order that they are written."""
    if not isinstance(expression, Node):
        if expression not in local and section_of(book, expression):
            yield expression
    elif expression.operator == "each":
        for clause in expression.parts[1:]:
            assert isinstance(clause, Node)
            yield from names_in(book, clause.parts[0], local)
            local |= frozenset(clause.value or ())
        yield from names_in(book, expression.parts[0], local)
    else:
        if expression.operator == "call" and takes_arguments(book, expression.value):
            yield expression.value
        for part in expression.parts:
            yield from names_in(book, part, local)


def takes_arguments(book: Book, name: str) -> bool:
    return name in book.values and bool(book.values[name].of)


def used_by(book: Book, name: str) -> list[str]:
    local = frozenset(book.values[name].of if name in book.values else ())
    return list(dict.fromkeys(n for each in expressions_of(book, name) for n in names_in(book, each, local)))


def reached_from(book: Book, expressions: Iterable[Expression], stop_at: Container[str] = ()) -> list[str]:
    """Every name that they rest on, however far down, but not below those of `stop_at`."""
    waiting = [name for each in expressions for name in names_in(book, each)][::-1]
    reached: dict[str, None] = {}
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached[name] = None
            waiting += [] if name in stop_at else reversed(used_by(book, name))
    return list(reached)


def tested_variable(book: Book, name: str) -> str | None:
    """Where the condition does nothing but hold one number, date or choice against fixed limits."""
    when = book.conditions[name].when
    names = set(leaves(parse(when))) if when else set()
    variable = names.pop() if len(names) == 1 else ""
    if not when or variable not in book.variables or book.variables[variable].type in ("boolean", "list"):
        return None

    def is_plain(part: Expression) -> bool:
        match part:
            case Node("and" | "or" | "not" | "compare", parts) | Node("call", parts, "in_unit"):
                return all(map(is_plain, parts))
            case Node("call", _, function) if function != "date":
                return False
        return isinstance(part, str) or not any(leaves(part))

    return variable if is_plain(parse(when)) else None


def only(book: Book, name: str) -> Book:
    """The book with this decision, first, and nothing but what it rests on."""
    reached = reached_from(book, expressions_in(book.decisions[name]))
    kept: dict[str, dict[str, object]] = {"variables": {}, "values": {}, "options": {}}
    kept |= {"decisions": {name: book.decisions[name]}, "conditions": {}}
    for each in reached:
        section = section_of(book, each) or ""
        kept[section][each] = getattr(book, section)[each]
    kept["conditions"] = {key: each for key, each in book.conditions.items() if key in kept["conditions"]}
    return book.model_copy(update=kept | {"examples": []})
