"""Changing a report that exists: by instruction, by hand, or back to an earlier version."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from quoth.assistant.runs import RunMethods
from quoth.commands.options import Spending, clean_instruction, limits_of, locate
from quoth.document.report import Change
from quoth.errors import QuothError, UsageError
from quoth.events import Emit, ignore
from quoth.handoffs import Instruction, Result, Run

if TYPE_CHECKING:
    from quoth.commands.verify.outcome import Verification
    from quoth.commands.versions import ReportVersion

Sources = str | Path | Iterable[str | Path]


class RevisionMethods(RunMethods):
    async def revise(
        self,
        report: str | Path,
        instruction: str,
        *,
        sources: Sources = (),
        web: bool = False,
        on_event: Emit = ignore,
        **spending: Unpack[Spending],
    ) -> Result:
        """Change a report as told, and no more. The result's `changes` are the difference.

        Any further research reads `sources`, or else what the report's own did. A report that
        drew on private text searches the web only with `web`.
        """
        run = await self.submit_revision(report, instruction, sources=sources, web=web, **spending)
        return await self.resume(run.id, on_event=on_event)

    async def submit_revision(
        self,
        report: str | Path,
        instruction: str,
        *,
        sources: Sources = (),
        web: bool = False,
        **spending: Unpack[Spending],
    ) -> Run:
        text, named = clean_instruction(instruction), await asyncio.to_thread(locate, sources)
        path, record = await self._to_rewrite(report)
        if record.columns:
            raise UsageError(
                "That report is a table, whose cells are filled one by one. "
                "Edit it by hand, or give it more columns with `quoth table`."
            )
        limits = dict(limits_of({}, **spending))
        request = Instruction(path=path, text=text, sources=named, web=web, **limits)
        return await self._queue("revise", f"“{text}” — {record.title}", request)

    async def edit_report(
        self, report: str | Path, old: str, new: str, *, at: int | None = None
    ) -> "Verification":
        """Put `new` in the place of `old` in the Markdown, and check the sentences that differ.

        `at` is where `old` begins, in characters, if it stands there more than once.
        """
        from quoth.commands.verify import verify
        from quoth.commands.versions import edit, export_again

        path = await self._report_at(report)
        await asyncio.to_thread(edit, self.library, path, old, new, at)
        check = partial(
            verify, path, self.library, self._web(ignore), ignore, live=False, only_edits=True
        )
        try:
            if self.settings.chat.endpoint("checker"):
                with suppress(QuothError):  # The check on this machine then stands in.
                    async with self._runner.team(ignore) as team:
                        return await check(judge=team)
            return await check()
        except QuothError as error:
            raise QuothError(f"Your edit is saved, but could not be checked. {error}") from error
        finally:
            await asyncio.to_thread(export_again, path)

    async def versions(self, report: str | Path) -> "list[ReportVersion]":
        """Return the report's versions, oldest first. The last is the present one."""
        from quoth.commands.versions import versions

        return await asyncio.to_thread(versions, self.library, await self._report_at(report))

    async def compare_versions(
        self, report: str | Path, old: int, new: int | None = None
    ) -> tuple[Change, ...]:
        """Return how version `new`, by default the present one, differs from version `old`."""
        from quoth.commands.versions import compare

        return await asyncio.to_thread(compare, await self.versions(report), old, new)

    async def restore_version(self, report: str | Path, number: int) -> "ReportVersion":
        """Make an earlier version the newest. The one that it replaces is kept too."""
        from quoth.commands.versions import restore

        await asyncio.to_thread(restore, self.library, await self._report_at(report), number)
        return (await self.versions(report))[-1]
