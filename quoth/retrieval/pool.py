"""The passages of many pages in one row, so that every sign of relevance is an array."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from quoth.retrieval.keywords import KeywordIndex, Scores, Term, best, scaled, sought
from quoth.retrieval.pages import Page
from quoth.retrieval.passages import size

Signs = dict[str, Scores]

_STRESS = 3
_OFTEN = 0.25
_FEEDBACK_PASSAGES = 20
_FEEDBACK_TERMS = 30


class Query(NamedTuple):
    text: str
    results: Sequence[Sequence[str]] = ()
    """The URLs that each search for it gave, best first."""
    stress: str = ""
    """The part of the text that counts most."""


class Pool:
    def __init__(self, pages: Sequence[Page]):
        self.pages = [page for page in pages if page.passages]
        self.passages = [passage for page in self.pages for passage in page.passages]
        self.leads = [leads for page in self.pages for leads in page.leads]
        self._sizes = [len(page.passages) for page in self.pages]
        self._page = np.repeat(np.arange(len(self.pages)), self._sizes)
        self._languages = {page.language for page in self.pages}
        self._bags = [body for page in self.pages for body in page.bodies]
        self._bodies = KeywordIndex(self._bags)
        self._in_context = KeywordIndex([each for page in self.pages for each in page.in_context])
        self._names = KeywordIndex([page.name for page in self.pages])

    def match(self, text: str, stress: str = "") -> Scores:
        """Score by keywords, counting those of the source's name and the headings."""
        return scaled(self._in_context.scores(self._weights(text, stress)))

    def signs(self, query: Query, topic: str) -> Signs:
        """Return all that speaks for each passage, short of reading it."""
        weights = self._weights(query.text, query.stress)
        match = scaled(self._in_context.scores(weights))
        held = [weight * (self._in_context.counts(term) > 0) for term, weight in weights.items()]
        about = sought(f"{query.text} {topic}", self._languages)
        linked = Counter(url for page in self.pages for url in {lead.url for lead in page.links})
        of_pages = {
            "source's name matches": scaled(self._names.scores(self._names.weighed(about))),
            "page is on the subject": self._on_the_subject(about),
            "page is an early result": self._standing(query.results),
            "page is linked": np.log1p([linked[page.source.url] for page in self.pages]),
        }
        return {name: sign[self._page] for name, sign in of_pages.items()} | {
            "matches": match,
            "has every word": sum(held, 0 * match) / (sum(weights.values()) or 1),
            "neighbours match": np.convolve(match, [0.5, 0, 0.5])[1:-1],
            "is like the best": self._likeness(match + self.match(topic)),
            "far down": np.concatenate([np.log1p(np.arange(count)) for count in self._sizes]),
            "length": np.log([size(passage.text) for passage in self.passages]),
        }

    def _weights(self, text: str, stress: str) -> dict[Term, float]:
        """Rarity is counted in bodies, or a title would cheapen its words."""
        stressed = sought(stress, self._languages)
        terms = sought(text, self._languages).items()
        return self._bodies.weighed({t: w * (_STRESS if t in stressed else 1) for t, w in terms})

    def _on_the_subject(self, terms: Mapping[Term, float]) -> Scores:
        """Score pages by the terms that run through them, and through many of the others."""
        total = np.zeros(len(self.pages))
        for term, weight in terms.items():
            share = np.bincount(self._page, self._in_context.counts(term) > 0) / self._sizes
            runs_through = np.minimum(share / _OFTEN, 1)
            total += weight * min(runs_through.mean() / _OFTEN, 1) * runs_through
        return scaled(total)

    def _likeness(self, scores: Scores) -> Scores:
        """Score by the words that the best passages share, which the asker may not know."""
        leading = [at for at in best(scores, _FEEDBACK_PASSAGES) if scores[at] > 0]
        used = Counter(stem for at in leading for stem in self._bags[at])
        common = {frozenset([stem]): count for stem, count in used.most_common(5 * _FEEDBACK_TERMS)}
        telling = sorted(self._bodies.weighed(common).items(), key=lambda item: -item[1])
        return scaled(self._bodies.scores(dict(telling[:_FEEDBACK_TERMS])))

    def _standing(self, results: Sequence[Sequence[str]]) -> Scores:
        urls = [page.source.url for page in self.pages]
        votes = [sum(1 / (1 + each.index(url)) for each in results if url in each) for url in urls]
        return scaled(np.array(votes, dtype=float))
