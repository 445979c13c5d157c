"""Revising and editing a report, and its versions."""

import asyncio
from typing import cast

from fastapi import APIRouter
from pydantic import Field

from quoth.commands.options import Spending
from quoth.commands.verify.outcome import Verification
from quoth.commands.versions import ReportVersion
from quoth.document.report import Change
from quoth.handoffs import MAX_TOPIC_CHARACTERS
from quoth.publish.parts import Part, parts_of
from quoth.publish.versions import markdown_of
from quoth.web.api.reports import Found
from quoth.web.api.runs import SpendingBody
from quoth.web.api.shapes import Body
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter(prefix="/reports/{name}", tags=["reports"])


class InstructionBody(SpendingBody):
    instruction: str = Field(max_length=MAX_TOPIC_CHARACTERS, examples=["Shorter"])
    sources: list[str] = Field([], max_length=200, description="URLs, or paths in the workspace.")
    web: bool = Field(False, description="Search the web even if the report has private sources.")


class EditBody(Body):
    old: str = Field(description="Markdown that the report has now.")
    new: str = Field(description="What takes its place.")
    at: int | None = Field(None, ge=0, le=10**9, description="Where `old` begins, if not unique.")


@router.post("/revise", status_code=202)
async def revise(path: Found, body: InstructionBody, served: Served) -> RunState:
    """Queue a revision. When it has ended, the run's `changes` are the difference."""
    sources = await asyncio.to_thread(served.sources, body.sources)
    spending = cast(Spending, body.model_dump(include=set(Spending.__annotations__)))
    return await served.start(
        lambda: served.assistant.submit_revision(
            path, body.instruction, sources=sources, web=body.web, **spending
        )
    )


@router.get("/parts")
def list_parts(path: Found) -> list[Part]:
    """The Markdown of each heading, paragraph, list and table, for editing."""
    return parts_of(markdown_of(path))


@router.post("/edits")
async def edit_report(path: Found, body: EditBody, served: Served) -> Verification:
    """Change the Markdown, and check the sentences that differ. Their verdicts are kept."""
    return await served.assistant.edit_report(path, body.old, body.new, at=body.at)


@router.get("/versions")
async def list_versions(path: Found, served: Served) -> list[ReportVersion]:
    """Oldest first. The last is the report as it is now."""
    return await served.assistant.versions(path)


@router.get("/versions/{number}/changes")
async def compare_versions(
    path: Found, number: int, served: Served, new: int | None = None
) -> list[Change]:
    """How version `new`, by default the present one, differs from this one."""
    return list(await served.assistant.compare_versions(path, number, new))


@router.post("/versions/{number}/restore")
async def restore_version(path: Found, number: int, served: Served) -> ReportVersion:
    """Make this version the newest. The one that it replaces is kept too."""
    return await served.assistant.restore_version(path, number)
