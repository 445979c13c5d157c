"""Searching the archive. Each result opens at the words that were found."""

import asyncio
import re
from collections.abc import Iterator
from datetime import date
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel

from quoth.assistant import Assistant
from quoth.errors import UsageError
from quoth.events import Emit, Event, Notice
from quoth.files import read_text
from quoth.publish.opening import paragraphs_of
from quoth.publish.references import site_of
from quoth.records.notes import Hit
from quoth.records.reports import ReportSummary
from quoth.text.markup import deep_link, one_line
from quoth.text.sentences import sentence_spans
from quoth.text.terms import CJK, coverage, terms
from quoth.web import links
from quoth.web.rendering import clip, render
from quoth.web.services import Served

router = APIRouter()
_HITS = 20
_REPORTS_AMONG_HITS = 3
_EXCERPT_CHARACTERS = 360
_WORD = re.compile(rf"({CJK.pattern}|[^\W_]+)")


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
            results += await _reports(q, filters, served.assistant)
            results += await _hits(q, filters, served.assistant, heard.append)
    except UsageError as error:
        problem = str(error)
    notices = [event.text for event in heard if isinstance(event, Notice)]
    shown = {"filters": filters, "results": results, "notices": notices, "problem": problem}
    return render(request, "search.html", 400 if problem else 200, q=q, **shown)


async def _reports(query: str, filters: Filters, assistant: Assistant) -> list[Result]:
    """A report has no tags, and is of a site or a file if its references name it."""
    if filters.kind not in ("", "report") or filters.tag:
        return []
    limit = _HITS if filters.kind else _REPORTS_AMONG_HITS
    found = await assistant.reports(
        query, limit, since=filters.since, citing=filters.source, fresh=False
    )
    return await asyncio.to_thread(lambda: [_of_report(each, query) for each in found])


async def _hits(query: str, filters: Filters, assistant: Assistant, emit: Emit) -> list[Result]:
    if filters.kind == "report":
        return []
    narrowing = (each.strip() or None for each in (filters.tag, filters.since, filters.source))
    tag, since, source = narrowing
    found = await assistant.recall(query, _HITS, tag, since, source, emit, kind=filters.kind or None)
    return [_of_hit(hit, query) for hit in found]


def _of_report(report: ReportSummary, query: str) -> Result:
    own = paragraphs_of(read_text(report.path))
    text = max(own, key=lambda paragraph: coverage(query, paragraph), default=report.gist)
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
    start, end = _best_sentence(text, query)
    shown = text if end <= _EXCERPT_CHARACTERS // 2 or not start else f"… {text[start:]}"
    return list(_matches(clip(one_line(shown), _EXCERPT_CHARACTERS), set(terms(query))))


def _matches(text: str, sought: set[str]) -> Iterator[tuple[str, bool]]:
    for piece in filter(None, _WORD.split(text)):
        yield piece, not CJK.match(piece) and not sought.isdisjoint(terms(piece))
