"""Cosine search on langchain-community's FAISS store, which is used in this file alone."""

import warnings

import numpy as np
from langchain_core.embeddings import Embeddings
from numpy.typing import NDArray

from onlyif.retrievers.vector_cache import Vectors, embedded

DEPTH = 1000


class VectorStore:
    def __init__(self, vectors: Vectors, embeddings: Embeddings) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the package announces its sunset on import
            from langchain_community.vectorstores.faiss import FAISS
            from langchain_community.vectorstores.utils import DistanceStrategy

        self._embeddings, self._size = embeddings, len(vectors)
        self._store = FAISS.from_embeddings(
            [(str(number), vector) for number, vector in enumerate(vectors)],
            embeddings,
            distance_strategy=DistanceStrategy.MAX_INNER_PRODUCT,
        )

    def scores(self, query: str) -> NDArray[np.float64]:
        """A cosine for each vector. Those beyond the nearest `DEPTH` share the lowest one found."""
        vector = embedded(lambda: [self._embeddings.embed_query(query)])[0]
        hits = self._store.similarity_search_with_score_by_vector(vector.tolist(), k=min(DEPTH, self._size))
        scores = np.full(self._size, float(hits[-1][1]))
        for hit, score in hits:
            scores[int(hit.page_content)] = score
        return scores
