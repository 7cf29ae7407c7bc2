"""Gives conditions their ids in document order, and names by their words, the same each time."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from onlyif.documents.quoting import Passage, plain
from onlyif.engines.protocol import Named
from onlyif.english.names import unused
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


def names_by_words(things: Sequence[Named]) -> list[str]:
    """Shared by those in the very same words. With an "it" or a "the", only within one section."""
    names: dict[tuple[str, str], str] = {}
    keys = [
        (
            plain(each.meaning),
            each.section * bool(re.search(r"(?i)\b(?:it|this|them|the)\b|: ", each.meaning)),
        )
        for each in things
    ]
    return [
        names.setdefault(key, unused(each.name, [*names.values()]))
        for key, each in zip(keys, things, strict=True)
    ]
