"""Watched topics and workflows, and their news as a page and as an Atom feed."""

import asyncio

from fastapi import APIRouter, Request, Response

from quoth.records import now
from quoth.web.rendering import render
from quoth.web.services import Served
from quoth.web.watching.webhook import link_to

router = APIRouter()
_NEWS = 50


@router.get("/watches")
async def watches(request: Request, served: Served) -> Response:
    found = await asyncio.to_thread(served.watches.all)
    names = [watch.report for watch in found if watch.report]
    return render(
        request,
        "watches.html",
        watches=[(watch, watch.run and await served.state(watch.run)) for watch in found],
        titles=await asyncio.to_thread(
            lambda: {name: served.reports.title(name) for name in names}
        ),
        paused=await asyncio.to_thread(lambda: list(filter(served.is_paused, found))),
        news=await asyncio.to_thread(served.watches.news, _NEWS),
        flows=await asyncio.to_thread(served.flows),
        feed=f"{served.address}/feed.atom?key={served.credentials.feed_key}",
        has_webhook=bool(served.assistant.settings.server.webhook_url),
    )


@router.get("/feed.atom")
def feed(request: Request, served: Served) -> Response:
    news = served.watches.news(_NEWS)
    page = render(
        request,
        "feed.xml",
        address=served.address,
        updated=news[0].found if news else now(),
        news=[(each, link_to(each, served.address)) for each in news],
    )
    return Response(page.body, media_type="application/atom+xml; charset=utf-8")
