"""Which rows a table has, and which of the user's documents belong to each."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from quoth.commands.table_options import check_size
from quoth.handoffs import TableBrief
from quoth.library import Library
from quoth.publish.references import DOT, site_of
from quoth.records.documents import Skipped, Source
from quoth.team.cells.row import is_named
from quoth.team.context import RunContext
from quoth.team.reading.named_intake import Intake
from quoth.team.web import Web
from quoth.text.markup import one_line

_DOCUMENTS_A_ROW = 5
_TITLE_CHARACTERS = 120


class PlannedRow(NamedTuple):
    label: str
    sources: tuple[str, ...] = ()
    """The ids of the user's documents that it may cite."""
    is_unread: bool = False
    """Whether it stands for a document that could not be read."""


class PlannedRows(NamedTuple):
    rows: list[PlannedRow]
    skipped: tuple[Skipped, ...]
    unread: list[Skipped]
    """Those of `skipped` that gave no text at all."""


async def plan_rows(brief: TableBrief, context: RunContext, web: Web) -> PlannedRows:
    """Read whichever sources are new or have changed."""
    intake = Intake(context.library, web, context.emit)
    await intake.take(brief.sources)
    await web.parsers.aclose()  # They would hold their memory while the cells are filled.
    documents = await asyncio.to_thread(_documents, brief, intake, context.library, web.again)
    if brief.rows:
        read = list(filter(None, documents.values()))
        rows = await asyncio.to_thread(list, _named(brief.rows, read, context.library))
    else:
        check_size(len(documents), len(brief.columns))
        rows = list(_one_each(documents))
    unread = [it for it in intake.skipped if it.url in documents and not documents[it.url]]
    return PlannedRows(rows, intake.skipped, unread)


def _documents(
    brief: TableBrief, intake: Intake, library: Library, again: bool
) -> dict[str, Source | None]:
    """Return each document by its address, in the order given, with None for one not read."""
    ids = intake.sources
    addresses = (url for name in brief.sources for url in intake.addresses(name))
    kept = (url for url in addresses if not (again and library.snapshots.is_forgotten(url)))
    return {url: library.snapshots.source(ids[url]) if url in ids else None for url in kept}


def _one_each(documents: dict[str, Source | None]) -> Iterator[PlannedRow]:
    labels = {url: _label(url, source) for url, source in documents.items()}
    uses = Counter(labels.values())
    for url, source in documents.items():
        label = labels[url]
        if uses[label] > 1:
            folder, name = unquote(url).rstrip("/").split("/")[-2:]
            label += DOT + one_line(folder if url.startswith("file:") else f"{folder}/{name}")
        yield PlannedRow(label, (source.id,) if source else (), is_unread=source is None)


def _label(url: str, source: Source | None) -> str:
    """Documents of one kind often share a title, and a file's name may be only a number."""
    name = site_of(url)
    title = one_line(source.title)[:_TITLE_CHARACTERS] if source else ""
    return name if not title or is_named(title, name) else f"{title}{DOT}{name}"


def _named(labels: Sequence[str], read: Sequence[Source], library: Library) -> Iterator[PlannedRow]:
    """A document that is named after some rows is theirs alone. Any other is for all to search."""
    owners = {it.id: [label for label in labels if is_named(label, it.identity)] for it in read}
    for source, named in owners.items():  # "Acme Europe" keeps its document from "Acme".
        owners[source] = [
            label
            for label in named
            if not any(is_named(label, it) and not is_named(it, label) for it in named)
        ]
    shared = [source for source, named in owners.items() if not named]
    for label in labels:
        own = [source for source, named in owners.items() if label in named]
        others = library.memory.documents(label, shared) if shared else []
        yield PlannedRow(label, (*own, *list(others)[: max(0, _DOCUMENTS_A_ROW - len(own))]))
