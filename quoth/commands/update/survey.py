"""Reading a report's sources again, and repeating its searches. No chat model is needed."""

import asyncio
from pathlib import Path

from quoth.commands.update.anchoring import anchor
from quoth.commands.update.news import news
from quoth.concurrency import all_of
from quoth.document.report import Report
from quoth.errors import QuothError
from quoth.events import Notice, ignore
from quoth.records import Record
from quoth.records.documents import Evidence, Passage, Skipped
from quoth.team.context import RunContext
from quoth.team.guidance import Guidance
from quoth.team.reading import open_sources, read_named

# Fewer than a researcher reads, so that an unchanged web brings no page that is new to us.
_RESULTS = 4


class Survey(Record):
    evidence: tuple[Evidence, ...]
    """The report's evidence as it reads now."""
    news: tuple[Passage, ...]
    skipped: tuple[Skipped, ...]


async def survey(context: RunContext, report: Report, guidance: Guidance) -> Survey:
    library, emit = context.library, context.emit
    urls = list(dict.fromkeys(item.passage.source.url for item in report.evidence))
    view = guidance.web_view(context.reuse_after(fresh=True), report.since)
    async with context.open_web(view) as web:
        own = await open_sources(
            [each for each in report.named if _exists(each)], library, web, emit
        )
        fetches = await all_of(
            [
                *(read_named([url], library, web, ignore) for url in urls),
                *(web.search(query, _RESULTS) for query in report.web_queries),
                own.search(report.topic, _RESULTS),
            ]
        )
    pages = {
        url: fetched.snapshots[0]
        for url, fetched in zip(urls, fetches, strict=False)
        if fetched.snapshots
    }
    unread = tuple(each for fetched in fetches[: len(urls)] for each in fetched.skipped)
    if unread and not pages:
        raise QuothError(
            f"None of the report's sources could be read. {unread[0].url}: {unread[0].reason} "
            "The report is as it was."
        )
    for failure in {fetched.failure for fetched in fetches if fetched.failure}:
        emit(Notice(text=f"New sources could not be looked for. {failure}"))
    read = list(
        {page.source.url: page for fetched in fetches for page in fetched.snapshots}.values()
    )
    evidence = await asyncio.to_thread(anchor, report.evidence, pages)
    embedder = await context.embedder()
    found = await asyncio.to_thread(news, report, evidence, read, library.snapshots, embedder)
    skipped = {each.url: each for each in (*unread, *own.skipped)}.values()
    return Survey(evidence=tuple(evidence), news=tuple(found), skipped=tuple(skipped))


def _exists(named: str) -> bool:
    return "://" in named or Path(named).exists()
