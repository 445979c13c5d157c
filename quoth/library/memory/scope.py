"""Which entries a search may return."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from quoth.library.archive import array, moment
from quoth.library.notes.page import tidy_tags
from quoth.library.notes.store import TAGGED
from quoth.library.snapshots import holds, spellings

WITH_SOURCES = "entries LEFT JOIN sources ON sources.id = entries.source"
_LISTED = "(SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Scope:
    only: Literal["note", "source"] | None = None
    tag: str | None = None
    since: date | datetime | None = None
    before: datetime | None = None
    """Only sources that had been seen by then."""
    source: str | None = None
    """Any part of an address or a path."""
    private: bool = True
    among: Collection[str] | None = None
    """Only the sources that have these ids."""
    without: Collection[str] = ()

    def condition(self) -> tuple[str, list[object]]:
        """Return SQL over `WITH_SOURCES`, and its parameters, which must come first."""
        parts: list[tuple[str, list[object]]] = [("true", [])]
        if self.tag:
            parts.append((f"note IN ({TAGGED})", ["".join(tidy_tags([self.tag]))]))
        if self.only:
            parts.append((f"entries.{self.only} IS NOT NULL", []))
        if self.since:
            since = moment(self.since) if isinstance(self.since, datetime) else str(self.since)
            parts.append(("coalesce(retrieved, day) >= ?", [since]))
        if self.before:
            parts.append(("first_seen < ?", [moment(self.before)]))
        if self.source:
            parts.append((holds("entries.url"), spellings(self.source)))
        if self.among is not None:
            parts.append((f"+entries.source IN {_LISTED}", [array(self.among)]))
        if self.without:
            parts.append((f"entries.source NOT IN {_LISTED}", [array(self.without)]))
        if not self.private:
            parts.append(("NOT private", []))
        return " AND ".join(sql for sql, _ in parts), [v for _, values in parts for v in values]
