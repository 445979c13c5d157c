"""An update from start to end."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from quoth.commands.update.forgotten import FORGOTTEN, TAKEN_OUT, without_forgotten
from quoth.commands.update.revising import Rewrite
from quoth.commands.update.stale_notes import corrections, mark_withdrawn
from quoth.commands.update.survey import Survey, survey
from quoth.document.alerts import Alert, alarms
from quoth.document.blocks import sentences_of
from quoth.document.report import Change, Report, Section
from quoth.handoffs import Brief, Plan, Question, Refresh, Result
from quoth.labels import labels
from quoth.publish.versions import current_version, formats_beside
from quoth.records import digest, now
from quoth.records.documents import Passage
from quoth.records.steps import Cause, Shortfall
from quoth.retrieval.ledger import Ledger
from quoth.team.context import RunContext
from quoth.team.delivery import deliver, sole_writer
from quoth.team.editor import Editor, Manuscript
from quoth.team.editor.material import Material
from quoth.team.editor.tools import Help
from quoth.team.guidance import Guidance, load_guidance

_LEFT_AS_IT_WAS = "What could not be checked stays as it was."
_DO_WITHOUT = (
    "To do without a source that is gone or unreadable, `quoth forget` it and update again, "
    "or research the topic anew."
)


async def update(context: RunContext) -> Result:
    path = context.library.workspace.root / Refresh.model_validate(context.run.input).path
    async with sole_writer(context, path):
        whole = await asyncio.to_thread(_open, context, path)
        current = await asyncio.to_thread(without_forgotten, whole, context.library.snapshots)
        old = await _starting_point(context, current)
        guidance = await load_guidance(context)
        found = await _survey(context, old, guidance)
        new = await _revised(context, old, found)
        if found.news:
            new = _with_section(new, await _write_news(context, old, found.news, guidance))
        if current is not whole:
            new = new.model_copy(update={"changes": (*new.changes, FORGOTTEN)})
            result = await _deliver_changes(context, path, old, new)
            # The usual message repeats the edits that collided, which may quote the text.
            result = result.model_copy(update={"message": TAKEN_OUT})
        elif new.changes:
            result = await _deliver_changes(context, path, old, new)
        else:
            result = await _deliver_alerts(context, path, current, new)
    return _with_message(context, result.model_copy(update={"changes": new.changes}), old, found)


def _open(context: RunContext, path: Path) -> Report:
    """The archive knows of later updates that changed nothing, and so left the files alone."""
    report, stored = current_version(path), context.library.runs.report(path.stem)
    is_later = stored and stored.model_copy(update={"checked": report.checked}) == report
    return stored if stored and is_later else report


async def _starting_point(context: RunContext, current: Report) -> Report:
    """A run that was cut short after it had published goes back to the version that it opened."""
    if current.run == context.run.id and not any(each.is_unchecked for each in current.alerts):
        steps = await asyncio.to_thread(context.library.runs.steps, current.run)
        if opened := [step.output for step in steps if step.name == "open" and step.output]:
            return Report.model_validate(opened[-1])
    return await context.step(
        "coordinator", "", "open", _version(current), Report, lambda: asyncio.sleep(0, current)
    )


async def _survey(context: RunContext, old: Report, guidance: Guidance) -> Survey:
    """A resumed run keeps what it found, unless there was something that it could not check."""
    began, attempt, look = now(), 1, partial(survey, context, old, guidance)
    while True:
        key = f"{_version(old)} {attempt}"
        found = await context.step("researcher", "", "read_again", key, Survey, look)
        if not found.unchecked or (found.began or began) >= began:
            return found
        attempt += 1


def _version(report: Report) -> str:
    return digest(report.model_dump_json(exclude={"checked"}))


async def _revised(context: RunContext, old: Report, found: Survey) -> Report:
    revision = Rewrite(old, found.evidence, context)
    changes = await revision.rewrite()
    sections = (Section(heading=s.heading, parts=revision.revised(s.parts)) for s in old.sections)
    return old.rewritten_by(context.run.id).model_copy(
        update={
            "created": context.run.created,
            # What appeared while a search failed must still count as new the next time.
            "checked": old.checked if found.unchecked else now(),
            "alerts": tuple(each for each in found.alerts if each.kind != "addition"),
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
    share = list(map(Ledger(first=old.next_evidence).add, news))
    brief = Brief(topic=old.topic, depth="quick")
    material = Material(brief, plan, [share], today, guidance)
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


async def _deliver_changes(context: RunContext, path: Path, old: Report, new: Report) -> Result:
    drafts = await asyncio.to_thread(list, corrections(context.library.notes, old, new))
    await asyncio.to_thread(mark_withdrawn, context.library, old, new)
    spent = {
        "partial": context.shortfall.message if context.shortfall else old.partial,
        "usage": old.usage + context.budget.usage,
    }
    return await deliver(context, new.model_copy(update=spent), path, formats_beside(path), drafts)


async def _deliver_alerts(context: RunContext, path: Path, current: Report, new: Report) -> Result:
    """No sentence has changed, so the files are rewritten only to put up or take down an alert."""
    report = current.model_copy(update={"checked": new.checked})
    result = Result(run=context.run.id, status="complete", report=path)
    if alarms(new.alerts) == alarms(current.alerts):
        await asyncio.to_thread(context.library.runs.save_report, report, path.stem)
        return result
    report = report.model_copy(update={"alerts": new.alerts})
    delivered = await deliver(context, report, path, formats_beside(path), ())
    return result.model_copy(update={"message": delivered.message})


def _with_message(context: RunContext, result: Result, old: Report, found: Survey) -> Result:
    """The runner puts a shortfall's message before all else."""
    lines = [str(alert) for alert in found.alerts]
    if unchecked := found.unchecked:
        if not context.shortfall:
            cause: Cause = "search" if unchecked[0].kind == "unsearched" else "source"
            said = "\n".join([*lines[: len(unchecked)], _LEFT_AS_IT_WAS])
            context.fall_short(
                Shortfall(cause=cause, message=said, remedy=_remedy(context.run.id, unchecked))
            )
            del lines[: len(unchecked)]
    elif not (result.changes or context.shortfall):
        lines.append("No cited sentence has changed." if found.alerts else "Nothing has changed.")
    unusable = (each for each in found.skipped if each.state == "unusable")
    lines += (
        f"Could not use {each.url}: {each.reason}" for each in unusable if each not in old.skipped
    )
    message = "\n".join(filter(None, [*lines, result.message]))
    return result.model_copy(update={"message": message, "alerts": found.alerts})


def _remedy(run: str, unchecked: Sequence[Alert]) -> str:
    lasting = [each.kind in ("gone", "unreadable") for each in unchecked]
    if all(lasting):
        return _DO_WITHOUT
    return f"`quoth resume {run}` looks again. {_DO_WITHOUT}" if any(lasting) else ""
