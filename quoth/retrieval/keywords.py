"""Keyword relevance, by BM25. Words are compared by their stems in each text's own language."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quoth.text.language import language_of
from quoth.text.terms import CJK, STOP_WORDS, stem, words

Scores = NDArray[np.float64]
Term = frozenset[str]
"""One word of a query, as its stem in each language of the texts."""

_SATURATION = 1.2
_LENGTH_BIAS = 0.5
_MAX_TERMS = 64
_SMALL_WORD = 0.1
"""Small words count for little, but "a will" and "the US" can still be found."""
_ACCENTED = re.compile(r"[^\W\x00-\x7f]")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
LANGUAGE_MARK = "§"
"""Begins the term that tells an entry's language, if that is not English. No word has it."""


def language_for(text: str) -> str:
    """Return the language to stem a document in. Plain letters spare us the identifier's load."""
    sample = text[len(text) // 4 :][:2000]
    return language_of(sample) if len(_ACCENTED.findall(sample)) > len(sample) / 300 else "en"


def indexed_words(text: str) -> list[str]:
    """Return the words, with Chinese in Simplified characters and the year of "FY2024" apart."""
    simple = _simplifier().convert(text.replace("\0", " ")) if CJK.search(text) else text
    return words(_YEAR.sub(r" \g<0> ", simple))


@lru_cache(maxsize=20_000)
def bag(text: str, language: str = "en") -> Counter[str]:
    """Count the text's stems. The result is shared, so leave it as it is."""
    return Counter([stem(word, language) for word in indexed_words(text)])


def sought(query: str, languages: Collection[str] = ("en",)) -> dict[Term, float]:
    """Return the query's terms, each with how much it counts apart from its rarity."""
    found = Counter(indexed_words(query))
    commonest = sorted(found, key=lambda word: (word in STOP_WORDS, -found[word]))[:_MAX_TERMS]
    return {
        frozenset(stem(word, each) for each in languages): _SMALL_WORD if word in STOP_WORDS else 1
        for word in commonest
    }


def rarity(count: int, total: int) -> float:
    return float(np.log1p((total - count + 0.5) / (count + 0.5)))


class KeywordIndex:
    def __init__(self, bags: Sequence[Counter[str]]):
        self._bags = bags
        lengths = np.array([counts.total() for counts in bags], dtype=float)
        relative = lengths * len(bags) / max(lengths.sum(), 1)
        self._damping = _SATURATION * (1 - _LENGTH_BIAS + _LENGTH_BIAS * relative)
        self._counts: dict[str, Scores] = {}

    def counts(self, term: Term) -> Scores:
        for form in term - self._counts.keys():
            self._counts[form] = np.array([each.get(form, 0) for each in self._bags], dtype=float)
        return np.asarray(sum(self._counts[form] for form in term))

    def weighed(self, terms: Mapping[Term, float]) -> dict[Term, float]:
        """Return the terms with their weights raised by their rarity among these texts."""
        return {
            term: weight * rarity(int(np.count_nonzero(self.counts(term))), len(self._bags))
            for term, weight in terms.items()
        }

    def scores(self, weights: Mapping[Term, float]) -> Scores:
        """A text of usual length that has each term once scores the sum of the weights."""
        total = np.zeros(len(self._bags))
        for term, weight in weights.items():
            counts = self.counts(term)
            total += weight * counts * (_SATURATION + 1) / (counts + self._damping)
        return total


def scaled(scores: Scores) -> Scores:
    """Return the scores as shares of the best."""
    return scores / (float(scores.max(initial=0)) or 1.0)


def best(scores: Scores, count: int) -> NDArray[np.intp]:
    return np.argsort(-scores, kind="stable")[:count]


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def index_terms(place: str, text: str) -> str:
    """Return what the index holds for an entry."""
    language = language_for(text)
    stems = bag.__wrapped__(f"{place}\n{text}", language).elements()
    return " ".join((*stems, *([] if language == "en" else [LANGUAGE_MARK + language])))
