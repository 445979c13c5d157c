"""The stored sources: listing them, and reading one at the place that was cited."""

import asyncio
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from quoth.records.sources import PART_CHARACTERS, SourcePart
from quoth.sources.extract.formats import SUFFIXES
from quoth.text.markup import deep_link, safe_url
from quoth.web import links, uploads
from quoth.web.api.shapes import Offset
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.pages.source_text import runs_of
from quoth.web.rendering import render
from quoth.web.services import Served, Services

router = APIRouter()
Marks = Annotated[str, Query(pattern=r"^([0-9]{1,10}-[0-9]{1,10}(,|$)){0,100}$")]


@router.get("/documents")
async def documents(
    request: Request, served: Served, q: str = "", all: bool = False, page: PageNumber = 1
) -> Response:
    assistant = served.assistant
    found = await assistant.sources(q, *window(page), everything=all)
    uploaded = filter(Path.is_file, assistant.workspace.uploads.glob("[!.]*"))
    return render(
        request,
        "documents.html",
        q=q.strip(),
        everything=all,
        unread=[] if q or page > 1 else await assistant.unread(uploaded),
        suffixes=sorted(SUFFIXES),
        max_bytes=uploads.MAX_UPLOAD_BYTES,
        nameable={each.id: served.name_for(each.url) for each in found},
        **paged(found, page),
    )


@router.get("/source")
async def source_at(url: str, served: Served, quote: str = "") -> Response:
    part = await served.assistant.read_source(url, quote=quote)
    return RedirectResponse(links.to_source(part.source.id, part.quoted), 303)


@router.get("/sources/{source}")
async def source(
    request: Request, source: str, served: Served, marks: Marks = "", start: Offset | None = None
) -> Response:
    pairs = (each.split("-") for each in marks.split(",") if each)
    spans = sorted((int(first), int(last)) for first, last in pairs)
    part = await served.assistant.read_source(f"{source}:{spans[0][0] if spans else 0}", start)
    first = spans[0] if spans and start is None else (part.start, part.start)
    return render(
        request,
        "source.html",
        page=part.page_at(first[0]) if spans and start is None else None,
        part=part,
        marks=marks,
        runs=await asyncio.to_thread(runs_of, part, spans),
        earlier=max(0, part.start - PART_CHARACTERS // 2),
        original=await asyncio.to_thread(_original, part, *first, served),
        nameable=served.name_for(part.source.url),
    )


def _original(part: SourcePart, start: int, end: int, served: Services) -> str | None:
    """Return the address that opens the document itself at these words."""
    page = part.page_at(start)
    if url := safe_url(part.source.url):
        return deep_link(url, part.between(start, end), page)
    if served.name_for(part.source.url):
        return deep_link(f"/api/sources/{part.source.id}/original", "", page)
    return None
