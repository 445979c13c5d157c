"""The passages of many pages in one row, so that every sign of relevance is an array."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from quoth.retrieval.keywords import KeywordIndex, Scores, bag, contained, scaled
from quoth.retrieval.pages import Page
from quoth.retrieval.queries import spellings, subject
from quoth.retrieval.traits import is_change_log

Signs = dict[str, Scores]

_LINKING_PASSAGES = 60
_FEEDBACK_PASSAGES = 20
_FEEDBACK_TERMS = 30
_STRESS = 3
_PAGES_TO_AGREE = 6


class Pool:
    def __init__(self, pages: Sequence[Page], topic: str):
        self.pages = pages
        self.passages = [passage for page in pages for passage in page.passages]
        self.leads = [leads for page in pages for leads in page.leads]
        self._sizes = [len(page.passages) for page in pages]
        self.page = np.repeat(np.arange(len(pages)), self._sizes)
        places = [(passage.source.id, passage.headings) for passage in self.passages]
        self.section = np.cumsum([0, *(one != other for one, other in pairwise(places))])
        self._topic = topic
        self._bodies = KeywordIndex([body for page in pages for body in page.bodies])
        self._in_context = KeywordIndex([each for page in pages for each in page.in_context])
        self._title_terms = {term for page in pages for term in bag(page.source.title)}

    def without_common_names(self, text: str) -> str:
        """Return the text without the subject's names that are on most pages, such as a maker's."""
        bare = text
        for name in self._common_names:
            bare = re.sub(rf"(?<![a-z]){re.escape(name)}[a-z]*", "", bare, flags=re.IGNORECASE)
        return " ".join(bare.split()) or text

    @cached_property
    def _common_names(self) -> list[str]:
        labels = [f"{page.source.title} {page.source.url}".casefold() for page in self.pages]
        on = {
            name: sum(name.casefold() in each for each in labels) for name in subject(self._topic)
        }
        return [name for name, count in on.items() if 2 * count > len(labels) > 2]

    def match(self, text: str, stress: str = "") -> Scores:
        """Score by keywords, counting those of the title and headings."""
        return scaled(self._in_context.scores(self._weights(text, stress)))

    def in_matching_section(self, text: str) -> NDArray[np.bool_]:
        return _mean_within(self.match(text), self.section) > 0

    def standing_signs(self, asked: str) -> Signs:
        """Return the signs that all the queries share. `asked` may be about one side alone."""
        about = subject(self._topic)
        about = [name for name in about if contained(name, asked)] or about
        pages, named = self.pages, self._names(about)
        agreed = 2 * len(set(self.page[named > 0])) > len(pages) >= _PAGES_TO_AGREE
        linked = Counter(url for page in pages for url in {lead.url for lead in page.links})
        logs = np.array([is_change_log(page.source.title) for page in pages], dtype=float)
        return {
            name: np.concatenate([page.traits[name] for page in pages]) for name in pages[0].traits
        } | {
            "opens a section": np.diff(self.section, prepend=-1).astype(float),
            "page is linked": np.log1p([linked[page.source.url] for page in pages])[self.page],
            "page is a change log": logs[self.page] * (not is_change_log(self._topic)),
            "page names the subject": named,
            "page alone lacks the subject": (agreed & (named == 0)).astype(float),
        }

    def matching_signs(self, text: str, results: Sequence[Sequence[str]], stress: str) -> Signs:
        """Return the signs that the query's words and its search results give."""
        match = self.match(text, stress)
        of_pages = np.split(match, np.cumsum(self._sizes)[:-1])
        return {
            "matches": np.sqrt(match),
            "its own words match": scaled(self._bodies.scores(self._weights(text, stress))),
            "neighbours match": np.convolve(match, [0.5, 0, 0.5])[1:-1],
            "heading is asked for": self._heading_asked(f"{text} {self._topic}"),
            "page matches": np.array([np.sort(own)[-3:].sum() / 3 for own in of_pages])[self.page],
            "page is an early result": self._standing(results)[self.page],
        }

    def feedback_signs(self, text: str, odds: Scores) -> Signs:
        """Return the signs that come from the passages with the best odds so far."""
        match, chances = self.match(text), np.exp(odds - odds.max())
        votes = dict.fromkeys((page.source.url for page in self.pages), 0.0)
        for at in best(odds, _LINKING_PASSAGES):
            for url in votes.keys() & {lead.url for lead in self.leads[at]}:
                votes[url] += 2 * match[at]
        used: dict[str, float] = {}
        for at in best(odds, _FEEDBACK_PASSAGES):
            for term in bag(self.passages[at].text):
                used[term] = used.get(term, 0) + chances[at] ** 0.5
        common = _most(used, 3 * _FEEDBACK_TERMS)
        telling = {term: count * self._bodies.rarity(term) for term, count in common.items()}
        alike = self._bodies.scores(_most(telling, _FEEDBACK_TERMS))
        cited = np.log1p([votes[page.source.url] for page in self.pages])
        return {
            "best passages link to page": cited[self.page],
            "page is like best passages": _mean_within(alike, self.page),
        }

    def _weights(self, text: str, stress: str) -> dict[str, float]:
        """Rarity is counted in bodies, or a title would cheapen its words."""
        weights: dict[str, float] = {}
        for forms in spellings(text, self._title_terms):
            share = 1 if forms.isdisjoint(bag(stress)) else _STRESS
            weights |= dict.fromkeys(sorted(forms), share * min(map(self._bodies.rarity, forms)))
        return weights

    def _heading_asked(self, text: str) -> Scores:
        asked = set[str]().union(*spellings(text, self._title_terms))
        _, firsts = np.unique(self.section, return_index=True)
        headings = (bag("".join(self.passages[at].headings[-1:])).keys() for at in firsts)
        shares = np.array([len(own & asked) / max(len(own), 1) for own in headings])
        return np.asarray(shares[self.section])

    def _names(self, names: Sequence[str]) -> Scores:
        """Return 1 on a page that often has one of the names, and less on one that seldom does."""
        forms = set[str]().union(*spellings(" ".join(names), self._title_terms))
        named = self._in_context.scores(dict.fromkeys(forms, 1)) > 0
        in_address = [not forms.isdisjoint(bag(page.source.url)) for page in self.pages]
        often = 5 * _mean_within(named.astype(float), self.page)
        return np.asarray(np.minimum(often + np.array(in_address)[self.page], 1))

    def _standing(self, results: Sequence[Sequence[str]]) -> Scores:
        urls = [page.source.url for page in self.pages]
        votes = [sum(1 / (1 + each.index(url)) for each in results if url in each) for url in urls]
        return scaled(np.array(votes, dtype=float))


def best(scores: Scores, count: int) -> NDArray[np.intp]:
    return np.argsort(-scores, kind="stable")[:count]


def _most(values: dict[str, float], count: int) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1])[:count])


def _mean_within(scores: Scores, groups: NDArray[np.int_]) -> Scores:
    """Return each group's mean, drawn towards zero so that one lucky passage does not win."""
    return scaled(np.bincount(groups, scores) / (np.bincount(groups) + 1))[groups]
