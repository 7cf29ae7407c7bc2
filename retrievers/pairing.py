"""Picks the two documents that answer a question together, as when one names what the other describes."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from onlyif.documents.quoting import Passage
from onlyif.retrievers.lexical import terms

# Rounded from a conditional logit over the pairs of HotpotQA questions.
BEST_SENTENCE = 0.25
NAMED = 4.9
LINKED = 2.5
PARTLY_LINKED = 3.6
COVERED = 7.5
COVERED_BY_BEST = 3.7


class Pair(NamedTuple):
    """Sentences by number, each document's best first."""

    first: list[int]
    second: list[int]
    link: int | None
    """The sentence of one document that names the other."""
    is_named: bool
    """Whether the question names the second."""


@dataclass
class _Document:
    name: str
    name_terms: set[str]
    sentences: list[int]
    asked_terms: set[str]


def name_of(passage: Passage) -> str:
    return re.sub(r" \(.*\)$|, .*", "", passage.unit.section or "").lower()


def _mentions(text: str, name: str) -> bool:
    return len(name) > 2 and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text.lower()))


def best_pair(
    passages: Sequence[Passage], texts: Sequence[str], scores: Mapping[int, float], question: str
) -> Pair | None:
    """`scores` rates the sentences that are worth weighing, and `texts` gives each with its titles."""
    asked, by_document = set(terms(question)), dict[int, _Document]()
    answered = {n: asked & set(terms(texts[n])) for n in scores}
    for n in sorted(scores, key=lambda n: -scores[n]):
        name = name_of(passages[n])
        document = by_document.setdefault(
            passages[n].unit.document, _Document(name, set(terms(name)), [], set())
        )
        document.sentences.append(n)
        document.asked_terms |= answered[n]
    if len(documents := list(by_document.values())) < 2:
        return None
    counts = {term: sum(term in each.asked_terms for each in documents) for term in asked}
    rarity = {term: math.log(1 + len(documents) / count) for term, count in counts.items() if count}
    mentioned = {each.name for each in documents if _mentions(question, each.name)}
    named = {name for name in mentioned if not any(name in other != name for other in mentioned)}
    words = {n: set(terms(passages[n].text)) for n in scores}

    def share(found: set[str]) -> float:
        return math.fsum(rarity[term] for term in found) / (math.fsum(rarity.values()) or 1)

    def links(source: _Document, target: _Document) -> list[int]:
        if target.name in source.name or target.name in mentioned:
            return []
        return [n for n in source.sentences if _mentions(passages[n].text, target.name)]

    def partial_link(source: _Document, target: _Document) -> tuple[float, int]:
        """As "Justice Harlan" points to John Marshall Harlan."""
        own = target.name_terms - asked - source.name_terms
        return max(
            ((len(own & words[n]) / max(len(own), 1), n) for n in source.sentences), key=lambda each: each[0]
        )

    def worth(pair: tuple[_Document, _Document]) -> float:
        a, b = pair
        return (
            BEST_SENTENCE * scores[a.sentences[0]]
            + 0.01 * scores[b.sentences[0]]  # only to break ties
            + NAMED * len({a.name, b.name} & named)
            + LINKED * bool(links(a, b) or links(b, a))
            + PARTLY_LINKED * max(partial_link(a, b), partial_link(b, a))[0]
            + COVERED * share(a.asked_terms | b.asked_terms)
            + COVERED_BY_BEST * share(answered[a.sentences[0]] | answered[b.sentences[0]])
        )

    a, b = max(combinations(documents, 2), key=worth)
    strength, nearest = max(partial_link(a, b), partial_link(b, a))
    link = next(iter(links(a, b) or links(b, a)), nearest if strength >= 0.5 else None)
    return Pair(a.sentences, b.sentences, link, b.name in named)
