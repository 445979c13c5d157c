"""A run of `cite`: the sources, then the web if the user approves, then the copy."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from quoth.commands.cite.drafts import Draft, place_for_copy, read_draft
from quoth.commands.cite.marks import Marks
from quoth.commands.cite.outcome import OUTPUT, Citations, Sourced
from quoth.commands.cite.sourcing import Sourcing
from quoth.commands.cite.statements import Statement
from quoth.concurrency import all_of
from quoth.errors import UsageError
from quoth.events import Notice, from_threads
from quoth.handoffs import MAX_QUESTIONS, CiteRequest, Plan, Question, Result
from quoth.labels import labels
from quoth.publish import write_file
from quoth.records.documents import Skipped
from quoth.records.steps import Shortfall
from quoth.team.context import RunContext
from quoth.team.reading import open_sources
from quoth.team.web import Web, WebView

_EMBEDDING_SECONDS = 20.0
_PAGES_A_QUERY = 3
_UNAPPROVED = "Nothing was sent to the web, since the queries were not approved."
_TOO_MANY = f"{MAX_QUESTIONS} queries are offered at a time. Cite the draft again for the rest."
_NOTHING_NEAR = "Nothing that Quoth read bears on the draft. Name its sources, or search the web."


async def cite(context: RunContext) -> Result:
    request, root = CiteRequest.model_validate(context.run.input), context.settings.workspace.root
    draft = await asyncio.to_thread(read_draft, root / request.draft)
    sourcing, queries = Sourcing(context, draft), _Queries()
    await context.warm_ranker()
    async with context.open_web(WebView(reuse_after=context.reuse_after(fresh=False))) as web:
        among, unread = await _named(context, request.sources, web)
        await sourcing.look(among)
        if request.web and sourcing.unfound:
            queries = await _approved(context, sourcing, draft)
            if pages := await _searched(context, web, queries.searched):
                await sourcing.check(sourcing.unfound, pages, "Claims checked against the web")
    found = {at: it for at, it in sorted(sourcing.found.items()) if it.failed or it.passages}
    claims = [(draft.statements[at], each) for at, each in found.items()]
    output = request.output and root / request.output
    citations = Citations(
        report=draft.path,
        cited_copy=await asyncio.to_thread(_write, draft, claims, request.style, output),
        run=context.run.id,
        sentences=tuple(found.values()),
        uncited=tuple(it.text for at, it in enumerate(draft.statements) if at not in found),
        unread=(*unread, *sourcing.search.left_out.values()),
        searched=queries.searched,
        proposed=queries.proposed,
    )
    return _result(
        citations, is_blank=not (request.web or any(it.passages for it in found.values()))
    )


class _Queries(NamedTuple):
    searched: tuple[str, ...] = ()
    proposed: tuple[str, ...] = ()


async def _named(
    context: RunContext, named: Sequence[str], web: Web
) -> tuple[list[str] | None, tuple[Skipped, ...]]:
    """Return the ids of the named sources, or None for the whole archive, and what was not read."""
    memory, among, unread = context.library.memory, None, tuple[Skipped, ...]()
    if named:
        opened = await open_sources(named, context.library, web, context.emit)
        among, unread = list(opened.sources.values()), opened.skipped
        await asyncio.to_thread(memory.favour, among)
    for each in (it for it in unread if it.state == "unavailable"):
        message = f"{each.url} could not be read. {each.reason}"
        context.fall_short(Shortfall(cause="source", message=message))
    await asyncio.to_thread(memory.catch_up, _EMBEDDING_SECONDS, from_threads(context.emit))
    return among, unread


async def _approved(context: RunContext, sourcing: Sourcing, draft: Draft) -> _Queries:
    """Only what the user hands back is ever sent. Their answer holds if the run is resumed."""
    wanted = await asyncio.to_thread(list, map(sourcing.query, sourcing.unfound))
    distinct = tuple(dict.fromkeys(filter(None, wanted)))
    if not (proposed := distinct[:MAX_QUESTIONS]):
        return _Queries()
    if distinct != proposed:
        context.emit(Notice(text=_TOO_MANY))
    questions = tuple(Question(heading=it, question=it, queries=(it,)) for it in proposed)
    title = f"Queries for {draft.path.name}, to be sent to the search service"

    async def ask() -> list[str]:
        if context.user.review is None:
            raise UsageError(_UNAPPROVED)
        await context.set_status("waiting")
        try:
            with context.budget.paused():
                plan = Plan(title=title, language=draft.language, questions=questions)
                return list(await context.user.review(plan))
        finally:
            await context.set_status("running")

    try:
        return _Queries(
            tuple(await context.step("user", "draft", "approve_queries", None, list[str], ask))
        )
    except UsageError:
        return _Queries(proposed=proposed)


async def _searched(context: RunContext, web: Web, queries: Sequence[str]) -> list[str]:
    """Return the ids of the pages that the queries found."""
    pages: list[str] = []

    async def search(query: str) -> None:
        context.emit(Notice(text=f"Searching the web for “{query}”."))
        fetched = await web.search(query, _PAGES_A_QUERY)
        pages.extend(page.source.id for page in fetched.snapshots)
        if fetched.failure:
            context.fall_short(Shortfall(cause="search", message=fetched.failure))

    async with context.reading_time():
        await all_of(map(search, queries))
    return sorted(set(pages))


def _write(
    draft: Draft,
    claims: list[tuple[Statement[Any], Sourced]],
    style: str | None,
    output: Path | None,
) -> Path:
    marks = Marks.of(claims, style or draft.file.default_style, labels(draft.language))
    write_file(target := place_for_copy(draft.path, output), draft.file.cited(marks))
    return target


def _result(citations: Citations, *, is_blank: bool) -> Result:
    waiting = f"{_UNAPPROVED} `quoth resume {citations.run}` shows them again."
    return Result(
        run=citations.run,
        status="partial" if citations.proposed else "complete",
        message=waiting if citations.proposed else _NOTHING_NEAR * is_blank,
        answer=f"{citations.summary}. The copy is {citations.cited_copy}.",
        searched=citations.searched,
        outputs={OUTPUT: citations.model_dump(mode="json", exclude_defaults=True)},
    )
