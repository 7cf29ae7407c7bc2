"""A rule as it is first read, and the book that it becomes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from onlyif.documents.quoting import Passage
from onlyif.engines.numbering import number_conditions
from onlyif.english.phrasing import as_question, as_sentence
from onlyif.rules.book import Book, BookAnswer, BookCondition, book_of_one_question
from onlyif.rules.citing import quoting
from onlyif.rules.logic import join, leaves, map_leaves, write
from onlyif.rules.syntax import Rule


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


def as_book(question: str, drafts: Sequence[Draft]) -> Book:
    merged: dict[str, Draft] = {}
    for draft in drafts:  # tiers that pay the same are one answer
        first = merged.setdefault(draft.answer, draft)
        if first.rule is not None and draft.rule is not None:
            merged[draft.answer] = first._replace(rule=join("or", [first.rule, draft.rule]))
    rules = [draft.rule for draft in merged.values()]
    clauses = dict.fromkeys(clause for rule in rules if rule is not None for clause in leaves(rule))
    ids = number_conditions(rules, {clause: clause.passage for clause in clauses})
    answers = [
        BookAnswer(
            text=text,
            rule=write(map_leaves(rule, ids.__getitem__)) if rule else None,
            **quoting(passage.quote()),
        )
        for text, rule, passage in merged.values()
    ]
    conditions = {
        name: BookCondition(
            text=as_sentence(clause.text),
            question=clause.question or as_question(clause.text),
            **quoting(clause.passage.quote()),
        )
        for clause, name in ids.items()
    }
    return book_of_one_question(question, answers, conditions)
