"""The end of a run: the report goes to its files, and the notes and evidence to the library."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from filelock import BaseFileLock

from quoth.document.markdown import as_text
from quoth.document.report import Report
from quoth.errors import QuothError
from quoth.events import Notice
from quoth.handoffs import NoteDraft, Result
from quoth.library import Library
from quoth.publish import FORMATS, STYLED, export, publish
from quoth.publish.seal import is_replaceable
from quoth.publish.versions import Version
from quoth.records import digest
from quoth.team.context import RunContext
from quoth.text.markup import one_line

_held = ContextVar[Path | None]("the report that this task may write", default=None)
_POLL_SECONDS = 0.1


def report_lock(library: Library, path: Path) -> BaseFileLock:
    """Whoever changes a report's files holds this."""
    return library.archive.lock(f"report-{digest(str(path.resolve()).casefold())}")


@asynccontextmanager
async def sole_writer(context: RunContext, path: Path) -> AsyncIterator[None]:
    """Wait until no other run, in any process, is changing the report.

    A run that starts from the report's present version must hold this from before it reads it.
    """
    path = await asyncio.to_thread(path.resolve)
    if _held.get() == path:
        yield
        return
    lock = report_lock(context.library, path)
    if not _is_taken(lock):
        context.emit(Notice(text="Waiting for another run that is changing this report."))
        with context.budget.paused():
            while not _is_taken(lock):  # noqa: ASYNC110  Another process can set no event of ours.
                await asyncio.sleep(_POLL_SECONDS)
    token = _held.set(path)
    try:
        yield
    finally:
        _held.reset(token)
        lock.release()


async def deliver(
    context: RunContext,
    report: Report,
    path: Path,
    formats: Sequence[str],
    drafts: Sequence[NoteDraft],
) -> Result:
    """Each step can be done twice with the same result, so a kill anywhere here is harmless."""
    async with sole_writer(context, path):
        await asyncio.to_thread(context.library.runs.save_report, report, path.stem)
        version = await _to_the_end(asyncio.to_thread(publish, report, path))
        for draft in drafts:
            await context.hand("note-taker", "coordinator", "notes", draft, draft.title)
        notes = await asyncio.to_thread(_file, context.library, report, path.stem, drafts)
        await _export(context, path, formats)
    sources = {item.passage.source.id for item in report.evidence}
    reused = await asyncio.to_thread(context.library.snapshots.count_known, sources, report.created)
    is_fresh = isinstance(context.run.input, dict) and context.run.input.get("fresh")
    return Result(
        run=report.run,
        status="complete",
        report=path,
        notes=notes,
        message=_told(version, path, may_quote=not context.run.result.forgotten),
        answer=as_text(report.summary),
        searched=report.searched,
        reused_sources=0 if is_fresh else reused,
    )


def _is_taken(lock: BaseFileLock) -> bool:
    with suppress(TimeoutError):
        lock.acquire(blocking=False)
    return lock.is_locked


async def _to_the_end(writing: Awaitable[Version]) -> Version:
    """A thread cannot be cancelled, and the lock must be held for as long as it writes."""
    task = asyncio.ensure_future(writing)
    try:
        return await asyncio.shield(task)
    finally:
        await asyncio.wait([task])


def _told(version: Version, path: Path, *, may_quote: bool) -> str:
    """An edit that collided may hold words that the user has since forgotten."""
    lines = ["Your edits are merged into the new version."] if version.is_edited else []
    if version.collisions and not may_quote:
        lines.append("What some of them rest on has changed. Please check them.")
    elif version.collisions:
        lines.append("What these edits of yours rest on has changed. Please settle them:")
        lines += (f"  {one_line(text)}" for text in version.collisions)
    if version.earlier:
        # The message is stored, so it names no folder that the workspace may leave.
        where = version.earlier.relative_to(path.parent)
        lines.append(f"The earlier version is {where}, in the report's folder.")
    return "\n".join(lines)


def _file(
    library: Library, report: Report, name: str, drafts: Sequence[NoteDraft]
) -> tuple[Path, ...]:
    evidence = {item.id: item for item in report.evidence}
    library.memory.remember(item.passage for item in report.evidence)
    for draft in drafts:
        library.notes.file(draft, evidence, run=report.run, report=name, language=report.language)
    library.notes.heed(item.passage.source.url for item in report.evidence)
    return tuple(map(library.notes.path, library.notes.filed_by(report.run)))


async def _export(context: RunContext, path: Path, formats: Sequence[str]) -> None:
    """The report is safe by now, so a missing font costs one file and not the run."""
    style = context.run.input.get("style") if isinstance(context.run.input, dict) else None
    for name in formats:
        try:
            own = str(style) if style and name in STYLED else None
            await asyncio.to_thread(export, path, name, style=own)
        except QuothError as error:
            context.emit(Notice(text=f"No {name} was written. {error}"))
    for file in (path.with_suffix(FORMATS[name].suffix) for name in ("html", *formats)):
        if not await asyncio.to_thread(is_replaceable, file):
            left = f"{file} is yours or has your edits, so it was left as it is."
            context.emit(Notice(text=f"{left} The new one is numbered, beside it."))
