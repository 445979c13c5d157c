"""The editor's revision. It names the parts that it changes, so the rest cannot drift."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quoth.agent.budget import count_tokens
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewed, review
from quoth.commands.revise.cutting import without_sources
from quoth.commands.revise.research import FurtherResearch, has_given_out
from quoth.commands.revise.revisable import Draft, Revisable
from quoth.concurrency import all_of
from quoth.document.blocks import Block, Blocks, revised, sentences_of
from quoth.document.reader.drafts import parse_draft
from quoth.document.sentence import Sentence
from quoth.errors import ToolError
from quoth.handoffs import MAX_QUESTIONS, Brief, FollowUp
from quoth.prompts import show_draft, show_evidence, within
from quoth.records import Record
from quoth.records.steps import Shortfall
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.selection import in_turn
from quoth.team.editor.material import Material, room_for_evidence
from quoth.team.editor.tools import MOST_FOLLOW_UPS, EditorTools, Help
from quoth.team.quotes import plan_from_topic

_FOUND_A_QUESTION = 16
_TOKENS_TO_ASK = 600
_TOKENS_TO_ADD = 3000


class Replacement(Record):
    parts: tuple[int, ...]
    markdown: str
    """Empty to delete them."""


class Insertion(Record):
    after: int
    markdown: str


class Revision(Record):
    replace: tuple[Replacement, ...]
    insert: tuple[Insertion, ...]
    drop_sources: tuple[str, ...]
    title: str
    remark: str


def submit_needs(missing: Sequence[FollowUp] = ()) -> list[FollowUp]:
    """Hand in the questions that researchers must answer first, if there are any."""
    return list(missing[:MOST_FOLLOW_UPS])


@dataclass(frozen=True)
class ModelReviser:
    found: Revisable
    research: FurtherResearch

    async def revise(self) -> Draft:
        context, report = self.research.context, self.found.report
        material = await self._material()
        # As a later writer, it numbers its sums apart from those that the report has.
        tools = EditorTools(material, Help(context.library.snapshots), writer=1)
        tools.calculations.extend(report.calculations)
        if has_given_out(context):
            return Draft(report)
        await context.warm_checker(report.language)
        if (revision := await self._ask(material, tools)) is None:
            message = "The chat model gave no revision that could be used."
            context.fall_short(Shortfall(cause="model", message=message))
            return Draft(report)
        return await self._carry_out(revision, tools)

    async def _material(self) -> Material:
        """The editor asks for research before it is shown the report or the user's edits."""
        context, report = self.research.context, self.found.report
        told = f"The report is on: {report.topic}\nInstruction: {self.research.instruction.text}"
        task = Task(
            *("editor", "needs", told, [Tool.of(submit_needs, final=True)], "revision-needs"),
            max_output=_TOKENS_TO_ASK,
        )
        found = await self.research.find((await context.work(task)).handoff or ())
        ledger = Ledger(report.evidence, first=report.next_evidence)
        news = [ledger.add(each) for each in in_turn(*(own[:_FOUND_A_QUESTION] for own in found))]
        shares = [report.cited, news, report.evidence]
        # The checker takes a figure in the request to be the user's own.
        brief = Brief(topic=report.topic, questions=report.instructions[-MAX_QUESTIONS:])
        plan = plan_from_topic(report.title, report.language)
        return Material(brief, plan, shares, context.run.created.date(), self.research.guidance)

    async def _ask(self, material: Material, tools: EditorTools) -> Revision | None:
        context, text = self.research.context, self._shown()
        max_output = _TOKENS_TO_ADD + count_tokens(text)
        room = room_for_evidence(await context.context_tokens("editor"), max_output, material)
        cited, news, rest = material.shares
        best = {item.id: item for item in (*in_turn(cited, news), *rest)}.values()
        evidence = show_evidence(within(best, room - count_tokens(text)))
        final = Tool.of(self.submit_revision, final=True, replay=False)
        task = Task(
            *("editor", "revision", "\n\n".join((material.preamble, evidence, text))),
            [*await asyncio.to_thread(tools.tools), final],
            part="revision",
            observe=tools.observe,
            cite=tools.observe,
            writing=True,
            max_output=max_output,
        )
        revision: Revision | None = (await context.work(task)).handoff
        return revision

    def _shown(self) -> str:
        """What the user has struck is not shown, so that it cannot come back in other words."""
        found, body = self.found, self.found.report.body
        standing = (
            revised([it], lambda s: [s] * (not found.edits.has_struck(s.text))) for it in body
        )
        parts = (f"<{at}>\n{show_draft(own)}" for at, own in enumerate(standing, start=1) if own)
        listed = (f"{', '.join(map(str, own))}: {it.identity}" for it, own in found.sources.items())
        lists = {
            "Its sources, by the numbers that the reader sees": list(listed),
            "The reader's own sentences, which stay in their file": found.own,
            "Sentences that the reader has reworded": [
                text for block in body for text in found.reworded(block)
            ],
        }
        return "\n\n".join(
            [
                f"The report, titled: {found.report.title}",
                *parts,
                *("\n".join([f"{name}:", *own]) for name, own in lists.items() if own),
                f"Instruction: {self.research.instruction.text}",
            ]
        )

    def submit_revision(
        self,
        replace: Sequence[Replacement] = (),
        insert: Sequence[Insertion] = (),
        drop_sources: Sequence[int] = (),
        title: str = "",
        remark: str = "",
    ) -> Revision:
        """Hand in your changes. Parts that you do not name stay as they are."""
        count, named = len(self.found.report.body), [n for each in replace for n in each.parts]
        places = (*named, *(each.after or 1 for each in insert))
        if not (all(1 <= n <= count for n in places) and all(each.parts for each in replace)):
            raise ToolError(f"The parts are numbered from 1 to {count}. Name only those.")
        if len(set(named)) < len(named):
            raise ToolError("A part can be replaced only once. Join those replacements.")
        sources = [self.found.numbered(number) for number in drop_sources]
        if None in sources:
            raise ToolError("Give each source to drop by one of its listed numbers.")
        urls = tuple(source.url for source in sources if source)
        return Revision(
            replace=tuple(replace),
            insert=tuple(insert),
            drop_sources=urls,
            title=title,
            remark=remark,
        )

    async def _carry_out(self, revision: Revision, tools: EditorTools) -> Draft:
        context, report = self.research.context, self.found.report
        usable = (it for it in tools.ledger if it.passage.source.url not in revision.drop_sources)
        known = Known(Ledger(usable), tools.known.request, tools.calculations)
        edits: list[Replacement | Insertion] = [*revision.replace, *revision.insert]
        written = await all_of(
            self._checked(known, f"e{at}", each.markdown) for at, each in enumerate(edits, start=1)
        )
        gate = Gate(known)
        removed = [gate.removed(each) for own in written for each in own.removed]
        is_written = any(it.kind == "claim" for own in written for it in sentences_of(own.blocks))
        new = report.with_body(_edited(report.body, edits, [own.blocks for own in written]))
        new = new.model_copy(
            update={
                "title": gate.words(revision.title) or report.title,
                "model": report.model or (context.model_name("editor") if is_written else None),
                "evidence": tuple(tools.ledger),
                "calculations": tuple(tools.calculations),
                "removed": (*report.removed, *removed),
            }
        )
        lost = [
            f"Failed its check: {it.text} ({it.reason})"
            for it in removed
            if it.outcome != "repaired"
        ]
        remarks = (gate.words(revision.remark), *lost)
        return Draft(await without_sources(new, revision.drop_sources, context), remarks)

    async def _checked(self, known: Known, name: str, markdown: str) -> Reviewed:
        """A sentence that was only copied keeps its form: a quote is still a quote."""
        old = {(each.text, each.evidence): each for each in self.found.report.sentences}

        def as_it_was(new: Sentence) -> list[Sentence]:
            return [new if new.styled else old.get((new.text, new.evidence), new)]

        blocks = revised(parse_draft(markdown), as_it_was)
        passed, removed = await review(self.research.context, known, name, blocks, repair=True)
        is_lost = any(sentences_of(blocks)) and not any(sentences_of(passed))
        return Reviewed(() if is_lost else Gate(known).blocks(passed), removed)


def _edited(
    body: Blocks, edits: Sequence[Replacement | Insertion], written: Sequence[Blocks]
) -> Iterator[Block]:
    """A part stays if all that was written in its place has failed its check."""
    slots: list[list[Block]] = [[], *([block] for block in body)]
    for edit, blocks in zip(edits, written, strict=True):
        if isinstance(edit, Insertion):
            slots[edit.after] += blocks
        elif blocks or not edit.markdown.strip():
            for number in edit.parts:
                slots[number] = list(blocks) if number == min(edit.parts) else []
    return (block for slot in slots for block in slot)
