"""What one researcher has read, and how it ranks against the question."""

import asyncio
from collections.abc import Container, Sequence
from datetime import date

from quoth.handoffs import Assignment
from quoth.records import Record
from quoth.records.documents import Passage, Skipped, Source
from quoth.retrieval.pages import Lead, Page, page_of
from quoth.retrieval.passages import counterparts, headed, whole
from quoth.retrieval.queries import facets, request, without_remarks
from quoth.retrieval.ranking import Query, Ranked, favoured, rank, shortlist
from quoth.retrieval.subject import in_context, respelt, subject
from quoth.team.reading import Collection, FetchedPages
from quoth.team.researcher.leads import best_links
from quoth.text.terms import coverage

_WHOLE = 4
_HEADED = 6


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
        recalled: Sequence[Page],
    ):
        self.assignment = assignment
        self.collection = collection
        self.recalled = recalled
        self.visits: list[Visit] = []
        self.asides: set[str] = set()
        """Queries that are only meant to bring pages."""
        self._pages: dict[str, Page | None] = {}
        self._ranked: tuple[int, list[Ranked]] = (0, [])

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(url for visit in self.visits for url in visit.urls))

    @property
    def searched(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(visit.query for visit in self.visits if visit.query))

    async def take(self, fetched: FetchedPages, query: str = "") -> list[Page]:
        """Keep the fetched pages, and return those that have something to say."""
        own = self.assignment.question
        asked = {query, self.assignment.topic, own.question, *own.queries, *self.searched}
        # Only search results have been held to the date. What the user named is read in any case.
        since = self.assignment.since if self.assignment.scope == "web" else None

        def analyse() -> list[Page]:
            pages = (
                page_of(each) for each in fetched.snapshots if not is_too_old(each.source, since)
            )
            return [page for page in pages if not any(map(page.only_repeats, asked))]

        pages = await asyncio.to_thread(analyse)
        self._pages |= {page.source.url: page for page in pages}
        return pages

    async def pages(self, urls: Sequence[str]) -> list[Page]:
        return list(filter(None, await asyncio.gather(*map(self._page, urls))))

    async def skim(self, pages: Sequence[Page], queries: Sequence[Query]) -> list[Ranked]:
        """Rank for a preview, which is not worth the judge's time."""
        return await asyncio.to_thread(shortlist, pages, queries, self.assignment.topic)

    async def best(self) -> list[Ranked]:
        """Rank all that has been read or recalled, as one pool."""
        if self._ranked[0] != len(self.visits):
            pages = await self._pool(self.recalled)
            self._ranked = len(self.visits), await self.skim(pages, await self._queries(pages))
        return self._ranked[1]

    async def final(self, *, judged: bool) -> list[Passage]:
        """Rank all, with the judge or without. The best come whole, and in every edition."""
        pages = await self._pool(self.recalled)
        queries, topic = await self._queries(pages), without_remarks(self.assignment.topic)
        entire = [
            query._replace(stress=request(topic)) for query in queries[1:] if query.text == topic
        ]
        favour = await asyncio.to_thread(favoured, pages, entire[0]) if entire and judged else {}
        order = rank if judged else shortlist
        ranked = [
            it.passage for it in await asyncio.to_thread(order, pages, queries, topic, favour)
        ]
        read = [passage for page in pages for passage in page.passages]
        first = (
            it
            for each in ranked[:_WHOLE]
            for it in (each, *whole(each, read), *counterparts(each, read))
        )
        leading = {each.source.id for each in ranked[:_WHOLE]}
        asked = " ".join(query.text for query in queries if query.text != topic) or topic
        named = headed(asked, (each for each in read if each.source.id in leading))
        return list(dict.fromkeys((*first, *named[:_HEADED], *ranked)))

    async def subject(self) -> list[str]:
        """Return the words of the topic that say what it is about, by what has been read."""
        return await asyncio.to_thread(subject, self.assignment.topic, await self._pool(()))

    async def _pool(self, recalled: Sequence[Page]) -> list[Page]:
        read = await self.pages(self.urls)
        mirrored: dict[tuple[str, ...], Page] = {}
        for page in {page.source.url: page for page in (*recalled, *read)}.values():
            own = page.source.url * page.source.private  # Two leases may differ only in name.
            mirrored.setdefault((own, *(passage.text for passage in page.passages)), page)
        return list(mirrored.values())

    async def links(self, tried: Container[str]) -> list[Lead]:
        """Return the links to follow next, best first."""
        asked = f"{self.assignment.question.question} {self.assignment.topic}"
        return await asyncio.to_thread(best_links, await self.best(), asked, tried)

    async def _page(self, url: str) -> Page | None:
        """A resumed run replays its searches, so their pages are read back from the store."""
        if url not in self._pages:
            self._pages[url] = next(iter(await self.take(await self.collection.read(url))), None)
        return self._pages[url]

    async def _queries(self, pages: Sequence[Page]) -> list[Query]:
        """Return what the pool is ranked by, each with the searches that speak for it.

        A query that only repeats some of the question's words is a way to find pages, and
        ranking by it would favour passages about a part of the question.
        """
        own, topic = self.assignment.question, without_remarks(self.assignment.topic)
        question = await asyncio.to_thread(
            lambda: respelt(in_context(own.question, topic, pages), pages)
        )
        results: dict[str, list[Sequence[str]]] = {question: []}
        for visit in self.visits:
            if visit.query and (visit.query != topic or own.question in topic):
                known = f"{question} {topic}" if own.question in topic else question
                adds = visit.query not in self.asides and coverage(visit.query, known) < 1
                results.setdefault(visit.query if adds else question, []).append(visit.urls)
        queries = [Query(text, urls, own.question) for text, urls in results.items()]
        if own.question in topic and own.question != topic:
            # The rest of the topic often has the words that the part's answer is written in.
            queries.append(Query(topic, results[question], own.question))
        # Without these, passages on the question's best documented part would take every place.
        return queries + [Query(question, results[question], each) for each in facets(own.question)]
