"""Reading a report's sources again, and repeating its searches. No chat model is needed."""

import asyncio
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

from quoth.commands.rereading import Reread, Rereader
from quoth.commands.update.anchoring import anchor
from quoth.commands.update.news import news
from quoth.concurrency import all_of
from quoth.document.alerts import Alert
from quoth.document.report import Report
from quoth.library import Library
from quoth.publish.compose import compose
from quoth.records import Record, now
from quoth.records.documents import Evidence, Passage, Skipped
from quoth.team.context import RunContext
from quoth.team.guidance import Guidance
from quoth.team.reading import open_sources

# Fewer than a researcher reads, so that an unchanged web brings no page that is new to us.
_RESULTS = 4


class Survey(Record):
    evidence: tuple[Evidence, ...]
    """The report's evidence as it reads now."""
    news: tuple[Passage, ...]
    skipped: tuple[Skipped, ...]
    alerts: tuple[Alert, ...] = ()
    """What could not be checked comes first."""
    began: datetime | None = None

    @property
    def unchecked(self) -> list[Alert]:
        return [alert for alert in self.alerts if alert.is_unchecked]


async def survey(context: RunContext, report: Report, guidance: Guidance) -> Survey:
    library, began = context.library, now()
    before, quotes = await asyncio.to_thread(_as_cited, report, library)
    missing = await asyncio.to_thread(list, (it for it in report.named if _is_missing(it, library)))
    async with context.open_web(guidance.web_view(began, report.since)) as web:
        rereader = Rereader(library, web, context.emit)
        outcomes = await all_of(rereader.reread(url, before[url], quotes[url]) for url in before)
        reread = dict(zip(before, outcomes, strict=True))
        named = [each for each in report.named if each not in missing and each not in before]
        own = await open_sources(named, library, web, context.emit)
        searches = (web.search(query, _RESULTS) for query in report.web_queries)
        fetches = await all_of([*searches, own.search(report.topic, _RESULTS)])
    pages = {url: each.page for url, each in reread.items() if each.page}
    found = {page.source.url: page for fetched in fetches for page in fetched.snapshots}
    unread = {each.impostor for each in outcomes}
    read = [page for page in (found | pages).values() if page.source.id not in unread]
    read = [page for page in read if page.source.url not in report.dropped]
    evidence = await asyncio.to_thread(anchor, report.evidence, pages)
    await context.warm_ranker()
    failures = [fetched.failure for fetched in fetches if fetched.failure]
    down = [it for each in fetches if not each.failure for it in each.skipped]
    down = [it for it in down if it.state == "unavailable" and not quotes.get(it.url)]
    # The report already lists a result that was down when it was written.
    listed = [each for each in report.skipped if each.url in {it.url for it in down}]
    addresses = (Path(each).as_uri() for each in missing)
    gone = [url for url in addresses if not library.snapshots.is_forgotten(url)]
    alerts = [
        *(Alert(kind="unsearched", text=failure) for failure in failures[:1]),
        *(
            alert
            for url in before
            for alert in reread[url].alerts
            if quotes[url] or _is_named(alert, report)
        ),
        *(Alert.of_gone(url) for url in gone if not quotes.get(url)),
        *(Alert.of(each, each.url) for each in own.skipped if _is_a_loss(each, quotes)),
        *(Alert.of(it, it.url) for it in down if all(it.url != each.url for each in listed)),
        *_standing_notices(report, reread),
    ]
    return Survey(
        evidence=tuple(evidence),
        news=tuple(await asyncio.to_thread(news, report, evidence, read, library.snapshots)),
        skipped=tuple(dict.fromkeys((*own.skipped, *listed))),
        alerts=tuple(sorted(dict.fromkeys(alerts), key=_urgency)),
        began=began,
    )


def _as_cited(report: Report, library: Library) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return each source's text as the report knew it, and what the report quotes from it."""
    texts, passages = dict[str, str](), dict[str, list[Passage]]()
    for item in report.evidence:
        passages.setdefault(item.passage.source.url, []).append(item.passage)
    for url, own in passages.items():
        stored = library.snapshots.get(own[0].source.id)
        texts[url] = stored.text if stored else "\n".join(passage.text for passage in own)
    quotes: dict[str, list[str]] = {url: [] for url in texts}
    for note in compose(report).footnotes:
        for quotation in note.quotations:
            quotes[quotation.source.url] += quotation.quotes
    return texts, quotes


def _is_named(alert: Alert, report: Report) -> bool:
    return alert.is_unchecked and alert.url in report.named


def _is_a_loss(skipped: Skipped, quotes: Mapping[str, list[str]]) -> bool:
    """A file in a format that Quoth does not read is only listed, as it was at first."""
    return skipped.state != "unusable" and not quotes.get(skipped.url)


def _standing_notices(report: Report, reread: Mapping[str, Reread]) -> Iterator[Alert]:
    """A notice stays in the report until its source is seen to have taken it down."""
    for alert in report.alerts:
        if alert.kind == "notice" and alert.url in reread:
            page = reread[alert.url].page
            if page is None or alert.stands_in(page.text):
                yield alert


def _urgency(alert: Alert) -> tuple[bool, bool]:
    return not alert.is_unchecked, alert.kind == "addition"


def _is_missing(named: str, library: Library) -> bool:
    return "://" not in named and not library.files.address(Path(named)).exists()
