"""Looking through the stored sources, and keeping the reports in order."""

import asyncio
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from quoth.assistant.runs import RunMethods
from quoth.commands.options import read_date
from quoth.errors import UsageError
from quoth.records.documents import Source
from quoth.records.reports import Order, Renamed, ReportQuery, ReportSummary
from quoth.records.sources import SourcePart

if TYPE_CHECKING:
    from quoth.commands.reports.folder import ReportFolder


class BrowsingMethods(RunMethods):
    async def reports(
        self,
        query: str = "",
        limit: int = 50,
        offset: int = 0,
        *,
        sort: Order = "best",
        since: date | str | None = None,
        citing: str = "",
        deleted: bool = False,
        fresh: bool = True,
    ) -> list[ReportSummary]:
        """Return the reports that have the query's words: the best first, or else the newest.

        `citing` is a site or a file's name. With `fresh=False`, a file that was edited in place
        since the last call may be missed.
        """
        if sort not in get_args(Order):
            raise UsageError(f"Cannot sort by {sort!r}. Choose from {', '.join(get_args(Order))}.")
        folder, day = self._folders[deleted], read_date(since) if since else None

        def find() -> list[ReportSummary]:
            folder.sync(thorough=fresh)
            return folder.find(ReportQuery(query, sort, day, citing), limit, offset)

        return await asyncio.to_thread(find)

    async def rename_report(self, report: str | Path, title: str) -> Renamed:
        """Give a report another title. Its files keep their names."""
        from quoth.commands.reports.changing import rename

        return await asyncio.to_thread(rename, self.library, report, title)

    async def delete_report(self, report: str | Path) -> ReportSummary:
        """Move a report to `reports/deleted/`. Its notes and sources stay, and its watch waits."""
        from quoth.commands.reports.changing import move

        return await asyncio.to_thread(move, self.library, report, back=False)

    async def restore_report(self, report: str | Path) -> ReportSummary:
        from quoth.commands.reports.changing import move

        return await asyncio.to_thread(move, self.library, report, back=True)

    async def erase_report(self, report: str | Path) -> ReportSummary:
        """Remove a deleted report for good, with its earlier versions and its watch."""
        from quoth.commands.reports.changing import erase

        return await asyncio.to_thread(erase, self.library, report)

    async def sources(
        self, words: str = "", limit: int = 50, offset: int = 0, *, everything: bool = False
    ) -> list[Source]:
        """Return the user's files and the pages that they added, or `everything` that was read.

        `words` must all be in the title or the address.
        """
        listing = self.library.sources.list
        return await asyncio.to_thread(listing, words, limit, offset, everything=everything)

    async def read_source(
        self, name: str, start: int | None = None, *, quote: str = ""
    ) -> SourcePart:
        """Return a part of a source's stored text: from `start`, or else where `quote` stands.

        `name` is a source's id, a hit's id, a URL or a path.
        """
        return await asyncio.to_thread(self.library.sources.read, name, start, quote)

    async def unread(self, files: Iterable[Path]) -> list[Path]:
        """Return those of the files that the archive has no text of."""
        stored = self.library.snapshots.latest_id
        return await asyncio.to_thread(lambda: [it for it in files if not stored(it.as_uri())])

    @cached_property
    def _folders(self) -> dict[bool, "ReportFolder"]:
        from quoth.commands.reports.folder import ReportFolder

        return {each: ReportFolder(self.library, deleted=each) for each in (False, True)}
