"""What the editor and the note-taker write from."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from quoth.agent.budget import count_tokens
from quoth.handoffs import Brief, Depth, Plan
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.selection import in_turn
from quoth.team.guidance import Guidance
from quoth.team.quotes import Digest, digest
from quoth.text.language import language_name

_CARD_AND_TOOLS_TOKENS = 1100
_WORDS: dict[Depth, int] = {"quick": 400, "standard": 900, "deep": 2500}


@dataclass
class Material:
    brief: Brief
    plan: Plan
    shares: Sequence[Sequence[Evidence]]
    """Each question's evidence, best first."""
    today: date
    """The day on which the run began, so that a resumed run sends the same prompts."""
    guidance: Guidance
    outline: tuple[str, ...] = ()
    added: tuple[Evidence, ...] = ()
    """What later rounds of research brought."""
    fruitless: tuple[str, ...] = ()
    """The questions of those rounds that brought nothing."""

    @property
    def evidence(self) -> list[Evidence]:
        shares = (*self.shares, self.added)
        return list({item.id: item for share in shares for item in share}.values())

    @property
    def best_first(self) -> list[Evidence]:
        """Each question's best in turn, so that a small window holds something on every one."""
        return list({item.id: item for item in in_turn(*self.shares, self.added)}.values())

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.evidence)

    @property
    def words(self) -> int:
        """How long the report may be."""
        return self.guidance.preferences.words or _WORDS[self.brief.depth]

    @property
    def length(self) -> str:
        """A writer who is given only a limit fills it."""
        most = f"at most {self.words:,} words"
        is_free = self.brief.depth == "standard" and not self.guidance.preferences.words
        return f"usually 300 to 550 words, fewer for a lookup, and {most}" if is_free else most

    @property
    def request(self) -> str:
        """All that the user said, against which a sentence about their case is checked."""
        return "\n".join((f"Today: {self.today}", self.brief.topic, *self.brief.questions))

    @property
    def preamble(self) -> str:
        """How every prompt of the run begins, which lets a provider cache it."""
        language = language_name(self.plan.language)
        opening = f"Today: {self.today}\nRequest: {self.brief.topic}\nWrite in {language}."
        return f"{opening}\n{self.guidance.for_writing}".strip()

    @property
    def outline_so_far(self) -> str:
        lists = {"Your outline:": self.outline, "Research added nothing on:": self.fruitless}
        return "\n\n".join("\n".join((head, *lines)) for head, lines in lists.items() if lines)

    async def digest(self) -> Digest:
        """Return the report as quote mode would make it. It is made once, and only if asked for."""
        return await asyncio.shield(self._digesting)

    @cached_property
    def _digesting(self) -> asyncio.Task[Digest]:
        arguments = (self.brief.topic, self.plan, self.shares, self.brief.depth)
        return asyncio.create_task(asyncio.to_thread(digest, *arguments))


def room_for_evidence(window: int, max_output: int, material: Material) -> int:
    """Return the tokens left for evidence, with a margin for the estimate's error."""
    taken = min(max_output, window // 3) + _CARD_AND_TOOLS_TOKENS + count_tokens(material.preamble)
    return max(300, int(window * 0.85) - taken)
