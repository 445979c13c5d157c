"""The editor: one mind that sees all the evidence, and chooses the report's form and length."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.concurrency import all_of
from quoth.document.blocks import Blocks, Heading, sentences_of
from quoth.document.report import Calculation, Removed, Section, in_sections, with_headings
from quoth.document.sentence import wording
from quoth.labels import labels
from quoth.prompts import show_draft, show_evidence, within
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.team.editor.material import Material, room_for_evidence
from quoth.team.editor.outlining import follow_findings
from quoth.team.editor.tools import EditorTools, Help
from quoth.team.editor.writing import Text, Writer
from quoth.team.quotes import in_full, reply
from quoth.team.roles import Team

_TOKENS_A_WORD = 4
"""Enough for citations, tables and scripts that take more tokens than English."""
_MOST_WORDS_A_WRITER = 3500
_FEWEST_WORDS_A_SECTION = 120
_ANSWER_TOKENS = 800
_EVIDENCE_FOR_ALL_SECTIONS = 100_000
"""Tokens. With very many sections, each writer sees only the evidence nearest to its own."""


@dataclass(frozen=True)
class Manuscript:
    """All of it has passed the gate."""

    title: str
    summary: Blocks
    sections: tuple[Section, ...]
    gaps: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    calculations: tuple[Calculation, ...]
    removed: tuple[Removed, ...]
    model: str | None
    """Who wrote it. None if all of it is quotes."""

    @property
    def body(self) -> Blocks:
        return (*self.summary, *with_headings(self.sections))


class Editor:
    def __init__(self, material: Material, help: Help, team: Team):
        self._material = material
        self._help = help
        self._team = team
        self._apology = labels(material.plan.language).answer_removed
        self._tools: list[EditorTools] = []

    async def write(self, gaps: Sequence[str]) -> Manuscript:
        """Write and check the report. `gaps` is what the researchers say that they missed."""
        self._material = material = await follow_findings(self._material, self._help, self._team)
        # A request may ask for more words than are usual.
        max_output = min(2 * material.words, _MOST_WORDS_A_WRITER) * _TOKENS_A_WORD
        shown = await self._fitting(material.best_first, max_output)
        if self._team.has_model("editor") and self._must_be_shared(shown):
            return await self._by_sections()
        missed = f"Researchers did not find: {'; '.join(gaps)}" if gaps else ""
        length = f"Unless the request sets a length: {material.length}."
        prompt = self._prompt(shown, material.outline_so_far, missed, length)
        text = await self._writer("report", self._digest, opens=True).write(
            "report", prompt, max_output
        )
        unanswered = [*(await material.digest()).missing, *gaps] if text.quoted else []
        return self._manuscript(text.blocks, [text], unanswered)

    async def answer(self) -> Manuscript:
        """Write only a short answer."""
        material = self._material

        missing: list[str] = []

        async def quotes() -> Blocks:
            made = await asyncio.to_thread(
                reply, material.brief.topic, material.plan, material.shares
            )
            missing.extend(made.missing)
            return made.summary

        writer = self._writer("answer", quotes, opens=True)
        prompt = self._prompt(await self._fitting(material.best_first, _ANSWER_TOKENS))
        text = await writer.write("answer", prompt, _ANSWER_TOKENS)
        return self._manuscript(text.blocks, [text], missing)

    async def add_section(self) -> Manuscript:
        """Write only the section for the plan's one question, for a report that exists."""
        text = await self._section(0, "", is_addition=True)
        return self._manuscript(text.blocks, [text])

    def _must_be_shared(self, fitting: Sequence[Evidence]) -> bool:
        """A plan of the user's own, a small window or a great length each call for sections."""
        material, brief = self._material, self._material.brief
        return (
            bool(brief.questions or brief.review)
            or 2 * len(fitting) < len(material.evidence)
            or material.words > _MOST_WORDS_A_WRITER
            or not self._team.cards["editor"].has_part("report")
        )

    async def _by_sections(self) -> Manuscript:
        """The answer is written first, and each section's writer then knows it."""
        material, questions = self._material, self._material.plan.questions

        async def quotes() -> Blocks:
            return (await material.digest()).summary

        self._help = replace(self._help, ask_researcher=None) if len(questions) > 1 else self._help
        prompt = self._prompt(await self._fitting(material.best_first, _ANSWER_TOKENS))
        opening = await self._writer("summary", quotes, opens=True).write(
            "summary", prompt, _ANSWER_TOKENS
        )
        answer = f"The report opens:\n{show_draft(opening.blocks)}" if opening.blocks else ""
        texts = await all_of(self._section(number, answer) for number in range(len(questions)))
        unanswered = [
            it.question for it, text in zip(questions, texts, strict=True) if not text.blocks
        ]
        if opening.quoted:  # Then it may be all that there is to say on a question.
            missing = (await material.digest()).missing
            unanswered = [question for question in unanswered if question in missing]
        blocks = (*_below(opening.blocks), *(block for text in texts for block in text.blocks))
        return self._manuscript(blocks, [opening, *texts], unanswered)

    async def _section(self, number: int, answer: str, *, is_addition: bool = False) -> Text:
        material, questions = self._material, self._material.plan.questions
        own = questions[number]

        async def quotes() -> Blocks:
            if is_addition:
                return in_full(material.evidence)
            return with_headings((await material.digest()).sections[number])

        writer = self._writer(f"s{number + 1}", quotes)
        words = max(_FEWEST_WORDS_A_SECTION, material.words // len(questions))
        max_output = words * _TOKENS_A_WORD
        nearest = list(
            {it.id: it for it in (*material.shares[number], *material.best_first)}.values()
        )
        shown = within(nearest, _EVIDENCE_FOR_ALL_SECTIONS // len(questions))
        outline = "; ".join(question.heading for question in questions)
        yours = f"Sections: {outline}\nYours: {own.heading}. {own.question}\nAt most {words} words."
        prompt = self._prompt(await self._fitting(shown, max_output), answer, yours)
        text = await writer.write("section", prompt, max_output)
        if not text.blocks or (text.quoted and len(questions) == 1):
            return text
        repeats_heading = isinstance(text.blocks[0], Heading) and text.blocks[0].level == 2
        body = _below(text.blocks[1:] if repeats_heading else text.blocks)
        return text.model_copy(update={"blocks": (Heading(wording(own.heading)), *body)})

    def _writer(
        self, name: str, quotes: Callable[[], Awaitable[Blocks]], *, opens: bool = False
    ) -> Writer:
        tools = EditorTools(self._material, self._help, len(self._tools))
        self._tools.append(tools)
        return Writer(self._team, tools, name, quotes, self._apology if opens else "")

    async def _fitting(self, best_first: Sequence[Evidence], max_output: int) -> list[Evidence]:
        """Return what fits the window, in one order for all writers so that it can be cached."""
        window = await self._team.context_tokens("editor")
        kept = within(best_first, room_for_evidence(window, max_output, self._material))
        return sorted(kept, key=lambda item: int(item.id[1:]))

    def _prompt(self, evidence: Sequence[Evidence], *more: str) -> str:
        return "\n\n".join(filter(None, (self._material.preamble, show_evidence(evidence), *more)))

    async def _digest(self) -> Blocks:
        digest = await self._material.digest()
        return (*digest.summary, *(it for own in digest.sections for it in with_headings(own)))

    def _manuscript(
        self, blocks: Blocks, texts: Sequence[Text], unanswered: Sequence[str] = ()
    ) -> Manuscript:
        material = self._material
        evidence = tuple({it.id: it for tools in self._tools for it in tools.ledger}.values())
        calculations = tuple(each for tools in self._tools for each in tools.calculations)
        gate = Gate(Known(Ledger(evidence), material.request, calculations))
        summary, sections = in_sections(gate.blocks(blocks))
        said = (each.text for each in sentences_of(blocks) if each.nature == "missing")
        is_written = any(text.blocks and not text.quoted for text in texts)
        return Manuscript(
            title=gate.words(material.plan.title) or material.brief.topic,
            summary=summary,
            sections=sections,
            gaps=tuple(dict.fromkeys(filter(None, (*said, *map(gate.words, unanswered))))),
            evidence=evidence,
            calculations=calculations,
            removed=tuple(gate.removed(each) for text in texts for each in text.removed),
            model=self._team.model_name("editor") if is_written else None,
        )


def _below(blocks: Blocks) -> Blocks:
    """Keep a writer's own headings inside its section."""
    return tuple(
        replace(it, level=max(it.level, 3)) if isinstance(it, Heading) else it for it in blocks
    )
