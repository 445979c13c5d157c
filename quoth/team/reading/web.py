"""The web as a collection: search, fetch and store in one call."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Self

from quoth.concurrency import Shared
from quoth.events import Emit, ignore
from quoth.records import Record, digest
from quoth.records.documents import Skipped, Snapshot
from quoth.settings.sources import SourceSettings
from quoth.sources.errors import ForgottenError, SearchError, UnreadableError
from quoth.sources.extract.pool import Parsers
from quoth.sources.fetch.fetcher import AVOIDED, Fetcher
from quoth.sources.fetch.transport import AddressGuard, new_client
from quoth.sources.fetch.urls import canonical, is_within
from quoth.sources.search.engine import SearchResult
from quoth.sources.search.searcher import Searcher, searchers, sendable
from quoth.team.reading.collection import FetchedPages, Store, WebView
from quoth.team.reading.gathering import Gathering
from quoth.team.reading.pages import Pages

MAX_RESULTS = 20


class _Results(Record):
    hits: list[SearchResult]


class WebCollection:
    """The web as one run sees it. Another run's search results are never used."""

    def __init__(
        self,
        settings: SourceSettings,
        store: Store,
        *,
        emit: Emit = ignore,
        parsers: Parsers | None = None,
        **seen: object,
    ):
        self._store = store
        self._view = view = WebView.model_validate(seen)
        # Search services are the user's own choice, and may well be on a private address.
        self._client = new_client(guard=None, contact=settings.contact)
        self._searchers = searchers(settings, self._client, emit)
        self._searches = Shared[list[SearchResult]]()
        self._guard = AddressGuard(settings.allow_hosts)
        self._fetcher = Fetcher(self._guard, view.avoid, contact=settings.contact)
        self.parsers = parsers or Parsers()
        self._owns_parsers = parsers is None
        self._pages = Pages(self._fetcher, self._guard, self.parsers, store, view)
        self.catalogs = tuple(self._searchers)
        self.again = view.again

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for part in (self._searches, self._pages, self._fetcher, self._client):
            await part.aclose()
        if self._owns_parsers:
            await self.parsers.aclose()

    def warm(self) -> None:
        """Start a parser process, so that it is ready when the first page arrives."""
        self.parsers.warm()

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages:
        if catalog not in self._searchers:
            return FetchedPages(
                failure=f"There is no catalog {catalog}. Use {', '.join(self.catalogs)}."
            )
        if not (query := sendable(query)):
            return FetchedPages()
        searcher = self._searchers[catalog]
        key = digest(searcher.name, query.casefold(), str(self._view.since))
        try:
            hits = await self._searches.get(key, lambda: self._results(key, searcher, query))
        except SearchError as error:
            return FetchedPages(failure=str(error))
        wanted = [hit for hit in hits if not is_within(hit.url, self._view.avoid)]
        wanted.sort(key=lambda hit: not is_within(hit.url, self._view.prefer))
        fetched = await Gathering(self._pages, query, pages, self._view.since).read(wanted)
        fetched = self._without_avoided(fetched, [hit.url for hit in hits])
        unavailable = [each for each in fetched.skipped if each.state == "unavailable"]
        if unavailable and not fetched.snapshots:
            failure = (
                f"No search result could be read. {unavailable[0].url}: {unavailable[0].reason}"
            )
            return fetched.model_copy(update={"failure": failure})
        return fetched

    async def read(self, url: str) -> FetchedPages:
        return await self._one(url, self._pages.get_again)

    async def read_named(self, url: str) -> FetchedPages:
        return await self._one(url, self._pages.get_named)

    def is_intranet(self, url: str) -> bool:
        with suppress(UnreadableError):
            return self._guard.exempts(canonical(url))
        return False

    async def _one(
        self, url: str, get: Callable[[SearchResult], Awaitable[Snapshot]]
    ) -> FetchedPages:
        try:
            snapshot = await get(SearchResult(url=url))
        except ForgottenError:
            return FetchedPages()
        except UnreadableError as error:
            return FetchedPages(skipped=(error.skipped(url),))
        return self._without_avoided(FetchedPages(snapshots=(snapshot,)), ())

    async def _results(self, key: str, searcher: Searcher, query: str) -> list[SearchResult]:
        if stored := await asyncio.to_thread(self._store.get_search, key, self._view.began):
            return _Results.model_validate_json(stored).hits
        self.warm()
        hits = (await searcher.search(query, self._view.since))[:MAX_RESULTS]
        if hits:  # An empty list is too often a service's bad moment to be kept.
            results = _Results(hits=hits).model_dump_json(exclude_defaults=True)
            await asyncio.to_thread(self._store.put_search, key, results)
        return hits

    def _without_avoided(self, fetched: FetchedPages, results: Sequence[str]) -> FetchedPages:
        """Record what is left unread, and drop stored pages that lie on an avoided site."""
        kept = tuple(s for s in fetched.snapshots if not is_within(s.source.url, self._view.avoid))
        urls = (*results, *(snapshot.source.url for snapshot in fetched.snapshots))
        avoided = [url for url in urls if is_within(url, self._view.avoid)]
        skipped = (Skipped(url=url, reason=AVOIDED) for url in avoided)
        in_part = (Skipped(url=s.source.url, reason=s.omission) for s in kept if s.omission)
        return FetchedPages(snapshots=kept, skipped=(*fetched.skipped, *skipped, *in_part))
