"""Schedules for updating a report or running a workflow."""

import asyncio

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from quoth.errors import UsageError
from quoth.watching import News, Subject, Watch
from quoth.web.api.shapes import Limit
from quoth.web.running.standing import RunState
from quoth.web.services import Served
from quoth.web.watching.schedule import check

router = APIRouter(tags=["watches"])


class Schedule(Subject):
    model_config = ConfigDict(extra="forbid", defer_build=False)

    every_hours: float = Field(24, ge=0.25, le=24 * 366)


@router.get("/watches")
def list_watches(served: Served) -> list[Watch]:
    return served.watches.all()


@router.post("/watches", status_code=201)
async def watch(body: Schedule, served: Served) -> Watch:
    """Watch a report or a workflow, or change how often."""
    if body.report and not body.flow:
        subject = Subject(report=(await asyncio.to_thread(served.reports.path, body.report)).stem)
    elif body.flow and not body.report:
        path = await asyncio.to_thread(served.flow_path, body.flow)
        await served.assistant.check_flow(path, body.inputs, confined=True)
        subject = Subject(flow=body.flow, inputs=body.inputs)
    else:
        raise UsageError("Give either `report` or `flow`.")
    return await asyncio.to_thread(served.watches.put, subject, body.every_hours)


@router.delete("/watches/{id}", status_code=204)
def unwatch(id: str, served: Served) -> None:
    served.watches.remove(id)


@router.post("/watches/{id}/check", status_code=202)
async def check_now(id: str, served: Served) -> RunState:
    return await check(await asyncio.to_thread(served.watches.get, id), served)


@router.get("/news")
def news(served: Served, limit: Limit = 50) -> list[News]:
    """What watches have found, or could not check, newest first."""
    return served.watches.news(limit)
