"""Which passages bear on what is asked: keywords make a shortlist, and the judge reads it.

Each query shares out one unit of weight among the passages of all the pages.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from quoth.records.documents import Passage
from quoth.retrieval.keywords import Scores, best
from quoth.retrieval.pages import Lead, Page
from quoth.retrieval.passages import size
from quoth.retrieval.pool import Pool, Query
from quoth.retrieval.relevance import relevance
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage

__all__ = ["Query", "Ranked", "as_read", "favoured", "judge", "rank", "shortlist"]

ODDS = {
    "matches": 2.7,
    "has every word": 2.2,
    "neighbours match": 2.3,
    "is like the best": 3.1,
    "far down": -0.4,
    "length": 0.7,
    "source's name matches": 1.2,
    "page is on the subject": 1.7,
    "page is an early result": 0.9,
    "page is linked": 1.7,
}
"""What each sign adds to a passage's log odds. `python -m benchmarks.fitting` finds them."""
JUDGE_ODDS = 0.8
_WITH_NO_MATCH = 0.1
_LEAST_FAVOUR = 0.001
_SHORTLIST = 100
JUDGED = 24
_READ_BYTES = 700


class Ranked(NamedTuple):
    passage: Passage
    weight: float
    leads: Sequence[Lead]


def rank(
    pages: Sequence[Page], queries: Sequence[Query], topic: str, favour: Mapping[str, float] = {}
) -> list[Ranked]:
    """Return the passages that bear on the queries, best first. The first query is the question."""
    listed = shortlist(pages, queries, topic, favour)
    scores = judge(queries[0].text, [item.passage for item in listed[:JUDGED]])
    if not scores:
        return listed
    # What the judge has not read is taken to be like the poorer of what it has.
    odds = np.array([*scores, *[np.quantile(scores, 0.25)] * (len(listed) - len(scores))])
    weights = np.array([item.weight for item in listed]) * np.exp(JUDGE_ODDS * odds)
    weights /= weights.sum()
    return [listed[at]._replace(weight=float(weights[at])) for at in best(weights, len(listed))]


def favoured(pages: Sequence[Page], topic: Query) -> dict[str, float]:
    """Return how much each page counts for a part of the topic, by how it answers the whole.

    By itself, a part such as "how do I recover if it fails?" fits pages on any subject.
    """
    totals = dict.fromkeys((page.source.url for page in pages), 0.0)
    for item in rank(pages, [topic], topic.text):
        totals[item.passage.source.url] += item.weight
    # The judge is easily misled by a long topic, so the search engine has its say too.
    first = [*topic.results[0]] if topic.results else []
    totals = {url: it / (1 + [*first, url].index(url)) ** 0.5 for url, it in totals.items()}
    most = max(totals.values(), default=0) or 1
    return {url: max(total / most, _LEAST_FAVOUR) ** 0.5 for url, total in totals.items()}


def shortlist(
    pages: Sequence[Page], queries: Sequence[Query], topic: str, favour: Mapping[str, float] = {}
) -> list[Ranked]:
    """Rank by keywords and by where passages stand, which takes next to no time."""
    pool = Pool(pages)
    if not pool.passages:
        return []
    weights = np.mean([_shares(pool, query, topic) for query in queries], axis=0)
    weights *= [favour.get(passage.source.url, 1) for passage in pool.passages]
    return [
        Ranked(pool.passages[at], float(weights[at]), pool.leads[at])
        for at in best(weights, _SHORTLIST)
    ]


def judge(question: str, passages: Sequence[Passage]) -> list[float] | None:
    """Return each passage's log odds of answering, read under its source's name and headings."""
    return relevance(question, [as_read(each, question) for each in passages])


def as_read(passage: Passage, question: str) -> str:
    return f"{passage.place}\n{_gist(passage, question)}"


def _shares(pool: Pool, query: Query, topic: str) -> Scores:
    signs = pool.signs(query, topic)
    chances = np.exp(sum(odds * signs[name] for name, odds in ODDS.items()))
    # With no word in common, as across languages, place alone says little.
    chances **= 1 if signs["matches"].any() else _WITH_NO_MATCH
    return np.asarray(chances / chances.sum())


def _gist(passage: Passage, question: str) -> str:
    """Of a long passage, keep the opening and the sentences or rows nearest to the question."""
    text = passage.with_heads()
    if size(text) <= _READ_BYTES:
        return text
    lines = [text[start:end] for start, end in sentence_spans(text)]
    heads = len(sentence_spans(text.removesuffix(passage.text))) or 1
    order = sorted(range(len(lines)), key=lambda at: (at >= heads, -coverage(question, lines[at])))
    spent = np.cumsum([size(lines[at]) for at in order])
    return "\n".join(lines[at] for at in sorted(order[: np.searchsorted(spent, _READ_BYTES) or 1]))
