"""Starting research, and runs: live, and afterwards as their story."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from quoth.commands.cite.outcome import OUTPUT
from quoth.errors import NotFoundError
from quoth.events import Activity, Drafted, Notice, Progress
from quoth.handoffs import UNFINISHED, Brief
from quoth.records.steps import Step
from quoth.settings.providers import PROVIDERS
from quoth.web import uploads
from quoth.web.pages.answers import answer_html
from quoth.web.pages.paging import PageNumber, paged, window
from quoth.web.pages.story import story
from quoth.web.pages.timeline import bars
from quoth.web.rendering import render
from quoth.web.running.queued_run import Happening
from quoth.web.services import Served

router = APIRouter()
_RECENT_REPORTS = 4


@router.get("/")
async def home(
    request: Request,
    served: Served,
    topic: str = "",
    source: str = "",
    like: str = "",
    look: bool = False,
) -> Response:
    """`like` is a run whose topic and options fill the form. `look` finds local chat models."""
    given = await _brief_of(like, served) if like else None
    endpoint = served.assistant.settings.chat.endpoint("editor")
    return render(
        request,
        "home.html",
        brief=given
        or Brief.model_construct(topic=topic, sources=(source,) if source else (), web=not source),
        unfolded=bool(given or source),
        active=[await served.state(run) for run in list(served.queue.jobs)],
        reports=await served.assistant.reports(limit=_RECENT_REPORTS, fresh=False),
        uploads=await asyncio.to_thread(uploads.listed, served.assistant.workspace),
        model=endpoint and (endpoint.model or "your chat model"),
        providers=PROVIDERS.values(),
        local=await served.assistant.local_models() if look else None,
    )


async def _brief_of(run: str, served: Served) -> Brief:
    found = await served.assistant.run(run)
    if found.kind != "research":
        raise NotFoundError(f"Run {found.id} is not research, so it has no options to keep.")
    brief, root = Brief.model_validate(found.input), served.assistant.workspace.root
    sources = tuple(each.removeprefix(f"{root}{os.sep}") for each in brief.sources)
    return brief.model_copy(update={"sources": sources})


@router.get("/runs")
async def runs(request: Request, served: Served, page: PageNumber = 1) -> Response:
    return render(request, "runs.html", **paged(await served.states(*window(page)), page))


@router.get("/runs/{run}")
async def run(request: Request, run: str, served: Served) -> Response:
    state = await served.state(run)
    steps = await served.assistant.trace(state.run)
    if state.status in UNFINISHED:
        job = served.queue.jobs.get(state.run)
        return render(
            request, "run-live.html", run=state, **_so_far(steps, job.attempt if job else [])
        )
    if OUTPUT in state.outputs and state.kind == "cite":
        return RedirectResponse(f"/cite/{state.run}")
    found = await served.assistant.run(state.run)
    return render(
        request,
        "run-done.html",
        run=state,
        given=found.input if isinstance(found.input, dict) else {},
        answer=await asyncio.to_thread(answer_html, state),
        notes=await served.assistant.notes_from(state.run),
        story=story(steps),
        bars=bars(steps),
    )


def _so_far(steps: Sequence[Step], said: Sequence[Happening]) -> dict[str, Any]:
    notices: dict[str, str] = {}
    sections: dict[str, list[str]] = {}
    for event in said:
        match event:
            case Notice(text=text):
                notices[text] = text
            case Progress(text=text, done=done, total=total):
                notices[text] = f"{text}: {done:,} of {total:,}" if done < total else ""
            case Drafted(assignment=name, text=text):
                sections.setdefault(name, []).append(text)
    written = "\n\n".join(text for section in sections.values() for text in section)
    return {
        "story": story(steps, [event for event in said if isinstance(event, Activity)]),
        "notices": list(filter(None, notices.values())),
        "drafted": written,
    }
