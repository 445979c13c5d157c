"""Writing one text, and having it checked as it streams."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from quoth.agent.loop import Rules, Task
from quoth.agent.messages import Call
from quoth.agent.tools import Tool
from quoth.checking.review.gate import Gate
from quoth.checking.review.reviewer import Reviewer
from quoth.document.blocks import Blocks, Heading, sentences_of
from quoth.document.markdown import as_text
from quoth.document.reader.drafts import parse_draft
from quoth.document.report import Removed
from quoth.errors import ToolError
from quoth.events import Drafted
from quoth.handoffs import Draft, Verdicts
from quoth.records import Record
from quoth.team.editor.tools import EditorTools
from quoth.team.roles import Team
from quoth.text.counts import counted

_NOTHING_TO_SAY = "NONE"


class Text(Record):
    blocks: Blocks = ()
    quoted: bool = False
    removed: tuple[Removed, ...] = ()


@dataclass(frozen=True)
class Writer:
    team: Team
    tools: EditorTools
    assignment: str
    quotes: Callable[[], Awaitable[Blocks]]
    """What stands in this place when no model can fill it."""
    apology: str = ""
    """Given if the text opens with the answer."""

    async def write(self, part: str, prompt: str, max_output: int) -> Text:
        """Return what may be published. If no claim survives, the sources speak for themselves."""
        async with Reviewer(
            self.team, self.tools.known, self.assignment, apology=self.apology, on_passed=self._tell
        ) as reviewer:
            draft = await self._draft(part, prompt, max_output, reviewer)
            text = await self._review(draft, reviewer)
            sentences = list(sentences_of(text.blocks))
            if draft.quoted or not draft.blocks or any(it.is_grounded for it in sentences):
                return text
            if not (text.removed or any(each.asserts for each in sentences)):
                return Text()  # It only says that the sources have no answer.
            unsure = tuple(
                Removed(text=it.text, evidence=it.evidence, reason=it.reason, outcome="quoted")
                for it in sentences
                if it.asserts
            )
            quotes = await self._review(await self.submit_quotes(), reviewer)
            return quotes.model_copy(update={"removed": text.removed + unsure + quotes.removed})

    def submit_text(self, markdown: str) -> Text:
        """Hand in what you wrote."""
        if markdown.strip(" \n.*`") == _NOTHING_TO_SAY:
            return Text()
        if not any(sentences_of(blocks := parse_draft(markdown))):
            raise ToolError("That holds no sentence. Reply with the text itself.")
        return Text(blocks=blocks)

    async def submit_quotes(self) -> Text:
        """Hand in the sources' own sentences."""
        return Text(blocks=await self.quotes(), quoted=True)

    async def _draft(self, part: str, prompt: str, max_output: int, reviewer: Reviewer) -> Text:
        async def next_calls() -> list[Call]:
            return [Call("submit_quotes", {})]

        finals = [
            Tool.of(self.submit_text, final=True, replay=False),
            Tool.of(self.submit_quotes, final=True, offered=False, replay=False, timeout=600),
        ]
        tools = await asyncio.to_thread(self.tools.tools)
        task = Task(
            *("editor", self.assignment, prompt, [*tools, *finals], part),
            observe=self.tools.observe,
            cite=self.tools.observe,
            text_tool="submit_text",
            on_text=reviewer.offer,
            writing=True,
            self_contained=True,
            max_output=max_output,
        )
        text: Text = (await self.team.work(task, Rules(next_calls))).handoff
        return text

    async def _review(self, draft: Text, reviewer: Reviewer) -> Text:
        if not draft.blocks:
            return draft
        count = counted(len(list(sentences_of(draft.blocks))), "sentence")
        await self.team.hand(
            "editor", "checker", self.assignment, Draft(blocks=draft.blocks), count
        )
        blocks, removed = await reviewer.review(draft.blocks)
        verdicts = Verdicts(sentences=tuple(sentences_of(blocks)), removed=removed)
        await self.team.hand("checker", "editor", self.assignment, verdicts, _tally(verdicts))
        return Text(blocks=_untitled(blocks), quoted=draft.quoted, removed=removed)

    def _tell(self, blocks: Blocks) -> None:
        for block in Gate(self.tools.known).blocks(_untitled(blocks)):
            self.team.emit(Drafted(assignment=self.assignment, text=as_text([block])))
        self.tools.tell_cited(name for each in sentences_of(blocks) for name in each.evidence)


def _untitled(blocks: Blocks) -> Blocks:
    """The report has its title from the plan."""
    is_titled = blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1
    return blocks[1:] if is_titled else blocks


def _tally(verdicts: Verdicts) -> str:
    standings = [each.standing for each in verdicts.sentences if each.asserts]
    return (
        f"{standings.count('supported')} supported, {standings.count('unconfirmed')} unconfirmed, "
        f"{len(verdicts.removed)} removed"
    )
