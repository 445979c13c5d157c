"""Making tables, and adding to them."""

import asyncio
from typing import cast

from fastapi import APIRouter
from pydantic import Field

from quoth.commands.table_options import MAX_COLUMNS, MAX_ROWS, TableOptions
from quoth.handoffs import MAX_TOPIC_CHARACTERS
from quoth.web.api.reports import Found
from quoth.web.api.runs import SpendingBody
from quoth.web.running.standing import RunState
from quoth.web.services import Served, Services

router = APIRouter(tags=["tables"])


class MoreBody(SpendingBody):
    columns: list[str] = Field([], max_length=MAX_COLUMNS, description="What to ask of each row.")
    rows: list[str] = Field([], max_length=MAX_ROWS, description="Default: each of `sources`.")
    sources: list[str] = Field(
        [], max_length=MAX_ROWS, description="URLs, or paths in the workspace."
    )
    fresh: bool = Field(False, description="Fill even the cells that an earlier table has.")


class TableBody(MoreBody):
    subject: str = Field(max_length=MAX_TOPIC_CHARACTERS, examples=["Tidal power stations"])
    web: bool = Field(False, description="Look `rows` up on the web as well as in `sources`.")
    language: str | None = Field(None, max_length=100)
    since: str | None = Field(None, max_length=10, description="2025, 2025-06 or 2025-06-30.")
    formats: list[str] = Field([], max_length=10)


@router.post("/tables", status_code=202)
async def make_table(body: TableBody, served: Served) -> RunState:
    """Queue a table. The finished run has its cells under `table`, and its report the rest."""
    options = await _options(body, served)
    return await served.start(
        lambda: served.assistant.submit_table(body.subject, body.columns, **options)
    )


@router.post("/tables/{name}", status_code=202)
async def add_to_table(path: Found, body: MoreBody, served: Served) -> RunState:
    """Queue the next version of a table, with more columns, rows or sources."""
    options = await _options(body, served)
    return await served.start(lambda: served.assistant.submit_table(path, body.columns, **options))


async def _options(body: MoreBody, served: Services) -> TableOptions:
    options = cast(TableOptions, body.model_dump(exclude={"subject", "columns"}))
    options["sources"] = await asyncio.to_thread(served.sources, body.sources)
    return options
