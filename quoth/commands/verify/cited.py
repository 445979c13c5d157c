"""The sources that a report cites: as they were stored, and as they are now."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from quoth.commands.verify.outcome import Gone
from quoth.concurrency import all_of
from quoth.document.excerpts import locate
from quoth.errors import UsageError
from quoth.events import Emit, Notice, Progress, ignore
from quoth.files import path_of
from quoth.library import Library
from quoth.publish.reader import Reading, Reference
from quoth.records import now
from quoth.records.documents import Evidence, Skipped, Snapshot
from quoth.text.markup import printable

if TYPE_CHECKING:
    from quoth.team.web import OpenWeb

MAX_SOURCES = 500
_NOT_STORED = "It is not in the archive. Use --live to fetch it."
_NOT_OURS = "A report's links to files are not followed. File it with `quoth add` first."


@dataclass
class CitedSources:
    evidence: dict[str, Evidence]
    """The record's, by id."""
    stored: dict[str, Snapshot] = field(default_factory=dict)
    """What the report was written from, by address."""
    fetched: dict[str, Snapshot] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """Why not, by address."""
    forged: set[str] = field(default_factory=set)
    """The record's evidence that its snapshot does not have."""
    unstored: list[str] = field(default_factory=list)

    def page(self, reference: Reference) -> Snapshot | None:
        """A quote is held against the text that it was taken from, and a link against today's."""
        stored, fetched = (each.get(reference.url or "") for each in (self.stored, self.fetched))
        return (stored or fetched) if reference.quotes else (fetched or stored)

    def gone(self, reference: Reference) -> Iterator[Gone]:
        url, item = reference.url or "", self.evidence.get(reference.id or "")
        before = item.passage if item else self.stored.get(url)
        if before and (page := self.fetched.get(url)):
            for quote in reference.quotes:
                if holds(before.text, quote) and not holds(page.text, quote):
                    yield Gone(url=url, quote=quote)


def holds(text: str, quote: str) -> bool:
    return bool(locate(quote, text) or locate(quote, printable(text)))


async def load_cited(
    reading: Reading, library: Library, open_web: "OpenWeb", emit: Emit, *, live: bool
) -> CitedSources:
    """Without `live`, a report that has its record causes no request."""
    cited = [each for each in reading.references if each.url]
    if len({each.url for each in cited}) > MAX_SOURCES:
        raise UsageError(f"The report cites over {MAX_SOURCES} sources. Verify it in parts.")
    shelf = await asyncio.to_thread(_from_archive, reading, library)
    wanted = []
    for reference in cited:
        url = reference.url or ""
        is_file, is_stored = url.startswith("file:"), url in shelf.stored
        if reference.id and not url.startswith(("http", "file:")):
            continue  # What a tool returned has no address to ask again.
        if is_file and not is_stored:
            shelf.unread |= {url: _NOT_OURS} if live or not reference.id else {}
        elif live or not (reading.record or (is_stored and (is_file or reference.quotes))):
            wanted.append(url)
        elif not (is_stored or reference.id):
            shelf.unread[url] = _NOT_STORED
    if wanted:
        await _fetch(shelf, list(dict.fromkeys(wanted)), library, open_web, emit)
    return shelf


def _from_archive(reading: Reading, library: Library) -> CitedSources:
    shelf = CitedSources(
        {item.id: item for item in reading.record.evidence} if reading.record else {}
    )
    snapshots: dict[str, Snapshot | None] = {}
    for reference in reading.references:
        url = reference.url or ""
        if item := shelf.evidence.get(reference.id or ""):
            source = item.passage.source
            if source.id not in snapshots:
                snapshots[source.id] = library.snapshots.get(source.id)
            page = snapshots[source.id]
            if page is None:
                shelf.unstored.append(url)
            elif item.passage.text not in page.text:
                shelf.forged.add(item.id)
        else:
            page = shelf.stored.get(url) or library.snapshots.latest(url)
        if page:
            shelf.stored[url] = page
    return shelf


async def _fetch(
    shelf: CitedSources, urls: list[str], library: Library, open_web: "OpenWeb", emit: Emit
) -> None:
    from quoth.team.reading import read_named
    from quoth.team.web import WebView

    done: list[str] = []

    async def read(url: str) -> None:
        # A host in a file's address is dropped, so that no report can name a network share.
        is_file = url.startswith("file:")
        name = str(path_of(urlsplit(url)._replace(netloc="").geturl())) if is_file else url
        haul = await read_named([name], library, web, ignore)
        if haul.snapshots:
            shelf.fetched[url] = haul.snapshots[0]
        else:
            missing = Skipped(url=url, reason="It is no longer there.")
            shelf.unread[url] = (*haul.skipped, missing)[0].reason
        done.append(url)
        emit(Progress(text="Sources read", done=len(done), total=len(urls)))

    emit(Notice(text="Reading the report's sources."))
    async with open_web(WebView(reuse_after=now())) as web:
        await all_of(map(read, urls))
