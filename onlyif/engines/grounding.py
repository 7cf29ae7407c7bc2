"""Holds a reading to the documents: its evidence, its answers and the conditions that it leaves open."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from onlyif.documents.quoting import Passage, find_words, locate
from onlyif.documents.sentences import sentences
from onlyif.documents.units import Unit, outline
from onlyif.engines.protocol import Citation, Reading
from onlyif.retrievers.lexical import terms
from onlyif.rules.book import Book, BookAnswer, BookCondition, book_of_one_question
from onlyif.rules.citing import quoting

LONGEST = 9000

Span = tuple[int, int, int]
"""A unit's id, a start and an end."""


class Grounded(NamedTuple):
    evidence: list[Span]
    warnings: list[str]


def grounded(citations: Sequence[Citation], units: Sequence[Unit]) -> Grounded:
    evidence, warnings = set(), []
    for citation in citations:
        passages = passages_of(citation, units)
        evidence |= {(each.unit.id, each.start, each.end) for each in map(Passage.whole_sentences, passages)}
        if not passages:
            warnings.append(f'Dropped evidence that is not in the documents: "{citation.words[:200]}"')
    return Grounded(sorted(evidence), warnings)


def passages_of(citation: Citation, units: Sequence[Unit]) -> list[Passage]:
    """A quotation of several sentences stands only if every one of them does."""
    if found := _find(citation.words, units, citation.unit):
        return found
    parts = [_find(part, units, citation.unit) for part in sentences(citation.words)]
    return [passage for part in parts for passage in part] if all(parts) else []


def _find(words: str, units: Sequence[Unit], cited: int | None) -> list[Passage]:
    """In one unit, or running over several, with or without the markers that the model was shown."""
    if passage := locate(words.lstrip("-*• "), units, cited):
        return [passage]
    forms = ((unit.text, outline([unit]), outline([unit], numbered=True)) for unit in units)
    for form in zip(*forms, strict=True):
        lines = [f"{line}\n" for line in form]
        if span := find_words(words, "".join(lines)):
            return [
                Passage(unit, 0, len(unit.text))
                for unit, line, end in zip(units, lines, accumulate(map(len, lines)), strict=True)
                if span[0] < end and end - len(line) < span[1]
            ]
    return []


def with_their_lists(evidence: Sequence[Passage], units: Sequence[Unit]) -> list[Passage]:
    """A lead-in says nothing without its entries, nor an entry without its lead-ins."""
    parents = {unit.id: unit.parent for unit in units}
    kept = {each.unit.id for each in evidence if each.end == len(each.unit.text)}
    for unit in units:
        kept |= {unit.id} if unit.parent in kept else set()
    lead_ins = {parents[each.unit.id] for each in evidence}
    for unit in reversed(units):
        lead_ins |= {unit.parent} if unit.id in lead_ins else set()
    cited = {each.unit.id for each in evidence}
    added = [Passage(unit, 0, len(unit.text)) for unit in units if unit.id in (kept | lead_ins) - cited]
    return sorted([*evidence, *added], key=lambda each: (each.unit.id, each.start))


def is_supported(answer: str, context: str) -> bool:
    """Whether the answer is made of the context's own words, and every figure in it is there."""
    wanted, present = terms(answer), set(terms(context))
    absent = [each for each in wanted if each not in present]
    return len(absent) * 2 < max(len(wanted), 1) and not any(each[0].isdigit() for each in absent)


def book_of(reading: Reading, question: str, units: Sequence[Unit]) -> Book | None:
    """Where no rule was written: each answer needs all the conditions that the model paired with it."""
    ids, conditions, answers = dict[str, str](), dict[str, BookCondition](), []
    for text in reading.answers:
        cited = reading.open_conditions.get(text, ())
        own = {passage.text: passage for each in cited for passage in passages_of(each, units)}
        for words, passage in own.items():
            asked = f"Does this apply: {words[:LONGEST]}?"
            condition = BookCondition(text=words[:LONGEST], question=asked, **quoting(passage.quote()))
            conditions.setdefault(ids.setdefault(words, f"c{len(ids) + 1}"), condition)
        answers.append(BookAnswer(text=text[:LONGEST], rule=" and ".join(ids[each] for each in own) or None))
    return book_of_one_question(question, answers, conditions) if conditions else None
