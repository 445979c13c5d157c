"""A research run from brief to report. Roles never call each other: their handoffs pass here."""

import asyncio
from collections.abc import Sequence
from functools import partial

from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.concurrency import together
from quoth.document.alerts import Alert
from quoth.document.blocks import sentences_of
from quoth.document.report import Report
from quoth.errors import UsageError
from quoth.files import slug
from quoth.handoffs import Brief, Findings, Plan, Result
from quoth.records import now
from quoth.records.steps import Shortfall
from quoth.retrieval.ledger import Ledger
from quoth.team.allotment import ROOM, ROOM_TO_WRITE, allot
from quoth.team.cells import Filler
from quoth.team.context import RunContext
from quoth.team.delivery import deliver
from quoth.team.editor import Editor, Manuscript
from quoth.team.editor.comparing import Comparer
from quoth.team.editor.material import Material
from quoth.team.editor.planning import make_plan, with_questions
from quoth.team.editor.tools import Help
from quoth.team.fieldwork import Fieldwork
from quoth.team.guidance import Guidance, load_guidance
from quoth.team.learning import learn
from quoth.team.note_taker import NoteTaker
from quoth.team.note_taker.completing import completed
from quoth.team.notices import alerted, notices_in
from quoth.team.roll_call import call_roll
from quoth.text.language import identifier

_SKIPPED_SHOWN = 10
_NOTHING_FOUND = (
    "Nothing that was read answers this, so there is no report. "
    "Try other words, or name documents with --sources."
)


async def coordinate(context: RunContext) -> Result:
    brief = Brief.model_validate(context.run.input)
    return await Coordinator(context, brief, await load_guidance(context)).research()


