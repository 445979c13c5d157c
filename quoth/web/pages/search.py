"""Searching the archive. Each result opens at the words that were found."""

import asyncio
import re
from datetime import date
from itertools import groupby
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from quoth.assistant import Assistant
from quoth.errors import UsageError
from quoth.events import Emit, Event, Notice
from quoth.publish.opening import best_paragraph
from quoth.publish.references import site_of
from quoth.records.notes import Hit
from quoth.records.reports import ReportSummary
from quoth.text.markup import deep_link
from quoth.text.sentences import sentence_spans
from quoth.text.terms import coverage, stem, terms
from quoth.web import links
from quoth.web.rendering import clip, render
from quoth.web.services import Served, Services

router = APIRouter()
_HITS = 20
_REPORTS = 10
_REPORTS_AMONG_HITS = 3
_EXCERPT_CHARACTERS = 360
_WORD = re.compile(r"([^\W_]+)")


class Filters(BaseModel):
    kind: Literal["", "report", "note", "evidence"] = ""
    source: str = ""
    tag: str = ""
    since: str = ""


class Result(NamedTuple):
    kind: str
    title: str
    address: str
    excerpt: list[tuple[str, bool]]
    """Its pieces, each with whether it is a word of the query."""
    day: date
    origin: str = ""
    confirmed: bool = True
    notices: tuple[str, ...] = ()


@router.get("/search")
async def search(
    request: Request, served: Served, filters: Annotated[Filters, Depends()], q: str = ""
) -> Response:
    heard: list[Event] = []
    q, results, problem = q.strip(), [], ""
    try:
        if q:
            results += await _reports(q, filters, served)
            results += await _hits(q, filters, served.assistant, heard.append)
    except UsageError as error:
        problem = str(error)
    notices = [event.text for event in heard if isinstance(event, Notice)]
    shown = {"filters": filters, "results": results, "notices": notices, "problem": problem}
    return render(request, "search.html", 400 if problem else 200, q=q, **shown)


async def _reports(query: str, filters: Filters, served: Services) -> list[Result]:
    """A report has no tags, and is of a site or a file if its references name it."""
    if filters.kind not in ("", "report") or filters.tag:
        return []
    limit = _REPORTS if filters.kind else _REPORTS_AMONG_HITS
    found = await served.assistant.reports(
        query, limit, since=filters.since, citing=filters.source, fresh=False
    )
    return await asyncio.to_thread(lambda: [_of_report(each, query, served) for each in found])


async def _hits(query: str, filters: Filters, assistant: Assistant, emit: Emit) -> list[Result]:
    if filters.kind == "report":
        return []
    narrowing = (each.strip() or None for each in (filters.tag, filters.since, filters.source))
    tag, since, source = narrowing
    found = await assistant.recall(
        query, _HITS, tag, since, source, emit, kind=filters.kind or None
    )
    return [_of_hit(hit, query) for hit in found]


def _of_report(report: ReportSummary, query: str, served: Services) -> Result:
    text = best_paragraph(served.reports.text(report.name), query)
    sentence = _best_sentence(text, query)
    address = deep_link(f"/reports/{quote(report.name, safe='')}", text[slice(*sentence)])
    return Result("report", report.title, address, _excerpt(text, query), report.created.date())


def _of_hit(hit: Hit, query: str) -> Result:
    excerpt, origin = _excerpt(hit.text, query), site_of(hit.source)
    return Result(
        hit.kind,
        hit.title,
        links.to_hit(hit),
        excerpt,
        hit.date,
        origin,
        hit.confirmed,
        hit.notices,
    )


def _best_sentence(text: str, query: str) -> tuple[int, int]:
    spans = sentence_spans(text)
    return max(spans, key=lambda span: coverage(query, text[slice(*span)]), default=(0, 0))


def _excerpt(text: str, query: str) -> list[tuple[str, bool]]:
    if len(text) > _EXCERPT_CHARACTERS:
        start, end = _best_sentence(text, query)
        text = f"… {text[start:]}" if start and end > _EXCERPT_CHARACTERS // 2 else text
    sought, pieces = set(terms(query)), _WORD.split(clip(text, _EXCERPT_CHARACTERS))
    runs = groupby(pieces, key=lambda piece: stem(piece.casefold()) in sought)
    return [("".join(run), is_match) for is_match, run in runs]
