"""Reports, as lists show them."""

from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from quoth.records import Record

Order = Literal["best", "newest", "oldest", "title"]
"""The best match comes first, or the newest if there is nothing to match."""


class ReportQuery(NamedTuple):
    words: str
    order: Order
    since: date | None
    citing: str
    """A site, or a file's name, that its references must have."""


class ReportFacts(Record):
    created: datetime
    sources: int
    counts: dict[str, int]


class ReportSummary(ReportFacts):
    name: str
    title: str
    gist: str
    """How it opens."""
    path: Path


class Renamed(ReportSummary):
    former_title: str
