"""Reading, exporting and updating reports."""

import asyncio
import mimetypes
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Response

from quoth.commands.options import STYLE_NAME
from quoth.commands.verify.outcome import Verification
from quoth.publish.record import load_record, to_record
from quoth.records.reports import Order, Renamed, ReportSummary
from quoth.web.api.shapes import Body, Limit, Offset
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter(prefix="/reports", tags=["reports"])
Format = Literal["md", "json", "html", "pdf", "docx", "xlsx", "csv", "bibtex", "ris", "csl-json"]


async def _path(name: str, served: Served) -> Path:
    return await asyncio.to_thread(served.reports.path, name)


Found = Annotated[Path, Depends(_path)]


class Title(Body):
    title: str


@router.get("")
async def list_reports(
    served: Served,
    q: str = "",
    sort: Order = "best",
    since: str | None = None,
    deleted: bool = False,
    limit: Limit = 50,
    offset: Offset = 0,
) -> list[ReportSummary]:
    """The reports that have the words of `q`, best first. With no `q`, the newest come first."""
    return await served.assistant.reports(
        q, limit, offset, sort=sort, since=since, deleted=deleted, fresh=False
    )


@router.patch("/{name}")
async def rename_report(path: Found, body: Title, served: Served) -> Renamed:
    """Give it another title. Its name stays."""
    return await served.assistant.rename_report(path, body.title)


@router.delete("/{name}")
async def delete_report(name: str, served: Served, for_good: bool = False) -> ReportSummary:
    """Move it to `reports/deleted/`. `for_good` erases one that is there already."""
    assistant = served.assistant
    return await (assistant.erase_report(name) if for_good else assistant.delete_report(name))


@router.post("/{name}/restore")
async def restore_report(name: str, served: Served) -> ReportSummary:
    """Bring back a deleted report."""
    return await served.assistant.restore_report(name)


@router.get("/{name}")
def get_report(path: Found) -> dict[str, Any]:
    """The report's record: its sources, evidence, and sentences with their verdicts."""
    return to_record(load_record(path))


@router.get("/{name}/export", response_class=Response)
async def export(
    path: Found,
    served: Served,
    format: Format = "md",
    style: Annotated[str, Query(pattern=STYLE_NAME)] = "",
) -> Response:
    """Download the report, with any edits made to its Markdown."""
    with tempfile.TemporaryDirectory() as folder:
        file = path.with_suffix(f".{format}")
        if format not in ("md", "json"):
            file = await served.assistant.export(path, format, Path(folder), style=style or None)
        return await download(file)


async def download(file: Path) -> Response:
    content = await asyncio.to_thread(file.read_bytes)
    disposition = f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"
    kind = mimetypes.guess_type(file.name)[0] or "application/octet-stream"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=kind)


@router.post("/{name}/update", status_code=202)
async def update(name: str, served: Served) -> RunState:
    """Read the sources again, look for new ones, and rewrite what has changed."""
    return await served.start(lambda: served.submit_update(name))


@router.post("/{name}/verify")
async def verify(path: Found, served: Served, judge: bool = False) -> Verification:
    """Check each sentence again, as the Markdown now stands, against the stored sources."""
    return await served.assistant.verify(path, judge=judge)
