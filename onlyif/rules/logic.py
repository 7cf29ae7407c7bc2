"""Builds expressions, and writes them as text."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, Literal, TypeVar, cast

from onlyif.rules.amounts import exact_text
from onlyif.rules.syntax import Expression, Node, Rule, RuleError, parse

L = TypeVar("L")
M = TypeVar("M")
Operator = Literal["and", "or"]

_BINDING = {"if": 0, "or": 1, "and": 2, "not": 3, "compare": 4, "sum": 5, "product": 6, "negative": 7}
_TIGHTEST = 8


def join(operator: Operator, parts: Iterable[Rule[L]]) -> Rule[L]:
    flat: list[Rule[L]] = []
    for part in parts:
        flat += part.parts if isinstance(part, Node) and part.operator == operator else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Node(operator, tuple(flat))


def negate(rule: Rule[L]) -> Rule[L]:
    if isinstance(rule, Node) and rule.operator == "not":
        return rule.parts[0]
    return Node("not", (rule,))


def at_least(count: int, parts: Iterable[Rule[L]]) -> Rule[L]:
    members = tuple(parts)
    if count >= len(members):
        return join("and", members)
    if count <= 1:
        return join("or", members)
    return Node("call", (Node("number", value=count), *members), "at_least")


def counted(rule: Expression) -> int | None:
    """The 2 of `at_least(2, a, b, c)`."""
    match rule:
        case Node("call", (Node("number", _, int(count)), _, _, *_), "at_least"):
            return count
    return None


def leaves(rule: Rule[L]) -> Iterator[L]:
    if isinstance(rule, Node):
        for part in rule.parts:
            yield from leaves(cast(Rule[L], part))
    else:
        yield rule


def nodes_in(rule: Expression) -> Iterator[Node[str]]:
    if isinstance(rule, Node):
        yield rule
        for part in rule.parts:
            yield from nodes_in(part)


def map_leaves(rule: Rule[L], change: Callable[[L], Rule[M]]) -> Rule[M]:
    if not isinstance(rule, Node):
        return change(rule)
    parts = tuple(map_leaves(cast(Rule[L], part), change) for part in rule.parts)
    if rule.operator in ("and", "or"):
        return join(cast(Operator, rule.operator), parts)
    return negate(parts[0]) if rule.operator == "not" else Node(rule.operator, parts, rule.value)


def parse_logic(text: str) -> Expression:
    """A rule as a model writes it: only names, and, or, not and at_least, in any case."""

    def tidied(rule: Expression) -> Expression:
        match rule:
            case str():
                return rule
            case Node("and" | "or" as operator, parts):
                return join(operator, map(tidied, parts))
            case Node("not", (part,)):
                return negate(tidied(part))
            case Node("call", (Node("number", _, int(count)), *parts), "at_least") if 0 < count <= len(parts):
                return at_least(count, map(tidied, parts))
        raise RuleError("expected ids, and, or, not, brackets and at_least(2, c1, c2, c3)")

    return tidied(parse(text.lower().replace(",", ", ")))


def number(value: Fraction | int) -> Node[str]:
    """A third has no decimal, so it is written as a division."""
    if value < 0:
        return Node("negative", (number(-value),))
    if Fraction(exact_text(value)) != value:
        return Node("product", (number(value.numerator), number(value.denominator)), ("/",))
    return Node("number", value=value)


def write(rule: Expression, binding: int = 0) -> str:
    """In brackets, if it holds together less tightly than `binding`."""
    if not isinstance(rule, Node):
        return rule
    own = _BINDING.get(rule.operator, _TIGHTEST)
    # An "and" inside an "or" gets brackets too: few readers know which binds tighter.
    inner = {"and": 3, "or": 3, "not": 3}.get(rule.operator, own + 1 if own < _TIGHTEST else 0)
    text = _written(rule, [write(each, inner) for each in rule.parts])
    return f"({text})" if own < binding else text


def _written(node: Node[str], parts: list[str]) -> str:
    value: Any = node.value
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    match node.operator:
        case "number":
            return exact_text(value)
        case "text":
            return '"{}"'.format(value.replace("\\", "\\\\").replace('"', '\\"'))
        case "truth":
            return str(value)
        case "list":
            return f"[{', '.join(parts)}]"
        case "table":
            return f"{{{', '.join(f'{key}: {entry}' for key, entry in pairs)}}}"
        case "and" | "or":
            return f" {node.operator} ".join(parts)
        case "not":
            return f"not {parts[0]}"
        case "negative":
            return f"-{parts[0]}"
        case "sum" | "product" | "compare":
            return parts[0] + "".join(f" {sign} {each}" for sign, each in zip(value, parts[1:], strict=True))
        case "if":
            return "".join(f"{outcome} if {test} else " for test, outcome in pairs) + parts[-1]
        case "index" | "slice":
            return f"{write(node.parts[0], _TIGHTEST)}[{':'.join(parts[1:]).removesuffix(':')}]"
        case "field":
            return f"{write(node.parts[0], _TIGHTEST)}.{value}"
        case "call":
            is_one_loop = [getattr(each, "operator", "") for each in node.parts] == ["each"]
            return f"{value}({parts[0][1:-1] if is_one_loop else ', '.join(parts)})"
        case "keyword":
            return f"{value}={parts[0]}"
        case "each":
            return f"[{' '.join(parts)}]"
        case "for":
            return f"for {', '.join(value)} in {write(node.parts[0], 1)}"
        case "filter":
            return f"if {write(node.parts[0], 1)}"
    return ""  # a slice's open end
