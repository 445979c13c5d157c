"""The stored sources: listing them, and reading one at the place that was cited."""

import asyncio
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from quoth.errors import NotFoundError
from quoth.records.sources import PART_CHARACTERS, SourcePart
from quoth.sources.extract.formats import SUFFIXES
from quoth.sources.extract.pdf_picture import picture
from quoth.text.markup import deep_link, safe_url
from quoth.web import links, uploads
from quoth.web.api.shapes import Offset
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.pages.source_text import Spans, runs_of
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
    request: Request,
    source: str,
    served: Served,
    marks: Marks = "",
    start: Offset | None = None,
    printed: PageNumber | None = None,
) -> Response:
    """With `printed`, it shows that page of a PDF in place of the text."""
    part, spans = await _marked(source, marks, start, served)
    first, end = spans[0] if spans and start is None else (part.start, part.start)
    page, file = printed or part.page_at(first), await served.file_of(part.source)
    url = safe_url(part.source.url)
    return render(
        request,
        "source.html",
        part=part,
        marks=marks,
        page=page,
        printed=printed,
        is_printable=page and file and not part.newer and file.suffix.lower() == ".pdf",
        runs=await asyncio.to_thread(runs_of, part, spans),
        earlier=max(0, part.start - PART_CHARACTERS // 2),
        has_file=file is not None,
        original=url and deep_link(url, part.between(first, end), page),
        nameable=served.name_for(part.source.url),
    )


@router.get("/sources/{source}/pages/{page}")
async def printed_page(source: str, page: int, served: Served, marks: Marks = "") -> Response:
    part, spans = await _marked(source, marks, None, served)
    if (file := await served.file_of(part.source)) is None or not 1 <= page <= part.last_page:
        raise NotFoundError("The workspace holds no such page of this source.")
    # The same words may stand on other pages too, where they were not cited.
    begins, ends = part.pages.get(page, part.end), part.pages.get(page + 1, part.end)
    quotes = [part.between(max(first, begins), min(last, ends)) for first, last in spans]
    return Response(await asyncio.to_thread(picture, file, page, quotes), media_type="image/png")


async def _marked(
    source: str, marks: str, start: int | None, served: Services
) -> tuple[SourcePart, Spans]:
    pairs = (each.split("-") for each in marks.split(",") if each)
    spans = sorted((int(first), int(last)) for first, last in pairs)
    part = await served.assistant.read_source(f"{source}:{spans[0][0] if spans else 0}", start)
    return part, spans
