"""Watches, and the news that they have found."""

import json
import secrets
import sqlite3
from datetime import datetime, timedelta

from quoth.document.alerts import alarms
from quoth.errors import NotFoundError, UsageError
from quoth.handoffs import Result, Run
from quoth.library.archive import Archive, moment
from quoth.library.runs import Runs
from quoth.records import digest, now
from quoth.watching import News, Subject, Watch

MAX_WATCHES = 200


class Watches:
    def __init__(self, archive: Archive, runs: Runs, has_webhook: bool):
        self._archive = archive
        self._runs = runs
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

    def could_not_start(self, watch: Watch, reason: str) -> None:
        with self._archive.writing():
            self.started(watch, watch.run, reason)
            if self._has_changed(watch.id, "trouble", digest(reason)):
                self._tell(watch.id, None, watch.report or watch.flow or "", reason)

    def take_result(self, run: Run) -> None:
        """Record news if a watch started the run, and it found a change or could not look."""
        row, result = self._archive.row("SELECT * FROM watches WHERE run = ?", run.id), run.result
        if row is None or result.status in ("queued", "waiting", "running"):
            return
        is_news = self._has_changed(row["id"], "trouble", _trouble(result))
        if _watch(row).flow and result.status in ("complete", "partial"):
            is_news |= self._has_changed(row["id"], "answer", digest(result.answer))
        if is_news or result.changes:
            self._tell(row["id"], run.id)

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
            "UPDATE news SET attempts = attempts + 1, failure = ?, send_at = ? WHERE id = ?",
            *(failure, again and moment(again), news.id),
        )

    def _has_changed(self, watch_id: str, column: str, value: str) -> bool:
        """Store the value, and say whether it is new."""
        change = f"UPDATE watches SET {column} = ?1 WHERE id = ?2 AND {column} <> ?1"
        return self._archive.change(change, value, watch_id).rowcount > 0

    def _tell(self, watch_id: str, run: str | None, topic: str = "", message: str = "") -> None:
        """What a resumed run found takes the place of what it told before, and is sent anew."""
        found = moment(now())
        self._archive.change(
            """REPLACE INTO news (id, run, watch, found, send_at, topic, message)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            *(secrets.token_hex(5), run, watch_id, found, found if self._has_webhook else None),
            *(topic, message),
        )

    def _news(self, row: sqlite3.Row) -> News:
        if row["run"] is None:
            return News.model_validate({**row, "status": "failed"})
        run = self._runs.get(row["run"])
        told = {"topic": run.topic, "report": run.result.report and run.result.report.stem}
        return News.model_validate({**row, **dict(run.result), **told})


def _trouble(result: Result) -> str:
    causes = [result.cause or "failed"] if result.status in ("partial", "failed") else []
    parts = [*causes, *(part for alarm in sorted(alarms(result.alerts)) for part in alarm)]
    return digest(*parts) if parts else ""


def _watch(row: sqlite3.Row) -> Watch:
    return Watch.model_validate({**row, **json.loads(row["subject"])})


def _in_hours(hours: float) -> str:
    return moment(now() + timedelta(hours=hours))
