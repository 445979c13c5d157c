"""Writing one piece of a report, and having it checked."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from quoth.agent.loop import Rules
from quoth.agent.messages import Call
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.document.report import Part, Removed, Section, sentences_of
from quoth.errors import ToolError
from quoth.handoffs import Draft, Verdicts
from quoth.records import Record
from quoth.team.drafts import parse_draft
from quoth.team.review import Reviewer
from quoth.team.roles import Team

_NOTHING_TO_SAY = "NONE"


class Text(Record):
    """A section or the summary. Quotes may fall into several sections."""

    sections: tuple[Section, ...]
    quoted: bool = False
    removed: tuple[Removed, ...] = ()

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for section in self.sections for part in section.parts)


@dataclass(frozen=True)
class Writer:
    team: Team
    reviewer: Reviewer
    assignment: str
    heading: str
    quotes: Callable[[], Awaitable[Sequence[Section]]]
    """What stands in this place when no model can fill it."""

    async def draft(self, task: Task) -> Text:
        """Run `task`, which ends with the model's Markdown or with quotes."""

        async def next_calls() -> list[Call]:
            return [Call("submit_quotes", {})]

        finals = [
            Tool.of(self.submit_text, final=True, replay=False),
            Tool.of(self.submit_quotes, final=True, offered=False, replay=False, timeout=600),
        ]
        outcome = await self.team.work(
            replace(
                task,
                tools=[*task.tools, *finals],
                text_tool="submit_text",
                on_text=self.reviewer.preview,
                writing=True,
                self_contained=True,
            ),
            Rules(next_calls),
        )
        text: Text = outcome.handoff
        return text

    def submit_text(self, markdown: str) -> Text:
        """Hand in what you wrote."""
        if markdown.strip(" \n.*`") == _NOTHING_TO_SAY:
            return Text(sections=())
        parts = parse_draft(markdown).parts
        if not any(sentences_of(parts)):
            raise ToolError("That holds no sentence. Reply with the text itself.")
        return Text(sections=(Section(heading=self.heading, parts=parts),))

    async def submit_quotes(self) -> Text:
        """Hand in the sources' own sentences."""
        return Text(sections=tuple(await self.quotes()), quoted=True)

    async def check(self, draft: Text) -> Text:
        """Return what may be published. If no claim survives, the sources speak for themselves."""
        checked = await self._review(draft)
        if draft.quoted or not draft.sections or any(map(_has_support, checked.sections)):
            return checked
        unsure = tuple(
            Removed(text=each.text, evidence=each.evidence, reason=each.reason, outcome="quoted")
            for each in sentences_of(checked.parts)
        )
        quotes = await self._review(await self.submit_quotes())
        return quotes.model_copy(update={"removed": checked.removed + unsure + quotes.removed})

    async def _review(self, draft: Text) -> Text:
        sections, removed = [], list[Removed]()
        await self._hand("editor", "checker", Draft(parts=draft.parts), _count(draft.parts))
        for section in draft.sections:
            reviewed = await self.reviewer.review(section.parts, repair=not draft.quoted)
            removed += reviewed.removed
            if reviewed.parts:
                sections.append(Section(heading=section.heading, parts=tuple(reviewed.parts)))
        checked = Text(sections=tuple(sections), quoted=draft.quoted, removed=tuple(removed))
        verdicts = Verdicts(sentences=tuple(sentences_of(checked.parts)), removed=checked.removed)
        await self._hand("checker", "editor", verdicts, _tally(verdicts))
        return checked

    async def _hand(self, sender: str, receiver: str, message: Record, text: str) -> None:
        about = f"{self.heading}: {text}" if self.heading else text
        await self.team.hand(sender, receiver, self.assignment, message, about)


def _has_support(section: Section) -> bool:
    return any(it.standing == "supported" and it.evidence for it in sentences_of(section.parts))


def _count(parts: Sequence[Part]) -> str:
    return f"{len(list(sentences_of(parts)))} sentences"


def _tally(verdicts: Verdicts) -> str:
    standings = [each.standing for each in verdicts.sentences if not each.is_label]
    return (
        f"{standings.count('supported')} supported, {standings.count('unconfirmed')} unconfirmed, "
        f"{len(verdicts.removed)} removed"
    )
