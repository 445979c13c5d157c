"""Filing documents that the user chose, with no research."""

import asyncio
from collections.abc import Sequence

from quoth.events import Emit, from_threads
from quoth.library import Library
from quoth.records import Record, now
from quoth.records.documents import Skipped, Source
from quoth.team.reading import open_sources
from quoth.team.web import OpenWeb, WebView

_EMBEDDING_SECONDS = 20.0


class Added(Record):
    sources: tuple[Source, ...]
    skipped: tuple[Skipped, ...]
    waiting: int
    """How many passages are found by keyword only, until `index` has been run."""


async def add(named: Sequence[str], library: Library, open_web: OpenWeb, emit: Emit) -> Added:
    async with open_web(WebView(reuse_after=now())) as web:
        opened = await open_sources(named, library, web, emit)
    ids = opened.sources.values()
    await asyncio.to_thread(library.sources.mark_added, ids)
    await asyncio.to_thread(library.memory.favour, ids)
    waiting = await asyncio.to_thread(
        library.memory.catch_up, _EMBEDDING_SECONDS, from_threads(emit)
    )
    sources = await asyncio.to_thread(library.files.sources, ids)
    return Added(sources=sources, skipped=opened.skipped, waiting=waiting)
