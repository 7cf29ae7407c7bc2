"""Stemmed terms, and BM25 over them."""

import math
import re
import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

_COMMON = """
a about all also am an and any are as at be been being but by can could did do does doing for from had
has have having he her here hers him his how i if in into is it its may me might must my no nor not of on
or our shall she should so some such than that the their them then there these they this those to us was
we were what when where which while who whom whose why will with would you your yours s t re ve ll d m
don doesn didn isn aren wasn weren haven hasn cannot
"""
STOP_WORDS = frozenset(_COMMON.split())
_WORD = re.compile(r"[0-9]+(?:[,.][0-9]+)*|[^\W\d_]+")
_stemmer, _stemmer_lock = snowballstemmer.stemmer("english"), threading.Lock()


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    with _stemmer_lock:  # a stemmer keeps the word it is working on
        return str(_stemmer.stemWord(word))


def content_words(text: str) -> list[str]:
    return [word.replace(",", "") for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]


def terms(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def meaning(text: str) -> set[str]:
    return set(terms(text))


def phrases(text: str) -> set[tuple[str, str]]:
    return set(pairwise(terms(text)))


class BM25:
    def __init__(self, texts: Sequence[str], k1: float = 1.2, b: float = 0.75) -> None:
        postings: dict[str, list[tuple[int, int]]] = {}
        lengths = np.zeros(len(texts))
        for number, text in enumerate(texts):
            counts = Counter(terms(text))
            lengths[number] = counts.total()
            for term, count in counts.items():
                postings.setdefault(term, []).append((number, count))
        damping = k1 * (1 - b + b * lengths / max(lengths.mean(), 1))
        self._size = len(texts)
        self._weights = {}
        for term, pairs in postings.items():
            numbers, found = np.array(pairs).T
            rarity = math.log(1 + (len(texts) - len(pairs) + 0.5) / (len(pairs) + 0.5))
            self._weights[term] = numbers, rarity * found * (k1 + 1) / (found + damping[numbers])

    def scores(self, query: str) -> NDArray[np.float64]:
        scores = np.zeros(self._size)
        for term in sorted(set(terms(query)) & self._weights.keys()):
            numbers, weights = self._weights[term]
            scores[numbers] += weights
        return scores
