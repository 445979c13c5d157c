"""A run of `cite`: the sources, then the web if the user approves, then the copy."""

import asyncio
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from quoth.commands.cite.drafts import Draft, place_for_copy, read_draft
from quoth.commands.cite.marks import Marks
from quoth.commands.cite.outcome import OUTPUT, Citations, Sourced
from quoth.commands.cite.sourcing import Sourcing
from quoth.commands.cite.statements import Statement
from quoth.concurrency import all_of
from quoth.errors import UsageError
from quoth.events import Notice
from quoth.handoffs import MAX_QUESTIONS, CiteRequest, Plan, Question, Result
from quoth.labels import labels
from quoth.library.memory.entries import Priority
from quoth.publish import write_file
from quoth.records.documents import Skipped
from quoth.records.steps import Shortfall
from quoth.team.context import RunContext
from quoth.team.reading import open_sources
from quoth.team.web import Web, WebView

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
        is_spent = context.shortfall is not None and context.shortfall.cause == "budget"
        if request.web and sourcing.unfound and not is_spent:
            queries = await _approved(context, sourcing, draft)
            await sourcing.look_again(await _searched(context, web, queries.searched))
    found = {at: it for at, it in sorted(sourcing.found.items()) if it.failed or it.passages}
    claims = [(draft.statements[at], each) for at, each in found.items()]
    cited = [it for each in found.values() if not each.failed for it in each.passages]
    await asyncio.to_thread(context.library.memory.remember, cited, Priority.FILED)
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
    return Result(
        run=citations.run,
        status="partial" if citations.proposed else "complete",
        message="\n".join(_remarks(citations, context)),
        answer=f"{citations.summary}. The copy is {citations.cited_copy}.",
        searched=citations.searched,
        outputs={OUTPUT: citations.model_dump(mode="json", exclude_defaults=True)},
    )


class _Queries(NamedTuple):
    searched: tuple[str, ...] = ()
    proposed: tuple[str, ...] = ()


async def _named(
    context: RunContext, named: Sequence[str], web: Web
) -> tuple[list[str] | None, tuple[Skipped, ...]]:
    """Return the ids of the named sources, or None for the whole archive, and what was not read."""
    opened = await open_sources(named, context.library, web, context.emit)
    for each in (it for it in opened.skipped if it.state == "unavailable"):
        message = f"{each.url} could not be read. {each.reason}"
        context.fall_short(Shortfall(cause="source", message=message))
    return list(opened.sources.values()) if named else None, opened.skipped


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


def _remarks(citations: Citations, context: RunContext) -> Iterator[str]:
    near = [each for each in citations.sentences if each.passages]
    if citations.proposed:
        yield f"{_UNAPPROVED} `quoth resume {citations.run}` shows them again."
    elif citations.sentences and not (near or citations.searched or context.shortfall):
        yield _NOTHING_NEAR
    if context.has_model("checker") and not all(each.judged for each in near):
        yield "The chat model could not judge every claim, so some were checked on this machine."
