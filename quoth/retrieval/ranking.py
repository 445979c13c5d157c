"""Which passages bear on what is asked.

Each query shares out one unit of weight among the passages of all the pages. A passage's odds
rise with its match to the query, and with signs that do not depend on its wording: its section
and its page are on the subject, the page was an early result, good passages link to it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from quoth.records.documents import Passage
from quoth.retrieval.keywords import Scores
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.pages import Lead, Page
from quoth.retrieval.pool import Pool, Signs, best
from quoth.retrieval.queries import is_open_ended
from quoth.text.language import language_of

# What each sign adds to a passage's log odds: a regression on topics with known facts, rounded.
_ODDS = {
    "matches": 2.5,
    "its own words match": 2.6,
    "neighbours match": 2.2,
    "heading is asked for": 1.0,
    "cues": 0.35,
    "far down": -0.3,
    "length": 0.85,
    "a list": 0.6,
    "opens a section": 0.3,
    "under pitfalls": 1.1,
    "under an overview": 0.55,
    "under a digression": -1.2,
    "page matches": 1.4,
    "page is an early result": 0.75,
    "page is linked": 0.6,
    "page is a change log": -1.7,
    "page names the subject": 2.5,
    "page alone lacks the subject": -4.0,
    "page is like best passages": 1.4,
    "best passages link to page": 0.75,
    "title means the topic": 2.8,
    "means the query": 7.0,
}
_SHORTLIST = 100
_EMBEDDED = 48
"""Embedding is slow, and adds little where keywords work, so few passages get it."""
_EMBEDDED_TITLES = 60
_ALIKE = 0.3
_PLAIN_MATCH = 0.7
"""A passage that matches this well is kept, however little speaks for its page."""
_FAINTEST = 1 / 500


class Query(NamedTuple):
    text: str
    results: Sequence[Sequence[str]] = ()
    """The URLs that each search for it gave, best first."""
    stress: str = ""
    """The part of the text that counts most."""


class Ranked(NamedTuple):
    passage: Passage
    weight: float
    leads: Sequence[Lead]


def rank(
    pages: Sequence[Page], queries: Sequence[Query], topic: str, embedder: Embedder | None
) -> list[Ranked]:
    """Return the passages that have a bearing on the queries, best first."""
    pages = [page for page in pages if page.passages]
    if not pages:
        return []
    pool = Pool(pages, topic)
    prior = _odds(pool.standing_signs(queries[0].text) | _title_signs(pool, topic, embedder))
    odds = np.array([_odds_for(query, pool, prior) for query in queries])
    asked = " ".join(dict.fromkeys(query.text for query in queries))
    bearing = pool.in_matching_section(f"{asked} {topic}") | is_open_ended(topic)
    if embedder and _needs_meaning(pool, asked, topic, _shares(odds)):
        likeness = _likeness(pool, asked, odds, embedder)
        odds += _odds({"means the query": likeness})
        bearing |= likeness > _ALIKE
    weights = _shares(odds) * bearing
    kept = (weights > _FAINTEST * weights.max()) | (pool.match(asked) >= _PLAIN_MATCH)
    return [
        Ranked(pool.passages[at], float(weights[at]), pool.leads[at])
        for at in best(weights, _SHORTLIST)
        if kept[at]
    ]


def gist(passage: Passage) -> str:
    """Return as much of the passage as an embedder needs to place it."""
    return f"{passage.place[-120:]}\n{passage.text[:360]}"


def _odds(signs: Signs) -> Scores:
    return np.asarray(sum(_ODDS[name] * values for name, values in signs.items()))


def _odds_for(query: Query, pool: Pool, prior: Scores) -> Scores:
    odds = prior + _odds(pool.matching_signs(*query))
    return odds + _odds(pool.feedback_signs(query.text, odds))


def _title_signs(pool: Pool, topic: str, embedder: Embedder | None) -> Signs:
    if embedder is None or len(pool.pages) > _EMBEDDED_TITLES:
        return {}
    # A name that all the pages share would outweigh what tells them apart.
    titles = [pool.without_common_names(page.source.title) for page in pool.pages]
    found = cosines(titles, pool.without_common_names(topic), embedder)
    return {"title means the topic": found[pool.page]}


def _needs_meaning(pool: Pool, asked: str, topic: str, weights: Scores) -> bool:
    """Keywords fail across languages, and among a few passages that use other words."""
    sample = " ".join(pool.passages[at].text[:200] for at in best(weights, 8))
    translated = asked.isascii() and not topic.isascii()
    asked_in = "en" if translated else language_of(topic)
    return len(pool.passages) <= _EMBEDDED or language_of(sample) != asked_in


def _likeness(pool: Pool, asked: str, odds: Scores, embedder: Embedder) -> Scores:
    chosen = best(_shares(odds), _EMBEDDED)
    found = cosines([gist(pool.passages[at]) for at in chosen], asked, embedder)
    likeness = np.full(len(pool.passages), min(float(np.quantile(found, 0.25)), _ALIKE))
    likeness[chosen] = found
    return likeness


def cosines(texts: Sequence[str], asked: str, embedder: Embedder) -> Scores:
    return np.asarray(embedder.embed(texts) @ embedder.embed([asked])[0], dtype=float)


def _shares(odds: Scores) -> Scores:
    chances = np.exp(odds)
    return np.asarray((chances / chances.sum(axis=1, keepdims=True)).mean(axis=0))
