"""What a researcher may ask of its sources, and where what it reads is kept."""

from datetime import date, datetime
from typing import Protocol

from pydantic import Field

from quoth.records import Record, now
from quoth.records.documents import Skipped, Snapshot


class WebView(Record):
    """How one run sees the web."""

    reuse_after: datetime
    """A page stored before this is asked for again, however long its site says that it lasts."""
    began: datetime = Field(default_factory=now)
    """What was stored since is the run's own, so that a resumed run asks for nothing twice."""
    again: bool = False
    """The work repeats an earlier request, so what the user has forgotten since stays out."""
    since: date | None = None
    avoid: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()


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

    def is_forgotten(self, url: str) -> bool: ...

    def put_search(self, key: str, results: str) -> None: ...

    def get_search(self, key: str, after: datetime) -> str | None: ...
