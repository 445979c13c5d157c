"""`table`: one checked cell for each row and column, published as a report."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from quoth.commands.table.layout import FilledRow, as_table, changed_cells
from quoth.commands.table.rows import PlannedRow, plan_rows
from quoth.commands.table_options import caught_up
from quoth.concurrency import all_of
from quoth.document.grid import grid_of
from quoth.document.report import Change, Report
from quoth.events import Progress
from quoth.files import slug
from quoth.handoffs import Assignment, Cell, Findings, Question, Result, TableBrief
from quoth.labels import labels
from quoth.publish.record import record_beside
from quoth.publish.versions import formats_beside
from quoth.records import digest, now
from quoth.records.documents import Skipped
from quoth.retrieval.ledger import Ledger
from quoth.team.cells import Filler, Row, pages_behind
from quoth.team.context import RunContext
from quoth.team.delivery import deliver, sole_writer
from quoth.team.fieldwork import unread_sources
from quoth.team.guidance import Guidance, load_guidance
from quoth.team.notices import alerted, notices_in
from quoth.team.roll_call import call_roll
from quoth.team.web import Web
from quoth.text.counts import counted
from quoth.text.language import language_of

_ROWS_WAITING = 8
_ROWS_COMPUTING = 2
"""With no server to wait for, more rows at once would only hold more documents in memory."""
_NOTHING_FOUND = "No cell could be filled, so there is no report. Try the sources' own words."
_PUT_RIGHT = "Put that right or leave it out, and make the table again. No cell is filled twice."


async def make_table(context: RunContext) -> Result:
    brief = TableBrief.model_validate(context.run.input)
    name = await asyncio.to_thread(context.library.runs.claimed_name, context.run.id)
    if not (brief.path or name):
        return await _make(context, brief, None)
    path = await asyncio.to_thread(_path, context, brief)
    async with sole_writer(context, path):
        return await _make(context, brief, await asyncio.to_thread(record_beside, path))


async def _make(context: RunContext, brief: TableBrief, old: Report | None) -> Result:
    """Another run may have added to the table while this one waited, or lay unfinished."""
    brief, guidance = caught_up(brief, old) if old else brief, await load_guidance(context)
    theirs = old.checked if old and old.run != context.run.id else None
    began = max(context.run.created, theirs or context.run.created)
    view = guidance.web_view(context.reuse_after(fresh=brief.fresh), brief.since)
    again = bool(brief.path or theirs)
    async with context.open_web(view.model_copy(update={"again": again})) as web:
        await call_roll(context)
        return await _Tabling(context, brief, guidance, web, began).make()


def _path(context: RunContext, brief: TableBrief) -> Path:
    library = context.library
    if brief.path:
        return library.workspace.root / brief.path
    name = library.runs.claim_name(context.run.id, slug(brief.topic))
    return library.workspace.reports / f"{name}.md"


class _Tabling:
    def __init__(
        self, context: RunContext, brief: TableBrief, guidance: Guidance, web: Web, began: datetime
    ):
        self._began = began
        self._context = context
        self._library = context.library
        self._brief = brief
        self._guidance = guidance
        self._web = web
        self._language = brief.language or language_of(" ".join((brief.topic, *brief.columns)))
        self._filler = Filler(self._language, context)
        is_waiting = brief.web or context.has_model("editor")
        self._turns = asyncio.Semaphore(_ROWS_WAITING if is_waiting else _ROWS_COMPUTING)
        self._findings: dict[int, Findings] = {}
        self._done = 0

    async def make(self) -> Result:
        context = self._context
        planned, skipped, unread = await plan_rows(self._brief, context, self._web)
        rows = [FilledRow(row.label, {}) for row in planned]
        async with context.reading_time():
            await all_of(self._fill(at, planned[at], rows) for at in range(len(rows)))
        if unread:
            may_pass = all(each.state == "unavailable" for each in unread)
            context.fall_short(unread_sources(unread, "" if may_pass else _PUT_RIGHT))
        return await self._publish(rows, skipped)

    async def _fill(self, at: int, row: PlannedRow, rows: Sequence[FilledRow]) -> None:
        cells = rows[at].cells
        async with self._turns:
            if not row.is_unread:
                cells |= await asyncio.to_thread(self._finished, row)
                if wanted := [name for name in self._brief.columns if name not in cells]:
                    cells |= await self._new(at, row, wanted)
        self._done += 1
        self._context.emit(Progress(text="Rows filled", done=self._done, total=len(rows)))

    def _finished(self, row: PlannedRow) -> dict[str, Cell]:
        """Return the cells of earlier tables. This run's own are read back from its journal."""
        context, brief = self._context, self._brief
        after = context.reuse_after(fresh=brief.fresh) if brief.web or brief.fresh else None
        stored = (
            (name, self._library.cells.get(self._key(row, name), after, self._began))
            for name in brief.columns
        )
        return {name: cell for name, cell in stored if cell}

    def _key(self, row: PlannedRow, column: str) -> str:
        brief, models = self._brief, map(self._context.model_name, ("editor", "checker"))
        web = (brief.since, self._guidance.preferences.avoid) if brief.web else None
        asked = (brief.topic, bool(brief.rows), row.label, column, self._language, web)
        return digest(*map(str, (*asked, *row.sources, *models)))

    async def _new(self, at: int, row: PlannedRow, columns: Sequence[str]) -> dict[str, Cell]:
        context, brief, name = self._context, self._brief, f"r{at + 1}"
        sources = row.sources
        if brief.web:
            self._findings[at] = found = await self._research(name, row.label, columns)
            if found.search_failure and not (found.passages or sources):
                return {}
            sources += pages_behind(found.passages)
        if context.has_model("editor"):
            await context.once("warm", self._warm)
        snapshots = await asyncio.to_thread(self._library.snapshots.get_all, sources)
        own = Row(name, brief.topic, row.label, snapshots, is_document=not brief.rows)
        cells = dict(zip(columns, await self._filler.fill(own, columns), strict=True))
        # Work that fell short must be done again, and so must a search that brought nothing.
        for column, cell in cells.items() if sources and not context.shortfall else ():
            await asyncio.to_thread(self._library.cells.put, self._key(row, column), cell)
        return cells

    async def _warm(self) -> bool:
        await self._context.warm_ranker()
        await self._context.warm_checker(self._language)
        return True

    async def _research(self, name: str, label: str, columns: Sequence[str]) -> Findings:
        """Only the user's own words go to the web, and a cluster's workers get no more."""
        brief, context = self._brief, self._context
        question = Question(
            heading=label,
            question=f"{label}: {', '.join(columns)}",
            queries=tuple(f"{label} {column}" for column in columns),
        )
        assignment = Assignment(
            id=name,
            topic=f"{label} ({brief.topic})",
            question=question,
            scope="web",
            depth="quick",
            language=self._language,
            since=brief.since,
            guidance=self._guidance.for_research,
        )
        await context.once("warm", self._warm)
        await context.hand("editor", "researcher", name, assignment, question.question)
        found = await self._web.research(assignment, context)
        summary = counted(len(found.passages), "passage")
        await context.hand("researcher", "editor", name, found, summary)
        return found

    async def _publish(self, rows: Sequence[FilledRow], skipped: Sequence[Skipped]) -> Result:
        context = self._context
        report = self._report(rows, skipped)
        told: dict[str, object] = {"table": grid_of(report), "evidence": report.evidence}
        if not report.evidence:
            message = "" if context.shortfall else _NOTHING_FOUND
            result = Result(run=report.run, status="no_evidence", message=message)
            return result.model_copy(update=told | {"searched": report.searched})
        alerts = await notices_in(context, report.evidence)
        path = await asyncio.to_thread(_path, context, self._brief)
        formats = dict.fromkeys(("xlsx", *self._brief.formats, *formats_beside(path)))
        async with sole_writer(context, path):
            old = await asyncio.to_thread(record_beside, path)
            earlier = old.rewritten_by(report.run).earlier_runs if old else ()
            report = report.model_copy(update={"alerts": alerts, "earlier_runs": earlier})
            if old and self._brief.path:
                told["changes"] = await self._changes(old, report)
            result = await deliver(context, report, path, tuple(formats), ())
        return alerted(result.model_copy(update=told), alerts)

    async def _changes(self, old: Report, new: Report) -> tuple[Change, ...]:
        """They are stored, because a resumed run may find that the old table is its own."""
        cells = digest(*(each.text for each in new.sentences))
        return await self._context.step(
            *("editor", "", "compare_cells", cells, tuple[Change, ...]),
            lambda: asyncio.sleep(0, changed_cells(old, new)),
        )

    def _report(self, rows: Sequence[FilledRow], skipped: Sequence[Skipped]) -> Report:
        context, brief, ledger = self._context, self._brief, Ledger()
        table = as_table(brief.columns, rows, ledger, labels(self._language))
        cells = [row.cells[name] for row in rows for name in brief.columns if name in row.cells]
        findings = [self._findings[at] for at in sorted(self._findings)]
        skipped = (*skipped, *(each for found in findings for each in found.skipped))
        return Report(
            run=context.run.id,
            topic=brief.topic,
            title=brief.topic,
            language=self._language,
            created=context.run.created,
            checked=now(),
            model=next(filter(None, (cell.model for cell in cells)), None),
            partial=context.shortfall.message if context.shortfall else None,
            summary=(table,),
            sections=(),
            columns=brief.columns,
            rows=brief.rows,
            searched=tuple(dict.fromkeys(it for found in findings for it in found.searched)),
            web_queries=brief.rows if brief.web else (),
            named=brief.sources,
            since=brief.since,
            evidence=tuple(ledger),
            removed=tuple(cell.removed for cell in cells if cell.removed),
            skipped=tuple({each.url: each for each in skipped}.values()),
            usage=context.budget.usage,
        )
