"""Expressions as trees. Python's parser reads the text, and nothing runs it."""

import ast
import keyword
import re
import warnings
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeAlias, TypeVar

from onlyif.rules import ceilings

L = TypeVar("L")


@dataclass(frozen=True)
class Node(Generic[L]):
    """A leaf is a name. While a rule is being read from a document, it is the words that will get one.

    | `operator`                | `parts`                                    | `value`                |
    | number, text, truth       |                                            | the literal            |
    | list; table               | the members; a key, its value, and so on   |                        |
    | and, or, not, negative    | the operands                               |                        |
    | sum, product, compare     | the operands                               | the signs between them |
    | if                        | a test, its outcome, and so on; the `else` |                        |
    | index; slice; field       | the list or record, then the positions     | the field's name       |
    | call; keyword             | the arguments; one argument                | the name               |
    | each                      | the member, then each `for` and `filter`   |                        |
    | for; filter               | the list; the test                         | the names that it sets |
    """

    operator: str
    parts: "tuple[L | Node[L], ...]" = ()
    value: Any = None

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """An expression keys its compiled form, and would otherwise be walked at each look-up."""
        return hash((self.operator, self.parts, self.value))


Rule: TypeAlias = L | Node[L]
Expression: TypeAlias = Rule[str]

OPEN_END: Node[str] = Node("open")
RESERVED = frozenset(("and", "or", "not", "in", "if", "else", "for", "true", "false", "at_least"))

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\]|\\["\\])*"|'(?:[^'\\]|\\['\\])*')|(?P<date>\b[0-9]{4}-[0-9]{2}-[0-9]{2}\b)"""
    r"|(?P<word>[A-Za-z_][A-Za-z0-9_]*)"
    r"|(?P<number>\.?[0-9][\w.]*)|(?P<space>\s+)|(?P<sign>[-+*/<>=!()\[\]{},:.])|(?P<other>.)"
)
_NUMBER = re.compile(r"(?:[0-9]{1,30}(?:_[0-9]{1,3}){0,9})?(?:\.[0-9]{0,30})?(?:e[12]?[0-9])?")
_THOUSANDS = re.compile(r"(?<![\w.])[1-9][0-9]{0,2},([0-9]{3})\b")
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_COMPARISONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_ADVICE = {
    "%": "Write 5% as 0.05. For a remainder, write x - n * floor(x / n)",
    '"': "Close the quotation marks",
    "'": "Close the quotation marks",
    "#": "Move the comment out of the expression",
    "&": "Write `and`",
    "|": "Write `or`",
}
_LITERAL_WORDS = {"true": "True", "True": "True", "false": "False", "False": "False"}
# Python's own keywords are ordinary names here, as in `trip.from`, and its numbers are not exact.
_NAME, _DIGITS = "name_", "digits_"


class RuleError(ValueError):
    """Text that is not an expression."""


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9_]{0,79}", text)) and text not in RESERVED


@lru_cache(maxsize=16_384)
def parse(text: str) -> Expression:
    if len(text) > ceilings.EXPRESSION_LENGTH:
        raise RuleError(f"it has more than {ceilings.EXPRESSION_LENGTH:,} characters. Split it into values")
    _refuse_thousands(text)
    source = _TOKEN.sub(_for_python, text).strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise _too_deep() from None
        raise RuleError(
            "it is no expression. Check its brackets, compare with ==, put text in double quotation marks, "
            "and give every `if` an `else`"
        ) from None
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    return _node(tree.body, 0)


def _refuse_thousands(text: str) -> None:
    """`min(x, 1,500)` would quietly be 1. `range(1,101)` is plain, since no comma there has a space."""
    code = _TOKEN.sub(lambda token: "" if token.lastgroup == "text" else token[0], text)
    is_tight = not re.search(r",\s", code) and re.search(r"[(\[{]", code)
    for found in _THOUSANDS.finditer(code):
        if not is_tight or found[1].startswith("0"):
            raise RuleError(f"{found[0]} could be one number or two. Drop the comma, or put a space after it")


def _for_python(token: re.Match[str]) -> str:
    found = token[0]
    match token.lastgroup:
        case "word" if found == "lambda":
            raise RuleError("there is no lambda. Write a value with `of`, and use its name")
        case "word" if found == "None":
            raise RuleError("there is no None. Give the variable an `assume`, or ask a yes or no first")
        case "word" if found in RESERVED and keyword.iskeyword(found):
            return found
        case "word":
            return _LITERAL_WORDS.get(found, _NAME + found)
        case "number" if _NUMBER.fullmatch(found):
            return _DIGITS + found.replace("_", "").replace(".", "_")
        case "number":
            raise RuleError(f"{found[:40]} is no number. Write plain digits, such as 1500 or 0.45")
        case "date":
            numbers = ", ".join(str(int(each)) for each in found.split("-"))
            raise RuleError(f"{found} would be a subtraction. Write date({numbers})")
        case "other":
            advice = _ADVICE.get(found, "Write a figure as plain digits, and text in double quotation marks")
            raise RuleError(f"{found!r} is not part of the language. {advice}")
    return " " if token.lastgroup == "space" else found


def _too_deep() -> RuleError:
    return RuleError(f"it is nested more than {ceilings.EXPRESSION_NESTING} deep. Split it into values")


def _node(tree: ast.expr, depth: int) -> Expression:
    if depth > ceilings.EXPRESSION_NESTING:
        raise _too_deep()

    def node(operator: str, *parts: ast.expr | Node[str] | None, value: Any = None) -> Node[str]:
        built = (_node(each, depth + 1) if isinstance(each, ast.expr) else each or OPEN_END for each in parts)
        return Node(operator, tuple(built), value)

    match tree:
        case ast.Name(name) if name.startswith(_DIGITS):
            number = Fraction(name.removeprefix(_DIGITS).replace("_", "."))
            return Node("number", value=number.numerator if number.denominator == 1 else number)
        case ast.Name(name):
            return name.removeprefix(_NAME)
        case ast.Constant(bool(truth)):
            return Node("truth", value=truth)
        case ast.Constant(str(words)):
            return Node("text", value=words)
        case ast.List(members) | ast.Tuple(members) if depth or isinstance(tree, ast.List):
            return node("list", *members)
        case ast.Dict(keys, values) if all(keys):
            return node("table", *(each for pair in zip(keys, values, strict=True) for each in pair))
        case ast.BoolOp(joint, parts):
            return node("and" if isinstance(joint, ast.And) else "or", *parts)
        case ast.UnaryOp(ast.Not() | ast.USub() as sign, part):
            return node("not" if isinstance(sign, ast.Not) else "negative", part)
        case ast.BinOp(_, sign) if type(sign) in _SIGNS:
            operands, signs = _run_of(tree, "+-" if _SIGNS[type(sign)] in "+-" else "*/")
            return node("sum" if signs[0] in "+-" else "product", *operands, value=signs)
        case ast.BinOp(_, ast.FloorDiv()):
            raise RuleError("there is no //. Write floor(a / b)")
        case ast.Tuple():
            raise RuleError("it has a comma outside brackets. Drop it, or write a list as [a, b]")
        case ast.Compare(first, tests, others):
            return node("compare", first, *others, value=tuple(_COMPARISONS[type(each)] for each in tests))
        case ast.IfExp():
            ladder: list[ast.expr] = []
            while isinstance(tree, ast.IfExp):
                ladder, tree = [*ladder, tree.test, tree.body], tree.orelse
            return node("if", *ladder, tree)
        case ast.Subscript(whole, ast.Slice(start, end, step)):
            return node("slice", whole, start, end, step)
        case ast.Subscript(whole, key):
            return node("index", whole, key)
        case ast.Attribute(whole, name) if name.startswith(_NAME):
            return node("field", whole, value=name.removeprefix(_NAME))
        case ast.Call(ast.Name(name), given, named) if name.startswith(_NAME) and all(k.arg for k in named):
            if len({k.arg for k in named}) < len(named):
                raise RuleError("an argument is named twice. Delete one")
            keywords = (node("keyword", k.value, value=str(k.arg).removeprefix(_NAME)) for k in named)
            return node("call", *given, *keywords, value=name.removeprefix(_NAME))
        case ast.GeneratorExp(member, loops) | ast.ListComp(member, loops):
            clauses = []
            for loop in loops:
                clauses.append(node("for", loop.iter, value=_targets(loop.target)))
                clauses += [node("filter", each) for each in loop.ifs]
            if len(clauses) > ceilings.EXPRESSION_NESTING:
                raise _too_deep()
            return node("each", member, *clauses)
    raise RuleError(
        "it uses something that the language does not have, such as a power, a set or a method. "
        "Use + - * /, [lists] and the functions of docs/language.md"
    )


def _run_of(tree: ast.expr, allowed: str) -> tuple[list[ast.expr], tuple[str, ...]]:
    """`a + b - c` as one node, so that a long sum is not a deep one."""
    operands, signs = [], []
    while isinstance(tree, ast.BinOp) and _SIGNS.get(type(tree.op), "?") in allowed:
        operands.append(tree.right)
        signs.append(_SIGNS[type(tree.op)])
        tree = tree.left
    return [tree, *reversed(operands)], tuple(reversed(signs))


def _targets(target: ast.expr) -> tuple[str, ...]:
    parts = target.elts if isinstance(target, ast.Tuple) and len(target.elts) > 1 else [target]
    names = [each.id for each in parts if isinstance(each, ast.Name) and each.id.startswith(_NAME)]
    if len(names) < len(parts):
        raise RuleError("`for` takes plain names, as in `for n, bag in enumerate(bags, 1)`")
    return tuple(each.removeprefix(_NAME) for each in names)