class Coordinator:
    def __init__(self, context: RunContext, brief: Brief, guidance: Guidance):
        self._guidance = guidance
        self._context = context
        self._brief = brief
        self._library = context.library
        self._run = context.run

    async def research(self) -> Result:
        context, brief = self._context, self._brief
        view = self._guidance.web_view(context.reuse_after(fresh=brief.fresh), brief.since)
        async with context.open_web(view) as web, together() as start:
            await call_roll(context)
            fieldwork = Fieldwork(context, brief, self._guidance, web, start)
            plan = await self._plan(fieldwork)
            start(context.warm_checker(fieldwork.language))
            findings = await fieldwork.investigate(plan.questions)
            material = await asyncio.to_thread(self._material, plan, findings)
            is_unanswered = await self._is_unanswered(material)
            answered = [bool(found.passages) and not is_unanswered for found in findings]
            await learn(context, material, fieldwork, answered)
            if is_unanswered:
                return self._nothing_found(fieldwork)
            return await self._write_up(material, fieldwork, findings)

    async def _is_unanswered(self, material: Material) -> bool:
        """With a model, the editor decides."""
        if self._context.has_model("editor"):
            return not material.evidence
        return not (await material.digest()).summary

    async def _write_up(
        self, material: Material, fieldwork: Fieldwork, findings: Sequence[Findings]
    ) -> Result:
        gaps = [gap for found in findings for gap in found.gaps]
        async with together() as start:
            if self._context.has_model("editor"):
                start(asyncio.to_thread(identifier))  # Or the first check would wait for it.
            noting = start(NoteTaker(material, self._library.notes, self._context).take_notes())
            snapshots, filler = self._library.snapshots, Filler(fieldwork.language, self._context)
            comparer = Comparer(material.plan.title, filler, snapshots, fieldwork.follow_up)
            on_cited = partial(self._library.index_ahead, [it.passage for it in material.evidence])
            help = Help(snapshots, fieldwork.follow_up, comparer=comparer, on_cited=on_cited)
            manuscript = await Editor(material, help, self._context).write(gaps)
        if not (manuscript.sections or manuscript.summary):
            return self._nothing_found(fieldwork)
        name = await asyncio.to_thread(
            self._library.runs.claim_name, self._run.id, slug(self._brief.topic)
        )
        alerts = await self._alerts(manuscript, name)
        report = self._report(manuscript, fieldwork).model_copy(update={"alerts": alerts})
        path = self._library.workspace.reports / f"{name}.md"
        drafts = await asyncio.to_thread(completed, noting.result(), report, material.evidence)
        result = await deliver(self._context, report, path, self._brief.formats, drafts)
        return alerted(result, alerts)

    async def _alerts(self, manuscript: Manuscript, name: str) -> tuple[Alert, ...]:
        """What an update could not check stands for a copy that a resumed run has not renewed."""
        ids = {each for sentence in sentences_of(manuscript.body) for each in sentence.evidence}
        cited = [item for item in manuscript.evidence if item.id in ids]
        alerts = await notices_in(self._context, cited)
        if earlier := await asyncio.to_thread(self._library.runs.report, name):
            sources = {item.passage.source for item in cited}
            same = {
                it.passage.source.url for it in earlier.evidence if it.passage.source in sources
            }
            return (*(it for it in earlier.alerts if it.is_unchecked and it.url in same), *alerts)
        return alerts

    async def _plan(self, fieldwork: Fieldwork) -> Plan:
        """Researchers set out as each question is written, unless the user must approve it."""
        brief, context = self._brief, self._context
        await context.hand("user", "editor", "plan", brief, brief.topic[:200])
        today, guidance = self._run.created.date(), self._guidance.for_research
        early = None if brief.review else fieldwork.begin
        plan = await make_plan(brief, fieldwork.language, today, guidance, context, early)
        await context.hand("editor", "coordinator", "plan", plan, _headings(plan))
        if not brief.review:
            return plan
        return await context.step(
            "user", "plan", "approve", None, Plan, lambda: self._approved(plan)
        )

    async def _approved(self, plan: Plan) -> Plan:
        review = self._context.user.review
        if review is None:
            raise UsageError(
                f"The plan waits for approval. Run `quoth resume {self._run.id}` in a terminal."
            )
        await self._context.set_status("waiting")
        with self._context.budget.paused():
            questions = await review(plan)
        await self._context.set_status("running")
        return with_questions(plan, questions)

    def _material(self, plan: Plan, findings: Sequence[Findings]) -> Material:
        brief, ledger = self._brief, Ledger()
        room = ROOM_TO_WRITE if self._context.has_model("editor") else ROOM
        allotted = allot(brief.topic, findings, room[brief.depth])
        shares = [[ledger.add(passage) for passage in share] for share in allotted]
        return Material(brief, plan, shares, self._run.created.date(), self._guidance)

    def _report(self, manuscript: Manuscript, fieldwork: Fieldwork) -> Report:
        context = self._context
        gate = Gate(Known(Ledger(), self._brief.topic))
        return Report(
            run=self._run.id,
            topic=self._brief.topic,
            title=manuscript.title,
            language=fieldwork.language,
            created=self._run.created,
            checked=now(),
            model=manuscript.model,
            partial=context.shortfall.message if context.shortfall else None,
            summary=manuscript.summary,
            sections=manuscript.sections,
            gaps=manuscript.gaps,
            searched=tuple(filter(None, map(gate.query, fieldwork.searched))),
            web_queries=fieldwork.web_queries,
            named=self._brief.sources,
            since=self._brief.since,
            evidence=manuscript.evidence,
            calculations=manuscript.calculations,
            removed=manuscript.removed,
            skipped=fieldwork.skipped,
            usage=context.budget.usage,
        )

    def _nothing_found(self, fieldwork: Fieldwork) -> Result:
        if failure := fieldwork.search_failure:
            self._context.fall_short(Shortfall(cause="search", message=failure))
        skipped = fieldwork.skipped[:_SKIPPED_SHOWN]
        unread = "".join(f"\nSkipped {each.url}: {each.reason}" for each in skipped)
        return Result(
            run=self._run.id,
            status="no_evidence",
            message=(unread.strip() if self._context.shortfall else _NOTHING_FOUND + unread),
            searched=fieldwork.searched,
        )


def _headings(plan: Plan) -> str:
    return "; ".join(question.heading for question in plan.questions)
