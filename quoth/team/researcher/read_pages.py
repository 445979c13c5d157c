"""What one researcher has read, and how it ranks against the question."""

import asyncio
from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import date

from quoth.handoffs import Assignment
from quoth.records import Record
from quoth.records.documents import Passage, Skipped, Source
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.pages import Lead, Page, page_of
from quoth.retrieval.queries import facets, query_terms, short_query
from quoth.retrieval.ranking import Query, Ranked, rank
from quoth.team.reading import Collection, FetchedPages
from quoth.team.researcher.leads import promising_links


class Visit(Record):
    """What one search, read or recall brought. It names its pages, to keep the journal small."""

    query: str = ""
    urls: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()
    """The best few."""
    leads: tuple[Lead, ...] = ()
    skipped: tuple[Skipped, ...] = ()


def is_too_old(source: Source, since: date | None) -> bool:
    """A source with no date is given the benefit of the doubt."""
    return bool(since and source.published and source.published < since)


class ReadPages:
    def __init__(
        self,
        assignment: Assignment,
        collection: Collection,
        embedder: Embedder | None,
        recalled: Sequence[Page],
        reserve: Sequence[Page] = (),
    ):
        self.assignment = assignment
        self.collection = collection
        self.recalled = recalled
        self._reserve = reserve
        """Recalled pages that may be handed over, but must not steer the search."""
        self.visits: list[Visit] = []
        self.asides: set[str] = set()
        """Queries that are only meant to bring pages."""
        self._embedder = embedder
        self._pages: dict[str, Page | None] = {}
        self._ranked: tuple[int, list[Ranked]] = (0, [])

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(url for visit in self.visits for url in visit.urls))

    @property
    def searched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(visit.query for visit in self.visits if visit.query))

    async def take(self, haul: FetchedPages, query: str = "") -> list[Page]:
        """Keep the haul's pages, and return those that have something to say."""
        own = self.assignment.question
        asked = {query, self.assignment.topic, own.question, *own.queries, *self.searched}
        # Only search results have been held to the date. What the user named is read in any case.
        since = self.assignment.since if self.assignment.scope == "web" else None

        def analyse() -> list[Page]:
            pages = (page_of(each) for each in haul.snapshots if not is_too_old(each.source, since))
            return [page for page in pages if not any(map(page.only_repeats, asked))]

        pages = await asyncio.to_thread(analyse)
        self._pages |= {page.source.url: page for page in pages}
        return pages

    async def pages(self, urls: Sequence[str]) -> list[Page]:
        return list(filter(None, await asyncio.gather(*map(self._page, urls))))

    async def skim(self, pages: Sequence[Page], queries: Sequence[Query]) -> list[Ranked]:
        """Rank for a preview, which is worth the embedder's time only if keywords find nothing."""
        ranked = await asyncio.to_thread(rank, pages, queries, self.assignment.topic, None)
        return ranked or await self.rank(pages, queries)

    async def rank(self, pages: Sequence[Page], queries: Sequence[Query]) -> list[Ranked]:
        return await asyncio.to_thread(rank, pages, queries, self.assignment.topic, self._embedder)

    async def best(self) -> list[Ranked]:
        """Rank all that has been read or recalled, as one pool."""
        if self._ranked[0] != len(self.visits):
            self._ranked = len(self.visits), await self._rank_with(self.recalled)
        return self._ranked[1]

    async def final(self) -> list[Ranked]:
        return await (self._rank_with(self._reserve) if self._reserve else self.best())

    async def _rank_with(self, recalled: Sequence[Page]) -> list[Ranked]:
        pages = {page.source.url: page for page in (*recalled, *await self.pages(self.urls))}
        return await self.rank(list(pages.values()), self._queries())

    async def remembered(self) -> float:
        """Return the share of the ranking's weight that lies on pages which memory offered.

        It is nothing unless a search names the best page too: poor results would make any stored
        page on a neighbouring subject look like the answer.
        """
        weights: defaultdict[str, float] = defaultdict(float)
        for item in await self.best():
            weights[item.passage.source.url] += item.weight
        results = {url for visit in self.visits if visit.query for url in visit.urls}
        if not weights or (results and max(weights, key=weights.__getitem__) not in results):
            return 0
        known = {page.source.url for page in self.recalled}
        return sum(weights[url] for url in weights if url in known) / sum(weights.values())

    async def links(self, tried: Container[str]) -> list[Lead]:
        """Return the links to follow next, best first."""
        asked = " ".join(dict.fromkeys((self.assignment.question.question, self.assignment.topic)))
        ranked, pages = await self.best(), await self.pages(self.urls)
        return await asyncio.to_thread(promising_links, ranked, pages, asked, tried, self._embedder)

    async def _page(self, url: str) -> Page | None:
        """A resumed run replays its searches, so their pages are read back from the store."""
        if url not in self._pages:
            self._pages[url] = next(iter(await self.take(await self.collection.read(url))), None)
        return self._pages[url]

    def _queries(self) -> list[Query]:
        """Return what the pool is ranked by, each with the searches that speak for it.

        A query that only repeats some of the question's words is a way to find pages, and
        ranking by it would favour passages about a part of the question.
        """
        question, topic = self.assignment.question.question, self.assignment.topic
        whole = set(query_terms(question))
        results: dict[str, list[Sequence[str]]] = {question: []}
        for visit in self.visits:
            if visit.query and (visit.query != topic or topic == question):
                adds = visit.query not in self.asides and set(query_terms(visit.query)) - whole
                results.setdefault(visit.query if adds else question, []).append(visit.urls)
        queries = [Query(text, urls) for text, urls in results.items()]
        # Without these, passages on the question's best documented part would take every place.
        queries += [Query(question, results[question], part) for part in facets(question)]
        if topic != question:
            queries.append(Query(f"{question} {short_query(topic)}", results[question]))
        return queries
