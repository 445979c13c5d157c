"""Runs, their journals and their reports."""

import asyncio
import builtins
import itertools
import json
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import JsonValue

from quoth.document.report import Report
from quoth.errors import ArchiveError, NotFoundError, UsageError
from quoth.handoffs import INTERRUPTED as INTERRUPTED
from quoth.handoffs import Result, Status
from quoth.handoffs import Run as Run
from quoth.library.archive import Archive, array, decoding, moment
from quoth.records import now
from quoth.records.steps import Journal, Step

# `is_live` holds a run's lock for an instant, which must not turn a new owner away.
_PROBE_SECONDS = 0.3


class Runs:
    def __init__(self, archive: Archive):
        self._archive = archive
        self._root = archive.workspace.root

    def create(self, kind: str, topic: str, input: JsonValue, status: Status = "running") -> Run:
        result = Result(run=secrets.token_hex(5), status=status)
        self._archive.change(
            "INSERT INTO runs VALUES (?, ?, ?, ?, NULL, ?, ?, ?)",
            *(result.run, kind, moment(now()), status, topic),
            *(json.dumps(input, ensure_ascii=False), result.model_dump_json()),
        )
        return self.get(result.run)

    def get(self, run_id: str) -> Run:
        """Return the run whose id is, or alone begins with, `run_id`."""
        prefix = run_id.strip().lower()
        rows = self._archive.rows(
            "SELECT * FROM runs WHERE id >= ? AND id < ? LIMIT 2", prefix, f"{prefix}~"
        )
        if not prefix or not rows:
            raise NotFoundError(f"There is no run {run_id!r}. `quoth runs` lists them.")
        if len(rows) > 1:
            raise UsageError(f"Several runs begin with {run_id!r}. Give more of the id.")
        return self._run(rows[0])

    def list(self, limit: int = 20, offset: int = 0, status: Status | None = None) -> list[Run]:
        """Return runs, newest first."""
        rows = self._archive.rows(
            """SELECT * FROM runs WHERE status = coalesce(?, status)
            ORDER BY created DESC LIMIT ? OFFSET ?""",
            *(status, limit, offset),
        )
        return [self._run(row) for row in rows]

    def in_batch(self, batch: str) -> builtins.list[Run]:
        """Return the runs of a batch, oldest first."""
        rows = self._archive.rows(
            """SELECT * FROM runs WHERE kind = 'research' AND json_extract(input, '$.batch') = ?
            ORDER BY created""",
            batch,
        )
        return [self._run(row) for row in rows]

    def questions_on(self, origin: str, limit: int) -> builtins.list[Run]:
        """Return the latest questions on the report that the run `origin` began, oldest first."""
        rows = self._archive.rows(
            """SELECT * FROM runs WHERE kind = 'ask' AND json_extract(input, '$.origin') = ?
            ORDER BY created DESC LIMIT ?""",
            *(origin, limit),
        )
        return [self._run(row) for row in reversed(rows)]

    def on_draft(self, draft: Path) -> builtins.list[Run]:
        query = "SELECT * FROM runs WHERE kind = 'cite' AND json_extract(input, '$.draft') = ?"
        return list(map(self._run, self._archive.rows(query, str(draft))))

    def erase(self, ids: Iterable[str]) -> None:
        """Their journals go with them."""
        self._archive.change(
            "DELETE FROM runs WHERE id IN (SELECT value FROM json_each(?))", array(ids)
        )
        with suppress(ArchiveError):  # They are deleted all the same, and the log is reused soon.
            self._archive.scrub()

    def latest_unfinished(self) -> Run | None:
        """Return the newest run that has work left and that nobody is working on."""
        unfinished = self._archive.column(
            """SELECT id FROM runs WHERE status NOT IN ('complete', 'no_evidence')
            ORDER BY created DESC"""
        )
        run = next((self.get(run_id) for run_id in unfinished if not self.is_live(run_id)), None)
        # A workflow's research is newer than the workflow, which is what the user started.
        if run and isinstance(run.input, dict) and "flow" in run.input:
            flow = self.get(str(run.input["flow"]))
            return run if flow.result.status in ("complete", "partial") else flow
        return run

    @contextmanager
    def own(self, run_id: str) -> Iterator[None]:
        """Be the only one to work on the run, until the block ends or the process does."""
        lock = self._archive.lock(f"run-{run_id}")
        try:
            held = lock.acquire(timeout=_PROBE_SECONDS)
        except TimeoutError:
            raise UsageError(f"Run {run_id} is still going. Wait for it, or stop it.") from None
        with held:
            yield

    def is_live(self, run_id: str) -> bool:
        try:
            with self._archive.lock(f"run-{run_id}").acquire(timeout=0.02, poll_interval=0.005):
                return False
        except TimeoutError:
            return True
        except OSError:  # No run can be going on a disk where it cannot even take its lock.
            return False

    def standing(self, run: Run) -> str:
        """Return the run's status, or `interrupted`: one that was killed could not say so."""
        status = run.result.status
        killed = status in ("running", "waiting") and not self.is_live(run.id)
        return "interrupted" if killed or run.result.message == INTERRUPTED else status

    def update(self, result: Result) -> None:
        relative = self._archive.workspace.relative
        stored = result.model_copy(
            update={
                "report": result.report and relative(result.report),
                "notes": tuple(map(relative, result.notes)),
            }
        )
        self._archive.change(
            "UPDATE runs SET status = ?, result = ? WHERE id = ?",
            *(result.status, stored.model_dump_json(), result.run),
        )

    def set_status(self, run_id: str, status: Status) -> None:
        self.update(Result(run=run_id, status=status))

    def journal(self, run_id: str) -> Journal:
        return _StoredJournal(self._archive, run_id)

    def steps(self, run_id: str) -> builtins.list[Step]:
        """Return the run's steps in the order in which they began."""
        steps = self._archive.column(
            "SELECT step FROM steps WHERE run = ? ORDER BY started, rowid", run_id
        )
        return list(map(_step, steps))

    def claimed_name(self, run_id: str) -> str | None:
        name: str | None = self._archive.value("SELECT report_name FROM runs WHERE id = ?", run_id)
        return name

    def claim_name(self, run_id: str, stem: str) -> str:
        """Return a name for the run's report that no other run, report or file has."""
        with self._archive.writing():
            if not (name := self.claimed_name(run_id)):
                names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
                name = next(filter(self._is_free, names))
                self._archive.change("UPDATE runs SET report_name = ? WHERE id = ?", name, run_id)
        return name

    def save_report(self, report: Report, name: str) -> None:
        self._archive.change(
            "REPLACE INTO reports VALUES (?, ?, ?)",
            *(name, moment(report.created), report.model_dump_json()),
        )

    @decoding("report")
    def report(self, name: str) -> Report | None:
        stored = self._archive.value("SELECT report FROM reports WHERE name = ?", name)
        return None if stored is None else Report.model_validate_json(stored)

    def _is_free(self, name: str) -> bool:
        taken = self._archive.row(
            """SELECT 1 FROM runs WHERE report_name = ?
            UNION ALL SELECT 1 FROM reports WHERE name = ?""",
            *(name, name),
        )
        file = self._archive.workspace.reports / f"{name}.md"
        return not (taken or file.exists() or name.lower() == "readme")

    @decoding("run")
    def _run(self, row: sqlite3.Row) -> Run:
        result = json.loads(row["result"])
        result["report"] = result["report"] and self._root / result["report"]
        result["notes"] = [self._root / note for note in result["notes"]]
        return Run.model_validate({**row, "input": json.loads(row["input"]), "result": result})


@decoding("step of a run")
def _step(stored: str) -> Step:
    return Step.model_validate_json(stored)


class _StoredJournal:
    def __init__(self, archive: Archive, run_id: str):
        self._archive = archive
        self._run_id = run_id

    async def get(self, key: str) -> Step | None:
        return await asyncio.to_thread(self._read, key)

    async def put(self, step: Step) -> None:
        await asyncio.to_thread(self._write, step)

    def _read(self, key: str) -> Step | None:
        stored = self._archive.value(
            "SELECT step FROM steps WHERE run = ? AND key = ?", self._run_id, key
        )
        return None if stored is None else _step(stored)

    def _write(self, step: Step) -> None:
        self._archive.change(
            "REPLACE INTO steps VALUES (?, ?, ?, ?)",
            *(self._run_id, step.key, moment(step.started), step.model_dump_json()),
        )
