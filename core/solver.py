"""Three-valued logic, exact even when a condition occurs more than once.

The rule is compiled to a reduced ordered decision diagram. Such a diagram mentions a condition
only if it can change the outcome, which is the definition of "missing".
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onlyif.core.errors import InputError
from onlyif.core.rules import Group, Rule, leaves

MAX_CONDITIONS = 200
MAX_STEPS = 500_000
MAX_CHANGES = 10
FALSE, TRUE = 0, 1


class Solution(NamedTuple):
    value: bool | None
    missing: list[str]
    """In the rule's order."""
    influence: dict[str, float]
    """For each missing condition, how far its verdict moves the chance that the rule holds."""


def solve(rule: Rule[str], known: Mapping[str, bool], given: Sequence[Rule[str]] = ()) -> Solution:
    """`given` are rules known to hold. Where they cannot all hold with `known`, they are set aside."""
    premise: Rule[str] = Group("and", tuple(given))
    names = [name for name in dict.fromkeys([*leaves(rule), *leaves(premise)]) if name not in known]
    diagram = _Diagram(names, known)
    root = diagram.restrict(diagram.compile(rule), diagram.compile(premise))
    if root in (FALSE, TRUE):
        return Solution(root == TRUE, [], {})
    influence = diagram.influence(root)
    return Solution(None, [name for name in names if name in influence], influence)


def witness(rule: Rule[str], given: Sequence[Rule[str]] = ()) -> dict[str, bool] | None:
    """Verdicts that make the rule and the `given` ones hold, whatever the rest are. Or None."""
    whole: Rule[str] = Group("and", (rule, *given))
    diagram = _Diagram(list(dict.fromkeys(leaves(whole))), {})
    return diagram.path(diagram.compile(whole))


def smallest_changes(rule: Rule[str], known: Mapping[str, bool]) -> list[list[str]]:
    """For a rule that is false: the smallest sets of known conditions to reverse for it to be possible."""
    names = list(dict.fromkeys(leaves(rule)))
    diagram = _Diagram(names, {})
    masks = diagram.changes(diagram.compile(rule), known)
    return [[name for level, name in enumerate(names) if mask >> level & 1] for mask in masks if mask]


class _Diagram:
    def __init__(self, names: list[str], known: Mapping[str, bool]) -> None:
        self._names, self._known = names, known
        self._levels = {name: level for level, name in enumerate(names)}
        self._nodes = [(len(names), FALSE, FALSE), (len(names), TRUE, TRUE)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._choices: dict[tuple[int, int, int], int] = {}
        self._restricted: dict[tuple[int, int], int] = {}

    def compile(self, rule: Rule[str]) -> int:
        if not isinstance(rule, Group):
            if rule in self._known:
                return int(self._known[rule])
            return self._node(self._levels[rule], FALSE, TRUE)
        parts = [self.compile(part) for part in rule.parts]
        if rule.operator == "not":
            return self._choose(parts[0], FALSE, TRUE)
        needed = {"and": len(parts), "or": 1, "at_least": rule.count}[rule.operator]
        reaches = [TRUE] + [FALSE] * needed  # reaches[k]: at least k of the parts seen so far hold
        for left, part in reversed(list(enumerate(parts))):
            for k in range(needed, max(needed - left, 1) - 1, -1):
                reaches[k] = self._choose(part, reaches[k - 1], reaches[k])
        return reaches[needed]

    def restrict(self, root: int, premise: int) -> int:
        """Coudert and Madre's: a diagram that agrees with `root` wherever the premise holds."""
        if min(root, premise) <= TRUE:
            return root
        if (key := (root, premise)) not in self._restricted:
            level = min(self._nodes[number][0] for number in key)
            sides = [[self._side(number, level, side) for number in key] for side in (1, 2)]
            if self._nodes[root][0] != level:
                found = [self.restrict(root, self._choose(sides[0][1], TRUE, sides[1][1]))]
            else:
                found = [self.restrict(part, rest) for part, rest in sides if rest != FALSE]
            self._restricted[key] = self._node(level, found[0], found[-1])
        return self._restricted[key]

    def path(self, root: int) -> dict[str, bool] | None:
        verdicts = {}
        while root > TRUE:
            level, low, high = self._nodes[root]
            verdicts[self._names[level]], root = (False, low) if low != FALSE else (True, high)
        return verdicts if root == TRUE else None

    def influence(self, root: int) -> dict[str, float]:
        chance = [0.0, 1.0]
        for _, low, high in self._nodes[2:]:
            chance.append((chance[low] + chance[high]) / 2)
        reached, influence = {root: 1.0}, dict[str, float]()
        for number in range(root, TRUE, -1):  # a node's number is above its children's
            if number in reached:
                level, low, high = self._nodes[number]
                name = self._names[level]
                influence[name] = influence.get(name, 0) + reached[number] * abs(chance[high] - chance[low])
                for child in (low, high):
                    reached[child] = reached.get(child, 0) + reached[number] / 2
        return influence

    def changes(self, root: int, known: Mapping[str, bool]) -> list[int]:
        """Each set is a bit mask of levels. None holds another, and the smallest come first."""
        ways: list[list[int]] = [[], [0]]
        for level, low, high in self._nodes[2 : root + 1]:
            value = known.get(self._names[level])
            cost = 0 if value is None else 1 << level
            kept, other = (ways[high], ways[low]) if value else (ways[low], ways[high])
            minimal: list[int] = []
            for mask in sorted({*kept, *(each | cost for each in other)}, key=lambda m: (m.bit_count(), m)):
                if len(minimal) < MAX_CHANGES and all(mask & each != each for each in minimal):
                    minimal.append(mask)
            ways.append(minimal)
        return ways[root]

    def _side(self, number: int, level: int, side: int) -> int:
        return self._nodes[number][side] if self._nodes[number][0] == level else number

    def _node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        if (node := (level, low, high)) not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def _choose(self, test: int, then: int, otherwise: int) -> int:
        if test == TRUE or then == otherwise:
            return then
        if test == FALSE:
            return otherwise
        if (key := (test, then, otherwise)) not in self._choices:
            if len(self._choices) > MAX_STEPS:
                raise InputError("The rule is too tangled to solve. Ask about one part of it at a time.")
            level = min(self._nodes[number][0] for number in key)
            low, high = (self._choose(*(self._side(n, level, side) for n in key)) for side in (1, 2))
            self._choices[key] = self._node(level, low, high)
        return self._choices[key]
