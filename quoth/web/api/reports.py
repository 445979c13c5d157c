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
from quoth.web.api.shapes import Limit, Offset
from quoth.web.report_folder import ReportSummary
from quoth.web.running.standing import RunState
from quoth.web.services import Served

router = APIRouter(prefix="/reports", tags=["reports"])
Format = Literal["md", "json", "html", "pdf", "docx", "bibtex", "ris", "csl-json"]


async def _path(name: str, served: Served) -> Path:
    return await asyncio.to_thread(served.reports.path, name)


Found = Annotated[Path, Depends(_path)]


@router.get("")
def list_reports(served: Served, limit: Limit = 50, offset: Offset = 0) -> list[ReportSummary]:
    return served.reports.covers(limit, offset)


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
