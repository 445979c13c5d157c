"""The runs that the server has promised to finish, kept where a kill cannot lose them."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from quoth.handoffs import UNFINISHED, Result, Run
from quoth.library.archive import Archive
from quoth.library.runs import Runs


class Backlog:
    def __init__(self, archive: Archive, runs: Runs, on_result: Callable[[Run], None]):
        self._archive = archive
        self._runs = runs
        self._on_result = on_result

    def add(self, run: str, spending: Mapping[str, object]) -> None:
        self._archive.change("REPLACE INTO backlog VALUES (?, ?)", run, json.dumps(spending))

    def all(self) -> list[tuple[Run, Any]]:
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
