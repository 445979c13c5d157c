"""Searching the archive, asking it, and adding documents to it."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile
from pydantic import Field

from quoth.commands.add import Added
from quoth.errors import NotFoundError, UsageError
from quoth.handoffs import MAX_TOPIC_CHARACTERS
from quoth.records.documents import Skipped
from quoth.records.notes import Forgotten, Hit
from quoth.web import uploads
from quoth.web.api.shapes import Body, Limit
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter(tags=["archive"])


class QuestionBody(Body):
    question: str = Field(max_length=MAX_TOPIC_CHARACTERS)
    after: str | None = Field(None, description="The run of the answer that this follows.")
    about: str | None = Field(None, description="The name of the report that this follows.")
    source: str | list[str] | None = Field(
        None, max_length=2000, description="Only sources with this in their address may answer."
    )
    wait: bool = Field(True, description="False returns the queued run at once.")


class Sources(Body):
    sources: list[str] = Field(
        min_length=1, max_length=200, description="URLs, or paths in the workspace."
    )


@router.get("/recall")
async def recall(
    q: Annotated[str, Query(examples=["tidal power"])],
    served: Served,
    limit: Limit = 10,
    tag: str | None = None,
    since: str | None = None,
    source: str | None = None,
) -> list[Hit]:
    """Notes and passages from past research, best first, with no chat model and no web."""
    return await served.assistant.recall(q, limit, tag or None, since, source)


@router.post("/ask")
async def ask(body: QuestionBody, served: Served) -> RunState:
    """A short, checked answer from past research alone."""
    about = await asyncio.to_thread(served.reports.path, body.about) if body.about else None
    state = await served.start(
        lambda: served.assistant.submit_ask(
            body.question, after=body.after, about=about, source=body.source
        )
    )
    if body.wait and (job := served.queue.jobs.get(state.run)):
        await job.over.wait()
    return await served.state(state.run)


@router.get("/conversation")
async def conversation(
    served: Served, about: str | None = None, run: str | None = None
) -> list[RunState]:
    """The questions on the report `about`, or in the thread of `run`, oldest first."""
    path = await asyncio.to_thread(served.reports.path, about) if about else None
    turns = await served.assistant.conversation(path, run=run)
    return [await served.state(turn.id) for turn in turns]


@router.post("/sources")
async def add_sources(body: Sources, served: Served) -> Added:
    """File web pages, or documents that are in the workspace."""
    return await served.assistant.add(await asyncio.to_thread(served.sources, body.sources))


@router.post("/index", status_code=204)
async def index(served: Served) -> None:
    """Make every stored passage findable by meaning. With many, it takes minutes."""
    await served.assistant.index()


@router.post("/documents", status_code=201, max_body_size=uploads.MAX_UPLOAD_BYTES)
async def upload(files: list[UploadFile], served: Served) -> Added:
    """Keep documents in `uploads/`, and file them. Those under `skipped` are not kept."""
    workspace = served.assistant.workspace
    named, refused = [], []
    for file in files:
        try:
            named.append((uploads.safe_name(file.filename or ""), file))
        except UsageError as error:
            refused.append(Skipped(url=file.filename or "", reason=str(error)))
    if not named:
        raise UsageError(" ".join(each.reason for each in refused))
    before = {each.name for each in await asyncio.to_thread(uploads.listed, workspace)}
    paths = [
        await asyncio.to_thread(uploads.keep, workspace.uploads, name, file.file)
        for name, file in named
    ]
    added = await served.assistant.add(paths)
    unread = {each.url for each in added.skipped} - {each.url for each in added.sources}
    for path in paths:
        if path.as_uri() in unread and path.name not in before:
            await asyncio.to_thread(path.unlink, missing_ok=True)
    return added.model_copy(update={"skipped": (*added.skipped, *refused)})


@router.get("/documents")
def list_documents(served: Served) -> list[uploads.Upload]:
    return uploads.listed(served.assistant.workspace)


@router.delete("/documents/{name}")
async def forget_document(name: str, served: Served) -> Forgotten:
    """Delete an upload, and purge its text from the archive and the notes."""
    path = await asyncio.to_thread(uploads.find, served.assistant.workspace, name)
    forgotten = Forgotten(what=name)
    with suppress(NotFoundError):  # It was put there by hand, and never filed.
        forgotten = await served.assistant.forget(str(path))
    await asyncio.to_thread(path.unlink, missing_ok=True)
    return forgotten
