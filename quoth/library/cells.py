"""The finished cells of tables, each under a digest of all that it depends on."""

from datetime import datetime

from quoth.handoffs import Cell
from quoth.library.archive import Archive, decoding, moment
from quoth.records import now


class Cells:
    def __init__(self, archive: Archive):
        self._archive = archive

    def put(self, key: str, cell: Cell) -> None:
        self._archive.change(
            "REPLACE INTO cells VALUES (?, ?, ?)", key, moment(now()), cell.model_dump_json()
        )

    @decoding("cell of a table")
    def get(self, key: str, after: datetime | None, before: datetime) -> Cell | None:
        stored = self._archive.value(
            "SELECT cell FROM cells WHERE key = ? AND made >= ? AND made < ?",
            *(key, moment(after) if after else "", moment(before)),
        )
        return None if stored is None else Cell.model_validate_json(stored)
