"""The tool with which a role reckons over a whole table, of which it has seen only a few rows."""

from dataclasses import replace
from functools import cache

from quoth.agent.tools import Tool
from quoth.checking.sums import run_query
from quoth.checking.sums.grid import Grid, grids_of
from quoth.errors import ToolError
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.table_heads import is_figure

_FEWEST_ROWS = 10
_TABLES_NAMED = 8
_SECONDS_TO_READ_AND_RUN = 600


class TableQueries:
    def __init__(self, ledger: Ledger, snapshots: Snapshots):
        self._ledger = ledger
        self._grids = cache(lambda id: grids_of(page) if (page := snapshots.get(id)) else [])

    def tools(self) -> list[Tool]:
        """Return the tool if a passage is from a table that needs it, so no other prompt grows."""
        sizes: dict[int, str] = {}
        for item in self._ledger:
            passage = item.passage
            is_data = passage.source.private or any(map(is_figure, passage.text.split("\t")))
            if is_data and (grid := self._grid(passage)) and len(grid.blocks) > _FEWEST_ROWS:
                sizes.setdefault(id(grid), f"{item.id} ({len(grid.blocks) - 1:,} rows)")
        tool, named = self.tool(), ", ".join(list(sizes.values())[:_TABLES_NAMED])
        return [replace(tool, description=f"{tool.description} Tables: {named}.")] if sizes else []

    def tool(self) -> Tool:
        return Tool.of(self.query_table, timeout=_SECONDS_TO_READ_AND_RUN)

    def query_table(self, id: str, sql: str) -> list[Passage]:
        """Filter, count, total or rank the whole table that a passage is from, of which you may
        see only some rows. Call this first for any such figure, and cite its result. Give one
        SQLite SELECT from `t`, whose columns are its heads, in double quotes. Amounts are plain
        numbers, dates are YYYY-MM-DD, and rows of totals are left out.
        """
        item = self._ledger.get(id)
        if not (item and (grid := self._grid(item.passage))):
            raise ToolError(f"{id[:20]} is not from a table with heads. Give a passage that is.")
        return [run_query(sql, grid)]

    def _grid(self, passage: Passage) -> Grid | None:
        grids: list[Grid] = self._grids(passage.source.id) if passage.table else []
        return next((grid for grid in grids if grid.has(passage)), None)
