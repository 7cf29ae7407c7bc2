"""The short passage that a rule is read from. It depends on the question alone."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from onlyif.documents.units import Quote, Unit, word_count
from onlyif.retrievers import ranker
from onlyif.retrievers.chunks import make_chunks
from onlyif.retrievers.expansion import select
from onlyif.retrievers.lexical import BM25
from onlyif.retrievers.topicality import is_on_topic

PASSAGE_WORDS = 260
LONG_RULE_WORDS = 600
RANKED = 60
RANKED_WORDS = 170
LEXICAL_WEIGHT = 2.0
NEIGHBOUR_PULL = 0.3
SHOWN_UNITS = 5


class Excerpt(NamedTuple):
    units: list[Unit]
    best: list[Unit]
    """The paragraph, list or table nearest to the question."""
    was_cut: bool
    relevance: float
    """The ranker's best score. Below zero, it found nothing that answers."""

    @property
    def section(self) -> list[Unit]:
        home = self.best[0]
        return [
            unit for unit in self.units if (unit.document, unit.headings) == (home.document, home.headings)
        ]

    def to_show(self, quoted: Sequence[Unit]) -> list[Quote]:
        """What most likely decides the question: the nearest section, and what a rule quoted."""
        nearest = self.section if len(self.section) <= SHOWN_UNITS else self.best
        # A sheet may list people, so its header stands for the rows that are merely near.
        headers = [row for row, below in pairwise(self.section) if below.header and not row.header]
        shown = [*(unit for unit in nearest if not unit.in_sheet), *quoted]
        shown += [row for row in headers if row.in_sheet and row.cells]
        return [
            unit.quote()
            for unit in self.units
            if unit in shown and (unit.kind != "heading" or len(shown) == 1)
        ]

    def shows_silence(self, units: Sequence[Unit], question: str) -> bool:
        """Whether finding no answer here means that `units` hold none. One passage cannot speak for more."""
        is_all = len(self.units) == len(units)
        return (is_all and self.relevance < 0) or not is_on_topic(question, units)


def excerpt_for(units: Sequence[Unit], question: str) -> Excerpt:
    chunks = make_chunks(units)
    lexical = BM25([chunk.text for chunk in chunks]).scores(question)
    pool, scores = np.argsort(-lexical, kind="stable")[:RANKED], np.full(len(chunks), -20.0)
    scores[pool] = ranker.relevance(question, [" ".join(chunks[n].text.split()[:RANKED_WORDS]) for n in pool])
    relevance = float(scores.max())
    scores += LEXICAL_WEIGHT * lexical / max(lexical.max(), 5)
    # A rule runs on into the paragraphs beside it, which may share no word with the question.
    joined = np.diff([chunk.section for chunk in chunks]) == 0
    beside = np.maximum(
        np.r_[-np.inf, np.where(joined, scores[:-1], -np.inf)],
        np.r_[np.where(joined, scores[1:], -np.inf), -np.inf],
    )
    ranked = np.argsort(-scores - NEIGHBOUR_PULL * np.maximum(beside - scores, 0), kind="stable").tolist()
    best = chunks[ranked[0]].units
    if word_count(units) <= PASSAGE_WORDS:
        return Excerpt(list(units), best, False, relevance)
    chosen, was_cut = select(chunks, ranked, question, PASSAGE_WORDS)
    if was_cut:
        chosen, was_cut = select(chunks, ranked[:1], question, LONG_RULE_WORDS)
    return Excerpt(chosen, best, was_cut, relevance)
