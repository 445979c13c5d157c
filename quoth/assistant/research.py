"""Researching topics, and checking, updating and exporting the reports."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from quoth.assistant.runs import RunMethods
from quoth.commands.options import (
    ResearchOptions,
    Spending,
    limits_of,
    make_brief,
)
from quoth.commands.table_options import next_version
from quoth.events import Emit, ignore
from quoth.handoffs import Refresh, Result, Run
from quoth.team.user import NOBODY, User

if TYPE_CHECKING:
    from quoth.checking import Finding
    from quoth.commands.batch import Summary
    from quoth.commands.verify.outcome import Verification


class ResearchMethods(RunMethods):
    async def research(
        self,
        topic: str,
        *,
        on_event: Emit = ignore,
        user: User = NOBODY,
        **options: Unpack[ResearchOptions],
    ) -> Result:
        """Write a checked report on `topic`, and notes."""
        run = await self.submit(topic, **options)
        return await self.resume(run.id, on_event=on_event, user=user)

    async def submit(self, topic: str, **options: Unpack[ResearchOptions]) -> Run:
        """Queue research without starting it. `resume` carries it out."""
        brief = await asyncio.to_thread(make_brief, topic, **options)
        return await self._queue("research", brief.topic, brief)

    async def batch(
        self,
        topics: str | Path | Iterable[str],
        *,
        jobs: int = 4,
        again: bool = False,
        dry_run: bool = False,
        on_event: Emit = ignore,
        **options: Unpack[ResearchOptions],
    ) -> "Summary":
        """Research the topics in a file or list, `jobs` at a time, but for those already done."""
        from quoth.commands.batch import Batch
        from quoth.commands.batch_topics import read_batch

        name, briefs = await asyncio.to_thread(read_batch, topics, **options)
        batch = Batch(name, briefs, self.library)
        if dry_run:
            return await batch.standing()
        limits = briefs[0].model_dump(include=set(Spending.__annotations__))
        return await batch.carry_out(
            lambda run, emit: self.resume(run.id, on_event=emit, **limits), jobs, again, on_event
        )

    async def worker(self, concurrency: int = 8, *, on_event: Emit = ignore) -> None:
        """Do research for a cluster's coordinators, until cancelled."""
        from quoth.cluster import serve

        await serve(self.settings, concurrency, on_event)

    async def verify(
        self,
        report: str | Path,
        *,
        live: bool = False,
        judge: bool = False,
        on_event: Emit = ignore,
    ) -> "Verification":
        """Check a Markdown report, ours or another tool's.

        `live` fetches its sources again, and `judge` has the chat model read every sentence.
        """
        from quoth.commands.verify import verify

        self.workspace.refuse_foreign(Path(report))
        async with self._runner.team(on_event) if judge else nullcontext() as team:
            web = self._web(on_event)
            return await verify(Path(report), self.library, web, on_event, live=live, judge=team)

    async def check(self, claim: str, passages: Sequence[str], *, judge: bool = False) -> "Finding":
        """Like `quoth.check`. With `judge`, the chat model decides what the claim means."""
        from quoth.checking import check
        from quoth.commands.check import judge_claim

        if not judge:
            return await asyncio.to_thread(check, claim, passages)
        async with self._runner.team(ignore) as team:
            return await judge_claim(claim, passages, team)

    async def update(
        self, report: str | Path, *, on_event: Emit = ignore, **spending: Unpack[Spending]
    ) -> Result:
        """Read a report's sources again, look for new ones, and rewrite what that affects."""
        run = await self.submit_update(report, **spending)
        return await self.resume(run.id, on_event=on_event)

    async def submit_update(self, report: str | Path, **spending: Unpack[Spending]) -> Run:
        path, record = await self._to_rewrite(report)
        if (
            record.columns
        ):  # A table is made again, and only cells that may have changed are filled.
            brief = next_version(record, path, (), fresh=bool(record.web_queries), **spending)
            return await self._queue("table", record.topic, brief)
        refresh = Refresh(path=path, **dict(limits_of({}, **spending)))
        return await self._queue("update", record.topic, refresh)

    async def export(
        self,
        report: str | Path,
        format: str,
        output: Path | None = None,
        *,
        style: str | None = None,
    ) -> Path:
        """Convert a Markdown report to `html`, `pdf`, `docx`, `bibtex`, `ris` or `csl-json`.

        The first three can cite in a CSL `style`.
        """
        from quoth.publish import export

        return await asyncio.to_thread(export, Path(report), format, output, style)
