"""A report's versions, and how two of them differ."""

import asyncio

from fastapi import APIRouter, Request, Response

from quoth.commands.versions import compare, numbered
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()


@router.get("/reports/{name}/versions")
async def versions(
    request: Request, name: str, served: Served, show: int | None = None, against: int | None = None
) -> Response:
    """By default a version is shown against the one before it."""
    listed = await served.assistant.versions(await asyncio.to_thread(served.reports.path, name))
    shown = numbered(listed, show)
    base = numbered(listed, against or shown.number - 1 or None)
    old, new = sorted((base.number, shown.number))
    return render(
        request,
        "versions.html",
        name=name,
        title=await asyncio.to_thread(served.reports.title, name),
        versions=listed,
        shown=shown,
        base=base,
        changes=await asyncio.to_thread(compare, listed, old, new),
    )
