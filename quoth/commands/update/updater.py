"""An update from start to end."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from quoth.commands.update.revising import Rewrite
from quoth.commands.update.stale_notes import corrections, mark_withdrawn
from quoth.commands.update.survey import Survey, survey
from quoth.document.blocks import sentences_of
from quoth.document.report import Change, Report, Section
from quoth.handoffs import Brief, Plan, Question, Refresh, Result
from quoth.labels import labels
from quoth.publish.versions import current_version, formats_beside, keep_version
from quoth.records import now
from quoth.records.documents import Passage
from quoth.retrieval.ledger import Ledger
from quoth.team.context import RunContext
from quoth.team.delivery import deliver
from quoth.team.editor import Editor, Manuscript
from quoth.team.editor.material import Material
from quoth.team.editor.tools import Help
from quoth.team.guidance import Guidance, load_guidance


async def update(context: RunContext) -> Result:
    path = context.library.workspace.root / Refresh.model_validate(context.run.input).path
    old = await context.step(
        "coordinator",
        "",
        "open",
        path.name,
        Report,
        lambda: asyncio.to_thread(_open, context, path),
    )
    guidance = await load_guidance(context)
    found = await context.step(
        "researcher", "", "read_again", None, Survey, lambda: survey(context, old, guidance)
    )
    new = await _revised(context, old, found)
    if found.news:
        new = _with_section(new, await _write_news(context, old, found.news, guidance))
    if not new.changes:
        return await asyncio.to_thread(_unchanged, context, path, old, found)

    kept = await asyncio.to_thread(keep_version, path, old, context.run.id)
    drafts = await asyncio.to_thread(list, corrections(context.library.notes, old, new))
    await asyncio.to_thread(mark_withdrawn, context.library, old, new)
    spent = {
        "partial": context.shortfall and context.shortfall.message,
        "usage": old.usage + context.budget.usage,
    }
    result = await deliver(
        context, new.model_copy(update=spent), path, formats_beside(path), drafts
    )
    # The message is stored, so it names no folder that the workspace may leave.
    where = f"{kept.relative_to(path.parent)}, in the report's folder"
    message = f"{result.message} The earlier version, with any edits of yours, is {where}.".strip()
    return result.model_copy(update={"changes": new.changes, "message": message})


def _open(context: RunContext, path: Path) -> Report:
    """The archive knows of later updates that changed nothing, and so left the files alone."""
    report, stored = current_version(path), context.library.runs.report(path.stem)
    return stored if stored and stored.run == report.run else report


async def _revised(context: RunContext, old: Report, found: Survey) -> Report:
    revision = Rewrite(old, found.evidence, context)
    changes = await revision.rewrite()
    sections = (Section(heading=s.heading, parts=revision.revised(s.parts)) for s in old.sections)
    return old.model_copy(
        update={
            "run": context.run.id,
            "created": context.run.created,
            "checked": now(),
            "summary": revision.revised(old.summary),
            "sections": tuple(section for section in sections if section.parts),
            "evidence": found.evidence,
            "removed": (*old.removed, *revision.removed),
            "skipped": found.skipped,
            "changes": tuple(changes),
        }
    )


async def _write_news(
    context: RunContext, old: Report, news: Sequence[Passage], guidance: Guidance
) -> Manuscript:
    today = context.run.created.date()
    heading = labels(old.language).added.capitalize()
    question = Question(heading=heading, question=old.topic, queries=())
    plan = Plan(title=old.title, language=old.language, questions=(question,))
    first = max((int(item.id[1:]) for item in old.evidence), default=0) + 1
    share = list(map(Ledger(first=first).add, news))
    brief = Brief(topic=old.topic, depth="quick")
    material = Material(brief, plan, [share], today, await context.embedder(), guidance)
    help = Help(context.library.snapshots, calculates=False)
    return await Editor(material, help, context).add_section()


def _with_section(report: Report, news: Manuscript) -> Report:
    parts = (part for section in news.sections for part in section.parts)
    added = (Change(kind="added", after=each) for each in sentences_of(parts) if each.evidence)
    dated = (
        Section(heading=f"{each.heading} ({report.created:%Y-%m-%d})", parts=each.parts)
        for each in news.sections
    )
    return report.model_copy(
        update={
            "model": report.model or news.model,
            "sections": (*report.sections, *dated),
            "evidence": (*report.evidence, *news.evidence),
            "removed": (*report.removed, *news.removed),
            "changes": (*report.changes, *added),
        }
    )


def _unchanged(context: RunContext, path: Path, old: Report, found: Survey) -> Result:
    context.library.runs.save_report(old.model_copy(update={"checked": now()}), path.stem)
    cited = {item.passage.source.url for item in old.evidence}
    worth_saying = (each for each in found.skipped if each.url in cited or each not in old.skipped)
    unread = "".join(f"\nCould not read {each.url}: {each.reason}" for each in worth_saying)
    message = f"Nothing has changed.{unread}"
    return Result(run=context.run.id, status="complete", report=path, message=message)
