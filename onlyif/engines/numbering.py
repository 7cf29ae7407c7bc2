"""Gives conditions their ids in document order, the same each time."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from onlyif.documents.quoting import Passage
from onlyif.errors import InputError
from onlyif.rules.ceilings import CONDITIONS_OF_A_RULE
from onlyif.rules.logic import leaves
from onlyif.rules.syntax import Rule

L = TypeVar("L")


def number_conditions(rules: Sequence[Rule[L] | None], passages: Mapping[L, Passage]) -> dict[L, str]:
    used = dict.fromkeys(leaf for rule in rules if rule is not None for leaf in leaves(rule))
    if len(used) > CONDITIONS_OF_A_RULE:
        raise InputError(
            f"The rule has more than {CONDITIONS_OF_A_RULE} conditions. Ask about one part of it."
        )
    ordered = sorted(used, key=lambda leaf: (passages[leaf].unit.id, passages[leaf].start))
    return {leaf: f"c{number}" for number, leaf in enumerate(ordered, 1)}
