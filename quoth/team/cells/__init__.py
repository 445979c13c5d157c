"""Filling a table's cells, a row at a time: by the editor's model, or else by quote mode."""

import asyncio
from collections.abc import Sequence
from functools import partial

from quoth.concurrency import Shared
from quoth.events import as_notices, from_threads
from quoth.handoffs import Cell
from quoth.records.documents import Passage
from quoth.team.cells.quoting import quoted_cells
from quoth.team.cells.row import Row
from quoth.team.cells.writing import RowWriter, other_wordings
from quoth.team.roles import Team

__all__ = ["Filler", "Row", "pages_behind"]

_PAGES_A_ROW = 6


def pages_behind(passages: Sequence[Passage]) -> tuple[str, ...]:
    """Return the ids of the best sources among a researcher's findings."""
    return tuple(dict.fromkeys(passage.source.id for passage in passages))[:_PAGES_A_ROW]


class Filler:
    def __init__(self, language: str, team: Team):
        self._language = language
        self._team = team
        self._wordings = Shared[dict[str, list[str]]]()

    async def fill(self, row: Row, columns: Sequence[str]) -> list[Cell]:
        """Return a checked cell for each column."""
        if not row.snapshots:
            return [Cell() for _ in columns]
        cells = await self._write(row, columns) if self._team.has_model("editor") else None
        if cells is None:
            cells = await self._quote(row, columns)
        sources = tuple(each.source.id for each in row.snapshots)
        return [cell.model_copy(update={"sources": sources}) for cell in cells]

    async def _write(self, row: Row, columns: Sequence[str]) -> list[Cell] | None:
        ask = partial(other_wordings, row.subject, columns, self._team)
        wordings = await self._wordings.get("\n".join((row.subject, *columns)), ask)
        cells = await RowWriter(row, columns, self._team).write(wordings, self._language)
        model = self._team.model_name("editor")
        return cells and [cell.model_copy(update={"model": model}) for cell in cells]

    async def _quote(self, row: Row, columns: Sequence[str]) -> list[Cell]:
        async def quote() -> list[Cell]:
            notify = as_notices(from_threads(self._team.emit))
            return await asyncio.to_thread(quoted_cells, row, columns, notify)

        asked = row.describe(columns)
        return await self._team.step("editor", row.name, "quote_cells", asked, list[Cell], quote)
