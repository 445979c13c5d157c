"""Reading a cited source again: is it still there, still itself, and does new text undo it?"""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from quoth.document.alerts import Alert
from quoth.document.excerpts import locate
from quoth.events import Emit, as_notices, from_threads, ignore
from quoth.files import path_of
from quoth.library import Library
from quoth.records import now
from quoth.records.documents import Snapshot
from quoth.team.notices import new_text
from quoth.team.reading.error_pages import is_another, keeps_wording, shown_instead

if TYPE_CHECKING:
    from quoth.team.web import Web


@dataclass(frozen=True)
class Reread:
    page: Snapshot | None
    """None if it could not be read. The one alert then says why."""
    alerts: tuple[Alert, ...] = ()
    impostor: str | None = None
    """The id of the error page, or the like, that was served in its place."""


@dataclass(frozen=True)
class Rereader:
    library: Library
    web: "Web"
    emit: Emit

    async def reread(self, url: str, before: str = "", quotes: Sequence[str] = ()) -> Reread:
        """`before` is the text from which the report took `quotes`, if that is known."""
        began, fetched = now(), await self._fetch(url)
        if isinstance(fetched, Alert):
            return Reread(None, (fetched,))
        if not before or before == fetched.text:
            return Reread(fetched)
        # A file is never an error page. Its owner may rewrite it as they please.
        if not url.startswith("file:") and (alert := _replaced(url, before, fetched, quotes)):
            await asyncio.to_thread(self.library.snapshots.discard, fetched.source.id, began)
            return Reread(None, (alert,), fetched.source.id)
        notify = as_notices(from_threads(self.emit))
        found = await asyncio.to_thread(list, new_text(url, before, fetched.text, quotes, notify))
        await asyncio.to_thread(self.library.notes.heed, [url], found)
        return Reread(fetched, tuple(found))

    async def _fetch(self, url: str) -> Snapshot | Alert:
        from quoth.team.reading import read_named

        name, gone = url, Alert.of_gone(url)
        if await asyncio.to_thread(self.library.snapshots.is_forgotten, url):
            text = "You forgot it. `quoth add` reads it again."
            return Alert(kind="unreadable", url=url, text=text)
        if url.startswith("file:"):
            # A host in a file's address is dropped, so that no report can name a network share.
            path = path_of(urlsplit(url)._replace(netloc="").geturl())
            name = str(await asyncio.to_thread(self.library.files.address, path))
            if not await asyncio.to_thread(os.path.exists, name):
                return gone
        fetched = await read_named([name], self.library, self.web, ignore)
        if fetched.snapshots:
            return fetched.snapshots[0]
        return Alert.of(fetched.skipped[0], url) if fetched.skipped else gone


def _replaced(url: str, before: str, page: Snapshot, quotes: Sequence[str]) -> Alert | None:
    if page.source.url != url:
        if keeps_wording(before, page.text) or any(locate(each, page.text) for each in quotes):
            return None
        return Alert(kind="gone", url=url, text=f"It now leads to another page, {page.source.url}")
    if is_another(before, page.text):
        return Alert(kind="unreadable", url=url, text=shown_instead(page.text))
    return None
