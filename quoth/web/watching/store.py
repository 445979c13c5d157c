"""Watches, and the news that they have found."""

import json
import secrets
import sqlite3
from datetime import datetime, timedelta

from pydantic import Field, JsonValue

from quoth.document.report import Change
from quoth.errors import NotFoundError, UsageError
from quoth.library import Library
from quoth.library.archive import moment
from quoth.library.runs import Run
from quoth.records import Record, digest, now

MAX_WATCHES = 200


class Subject(Record):
    report: str | None = Field(
        default=None, max_length=255, description="The name of a report to update."
    )
    flow: str | None = Field(
        default=None, max_length=1000, description="Or a workflow in the workspace."
    )
    inputs: dict[str, JsonValue] = Field(default={}, description="The workflow's inputs.")


class Watch(Subject):
    id: str
    every_hours: float
    due: datetime
    run: str | None = Field(description="The latest run that it started.")
    failure: str = Field(description="Why it could not start when it was last due.")


class News(Record):
    run: str
    watch: str
    found: datetime
    topic: str
    report: str | None
    changes: tuple[Change, ...]
    answer: str
    attempts: int = Field(description="How often the webhook has been tried.")
    failure: str = Field(description="Why the last attempt failed, if it did.")


class Watches:
    def __init__(self, library: Library, has_webhook: bool):
        self._archive = library.archive
        self._runs = library.runs
        self._has_webhook = has_webhook

    def put(self, subject: Subject, every_hours: float) -> Watch:
        """Watch the subject, or change how often if it is watched already."""
        text = json.dumps(subject.model_dump(), sort_keys=True)
        with self._archive.writing():
            others = self._archive.value("SELECT count(*) FROM watches WHERE subject <> ?", text)
            if others >= MAX_WATCHES:
                raise UsageError(f"{MAX_WATCHES} watches is the limit. Remove one first.")
            return self.get(
                self._archive.value(
                    """INSERT INTO watches (id, subject, every_hours, due) VALUES (?, ?, ?, ?)
                    ON CONFLICT (subject) DO UPDATE SET every_hours = ?3, due = ?4 RETURNING id""",
                    *(secrets.token_hex(5), text, every_hours, _in_hours(every_hours)),
                )
            )

    def get(self, watch_id: str) -> Watch:
        row = self._archive.row("SELECT * FROM watches WHERE id = ?", watch_id)
        if row is None:
            raise NotFoundError(f"There is no watch {watch_id!r}.")
        return _watch(row)

    def all(self) -> list[Watch]:
        return list(map(_watch, self._archive.rows("SELECT * FROM watches ORDER BY rowid")))

    def remove(self, watch_id: str) -> None:
        self._archive.change("DELETE FROM watches WHERE id = ?", self.get(watch_id).id)

    def started(self, watch: Watch, run: str | None, failure: str = "") -> None:
        """Checks that were missed while the server was down are made up once, not one by one."""
        self._archive.change(
            "UPDATE watches SET run = ?, failure = ?, due = ? WHERE id = ?",
            *(run, failure, _in_hours(watch.every_hours), watch.id),
        )

    def take_result(self, run: Run) -> None:
        """Record news if a watch started the run, and it found a change."""
        row = self._archive.row("SELECT * FROM watches WHERE run = ?", run.id)
        if row is None or run.result.status not in ("complete", "partial"):
            return
        answer = digest(run.result.answer)
        self._archive.change("UPDATE watches SET answer = ? WHERE id = ?", answer, row["id"])
        if run.result.changes or (_watch(row).flow and answer != row["answer"]):
            found = moment(now())
            self._archive.change(
                "INSERT OR IGNORE INTO news (run, watch, found, send_at) VALUES (?, ?, ?, ?)",
                *(run.id, row["id"], found, found if self._has_webhook else None),
            )

    def news(self, limit: int) -> list[News]:
        rows = self._archive.rows("SELECT * FROM news ORDER BY found DESC LIMIT ?", limit)
        return list(map(self._news, rows))

    def unsent(self) -> list[News]:
        rows = self._archive.rows(
            "SELECT * FROM news WHERE send_at <= ? ORDER BY found", moment(now())
        )
        return list(map(self._news, rows))

    def attempted(self, news: News, failure: str, again: datetime | None) -> None:
        self._archive.change(
            "UPDATE news SET attempts = attempts + 1, failure = ?, send_at = ? WHERE run = ?",
            *(failure, again and moment(again), news.run),
        )

    def _news(self, row: sqlite3.Row) -> News:
        run = self._runs.get(row["run"])
        result = run.result
        told = {"topic": run.topic, "changes": result.changes, "answer": result.answer}
        return News.model_validate({**row, **told, "report": result.report and result.report.stem})


def _watch(row: sqlite3.Row) -> Watch:
    return Watch.model_validate({**row, **json.loads(row["subject"])})


def _in_hours(hours: float) -> str:
    return moment(now() + timedelta(hours=hours))
