"""What a researcher may ask of its sources, and where what it reads is kept."""

from datetime import datetime
from typing import Protocol

from quoth.records import Record
from quoth.records.documents import Skipped, Snapshot


class FetchedPages(Record):
    snapshots: tuple[Snapshot, ...] = ()
    """Best first."""
    skipped: tuple[Skipped, ...] = ()
    failure: str | None = None
    """Why the search could not be made, and what to do about it."""


class Collection(Protocol):
    @property
    def catalogs(self) -> tuple[str, ...]:
        """What `search` may be asked to look in."""

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages: ...

    async def read(self, url: str) -> FetchedPages: ...


class Store(Protocol):
    """The library's snapshots, or a stand-in on a machine that has no library."""

    def put(self, snapshot: Snapshot) -> Snapshot: ...

    def latest(self, url: str) -> Snapshot | None: ...

    def confirm(self, source_id: str) -> None: ...

    def put_search(self, key: str, results: str) -> None: ...

    def get_search(self, key: str, after: datetime) -> str | None: ...
