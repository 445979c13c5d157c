"""Finding sources for the user's own drafts."""

import asyncio
from pathlib import PurePosixPath
from typing import cast

from fastapi import APIRouter, Response, UploadFile
from pydantic import Field

from quoth.assistant.citing import CiteOptions
from quoth.commands.cite.outcome import Citations
from quoth.commands.options import STYLE_NAME
from quoth.errors import NotFoundError, UsageError
from quoth.files import slug
from quoth.records import Record, digest
from quoth.web import uploads
from quoth.web.api.reports import download
from quoth.web.api.runs import SpendingBody
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter(tags=["drafts"])


class CiteBody(SpendingBody):
    draft: str = Field(max_length=1000, description="A Markdown or Word file in the workspace.")
    sources: list[str] = Field([], max_length=200, description="By default, the whole archive.")
    web: bool = Field(False, description="Propose web queries, and wait until they are approved.")
    style: str | None = Field(None, pattern=STYLE_NAME, description="A CSL style, such as `apa`.")


class Kept(Record):
    draft: str
    """What to give to `/api/cite`."""


@router.post("/drafts", status_code=201, max_body_size=uploads.MAX_UPLOAD_BYTES)
async def upload_draft(file: UploadFile, served: Served) -> Kept:
    """Keep a draft in `reports/drafts/`. Unlike a document, it never becomes evidence."""
    from quoth.commands.cite.drafts import check_name

    given, workspace = (
        PurePosixPath((file.filename or "").replace("\\", "/")),
        served.assistant.workspace,
    )
    check_name(given.name)
    name = PurePosixPath(slug(given.stem) + (given.suffix.lower() or ".md"))
    path = await asyncio.to_thread(uploads.keep, workspace.drafts, name, file.file)
    return Kept(draft=path.relative_to(workspace.root).as_posix())


@router.post("/cite", status_code=202)
async def cite(body: CiteBody, served: Served) -> RunState:
    """Queue the search for a draft's sources. Web queries wait in the run's `prompts`."""
    options = cast(CiteOptions, body.model_dump(exclude={"draft"}))
    options["sources"] = await asyncio.to_thread(served.sources, body.sources)
    draft = await asyncio.to_thread(served.inside, body.draft)
    output = served.assistant.workspace.drafts
    if draft.parent != output:  # Drafts of one name in two folders must not share a copy.
        output /= digest(str(draft.parent))[:8]
    options["output"] = output
    await asyncio.to_thread(output.mkdir, parents=True, exist_ok=True)
    return await served.start(lambda: served.assistant.submit_cite(draft, **options))


@router.get("/cite/{run}")
async def citations(run: str, served: Served) -> Citations:
    """Each claim of the draft, with its verdict and its passages."""
    return await served.assistant.citations(run)


@router.delete("/cite/{run}", status_code=204)
async def erase_draft(run: str, served: Served) -> None:
    """Remove for good all runs on this draft, and its files in `reports/drafts/`."""
    await served.assistant.erase_draft(run)


@router.get("/cite/{run}/copy", response_class=Response)
async def cited_copy(run: str, served: Served) -> Response:
    """Download the copy that has the citations."""
    path = (await served.assistant.citations(run)).cited_copy
    try:
        return await download(await asyncio.to_thread(served.inside, str(path)))
    except (NotFoundError, UsageError):
        raise NotFoundError(f"{path.name} is not in the workspace. Cite the draft again.") from None
