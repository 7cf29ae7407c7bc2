"""Rules as trees of all, any, not and at least. A leaf is a condition's id, or a draft of one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Literal, TypeAlias, TypeVar, cast, get_args

L = TypeVar("L")
M = TypeVar("M")
Operator = Literal["and", "or", "not", "at_least"]

MAX_DEPTH = 32


@dataclass(frozen=True)
class Group(Generic[L]):
    operator: Operator
    parts: "tuple[L | Group[L], ...]"
    count: int = 0


Rule: TypeAlias = L | Group[L]


class RuleError(ValueError):
    """An expression that is not a rule."""


def join(operator: Operator, parts: Iterable[Rule[L]]) -> Rule[L]:
    flat: list[Rule[L]] = []
    for part in parts:
        flat += part.parts if isinstance(part, Group) and part.operator == operator else [part]
    flat = list(dict.fromkeys(flat))
    return flat[0] if len(flat) == 1 else Group(operator, tuple(flat))


def negate(rule: Rule[L]) -> Rule[L]:
    if isinstance(rule, Group) and rule.operator == "not":
        return rule.parts[0]
    return Group("not", (rule,))


def at_least(count: int, parts: Iterable[Rule[L]]) -> Rule[L]:
    members = tuple(parts)
    if count >= len(members):
        return join("and", members)
    return join("or", members) if count <= 1 else Group("at_least", members, count)


def leaves(rule: Rule[L]) -> Iterator[L]:
    if isinstance(rule, Group):
        for part in rule.parts:
            yield from leaves(cast(Rule[L], part))
    else:
        yield rule


def map_leaves(rule: Rule[L], change: Callable[[L], Rule[M]]) -> Rule[M]:
    if not isinstance(rule, Group):
        return change(rule)
    parts = tuple(map_leaves(cast(Rule[L], part), change) for part in rule.parts)
    if rule.operator == "not":
        return negate(parts[0])
    return Group("at_least", parts, rule.count) if rule.operator == "at_least" else join(rule.operator, parts)


def write(rule: Rule[str]) -> str:
    if not isinstance(rule, Group):
        return rule
    if rule.operator == "at_least":
        return f"at_least({rule.count}, {', '.join(map(write, rule.parts))})"
    parts = [
        f"({write(part)})" if isinstance(part, Group) and part.operator in ("and", "or") else write(part)
        for part in rule.parts
    ]
    return f"not {parts[0]}" if rule.operator == "not" else f" {rule.operator} ".join(parts)


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[a-z][a-z0-9_]{0,79}", text)) and text not in get_args(Operator)


@lru_cache(maxsize=4096)
def parse(expression: str) -> Rule[str]:
    parser = _Parser(expression)
    rule = parser.any_of(0)
    parser.expect("")
    return rule


class _Parser:
    def __init__(self, expression: str) -> None:
        self._tokens = ["", *reversed(re.findall(r"\w+|\S", expression.lower()))]

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise RuleError(f"expected {token or 'the end'} but found {self._tokens[-1] or 'the end'}")

    def any_of(self, depth: int) -> Rule[str]:
        parts = [self._all_of(depth)]
        while self._take("or"):
            parts.append(self._all_of(depth))
        return join("or", parts)

    def _all_of(self, depth: int) -> Rule[str]:
        parts = [self._term(depth)]
        while self._take("and"):
            parts.append(self._term(depth))
        return join("and", parts)

    def _term(self, depth: int) -> Rule[str]:
        if depth > MAX_DEPTH:
            raise RuleError(f"it is nested more than {MAX_DEPTH} deep")
        if self._take("not"):
            return negate(self._term(depth + 1))
        if self._take("("):
            rule = self.any_of(depth + 1)
            self.expect(")")
            return rule
        if self._take("at_least"):
            return self._at_least(depth)
        if not is_name(self._tokens[-1]):
            raise RuleError(f"expected an id such as c1 but found {self._tokens[-1] or 'the end'}")
        return self._tokens.pop()

    def _at_least(self, depth: int) -> Rule[str]:
        self.expect("(")
        if not re.fullmatch(r"[0-9]{1,4}", self._tokens[-1]):
            raise RuleError("at_least starts with a number, as in at_least(2, c1, c2, c3)")
        count, parts = int(self._tokens.pop()), []
        while self._take(","):
            parts.append(self.any_of(depth + 1))
        self.expect(")")
        if not 1 <= count <= len(parts):
            raise RuleError(f"at_least({count}, ...) cannot be asked of {len(parts)} conditions")
        return at_least(count, parts)

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found and token:
            self._tokens.pop()
        return found
