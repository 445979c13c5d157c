"""The reports in the workspace, by name."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from quoth.confinement import confine
from quoth.document.blocks import paragraphs_of, sentences_of
from quoth.errors import NotFoundError, UsageError
from quoth.publish.compose import publishable, tally
from quoth.publish.record import load_record
from quoth.records import Record
from quoth.workspace import Workspace

_GIST_CHARACTERS = 300


class ReportSummary(Record):
    """What a list of reports shows of one."""

    name: str
    title: str
    created: datetime
    gist: str
    sources: int
    counts: dict[str, int]


class ReportFolder:
    def __init__(self, workspace: Workspace):
        self._folder = workspace.reports

    def path(self, name: str) -> Path:
        with suppress(UsageError):
            path = confine(f"./{name}.md", self._folder)
            # Path.is_file raises on a name that is too long.
            if path.stem == name and all(map(os.path.isfile, (path, path.with_suffix(".json")))):
                return path
        raise NotFoundError(f"There is no report {name!r}. It may have been moved or deleted.")

    def covers(self, limit: int, offset: int = 0) -> list[ReportSummary]:
        """Return the newest first. One whose record is damaged is left out."""
        newest = sorted(self._dated(), reverse=True)[offset : offset + limit]
        covers = (_cover(changed, self._folder / file) for changed, file in newest)
        return list(filter(None, covers))

    def title(self, name: str) -> str:
        """Return the report's title, or its name if it is gone or damaged."""
        path = self._folder / f"{name}.json"
        with suppress(OSError):
            if cover := _cover(path.stat().st_mtime_ns, path):
                return cover.title
        return name

    def _dated(self) -> Iterator[tuple[int, str]]:
        """Yield when each record changed, and its file's name."""
        try:
            entries = {entry.name: entry for entry in os.scandir(self._folder)}
        except FileNotFoundError:
            return
        for file, entry in entries.items():
            if file.endswith(".json") and f"{file.removesuffix('.json')}.md" in entries:
                with suppress(FileNotFoundError):  # It was deleted just now, or is a broken link.
                    yield entry.stat().st_mtime_ns, file


@lru_cache(maxsize=1000)
def _cover(changed: int, path: Path) -> ReportSummary | None:
    try:
        report = publishable(load_record(path))
    except UsageError:
        return None
    cited = {name for sentence in report.sentences for name in sentence.evidence}
    opening = sentences_of(list(paragraphs_of(report.summary or report.body)))
    return ReportSummary(
        name=path.stem,
        title=report.title or report.topic,
        created=report.created,
        gist=" ".join(each.marked for each in opening)[:_GIST_CHARACTERS],
        sources=len({item.passage.source.id for item in report.evidence if item.id in cited}),
        counts=tally(report),
    )
