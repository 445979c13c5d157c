"""A revision from start to end. The report is changed once, or not at all."""

import asyncio
from pathlib import Path

from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.commands.revise.by_model import ModelReviser
from quoth.commands.revise.by_rules import RuleReviser
from quoth.commands.revise.research import FurtherResearch, has_given_out
from quoth.commands.revise.revisable import Draft, Revisable
from quoth.commands.update.forgotten import TAKEN_OUT
from quoth.document.differences import differences
from quoth.document.report import Change, Report
from quoth.document.sentence import Sentence
from quoth.handoffs import Instruction, Result
from quoth.publish.versions import current_version, formats_beside
from quoth.records import Record, digest
from quoth.retrieval.ledger import Ledger
from quoth.team.context import RunContext
from quoth.team.delivery import deliver, sole_writer
from quoth.team.guidance import load_guidance
from quoth.text.counts import counted

_UNCHANGED = "The report was not changed."


class Revised(Record):
    base: str
    """A digest of the version that it was made from."""
    report: Report
    changes: tuple[Change, ...]
    remarks: tuple[str, ...]
    has_forgotten: bool


async def revise(context: RunContext) -> Result:
    instruction = Instruction.model_validate(context.run.input)
    path = context.library.workspace.root / instruction.path
    async with sole_writer(context, path):
        current = await asyncio.to_thread(current_version, path)
        done = await asyncio.to_thread(_done_before, context, current)
        if context.run.id in current.runs and not (done and current.run == context.run.id):
            return Result(run=context.run.id, status="complete", report=path)  # Long since.
        if done is None:
            done = await _revised(context, instruction, path, current)
            is_cut_short = has_given_out(context)
            if is_cut_short or not done.changes:
                message = "\n".join([_UNCHANGED, *(() if is_cut_short else done.remarks)])
                return Result(
                    run=context.run.id, status="no_evidence", report=path, message=message
                )
            await context.hand("editor", "coordinator", "revision", done, _counted(done))
        result = await deliver(context, done.report, path, formats_beside(path), ())
    # The usual message repeats the edits that collided, which may quote what was forgotten.
    told = TAKEN_OUT if done.has_forgotten else result.message
    message = "\n".join(filter(None, [*done.remarks, told]))
    return result.model_copy(update={"changes": done.changes, "message": message})


def _done_before(context: RunContext, current: Report) -> Revised | None:
    """A run that was stopped while it wrote the files must not revise its own revision."""
    steps = context.library.runs.steps(context.run.id)
    handed = (step.output for step in reversed(steps) if step.name == Revised.__name__)
    done = next(map(Revised.model_validate, filter(None, handed)), None)
    is_ours = current.run == context.run.id
    return done if done and (is_ours or done.base == _digest(current)) else None


async def _revised(
    context: RunContext, instruction: Instruction, path: Path, current: Report
) -> Revised:
    told = current.model_copy(update={"instructions": (*current.instructions, instruction.text)})
    found = await asyncio.to_thread(Revisable.at, path, told, context.library.snapshots)
    research = FurtherResearch(context, instruction, found.report, await load_guidance(context))
    reviser = ModelReviser if context.has_model("editor") else RuleReviser
    draft = await reviser(found, research).revise()
    if not any(each.evidence for each in draft.report.sentences):
        draft = Draft(found.report, ("That would leave nothing that has a source.",))
    report = _finished(context, research, draft.report)
    dropped = dict.fromkeys(it.identity for it in found.sources if it.url in report.dropped)
    remarks = (*(f"Dropped the source {name}." for name in dropped), *filter(None, draft.remarks))
    return Revised(
        base=_digest(current),
        report=report,
        changes=_changes(found, report),
        remarks=remarks,
        has_forgotten=found.report is not told,
    )


def _finished(context: RunContext, research: FurtherResearch, new: Report) -> Report:
    old, gate = research.report, Gate(Known(Ledger(), new.request))
    cut = {it.text for it in old.sentences} - {it.text for it in new.sentences}
    searched = (*old.searched, *filter(None, map(gate.query, research.searched)))
    read = {item.passage.source.url for item in new.evidence}
    return new.rewritten_by(context.run.id).model_copy(
        update={
            "gaps": tuple(gap for gap in old.gaps if gap not in cut),
            "searched": tuple(dict.fromkeys(searched)),
            "web_queries": tuple(dict.fromkeys((*old.web_queries, *research.web_queries))),
            "named": tuple(dict.fromkeys((*old.named, *research.instruction.sources))),
            "dropped": tuple(url for url in new.dropped if url not in read),
            "changes": (),  # The last update's list no longer tells how this version differs.
            "usage": old.usage + context.budget.usage,
        }
    )


def _changes(found: Revisable, new: Report) -> tuple[Change, ...]:
    """What the user had cut or reworded is theirs, and so is not among them."""
    old = found.report
    titles = [Sentence(text=each.title, kind="wording") for each in (old, new)]
    changes = [Change(kind="changed", before=titles[0], after=titles[1])] * (old.title != new.title)
    standing = (
        each.revised(lambda it: [it] * found.edits.has_left(it.text)) for each in (old, new)
    )
    return (*changes, *differences(*(each.body for each in standing)))


def _digest(report: Report) -> str:
    return digest(report.model_dump_json())


def _counted(done: Revised) -> str:
    return counted(len(done.changes), "change")
