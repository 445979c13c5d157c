"""The part of the archive that workers may read and add to: pages of the web, and searches."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from pydantic import validate_call

from quoth.library.snapshots import Snapshots
from quoth.records import digest, now
from quoth.records.documents import Passage, Snapshot


class PublicStore:
    def __init__(self, snapshots: Snapshots):
        self._snapshots = snapshots

    @validate_call
    async def get_page(self, url: str) -> Snapshot | None:
        page = await asyncio.to_thread(self._snapshots.latest, url)
        return page if page and not page.source.private else None

    @validate_call
    async def put_page(self, page: Snapshot) -> None:
        source = page.source
        of_the_web = not source.private and source.url.startswith(("http://", "https://"))
        if not of_the_web or source.id != digest(source.url, page.text):
            raise ValueError("a page that is not of the web, or not under its own id")
        # A clock that runs ahead would make this version the latest for too long.
        source = source.model_copy(update={"retrieved": min(source.retrieved, now())})
        await asyncio.to_thread(self._put, page.model_copy(update={"source": source}))

    @validate_call
    async def is_forgotten(self, url: str) -> bool:
        of_the_web = url.startswith(("http://", "https://"))
        return of_the_web and await asyncio.to_thread(self._snapshots.is_forgotten, url)

    @validate_call
    async def get_search(self, key: str, after: datetime) -> str | None:
        return await asyncio.to_thread(self._snapshots.get_search, key, after)

    @validate_call
    async def put_search(self, key: str, results: str) -> None:
        await asyncio.to_thread(self._snapshots.put_search, key, results)

    def verbatim(self, passages: Sequence[Passage]) -> tuple[Passage, ...]:
        """Return the passages that are what they claim to be: spans of a stored page."""
        pages = {id: self._public(id) for id in {each.source.id for each in passages}}
        return tuple(
            each
            for each in passages
            if (page := pages[each.source.id])
            and page.source.url == each.source.url
            and page.text[each.start : each.end] == each.text
        )

    def stored(self, pages: Sequence[Snapshot]) -> tuple[Snapshot, ...]:
        return tuple(filter(None, (self._public(each.source.id) for each in pages)))

    def _public(self, source_id: str) -> Snapshot | None:
        page = self._snapshots.get(source_id)
        return page if page and not page.source.private else None

    def _put(self, page: Snapshot) -> None:
        known = self._snapshots.get(page.source.id)
        if known is None or not known.source.private:
            self._snapshots.put(page)
