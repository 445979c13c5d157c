"""Reports, with their evidence beside them."""

import asyncio

from fastapi import APIRouter, Request, Response

from quoth.document.blocks import Table, leaves_of
from quoth.publish.verdicts import as_checked
from quoth.records.reports import Order
from quoth.web import links
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.rendering import render
from quoth.web.services import Served

router = APIRouter()
_LISTED = 20
_QUESTIONS_LISTED = 5


@router.get("/reports")
async def reports(
    request: Request,
    served: Served,
    q: str = "",
    sort: Order = "best",
    deleted: bool = False,
    page: PageNumber = 1,
) -> Response:
    found = await served.assistant.reports(
        q, *window(page, _LISTED), sort=sort, deleted=deleted, fresh=False
    )
    listed = paged(found, page, _LISTED)
    return render(request, "reports.html", q=q.strip(), sort=sort, deleted=deleted, **listed)


@router.get("/reports/{name}")
async def report(request: Request, name: str, served: Served) -> Response:
    path = await asyncio.to_thread(served.reports.path, name)
    reading = await asyncio.to_thread(as_checked, path)
    watches = await asyncio.to_thread(served.watches.all)
    run = reading.record.run if reading.record else ""
    return render(
        request,
        "report.html",
        name=name,
        title=reading.document.title,
        article=await asyncio.to_thread(links.article, reading.document),
        run=run,
        is_table=bool(reading.record and reading.record.columns),
        has_table=any(isinstance(it, Table) for it in leaves_of(reading.document.blocks)),
        notes=await served.assistant.notes_from(*reading.record.runs if reading.record else ()),
        questions=(await served.assistant.conversation(path))[-_QUESTIONS_LISTED:],
        has_model=served.assistant.settings.chat.endpoint("editor") is not None,
        may_revise=reading.record and not reading.record.columns,
        may_search=reading.record and reading.record.is_public,
        watch=next((each for each in watches if each.report == name), None),
    )


@router.get("/reports/{name}/check")
async def check(request: Request, name: str, served: Served) -> Response:
    path = await asyncio.to_thread(served.reports.path, name)
    return render(request, "check.html", name=name, found=await served.assistant.verify(path))
