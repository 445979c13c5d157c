"""The runs that the server has promised to finish, kept where a kill cannot lose them."""

import json
from collections.abc import Callable

from quoth.commands.options import Spending
from quoth.handoffs import Result
from quoth.library import Library
from quoth.library.runs import Run

UNFINISHED = ("queued", "waiting", "running")
CANCELLED = "Cancelled. Nothing is lost: resume it to carry on."


class Backlog:
    def __init__(self, library: Library, on_result: Callable[[Run], None]):
        """`on_result` is called in the transaction that takes a run off the backlog."""
        self._archive = library.archive
        self._runs = library.runs
        self._on_result = on_result

    def add(self, run: str, spending: Spending) -> None:
        self._archive.change("REPLACE INTO backlog VALUES (?, ?)", run, json.dumps(spending))

    def all(self) -> list[tuple[Run, Spending]]:
        rows = self._archive.rows("SELECT run, spending FROM backlog ORDER BY rowid")
        return [(self._runs.get(run), json.loads(spending)) for run, spending in rows]

    def drop(self, run: str) -> None:
        self._archive.change("DELETE FROM backlog WHERE run = ?", run)

    def close(self, run: str, failure: str) -> Result:
        """Record how the run ended. `failure` is why, if it stopped short of a result."""
        with self._archive.writing():
            result = self._runs.get(run).result
            if failure and result.status in (*UNFINISHED, "failed"):
                result = result.model_copy(update={"status": "failed", "message": failure})
                self._runs.update(result)
            self._on_result(self._runs.get(run))
            self.drop(run)
        return result
