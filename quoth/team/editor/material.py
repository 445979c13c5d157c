"""What the editor and the note-taker write from."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from quoth.handoffs import Brief, Depth, Plan
from quoth.records.documents import Evidence
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.models.embedder import Embedder
from quoth.team.guidance import Guidance
from quoth.team.quotes import Digest, digest
from quoth.text.language import language_name

_MAX_TOPIC_IN_PROMPT = 2000
_WORDS: dict[Depth, int] = {"quick": 500, "standard": 1200, "deep": 2400}


@dataclass
class Material:
    brief: Brief
    plan: Plan
    shares: Sequence[Sequence[Evidence]]
    """Each question's evidence, best first."""
    today: date
    """The day on which the run began, so that a resumed run sends the same prompts."""
    embedder: Embedder | None
    guidance: Guidance

    @property
    def evidence(self) -> list[Evidence]:
        return list({item.id: item for share in self.shares for item in share}.values())

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.evidence)

    @property
    def words(self) -> int:
        """How long the report may be."""
        return self.guidance.preferences.words or _WORDS[self.brief.depth]

    @property
    def preamble(self) -> str:
        """How every prompt of the run begins, which lets a provider cache it."""
        topic = self.brief.topic[:_MAX_TOPIC_IN_PROMPT]
        language = language_name(self.plan.language)
        return f"Topic: {topic}\nWrite in {language}.\n{self.guidance.for_writing}".strip()

    async def digest(self) -> Digest:
        """Return the report as quote mode would make it. It is made once, and only if asked for."""
        return await asyncio.shield(self._digesting)

    @cached_property
    def _digesting(self) -> asyncio.Task[Digest]:
        arguments = (self.brief.topic, self.plan, self.shares, self.brief.depth, self.embedder)
        return asyncio.create_task(asyncio.to_thread(digest, *arguments))
