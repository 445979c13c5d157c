"""The end of a run: the report goes to its files, and the notes and evidence to the library."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from quoth.document.markdown import as_text
from quoth.document.report import Report
from quoth.errors import QuothError
from quoth.events import Notice
from quoth.handoffs import NoteDraft, Result
from quoth.library import Library
from quoth.publish import export, publish
from quoth.team.context import RunContext


async def deliver(
    context: RunContext,
    report: Report,
    path: Path,
    formats: Sequence[str],
    drafts: Sequence[NoteDraft],
) -> Result:
    """Each step can be done twice with the same result, so a kill anywhere here is harmless."""
    await asyncio.to_thread(context.library.runs.save_report, report, path.stem)
    await asyncio.to_thread(publish, report, path)
    for draft in drafts:
        await context.hand("note-taker", "coordinator", "notes", draft, draft.title)
    notes = await asyncio.to_thread(_file, context.library, report, path.stem, drafts)
    await _export(context, path, formats)
    sources = {item.passage.source.id: item.passage.source for item in report.evidence}
    return Result(
        run=report.run,
        status="complete",
        report=path,
        notes=notes,
        answer=as_text(report.summary),
        searched=report.searched,
        reused_sources=sum(
            not source.private and source.retrieved < report.created for source in sources.values()
        ),
    )


def _file(
    library: Library, report: Report, name: str, drafts: Sequence[NoteDraft]
) -> tuple[Path, ...]:
    evidence = {item.id: item for item in report.evidence}
    library.memory.remember(item.passage for item in report.evidence)
    for draft in drafts:
        library.notes.file(draft, evidence, run=report.run, report=name, language=report.language)
    return tuple(map(library.notes.path, library.notes.filed_by(report.run)))


async def _export(context: RunContext, path: Path, formats: Sequence[str]) -> None:
    """The report is safe by now, so a missing font costs one file and not the run."""
    for name in formats:
        try:
            await asyncio.to_thread(export, path, name)
        except QuothError as error:
            context.emit(Notice(text=f"No {name} was written. {error}"))
