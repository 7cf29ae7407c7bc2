"""Gives conditions their ids: in document order, so the same rule always has the same ones."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from onlyif.core.errors import InputError
from onlyif.core.quoting import Passage
from onlyif.core.rules import Rule, leaves
from onlyif.core.solver import MAX_CONDITIONS

L = TypeVar("L")


def number_conditions(rules: Sequence[Rule[L] | None], passages: Mapping[L, Passage]) -> dict[L, str]:
    used = dict.fromkeys(leaf for rule in rules if rule is not None for leaf in leaves(rule))
    if len(used) > MAX_CONDITIONS:
        raise InputError(f"The rule has more than {MAX_CONDITIONS} conditions. Ask about one part of it.")
    ordered = sorted(used, key=lambda leaf: (passages[leaf].unit.id, passages[leaf].start))
    return {leaf: f"c{number}" for number, leaf in enumerate(ordered, 1)}
