"""The stored sources, and their text."""

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from quoth.errors import NotFoundError
from quoth.records.documents import Source
from quoth.records.notes import Forgotten
from quoth.records.sources import SourcePart
from quoth.web.api.shapes import Limit, Offset
from quoth.web.services import Served

router = APIRouter(prefix="/sources", tags=["sources"])


@router.get("")
async def list_sources(
    served: Served, q: str = "", all: bool = False, limit: Limit = 50, offset: Offset = 0
) -> list[Source]:
    """Your files and the pages that you added, or `all` that was read. The newest come first."""
    return await served.assistant.sources(q, limit, offset, everything=all)


@router.get("/{source}")
async def read_source(
    source: str, served: Served, start: Offset | None = None, quote: str = ""
) -> SourcePart:
    """A part of the stored text: from `start`, or else where `quote` stands."""
    return await served.assistant.read_source(source, start, quote=quote)


@router.get("/{source}/original", response_class=Response)
async def original(source: str, served: Served) -> Response:
    """Download the file that the source was read from, if it lies in the workspace."""
    path = await served.file_of((await served.assistant.read_source(source)).source)
    if path is None:
        raise NotFoundError("The workspace does not hold the original, only its text.")
    # It is never shown as a page of ours, since it may hold scripts.
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")


@router.delete("/{source}")
async def forget_source(source: str, served: Served) -> Forgotten:
    """Purge every version of it from the archive and the notes. An upload is deleted too."""
    found = await served.assistant.read_source(source)
    return await served.assistant.forget(found.source.id)
