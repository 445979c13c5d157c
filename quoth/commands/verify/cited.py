"""The sources that a report cites: as they were stored, and as they are now."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from quoth.checking.sums import still_holds
from quoth.commands.rereading import Rereader
from quoth.commands.verify.outcome import Gone
from quoth.concurrency import all_of
from quoth.document.alerts import Alert
from quoth.document.excerpts import locate
from quoth.errors import UsageError
from quoth.events import Emit, Notice, Progress
from quoth.library import Library
from quoth.publish.reader import Reading, Reference
from quoth.records import now
from quoth.records.documents import Evidence, Snapshot
from quoth.text.markup import one_line, printable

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
    alerts: list[Alert] = field(default_factory=list)

    def text_cited(self, url: str) -> str:
        own = (
            each.passage.text for each in self.evidence.values() if each.passage.source.url == url
        )
        return self.stored[url].text if url in self.stored else "\n".join(own)

    def page(self, reference: Reference) -> Snapshot | None:
        """A quote is held against the text that it was taken from, and a link against today's."""
        stored, fetched = (each.get(reference.url or "") for each in (self.stored, self.fetched))
        return (stored or fetched) if reference.quotes else (fetched or stored)

    def gone(self, reference: Reference) -> Iterator[Gone]:
        url, item = reference.url or "", self.evidence.get(reference.id or "")
        before = item.passage if item else self.stored.get(url)
        page = self.fetched.get(url)
        if item and item.passage.query and page:
            if not still_holds(item.passage, page):
                yield Gone(url=url, quote=one_line(item.passage.text))
        elif before and page:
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
    sources = await asyncio.to_thread(_from_archive, reading, library)
    wanted = []
    for reference in cited:
        url = reference.url or ""
        is_file, is_stored = url.startswith("file:"), url in sources.stored
        if reference.id and not url.startswith(("http", "file:")):
            continue  # What a tool returned has no address to ask again.
        if is_file and not is_stored:
            sources.unread |= {url: _NOT_OURS} if live or not reference.id else {}
        elif live or not (reading.record or (is_stored and (is_file or reference.quotes))):
            wanted.append(reference)
        elif not (is_stored or reference.id):
            sources.unread[url] = _NOT_STORED
    if wanted:
        await _fetch(sources, wanted, library, open_web, emit)
    for alert in reading.record.alerts if reading.record else ():
        page = sources.fetched.get(alert.url)
        if page and alert.stands_in(page.text) and alert not in sources.alerts:
            sources.alerts.append(alert)
    return sources


def _from_archive(reading: Reading, library: Library) -> CitedSources:
    sources = CitedSources(
        {item.id: item for item in reading.record.evidence} if reading.record else {}
    )
    snapshots: dict[str, Snapshot | None] = {}
    for reference in reading.references:
        url = reference.url or ""
        if item := sources.evidence.get(reference.id or ""):
            source = item.passage.source
            if source.id not in snapshots:
                snapshots[source.id] = library.snapshots.get(source.id)
            page = snapshots[source.id]
            if page is None:
                sources.unstored.append(url)
            elif not still_holds(item.passage, page):
                sources.forged.add(item.id)
        else:
            page = sources.stored.get(url) or library.snapshots.latest(url)
        if page:
            sources.stored[url] = page
    return sources


async def _fetch(
    sources: CitedSources,
    wanted: Sequence[Reference],
    library: Library,
    open_web: "OpenWeb",
    emit: Emit,
) -> None:
    from quoth.team.web import WebView

    quotes: dict[str, list[str]] = {}
    for reference in wanted:
        quotes.setdefault(reference.url or "", []).extend(reference.quotes)
    done: list[str] = []

    async def read(url: str) -> tuple[Alert, ...]:
        # A bare link does not say which text it was taken from.
        before = sources.text_cited(url) if quotes[url] else ""
        reread = await Rereader(library, web, emit).reread(url, before, quotes[url])
        done.append(url)
        emit(Progress(text="Sources read", done=len(done), total=len(quotes)))
        if reread.page is None:
            sources.unread[url] = reread.alerts[0].text
        else:
            sources.fetched[url] = reread.page
        return reread.alerts

    emit(Notice(text="Reading the report's sources."))
    async with open_web(WebView(reuse_after=now())) as web:
        sources.alerts += (alert for own in await all_of(map(read, quotes)) for alert in own)
