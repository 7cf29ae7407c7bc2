"""Turns an expression into a function of an evaluation, once, so that the next person costs no parsing."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from onlyif.rules.book import Book
from onlyif.rules.dependencies import section_of, takes_arguments
from onlyif.rules.functions import FUNCTIONS
from onlyif.rules.logic import nodes_in
from onlyif.rules.operators import COMPARISONS, NUMBERS, wrong_kind
from onlyif.rules.syntax import Expression, Node
from onlyif.rules.unknowns import Fault, Fork, Items, Record, Term, attempt, raising

if TYPE_CHECKING:
    from onlyif.rules.evaluator import Evaluation

Scope = dict[str, Any]
Closure = Callable[["Evaluation", Scope], Any]

_LITERALS = ("number", "text", "truth", "open")
_ARITHMETIC = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}


def size_of(expression: Expression) -> int:
    return 1 + sum(len(each.parts) for each in nodes_in(expression))


def closure_of(expression: Expression, book: Book, local: frozenset[str]) -> Closure:
    """`local` are the parameters and the loops' names."""
    if not isinstance(expression, Node):
        if expression in local:
            return lambda run, scope: scope[expression]
        if expression == "today" and not section_of(book, expression):
            return lambda run, scope: run.today()
        return lambda run, scope: run.named(expression)
    operator, value = expression.operator, expression.value
    if operator in _LITERALS:
        return lambda run, scope: value
    if operator == "each":
        return _each(expression, book, local)
    if operator == "call":
        return _call(expression, book, local)
    if operator == "list" and all(getattr(each, "operator", "") in _LITERALS for each in expression.parts):
        constant = Items(each.value for each in expression.parts if isinstance(each, Node))
        return lambda run, scope: constant
    return _BY_OPERATOR[operator]([closure_of(each, book, local) for each in expression.parts], value)


def _joined(decisive: bool, parts: Sequence[Closure], _: Any) -> Closure:
    def joined(run: "Evaluation", scope: Scope) -> Any:
        open_tests: list[Any] = []
        for part in parts:
            test = attempt(part, run, scope) if open_tests else part(run, scope)
            if test is decisive:
                return decisive
            if type(test) is not bool:
                open_tests.append(run.unknowns.truth(test))
        return raising(run.unknowns.joined(decisive, open_tests)) if open_tests else not decisive

    return joined


def _not(parts: Sequence[Closure], _: Any) -> Closure:
    def negated(run: "Evaluation", scope: Scope) -> Any:
        test = parts[0](run, scope)
        return not test if type(test) is bool else run.unknowns.negated(run.unknowns.truth(test))

    return negated


def _if(parts: Sequence[Closure], _: Any) -> Closure:
    ladder = [*zip(parts[:-1:2], parts[1::2], strict=True), (lambda run, scope: True, parts[-1])]

    def chosen(run: "Evaluation", scope: Scope) -> Any:
        options: list[tuple[Any, Any]] = []
        for when, then in ladder:
            test = attempt(when, run, scope) if options else when(run, scope)
            if test is True and not options:
                return then(run, scope)
            if test is not False:
                options.append((run.unknowns.truth(test), attempt(then, run, scope)))
            if test is True:
                break
        return run.lists.first_of(options, Fault("no branch of an `if` holds"))

    return chosen


def _arithmetic(parts: Sequence[Closure], signs: Sequence[str]) -> Closure:
    steps = [(_ARITHMETIC[sign], part) for sign, part in zip(signs, parts[1:], strict=True)]

    def worked(run: "Evaluation", scope: Scope) -> Any:
        value = parts[0](run, scope)
        for name, part in steps:
            operate, other = getattr(run.operators, name), part(run, scope)
            is_forked = type(value) is Fork or type(other) is Fork
            value = run.unknowns.lift(operate, value, other) if is_forked else operate(value, other)
        return value

    return worked


def _negative(parts: Sequence[Closure], _: Any) -> Closure:
    return lambda run, scope: run.unknowns.lift(run.operators.multiply, parts[0](run, scope), -1)


def _compare(parts: Sequence[Closure], signs: Sequence[str]) -> Closure:
    pairs = [_pair(sign, *pair) for sign, pair in zip(signs, pairwise(parts), strict=True)]
    return pairs[0] if len(pairs) == 1 else _joined(False, pairs, None)


def _pair(sign: str, left: Closure, right: Closure) -> Closure:
    def is_in(run: "Evaluation", scope: Scope) -> Any:
        found = run.unknowns.truth(run.unknowns.lift(run.lists.contains, left(run, scope), right(run, scope)))
        return found if sign == "in" else run.unknowns.negated(found)

    def compared(run: "Evaluation", scope: Scope) -> Any:
        first, second = left(run, scope), right(run, scope)
        if type(first) in NUMBERS and type(second) in NUMBERS:
            return COMPARISONS[sign](first, second)
        return run.unknowns.lift(partial(run.operators.compare, sign), first, second)

    return compared if sign in COMPARISONS else is_in


