"""Keyword relevance: BM25 over the few thousand texts of one run."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from quoth.text.terms import terms

Scores = NDArray[np.float64]
Weights = Mapping[str, float]

_SATURATION = 1.2
_LENGTH_BIAS = 0.5


@lru_cache(maxsize=20_000)
def bag(text: str) -> Counter[str]:
    """Count the text's terms. The result is shared, so leave it as it is."""
    return Counter(terms(text))


class KeywordIndex:
    def __init__(self, bags: Sequence[Counter[str]]):
        self._bags = bags
        lengths = np.array([counts.total() for counts in bags], dtype=float)
        relative = lengths * len(bags) / max(lengths.sum(), 1)
        self._damping = _SATURATION * (1 - _LENGTH_BIAS + _LENGTH_BIAS * relative)
        self._counts: dict[str, Scores] = {}

    def counts(self, term: str) -> Scores:
        if term not in self._counts:
            found = [counts.get(term, 0) for counts in self._bags]
            self._counts[term] = np.array(found, dtype=float)
        return self._counts[term]

    def rarity(self, term: str) -> float:
        return math.log((len(self._bags) + 1) / (np.count_nonzero(self.counts(term)) + 0.5))

    def matches(self, term: str) -> Scores:
        """Return how fully each text has the term, from 0 to nearly 1."""
        counts = self.counts(term)
        return np.asarray(counts / (counts + self._damping))

    def scores(self, weights: Weights) -> Scores:
        each = (weight * self.matches(term) for term, weight in weights.items())
        return sum(each, np.zeros(len(self._bags)))


def scaled(scores: Scores) -> Scores:
    """Return the scores as shares of the best."""
    return scores / (float(scores.max(initial=0)) or 1.0)


def contained(text: str, other: str) -> float:
    """Return the share of the text's terms that the other has too."""
    own = bag(text).keys()
    return len(own & bag(other).keys()) / max(len(own), 1)
