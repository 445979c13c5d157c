"""Starting a table. A finished one is a report."""

import asyncio

from fastapi import APIRouter, Request, Response

from quoth.web import uploads
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()


@router.get("/tables/new")
async def new_table(request: Request, served: Served) -> Response:
    listed = await asyncio.to_thread(uploads.listed, served.assistant.workspace)
    return render(request, "table-new.html", uploads=listed)
