"""Starting, watching, answering and stopping runs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any, cast

from fastapi import APIRouter, Depends, Header, Response
from pydantic import Field, JsonValue
from sse_starlette import EventSourceResponse

from quoth.commands.options import STYLE_NAME, ResearchOptions, Spending
from quoth.errors import ConflictError
from quoth.handoffs import MAX_TOPIC_CHARACTERS, Depth, Run
from quoth.records.steps import Step
from quoth.web.api.shapes import Body, Limit, Offset
from quoth.web.running.standing import RunState, follow
from quoth.web.services import Served

router = APIRouter(tags=["runs"])
_ASK_AGAIN_MILLISECONDS = 700
_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {"text/event-stream": {}}}}


class SpendingBody(Body):
    max_tokens: int | None = Field(None, gt=0, le=10**12)
    max_cost: float | None = Field(None, gt=0, description="In US dollars.")
    max_seconds: float | None = Field(None, gt=0)


class ResearchBody(SpendingBody):
    topic: str = Field(max_length=MAX_TOPIC_CHARACTERS, examples=["How do tidal barrages work?"])
    sources: list[str] = Field([], max_length=200, description="URLs, or paths in the workspace.")
    web: bool = Field(False, description="Search the web as well as `sources`.")
    my_files: bool = Field(False, description="Also use the private documents and notes.")
    plan: list[str] | None = Field(None, max_length=200, description="Your own questions.")
    review: bool = Field(False, description="Wait until the plan is approved.")
    depth: Depth = "standard"
    language: str | None = Field(None, max_length=100)
    since: str | None = Field(None, max_length=10, description="2025, 2025-06 or 2025-06-30.")
    fresh: bool = False
    formats: list[str] = Field([], max_length=10)
    style: str | None = Field(None, pattern=STYLE_NAME, description="A CSL style, such as `apa`.")


class FlowBody(Body):
    file: str = Field(max_length=1000, description="A YAML file in the workspace.")
    inputs: dict[str, JsonValue] = Field({})


class Decision(Body):
    allow: bool = Field(strict=True)
    questions: list[str] | None = Field(None, max_length=200, description="An edited plan.")


async def _run(run: str, served: Served) -> Run:
    return await served.assistant.run(run)


Found = Annotated[Run, Depends(_run)]


@router.post("/runs", status_code=202)
async def research(body: ResearchBody, served: Served) -> RunState:
    """Queue research. The run survives a restart from the moment that this answers."""
    options = cast(ResearchOptions, body.model_dump(exclude={"topic"}))
    options["sources"] = await asyncio.to_thread(served.sources, body.sources)
    return await served.start(lambda: served.assistant.submit(body.topic, **options))


@router.post("/flows", status_code=202)
async def start_flow(body: FlowBody, served: Served) -> RunState:
    """Queue a workflow. Every path that its steps name must lie in the workspace."""
    return await served.start(lambda: served.submit_flow(body.file, body.inputs))


@router.get("/runs")
async def list_runs(served: Served, limit: Limit = 20, offset: Offset = 0) -> list[RunState]:
    return await served.states(limit, offset)


@router.get("/runs/{run}")
async def get_run(run: str, served: Served) -> RunState:
    return await served.state(run)


@router.get("/runs/{run}/events", response_class=Response, responses=_STREAM)
async def events(
    found: Found, served: Served, last_event_id: Annotated[str, Header()] = "", wait: bool = True
) -> Response:
    """Stream the run's events from its start, or after `Last-Event-ID`, until `finished`.

    With `wait=false` it ends after those that there are, and so holds no connection open.
    """

    async def messages() -> AsyncIterator[dict[str, str | int]]:
        if not wait:
            yield {"retry": _ASK_AGAIN_MILLISECONDS}
        told = follow(found.id, last_event_id, wait, served.assistant, served.queue)
        async for name, event in told:
            yield {"id": name, "data": event.model_dump_json()}

    # FastAPI's own stream raises an error when a reader leaves in the middle of a burst.
    return EventSourceResponse(messages(), sep="\n")


@router.get("/runs/{run}/trace")
async def trace(run: str, served: Served) -> list[Step]:
    """Every model call, tool call and handoff, in order."""
    return await served.assistant.trace(run)


@router.post("/runs/{run}/prompts/{prompt}")
async def decide(found: Found, prompt: str, body: Decision, served: Served) -> RunState:
    """Approve a plan, or allow or refuse an action."""
    served.queue.answer(found.id, prompt, body.allow, body.questions)
    return await served.state(found.id)


@router.post("/runs/{run}/cancel")
async def cancel(found: Found, served: Served) -> RunState:
    """Stop the run. It ends as `failed`, and can be resumed."""
    await served.queue.cancel(found.id)
    return await served.state(found.id)


@router.post("/runs/{run}/resume", status_code=202)
async def resume(found: Found, served: Served, body: SpendingBody | None = None) -> RunState:
    """Finish a failed, cancelled or partial run, perhaps with higher limits."""
    if not (state := await served.state(found.id)).can_resume:
        raise ConflictError(f"Run {found.id} is {state.status}, so there is nothing to resume.")
    spending = cast(Spending, body.model_dump() if body else {})
    return await served.start(lambda: served.assistant.run(found.id), **spending)
