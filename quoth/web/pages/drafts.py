"""Citing a draft, and what was found for each of its claims."""

import asyncio

from fastapi import APIRouter, Request, Response

from quoth.commands.cite.outcome import Standing
from quoth.web import uploads
from quoth.web.links import to_passage
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()
_RECENT_RUNS = 50
_WORST_FIRST: tuple[Standing, ...] = ("contradicted", "unfound", "supported")


@router.get("/cite")
async def cite(request: Request, served: Served) -> Response:
    return render(
        request,
        "cite.html",
        uploads=await asyncio.to_thread(uploads.listed, served.assistant.workspace),
        runs=[it for it in await served.states(_RECENT_RUNS, 0) if it.kind == "cite"],
        has_model=served.assistant.settings.chat.endpoint("checker") is not None,
    )


@router.get("/cite/{run}")
async def citations(
    request: Request, run: str, served: Served, show: Standing | None = None, page: PageNumber = 1
) -> Response:
    found, (limit, offset) = await served.assistant.citations(run), window(page)
    claims = [
        it for standing in ([show] if show else _WORST_FIRST) for it in found.having(standing)
    ]
    shown = paged(claims[offset : offset + limit], page)
    return render(request, "cited.html", found=found, show=show, to_passage=to_passage, **shown)
