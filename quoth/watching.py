"""A watch, and its news."""

from datetime import datetime
from typing import Literal

from pydantic import Field, JsonValue

from quoth.document.alerts import Alert, alarms
from quoth.document.report import Change
from quoth.handoffs import Status
from quoth.records import Record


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
    id: str
    run: str | None = Field(description="None if the watch could not start.")
    watch: str
    found: datetime
    topic: str
    status: Status = Field(description="Only `complete` means that everything was checked.")
    message: str
    alerts: tuple[Alert, ...] = ()
    report: str | None = None
    changes: tuple[Change, ...] = ()
    answer: str = ""
    attempts: int = Field(description="How often the webhook has been tried.")
    failure: str = Field(description="Why the last attempt failed, if it did.")

    @property
    def kind(self) -> Literal["changed", "unchecked", "recovered"]:
        """ "recovered" is a check that found nothing, after one that had a warning."""
        if self.status in ("partial", "failed") and not self.changes:
            return "unchecked"
        return "changed" if self.changes or self.answer or alarms(self.alerts) else "recovered"
