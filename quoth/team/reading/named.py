"""The files, folders and URLs that the user named, as a collection."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from quoth.events import Emit
from quoth.library import Library
from quoth.records.documents import Skipped, Snapshot
from quoth.team.reading.collection import FetchedPages
from quoth.team.reading.named_intake import Intake
from quoth.team.reading.web import WebCollection


class NamedCollection:
    """Holds only ids. Text stays in the archive until a search asks for it."""

    catalogs = ("web",)

    def __init__(self, library: Library, sources: dict[str, str], skipped: tuple[Skipped, ...]):
        self.skipped = skipped
        self.sources = sources
        """The id of each source, by its address."""
        self._library = library

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages:
        return await self._fetched(islice(self._best(query), pages))

    async def read(self, url: str) -> FetchedPages:
        """Return one of the named sources. A link in one of them leads to no other place."""
        return await self._fetched(self._load([self.sources[url]] if url in self.sources else []))

    async def read_all(self) -> FetchedPages:
        fetched = await self._fetched(self._load(self.sources.values()))
        return FetchedPages(snapshots=fetched.snapshots, skipped=self.skipped)

    @staticmethod
    async def _fetched(snapshots: Iterator[Snapshot]) -> FetchedPages:
        return FetchedPages(snapshots=await asyncio.to_thread(tuple, snapshots))

    def _best(self, query: str) -> Iterator[Snapshot]:
        """Sources without its words come last: they may say it another way."""
        ids = self.sources.values()
        matching = self._library.memory.documents(query, ids) if ids else []
        texts: set[str] = set()
        for snapshot in self._load(dict.fromkeys((*matching, *ids))):
            if snapshot.text not in texts:  # Copies of a file count once.
                texts.add(snapshot.text)
                yield snapshot

    def _load(self, ids: Iterable[str]) -> Iterator[Snapshot]:
        return filter(None, map(self._library.snapshots.get, ids))


async def open_sources(
    named: Sequence[str], library: Library, web: WebCollection, emit: Emit
) -> NamedCollection:
    """Read and index whichever of these paths and URLs are new or have changed."""
    intake = Intake(library, web, emit)
    await intake.take(named)
    return NamedCollection(library, intake.sources, intake.skipped)


def private_documents(
    library: Library, web: WebCollection
) -> tuple[list[str], dict[str, str], list[Skipped]]:
    """Return those to read again, the ids of tools' results, and the pages out of reach."""
    addresses, results, refused = [], {}, []
    for url, source in library.snapshots.private().items():
        if url.startswith("file:") or web.is_intranet(url):
            addresses.append(url)
        elif url.startswith("tool:"):
            results[url] = source
        else:
            reason = "Its host is not in QUOTH_ALLOW_HOSTS."
            refused.append(Skipped(url=url, reason=reason, state="unavailable"))
    return addresses, results, refused


async def read_named(
    named: Sequence[str], library: Library, web: WebCollection, emit: Emit
) -> FetchedPages:
    return await (await open_sources(named, library, web, emit)).read_all()