def _list(parts: Sequence[Closure], _: Any) -> Closure:
    return lambda run, scope: run.operators.listed([part(run, scope) for part in parts])


def _table(parts: Sequence[Closure], _: Any) -> Closure:
    def table(run: "Evaluation", scope: Scope) -> Any:
        values = [part(run, scope) for part in parts]
        run.operators.weigh(values)
        return Record(zip(values[::2], values[1::2], strict=True))

    return table


def _lifted(method: str, parts: Sequence[Closure], _: Any) -> Closure:
    return lambda run, scope: run.unknowns.lift(getattr(run.lists, method), *[p(run, scope) for p in parts])


def _field(parts: Sequence[Closure], name: str) -> Closure:
    return lambda run, scope: field_of(run, name, parts[0](run, scope))


def field_of(run: "Evaluation", name: str, whole: Any) -> Any:
    if type(whole) is Record and name in whole:
        return whole[name]
    if type(whole) is Fork:
        return run.unknowns.lift(partial(field_of, run, name), whole)
    if type(whole) is Term:
        return run.unknowns.opaque(f".{name}", whole)
    if name not in ("year", "month", "day") or not hasattr(whole, "isoformat"):
        raise wrong_kind(f".{name}", whole)
    return getattr(whole, name)


def _call(node: Node[str], book: Book, local: frozenset[str]) -> Closure:
    name, given, named = node.value, list[Closure](), dict[str, Closure]()
    if name == "in_unit" and not takes_arguments(book, name):
        variable, unit = node.parts
        assert isinstance(unit, Node)
        return lambda run, scope: run.in_unit(str(variable), unit.value)
    for part in node.parts:
        if isinstance(part, Node) and part.operator == "keyword":
            is_key = part.value == "key" and not takes_arguments(book, name)
            named[part.value] = (_key if is_key else closure_of)(part.parts[0], book, local)
        else:
            given.append(closure_of(part, book, local))
    if takes_arguments(book, name):
        given += [named[each] for each in book.values[name].of[len(given) :]]
        return lambda run, scope: run.called(name, [part(run, scope) for part in given])
    function = FUNCTIONS[name]
    if not named:
        return lambda run, scope: function(run, *[part(run, scope) for part in given])
    return lambda run, scope: function(
        run, *[part(run, scope) for part in given], **{key: part(run, scope) for key, part in named.items()}
    )


def _key(key: Expression, book: Book, local: frozenset[str]) -> Closure:
    """The name of a value with one parameter, or that of a field as text."""
    if isinstance(key, Node):
        return lambda run, scope: partial(field_of, run, key.value)
    return lambda run, scope: lambda member: run.as_an_aside(run.called, key, [member])


def _each(node: Node[str], book: Book, local: frozenset[str]) -> Closure:
    clauses = []
    for clause in node.parts[1:]:
        assert isinstance(clause, Node)
        clauses.append((clause.value, closure_of(clause.parts[0], book, local)))
        local |= frozenset(clause.value or ())
    member, cost = closure_of(node.parts[0], book, local), size_of(node)

    def loop(
        run: "Evaluation", scope: Scope, place: int, guard: Any, found: list[Any], sources: list[Any]
    ) -> None:
        """Adds each member to `found`, with the test under which the list holds it."""
        unknowns = run.unknowns
        if place == len(clauses):
            found.append((guard, member(run, scope) if guard is True else attempt(member, run, scope)))
            return
        targets, part = clauses[place]
        value = part(run, scope) if guard is True else attempt(part, run, scope)
        if type(value) is Fault:
            found.append((guard, value))
            return
        entries = run.lists.possible(value, sources) if targets else [(unknowns.truth(value), None)]
        for own, item in entries:
            unknowns.spend(cost)
            if (both := own if guard is True else unknowns.choose(guard, own, False)) is not False:
                loop(run, scope | _unpacked(run, targets or (), item), place + 1, both, found, sources)

    def each(run: "Evaluation", scope: Scope) -> Any:
        found, sources = list[Any](), list[Any]()
        loop(run, scope, 0, True, found, sources)
        return run.lists.built(found, *sources)

    return each


def _unpacked(run: "Evaluation", targets: Sequence[str], item: Any) -> Scope:
    if len(targets) < 2:
        return dict.fromkeys(targets, item)
    if type(item) is Items and len(item) != len(targets):
        raise Fault(f"`for {', '.join(targets)}` needs items of {len(targets)} parts")
    return {name: run.unknowns.lift(run.lists.member, item, n) for n, name in enumerate(targets)}


_BY_OPERATOR: dict[str, Callable[[Sequence[Closure], Any], Closure]] = {
    "and": partial(_joined, False),
    "or": partial(_joined, True),
    "not": _not,
    "if": _if,
    "sum": _arithmetic,
    "product": _arithmetic,
    "negative": _negative,
    "compare": _compare,
    "list": _list,
    "table": _table,
    "index": partial(_lifted, "member"),
    "slice": partial(_lifted, "part"),
    "field": _field,
}
