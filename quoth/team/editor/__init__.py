"""The editor: writes the sections at once, and the summary while they are being checked."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from quoth.agent.policy import Task
from quoth.concurrency import all_of, together
from quoth.document.report import Calculation, Part, Removed, Section
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.team.editor.desk import Desk, Help
from quoth.team.editor.joining import joined
from quoth.team.editor.material import Material
from quoth.team.editor.writing import Text, Writer
from quoth.team.quotes.reply import reply
from quoth.team.review import Reviewer
from quoth.team.roles import Team
from quoth.team.showing import show_evidence, show_parts, within

_MIN_WORDS_A_SECTION = 120
_TOKENS_A_WORD = 4
"""Enough for citations, tables and scripts that take more tokens than English."""
_SUMMARY_TOKENS = 500
_CARD_AND_TOOLS_TOKENS = 900
_CONTINUES = (
    "Another writer opens this section and answers that. Add the details that your passages "
    "hold, under a ### heading of your own."
)


@dataclass(frozen=True)
class Manuscript:
    title: str
    summary: tuple[Part, ...]
    sections: tuple[Section, ...]
    gaps: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    calculations: tuple[Calculation, ...]
    removed: tuple[Removed, ...]
    model: str | None
    """Who wrote it. None if all of it is quotes."""


class Editor:
    def __init__(self, material: Material, help: Help, team: Team):
        self._material = material
        self._team = team
        self._questions = material.plan.questions
        self._desks = [Desk(material, at, help) for at in range(len(self._questions))]

    async def write(self, gaps: Sequence[str]) -> Manuscript:
        """Write and check the report. `gaps` is what the researchers say that they missed."""
        writers = [self._section_writer(number) for number in range(len(self._desks))]
        async with together() as start:
            drafts = [start(self._draft(at, writer)) for at, writer in enumerate(writers)]
            checks = [start(_checked(*pair)) for pair in zip(writers, drafts, strict=True)]
            summary = await self._summarise(await all_of(map(_sound, writers, drafts)))
        return self._assemble(summary, [check.result() for check in checks], gaps)

    async def answer(self) -> Manuscript:
        """Write only a short answer to the plan's one question."""
        desk = self._desks[0]
        room = _room(await self._team.context_tokens("editor"), _SUMMARY_TOKENS)
        prompt = f"{self._material.preamble}\n\n{show_evidence(within(desk.evidence, room))}"
        task = Task(
            "editor",
            "answer",
            prompt,
            desk.tools(),
            "answer",
            observe=desk.observe,
            cite=desk.observe,
        )
        asked = (self._questions[0].question, desk.evidence, self._material.embedder)
        answer = await self._write_summary(
            task, desk.ledger, desk.calculations, lambda: asyncio.to_thread(reply, *asked)
        )
        return self._assemble(answer, [], ())

    async def add_section(self) -> Manuscript:
        """Write only the section for the plan's one question, for a report that exists."""
        writer = self._section_writer(0)
        return self._assemble(
            Text(sections=()), [await _checked(writer, self._draft(0, writer))], ()
        )

    def _section_writer(self, number: int) -> Writer:
        async def quotes() -> Sequence[Section]:
            return (await self._material.digest()).sections[number]

        desk = self._desks[number]
        reviewer = self._reviewer(desk.ledger, desk.calculations, desk.name)
        heading = reviewer.heading(self._questions[number].heading)
        return Writer(self._team, reviewer, desk.name, heading, quotes)

    async def _draft(self, number: int, writer: Writer) -> Text:
        desk = self._desks[number]
        if not desk.evidence:
            return Text(sections=())
        context = await self._team.context_tokens("editor")
        sections = sum(bool(share) for share in self._material.shares)
        words = max(_MIN_WORDS_A_SECTION, self._material.words // sections)
        max_output = min(words * _TOKENS_A_WORD, context // 4)
        shown = within(desk.evidence, _room(context, max_output))
        prompt = f"{self._section_brief(number, words)}\n\n{show_evidence(shown)}"
        task = Task(
            *("editor", desk.name, prompt, desk.tools(), "section"),
            cite=desk.observe,
            observe=desk.observe,
            max_output=max_output,
        )
        return await writer.draft(task)

    def _section_brief(self, number: int, words: int) -> str:
        own = self._questions[number]
        headings = dict.fromkeys(question.heading for question in self._questions)
        continues = f" {_CONTINUES}" if own in self._questions[:number] else ""
        return (
            f"{self._material.preamble}\nSections: {'; '.join(headings)}\n"
            f"Yours: {own.heading}. {own.question}{continues}\nUp to {words} words."
        )

    async def _summarise(self, drafts: Sequence[Sequence[Part] | None]) -> Text:
        written = [parts for parts in drafts if parts is not None]
        if not written:
            return Text(sections=())
        room = _room(await self._team.context_tokens("editor"), _SUMMARY_TOKENS) // len(written)
        shown = "\n\n".join(show_parts(parts, room) for parts in written)
        prompt = f"{self._material.preamble}\n\n{shown}"
        task = Task("editor", "summary", prompt, [], "summary")
        ledger = Ledger(self._evidence())
        return await self._write_summary(task, ledger, self._calculations(), self._quoted_summary)

    async def _quoted_summary(self) -> tuple[Part, ...]:
        return (await self._material.digest()).summary

    async def _write_summary(
        self,
        task: Task,
        ledger: Ledger,
        working: Sequence[Calculation],
        quoted: Callable[[], Awaitable[tuple[Part, ...]]],
    ) -> Text:
        async def quotes() -> Sequence[Section]:
            return [Section(heading="", parts=await quoted())]

        reviewer = self._reviewer(ledger, working, task.assignment)
        writer = Writer(self._team, reviewer, task.assignment, "", quotes)
        return await _checked(writer, writer.draft(replace(task, max_output=_SUMMARY_TOKENS)))

    def _assemble(self, summary: Text, texts: Sequence[Text], gaps: Sequence[str]) -> Manuscript:
        heading = self._reviewer(Ledger(self._evidence()), [], "headings").heading
        written = list(zip(self._questions, texts, strict=False))
        answered = {question for question, text in written if text.sections}
        unanswered = (question.question for question, _ in written if question not in answered)
        is_written = any(text.sections and not text.quoted for text in (summary, *texts))
        return Manuscript(
            title=heading(self._material.plan.title) or self._material.brief.topic,
            summary=summary.parts,
            sections=joined(section for text in texts for section in text.sections),
            gaps=tuple(dict.fromkeys(filter(None, map(heading, (*unanswered, *gaps))))),
            evidence=tuple(self._evidence()),
            calculations=tuple(self._calculations()),
            removed=tuple(each for text in (summary, *texts) for each in text.removed),
            model=self._team.models.name("editor") if is_written else None,
        )

    def _reviewer(self, ledger: Ledger, working: Sequence[Calculation], name: str) -> Reviewer:
        return Reviewer(self._team, ledger, working, self._material.brief.topic, name)

    def _evidence(self) -> list[Evidence]:
        return list({item.id: item for desk in self._desks for item in desk.evidence}.values())

    def _calculations(self) -> list[Calculation]:
        return [each for desk in self._desks for each in desk.calculations]


async def _checked(writer: Writer, drafting: Awaitable[Text]) -> Text:
    draft = await drafting
    return await writer.check(draft) if draft.sections else draft


async def _sound(writer: Writer, drafting: Awaitable[Text]) -> Sequence[Part] | None:
    """Keep a draft's faults out of the summary, which does not wait for their repair."""
    draft = await drafting
    if not draft.sections:
        return None
    return draft.parts if draft.quoted else await writer.reviewer.sound(draft.parts) or draft.parts


def _room(context: int, max_output: int) -> int:
    """Return the tokens left for evidence, with a margin for the estimate's error."""
    return max(300, int(context * 0.85) - max_output - _CARD_AND_TOOLS_TOKENS)
