"""One run's pages: each is fetched once, and only if the stored one is not fresh."""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from urllib.parse import unquote

from quoth.concurrency import Shared, cancel
from quoth.records import now
from quoth.records.documents import Snapshot, Source
from quoth.sources.errors import ForgottenError, UnavailableError, UnreadableError
from quoth.sources.extract.document import Metadata, Piece, compose, tidy
from quoth.sources.extract.pool import Parsers
from quoth.sources.fetch.caching import is_fresh
from quoth.sources.fetch.fetcher import Download, Fetcher, Unchanged
from quoth.sources.fetch.hosts import OnSlow
from quoth.sources.fetch.transport import AddressGuard
from quoth.sources.fetch.urls import canonical, preferred
from quoth.sources.search.engine import SearchResult
from quoth.team.reading.collection import Store, WebView
from quoth.team.reading.error_pages import is_error_page, shown_instead

_EVER = datetime(2000, 1, 1, tzinfo=UTC)


class Pages:
    def __init__(
        self,
        fetcher: Fetcher,
        guard: AddressGuard,
        parsers: Parsers,
        store: Store,
        view: WebView,
    ):
        self._guard = guard
        self._fetcher = fetcher
        self._parsers = parsers
        self._store = store
        self._view = view
        self._loads = Shared[Snapshot]()
        self._slow = defaultdict[str, asyncio.Event](asyncio.Event)
        self._by_id: dict[str, Snapshot] = {}
        self._arriving: set[str] = set()
        self._named: set[str] = set()
        self._failures = Counter[str]()

    async def get(self, hit: SearchResult, on_slow: OnSlow = lambda: None) -> Snapshot:
        """Return the page, or raise `UnreadableError`."""
        name = (await self._shared(canonical(hit.url), on_slow)).source.id
        if hit.paper and _is_same_work(self._by_id[name].source, hit.paper):
            self._by_id[name] = _with(self._by_id[name], **_known(hit.paper))
            await asyncio.to_thread(self._store.put, self._by_id[name])
        return self._by_id[name]

    async def get_named(self, hit: SearchResult) -> Snapshot:
        """Return a page that the user named. On their intranet, it is as private as a file."""
        self._named.add(canonical(hit.url))
        return await self.get(hit)

    async def get_again(self, hit: SearchResult) -> Snapshot:
        """Return a page that was asked for by itself, which is worth another try if it failed."""
        self._loads.forget_failure(canonical(hit.url))
        return await self.get(hit)

    def forgive(self, url: str) -> None:
        """Allow a second try for a page that was unavailable, since that may have passed."""
        with suppress(UnreadableError):
            if self._failures[canonical(url)] == 1:
                self._loads.forget_failure(canonical(url))

    async def abstract(self, hit: SearchResult) -> Snapshot | None:
        """Return a catalogue's abstract, to stand in for a paper that cannot be read."""
        if not (text := tidy(hit.abstract)):
            return None
        try:
            url = canonical(hit.abstract_url)
            await self._refuse_forgotten(url)
        except UnreadableError:
            return None
        snapshot = compose([Piece("paragraph", text)], hit.paper).snapshot(url, url, {})
        return await asyncio.to_thread(self._store.put, snapshot)

    def is_arriving(self, url: str) -> bool:
        """Tell whether the site has sent the page, or is sending a long document."""
        return canonical(url) in self._arriving

    def in_hand(self, url: str) -> Snapshot | None:
        stored = self._stored(url)
        return stored if stored and self._needs_no_request(url, stored) else None

    async def aclose(self) -> None:
        await self._loads.aclose()

    async def _shared(self, url: str, on_slow: OnSlow) -> Snapshot:
        async def pass_on() -> None:
            await self._slow[url].wait()
            on_slow()

        watcher = asyncio.create_task(pass_on())
        try:
            return await self._loads.get(url, lambda: self._attempt(url))
        finally:
            await cancel([watcher])

    async def _attempt(self, url: str) -> Snapshot:
        try:
            return await self._load(url)
        except UnavailableError:
            self._failures[url] += 1
            raise

    async def _load(self, url: str) -> Snapshot:
        stored = await asyncio.to_thread(self._stored, url)
        if stored and self._needs_no_request(url, stored):
            return self._by_id.setdefault(stored.source.id, stored)
        if not stored:
            await self._refuse_forgotten(url)
        arriving = partial(self._arriving.add, url)
        known = {_fetched_from(stored): stored.validators} if stored else {}
        answer = await self._fetcher.fetch(url, known, self._slow[url].set, arriving)
        arriving()
        if isinstance(answer, Unchanged):
            assert stored
            snapshot = _confirmed(stored, answer.headers)
        else:
            snapshot = await self._read(url, answer, stored)
        first = self._by_id.setdefault(snapshot.source.id, snapshot)
        await asyncio.to_thread(self._keep, url, snapshot)
        return first

    def _needs_no_request(self, url: str, stored: Snapshot) -> bool:
        retrieved = stored.source.retrieved
        # A redirect may lead elsewhere by now, however fresh the page that it once led to.
        is_direct = url in (_fetched_from(stored), stored.source.url)
        return retrieved >= self._view.reuse_after and (
            retrieved >= self._view.began or (is_direct and is_fresh(stored.validators, retrieved))
        )

    async def _read(self, url: str, download: Download, stored: Snapshot | None) -> Snapshot:
        raw = download.raw
        content = await asyncio.to_thread(lambda: sha256(raw.data).hexdigest())
        identity = {"url": raw.url, "sha256": content}
        if stored and identity.items() <= stored.validators.items():
            return _confirmed(stored, download.headers | identity)
        document = await self._parsers.parse(raw)
        address = preferred(raw.url, document.canonical)
        await self._refuse_forgotten(address)
        name = unquote(address.partition("://")[2])
        is_own = url in self._named and self._guard.exempts(raw.url)
        private = stored.source.private if stored else is_own
        snapshot = document.snapshot(address, name, download.headers | identity, private=private)
        if stored and is_error_page(stored.text, snapshot.text):
            raise UnavailableError(shown_instead(snapshot.text))
        if stored and stored.source.id == snapshot.source.id:
            # A catalogue may have told more than the page does, such as that it is retracted.
            snapshot = _with(snapshot, **(_known(stored.source) | _known(document.metadata)))
        return snapshot

    async def _refuse_forgotten(self, url: str) -> None:
        if self._view.again and await asyncio.to_thread(self._store.is_forgotten, url):
            raise ForgottenError

    def _stored(self, url: str) -> Snapshot | None:
        return self._store.latest(_last_led_to(self._store, url))

    def _keep(self, asked: str, snapshot: Snapshot) -> None:
        self._store.put(snapshot)
        # Remembering where a redirect led lets the next run find the page without asking.
        if _last_led_to(self._store, asked) != snapshot.source.url:
            self._store.put_search(_alias(asked), snapshot.source.url)


def stored_address(store: Store, name: str) -> str:
    """Return the address under which a typed URL's page is kept. Any other name stays as it is."""
    try:
        url = canonical(name)
    except UnreadableError:
        return name
    return name if store.latest(name) else _last_led_to(store, url)


def _last_led_to(store: Store, url: str) -> str:
    return store.get_search(_alias(url), _EVER) or url


def _fetched_from(stored: Snapshot) -> str:
    return stored.validators.get("url", stored.source.url)


def _confirmed(stored: Snapshot, validators: dict[str, str]) -> Snapshot:
    return _with(stored, retrieved=now()).model_copy(update={"validators": validators})


def _is_same_work(source: Source, paper: Metadata) -> bool:
    return not (source.doi and paper.doi) or source.doi.lower() == paper.doi.lower()


def _known(described: Metadata | Source) -> dict[str, object]:
    return {name: value for name, value in described if value and name in Metadata.model_fields}


def _alias(url: str) -> str:
    return f"address {url}"


def _with(snapshot: Snapshot, **changes: object) -> Snapshot:
    return snapshot.model_copy(update={"source": snapshot.source.model_copy(update=changes)})
