"""Hybrid search: FAISS cosine and BM25, fused, then re-ranked by a cross-encoder."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray
from tqdm import tqdm

from onlyif.documents.sentences import sentences
from onlyif.documents.units import Unit, fingerprint
from onlyif.lru_cache import LruCache
from onlyif.retrievers import ranker
from onlyif.retrievers.chunks import make_chunks
from onlyif.retrievers.embeddings import LocalEmbeddings
from onlyif.retrievers.faiss_store import VectorStore
from onlyif.retrievers.lexical import BM25, phrases
from onlyif.retrievers.vector_cache import document_vectors

WINDOW_WORDS = 170  # fits the 256 tokens of the smallest common embedding models
SCENARIO_WEIGHT = 0.6
LEXICAL_WEIGHT = 0.25
SCENARIO_WORDS = 50
RERANKED = 16
RERANK_WEIGHT = 0.06
PHRASE_WEIGHT = 0.3
SCENARIO_PHRASES = 2
SECTION_WEIGHT = 1.0
OPENING_BONUS = 0.15
PREVIOUS_WEIGHT = 0.15
LATE_PENALTY = 0.1
SHORT_GUIDE = 150
"""In chunks."""
KEPT_INDEXES = 4

Scores = NDArray[np.float64]


def split_query(query: str) -> tuple[str, str]:
    """The question and the scenario, from one string that holds both."""
    parts = sentences(query)
    questions = [part for part in parts if part.endswith("?")] or parts
    return " ".join(questions), " ".join(part for part in parts if part not in questions)


def _best_of(groups: NDArray[np.intp], scores: Scores) -> Scores:
    """For each chunk, the best score in its group."""
    best = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(best, groups, scores)
    return best[groups]


class Index:
    def __init__(self, units: Sequence[Unit], embeddings: Embeddings | None = None) -> None:
        self.chunks = make_chunks(units)
        self._embeddings = embeddings
        self._sections = np.unique([chunk.section for chunk in self.chunks], return_inverse=True)[1]
        self._documents = np.array([chunk.units[0].document for chunk in self.chunks])
        self._bm25 = BM25([chunk.text for chunk in self.chunks])
        sections = [list(group) for _, group in groupby(self.chunks, key=lambda chunk: chunk.section)]
        self._section_bm25 = BM25(
            [" ".join([first.text, *(each.body for each in rest)]) for first, *rest in sections]
        )
        windows = [
            (
                chunk.units[0].document,
                number,
                "\n".join([*chunk.units[0].headings, " ".join(words[start:end])]),
            )
            for number, chunk in enumerate(self.chunks)
            for words in [chunk.body.split()]
            for start, end in ((at, at + WINDOW_WORDS) for at in range(0, len(words), WINDOW_WORDS))
        ]
        self._owners = np.array([number for _, number, _ in windows])
        model = embeddings or LocalEmbeddings()
        with tqdm(total=len(windows), desc="Indexing", unit="passage", delay=2, leave=False) as bar:
            vectors = [
                document_vectors([text for _, _, text in group], model, bar.update)
                for _, group in groupby(windows, key=lambda window: window[0])
            ]
        self._store = VectorStore(np.concatenate(vectors), model)

    def ranked(self, question: str, scenario: str = "") -> list[int]:
        """The number of every chunk, best first."""
        scores = self._fused(question)
        if scenario.strip():  # scored apart, so that its length gives it no more say
            scores = scores + SCENARIO_WEIGHT * self._fused(scenario)
        top, bonus = np.argsort(-scores, kind="stable")[:RERANKED], np.zeros(len(scores))
        bonus[top] = self._second_look([self.chunks[number].text for number in top], question, scenario)
        # That look is good at telling documents apart, and no help at telling apart the passages of one.
        scores += _best_of(self._documents, bonus)
        opens_document = np.diff(self._documents, prepend=-1) > 0
        scores += PREVIOUS_WEIGHT * np.where(opens_document, scores, np.roll(scores, 1))  # text runs on
        scores += SECTION_WEIGHT * _best_of(self._sections, scores) + self._priors()
        return [int(number) for number in np.argsort(-scores, kind="stable")]

    def _priors(self) -> Scores:
        """Rules tend to open their section, and to come early in a short guide."""
        opens_section = np.diff(self._sections, prepend=-1) > 0
        place = np.arange(len(self.chunks)) - np.searchsorted(self._documents, self._documents)
        length = np.bincount(self._documents)[self._documents]
        lateness = np.where(length > SHORT_GUIDE, np.log1p(SHORT_GUIDE / 10), np.log1p(place))
        priors: Scores = OPENING_BONUS * opens_section - LATE_PENALTY * lateness
        return priors

    def _second_look(self, texts: list[str], question: str, scenario: str) -> Scores:
        """A bonus for the best few, from shared phrases and the cross-encoder."""
        asked, told = phrases(question), phrases(scenario)
        shares = [
            len(asked & own) / max(len(asked), 1) + min(len(told & own) / SCENARIO_PHRASES, 2)
            for own in map(phrases, texts)
        ]
        bonus: Scores = PHRASE_WEIGHT * np.array(shares)
        if self._embeddings is None:  # callers who bring embeddings are spared the download
            query = " ".join([question, *scenario.split()[:SCENARIO_WORDS]])
            logits = np.array(
                ranker.relevance(query, [" ".join(text.split()[:WINDOW_WORDS]) for text in texts])
            )
            bonus += RERANK_WEIGHT * (logits - logits.min())
        return bonus

    def _fused(self, query: str) -> Scores:
        dense = np.full(len(self.chunks), -1.0)
        np.maximum.at(dense, self._owners, self._store.scores(query))
        own, around = self._bm25.scores(query), self._section_bm25.scores(query)[self._sections]
        fused: Scores = dense + LEXICAL_WEIGHT * (own / max(own.max(), 5) + around / max(around.max(), 5)) / 2
        return fused


_kept: LruCache[tuple[bytes, int], Index] = LruCache(KEPT_INDEXES)


def index_for(units: Sequence[Unit], embeddings: Embeddings | None) -> Index:
    """The last few indexes stay in memory, so that a second question starts at once."""
    # The index keeps `embeddings` alive, so its id is not reused.
    return _kept.get((fingerprint(units), id(embeddings)), lambda: Index(units, embeddings))
