"""The tools. A client's model reads their docstrings and the descriptions of their parameters."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from quoth.assistant import Assistant
from quoth.commands.cite.outcome import Citations
from quoth.commands.options import STYLE_NAME
from quoth.commands.verify.outcome import Verification
from quoth.commands.versions import ReportVersion
from quoth.confinement import confine
from quoth.document.report import Change
from quoth.errors import NotFoundError, QuothError, UsageError
from quoth.handoffs import Depth, Result, Run
from quoth.mcp_server.progress import with_progress
from quoth.mcp_server.results import AskResult, Exported, Projects, Researched, Revised, Turn
from quoth.publish import FORMATS
from quoth.records.notes import Hit, Note
from quoth.records.reports import Order, Renamed, ReportSummary
from quoth.records.sources import SourceText

_RECENT_RUNS = 100
_RESUMED = ("research", "revise", "table")
_Path = Annotated[str, Field(description="A report's path")]
_Report = Annotated[str, Field(description="Its `name`, from `list_reports`")]
_Style = Annotated[str, Field(pattern=STYLE_NAME, description="A CSL style, such as apa")]
_Since = Annotated[str | None, Field(description="A year, month or day, such as 2025-06")]


@dataclass(frozen=True)
class Tools:
    assistant: Assistant
    allow: tuple[Path, ...]

    async def research(
        self,
        context: Context,
        topic: str,
        sources: Annotated[
            tuple[str, ...], Field(description="URLs, files or folders to read, not the web")
        ] = (),
        web: Annotated[bool, Field(description="Search the web as well as `sources`")] = False,
        my_files: Annotated[
            bool, Field(description="Also use the user's private archive. Only if they ask for it")
        ] = False,
        depth: Depth = "standard",
        language: Annotated[str | None, Field(description="Default: the topic's")] = None,
        since: _Since = None,
        fresh: Annotated[bool, Field(description="Use nothing from past research")] = False,
    ) -> Researched:
        """Research a topic. Returns a cited report, each sentence checked against its source.

        It can take minutes. If the call is cut off, call `resume` instead of starting again.
        """
        named = [self._source(name) for name in map(str.strip, sources) if name]
        run = await self.assistant.submit(
            topic,
            sources=named,
            web=web,
            my_files=my_files,
            depth=depth,
            language=language,
            since=since,
            fresh=fresh,
        )
        return await self.resume(context, run.id)

    async def table(
        self,
        context: Context,
        subject: str,
        columns: Annotated[tuple[str, ...], Field(description="What to ask of each row")],
        rows: Annotated[
            tuple[str, ...], Field(description="Things to look up. Default: each of `sources`")
        ] = (),
        sources: Annotated[
            tuple[str, ...], Field(description="URLs, files or folders to read, not the web")
        ] = (),
    ) -> Researched:
        """Ask the same questions of many documents or things. Each cell is cited and checked.

        To add a column, call again with all of them: no cell is filled twice.
        """
        named = [self._source(name) for name in map(str.strip, sources) if name]
        run = await self.assistant.submit_table(subject, columns, rows=rows, sources=named)
        return await self.resume(context, run.id)

    async def resume(
        self,
        context: Context,
        run: Annotated[str | None, Field(description="Default: the latest unfinished")] = None,
    ) -> Researched:
        """Finish research or a revision that was cut off. Nothing finished is done again."""
        found = await (self.assistant.run(run) if run else self._unfinished())
        if found.kind not in _RESUMED:
            raise UsageError(f"Run {found.id} is not research. `quoth resume` can finish it.")
        result = await with_progress(
            context, lambda emit: self.assistant.resume(found.id, on_event=emit)
        )
        return await asyncio.to_thread(Researched.of, _unless_failed(result))

    async def recall(
        self, query: str, limit: int = 10, tag: str | None = None, since: _Since = None
    ) -> list[Hit]:
        """Find notes and source passages from past research, best first. No web, no chat model.

        Each `date` is when the text was read: it may have changed since.
        """
        return await self.assistant.recall(query, limit, tag, since)

    async def ask(
        self,
        context: Context,
        question: str,
        after: Annotated[str | None, Field(description="The `run` that this follows up")] = None,
        about: Annotated[
            str | None, Field(description="A report's path, to carry on its conversation")
        ] = None,
        source: Annotated[
            tuple[str, ...] | None, Field(description="Only sources with these in their address")
        ] = None,
    ) -> AskResult:
        """Answer briefly from past research alone, with the evidence for each sentence.

        The status `no_evidence` means that the archive does not know, and `research` may.
        `from_notes` are the user's own words: pass them on as theirs, never as a source's.
        Each quote's `retrieved` is when it was read: it may have changed since.
        """
        path = self._confined(about) if about else None
        run = await self.assistant.submit_ask(question, after=after, about=path, source=source)
        result = await with_progress(
            context, lambda emit: self.assistant.resume(run.id, on_event=emit)
        )
        return AskResult.of(_unless_failed(result))

    async def conversation(self, report: _Path) -> list[Turn]:
        """List the questions that were asked about a report, with their answers, oldest first."""
        runs = await self.assistant.conversation(self._confined(report))
        return [Turn(question=run.topic, answer=AskResult.of(run.result)) for run in runs]

    async def revise(
        self,
        context: Context,
        report: _Path,
        instruction: Annotated[str, Field(description='Such as "shorter" or "drop source 3"')],
        sources: Annotated[tuple[str, ...], Field(description="URLs, files or folders")] = (),
        web: Annotated[
            bool, Field(description="Search the web for a private report. Only if the user asks")
        ] = False,
    ) -> Revised:
        """Change a report as told, keeping the user's edits and the earlier version.

        The status `no_evidence` means that nothing was changed, and `message` says why.
        """
        named = [self._source(name) for name in map(str.strip, sources) if name]
        path = self._confined(report)
        result = await with_progress(
            context,
            lambda emit: self.assistant.revise(
                path, instruction, sources=named, web=web, on_event=emit
            ),
        )
        return await asyncio.to_thread(Revised.of, _unless_failed(result))

    async def versions(self, report: _Path) -> list[ReportVersion]:
        """List a report's versions, oldest first. The last is the present one."""
        return await self.assistant.versions(self._confined(report))

    async def compare_versions(
        self,
        report: _Path,
        old: int,
        new: Annotated[int | None, Field(description="Default: the present version")] = None,
    ) -> list[Change]:
        """List the sentences that differ between two versions of a report."""
        return list(await self.assistant.compare_versions(self._confined(report), old, new))

    async def restore_version(self, report: _Path, number: int) -> ReportVersion:
        """Make an earlier version of a report the newest. The one that it replaces is kept."""
        return await self.assistant.restore_version(self._confined(report), number)

    async def read_note(self, name: str) -> Note:
        """Read a note, given its id, title or file name."""
        return await self.assistant.note(name)

    async def save_note(
        self,
        title: str,
        text: Annotated[str, Field(description="The whole note, in Markdown")],
        id: Annotated[str | None, Field(description="The note to replace")] = None,
        revision: Annotated[int | None, Field(description="With `id`: the one read")] = None,
    ) -> Note:
        """Create a note, or replace one that you have read. Earlier text stays in its history."""
        if (id is None) != (revision is None):
            raise UsageError("To replace a note, give the `id` and `revision` from `read_note`.")
        return await self.assistant.save_note(title, text, id, revision)

    async def verify(
        self,
        context: Context,
        report: Annotated[str, Field(description="A Markdown file's path")],
        live: Annotated[bool, Field(description="Fetch its sources again")] = False,
        judge: Annotated[bool, Field(description="Have Quoth's chat model judge")] = False,
    ) -> Verification:
        """Check each cited sentence of a report, Quoth's or any other, against its source."""
        path = self._confined(report)
        return await with_progress(
            context, lambda emit: self.assistant.verify(path, live=live, judge=judge, on_event=emit)
        )

    async def projects(self) -> Projects:
        """Say which project these tools work in. They cannot read or change any other.

        For another, the user starts a server with `quoth mcp --project NAME`.
        """
        workspace = self.assistant.workspace
        others = [] if workspace.is_project else await self.assistant.projects()
        return Projects(current=workspace.name, others=[each.name for each in others])

    async def list_reports(
        self,
        query: Annotated[str, Field(description="Words of the title or the text")] = "",
        sort: Order = "best",
        since: _Since = None,
        limit: Annotated[int, Field(ge=1, le=200)] = 20,
        deleted: Annotated[bool, Field(description="List those that the user deleted")] = False,
    ) -> list[ReportSummary]:
        """Find past reports. With no query, the newest come first."""
        return await self.assistant.reports(query, limit, sort=sort, since=since, deleted=deleted)

    async def rename_report(self, report: _Report, title: str) -> Renamed:
        """Give a report another title. Its files keep their names."""
        return await self.assistant.rename_report(report, title)

    async def restore_report(self, report: _Report) -> ReportSummary:
        """Bring back a report that the user deleted."""
        return await self.assistant.restore_report(report)

    async def read_source(
        self,
        name: Annotated[str, Field(description="A source's id or URL, or the id of a hit")],
        quote: Annotated[str, Field(description="Read the part that has these words")] = "",
        start: Annotated[int | None, Field(ge=0, description="The last part's `end`")] = None,
    ) -> SourceText:
        """Read a stored source around a hit or a quote, a part at a time. No web."""
        return SourceText(**dict(await self.assistant.read_source(name, start, quote=quote)))

    async def export(
        self,
        report: _Path,
        format: Annotated[str, Field(description=", ".join(FORMATS))],
        style: _Style = "",
    ) -> Exported:
        """Write a report, or its references, in another format beside it."""
        path = await self.assistant.export(self._confined(report), format, style=style or None)
        return await asyncio.to_thread(Exported.of, path)

    async def cite(
        self,
        context: Context,
        draft: Annotated[str, Field(description="A Markdown or Word file's path")],
        sources: Annotated[
            tuple[str, ...], Field(description="URLs, files or folders. Default: the archive")
        ] = (),
        web: Annotated[
            bool, Field(description="Propose web queries for what is not found")
        ] = False,
        style: _Style = "",
    ) -> Citations:
        """Find a source for each claim of the user's draft, and write a cited copy beside it.

        The draft is private, so no query is sent. Any `proposed` are for `cite_from_web`.
        """
        path, named = self._confined(draft), [self._source(name.strip()) for name in sources]
        return await with_progress(
            context,
            lambda emit: self.assistant.cite(
                path, sources=named, web=web, style=style or None, on_event=emit
            ),
        )

    async def cite_from_web(
        self,
        context: Context,
        run: Annotated[str, Field(description="The `run` that proposed the queries")],
        approved: Annotated[tuple[str, ...], Field(description="Exactly what is to be sent")],
    ) -> Citations:
        """Send queries for a draft's unfound claims to a search engine, and finish citing it.

        They come from private text. First show the user every query, and get their approval.
        """
        return await with_progress(
            context, lambda emit: self.assistant.cite_from_web(run, approved, on_event=emit)
        )

    def _source(self, name: str) -> str | Path:
        return name if name.lower().startswith(("http://", "https://")) else self._confined(name)

    def _confined(self, path: str) -> Path:
        allowed = confine(path, self.assistant.workspace.root, self.allow)
        self.assistant.workspace.refuse_foreign(allowed)
        return allowed

    async def _unfinished(self) -> Run:
        for run in await self.assistant.runs(_RECENT_RUNS):
            standing = await self.assistant.standing(run)
            if run.kind in _RESUMED and standing in ("interrupted", "partial", "failed"):
                return run
        raise NotFoundError("No research is waiting to be finished.")


def _unless_failed(result: Result) -> Result:
    if result.status == "failed":
        raise QuothError(f"Run {result.run} failed. {result.message}")
    return result
