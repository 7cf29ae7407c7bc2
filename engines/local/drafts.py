"""A rule as it is first read, and the rulebook that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from onlyif.core.answers import Answer, Condition
from onlyif.core.quoting import Passage
from onlyif.core.rules import Rule, join, leaves, map_leaves, write
from onlyif.engines.numbering import number_conditions
from onlyif.engines.protocol import Rulebook
from onlyif.english.phrasing import as_question, as_sentence


@dataclass(frozen=True)
class Clause:
    """Two that say the same are one condition."""

    text: str
    passage: Passage = field(compare=False)
    question: str = field(default="", compare=False)


class Draft(NamedTuple):
    answer: str
    rule: Rule[Clause] | None
    passage: Passage


def as_rulebook(drafts: Sequence[Draft]) -> Rulebook:
    merged: dict[str, Draft] = {}
    for draft in drafts:  # tiers that pay the same are one answer
        first = merged.setdefault(draft.answer, draft)
        if first.rule is not None and draft.rule is not None:
            merged[draft.answer] = first._replace(rule=join("or", [first.rule, draft.rule]))
    rules = [draft.rule for draft in merged.values()]
    clauses = dict.fromkeys(clause for rule in rules if rule is not None for clause in leaves(rule))
    ids = number_conditions(rules, {clause: clause.passage for clause in clauses})
    return Rulebook(
        answers=[
            Answer(
                text=draft.answer,
                rule=None if draft.rule is None else write(map_leaves(draft.rule, ids.__getitem__)),
                quote=draft.passage.quote(),
            )
            for draft in merged.values()
        ],
        conditions=[
            Condition(
                id=name,
                text=as_sentence(clause.text),
                question=clause.question or as_question(clause.text),
                quote=clause.passage.quote(),
            )
            for clause, name in ids.items()
        ],
    )
