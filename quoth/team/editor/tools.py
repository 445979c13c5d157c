"""The evidence that one writer has, and the tools with which it adds to it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated

from pydantic import Field

from quoth.agent.messages import Call
from quoth.agent.tools import Tool
from quoth.checking.calculator import calculate
from quoth.checking.review.known import Known
from quoth.document.report import Calculation
from quoth.errors import ToolError
from quoth.handoffs import FollowUp
from quoth.library.snapshots import Snapshots
from quoth.prompts import show_evidence
from quoth.records import digest
from quoth.records.documents import Evidence, Passage, Snapshot
from quoth.retrieval.keywords import KeywordIndex, bag, best, sought
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.usable import around, usable
from quoth.team.editor.comparing import (
    MOST_ASPECTS,
    MOST_THINGS,
    AskResearcher,
    Comparer,
    Comparison,
)
from quoth.team.editor.material import Material
from quoth.team.table_queries import TableQueries

MOST_FOLLOW_UPS = 6
_PASSAGES_A_CALL = 8
_FOUND = 4
# Sections may be written at once, so each writer numbers its additions in a range of its own.
_IDS_A_WRITER = 200
_RESEARCH_SECONDS = 1800.0
_NO_MORE = "There is no time for more research. Write from what you have."


@dataclass(frozen=True)
class Help:
    """Where the editor can get more evidence."""

    snapshots: Snapshots
    ask_researcher: AskResearcher | None = None
    calculates: bool = True
    comparer: Comparer | None = None
    on_cited: Callable[[Sequence[Passage]], None] = lambda passages: None
    """Hears what a paragraph rests on, as soon as it has passed its check."""


class EditorTools:
    def __init__(self, material: Material, help: Help, writer: int = 0):
        first = max((int(item.id[1:]) for item in material.evidence), default=0) + 1
        self.ledger = Ledger(material.evidence, first=first + writer * _IDS_A_WRITER)
        self.calculations: list[Calculation] = []
        self.known = Known(self.ledger, material.request, self.calculations)
        self._first_calculation = writer * _IDS_A_WRITER + 1
        self._most = len(self.ledger) + _IDS_A_WRITER
        self._today = material.today
        self._help = help
        may_ask = help.ask_researcher and material.brief.depth != "quick"
        self._follow_ups_left = MOST_FOLLOW_UPS if may_ask else 0

    def tools(self) -> list[Tool]:
        tools = [Tool.of(self.look), Tool.of(self.today)]
        if self._help.calculates:
            tools += [Tool.of(calculate), *TableQueries(self.ledger, self._help.snapshots).tools()]
        if self._follow_ups_left:
            # The researcher's own steps are read back, and the count of requests must be too.
            tools.append(Tool.of(self.request_research, timeout=_RESEARCH_SECONDS, replay=False))
        if self._follow_ups_left and self._help.comparer:
            tools.append(Tool.of(self.compare, timeout=_RESEARCH_SECONDS, replay=False))
        return tools

    def look(self, id: str, find: str = "") -> list[Passage]:
        """Read the text around a passage or, with `find`, search its whole source for keywords."""
        if (item := self.ledger.get(id)) is None:
            raise ToolError(f"{id} is not one of your passages. Give an id that you were shown.")
        if (snapshot := self._help.snapshots.get(item.passage.source.id)) is None:
            return []
        return _holding(find, snapshot) if find else around(item.passage, snapshot)

    async def request_research(
        self, question: str, query: Annotated[str, Field(min_length=1)]
    ) -> list[Passage]:
        """Send a researcher for a missing fact. You get one round, so make all calls at once."""
        if not (self._follow_ups_left and self._help.ask_researcher):
            raise ToolError(_NO_MORE)
        self._follow_ups_left -= 1
        request = FollowUp(question=question, query=query)
        return await self._help.ask_researcher(name_of(request), request, private=self._has_private)

    async def compare(
        self,
        things: Annotated[list[str], Field(min_length=2, max_length=MOST_THINGS)],
        aspects: Annotated[list[str], Field(min_length=1, max_length=MOST_ASPECTS)],
    ) -> Comparison:
        """Have each of many things researched on the same aspects, for a table that you lack."""
        if not (self._follow_ups_left and (comparer := self._help.comparer)):
            raise ToolError(_NO_MORE)
        self._follow_ups_left, self._help = (
            self._follow_ups_left - 1,
            replace(self._help, comparer=None),
        )
        return await comparer.compare(things, aspects, private=self._has_private)

    @property
    def _has_private(self) -> bool:
        return any(item.passage.source.private for item in self.ledger)

    def today(self) -> date:
        """Get today's date."""
        return self._today

    def observe(self, call: Call, result: list[Passage] | Comparison | Calculation | date) -> str:
        """Number what a tool brought, and return what the model sees of it."""
        if call.name in ("request_research", "compare"):
            self._follow_ups_left = 0
        if isinstance(result, Comparison):
            return result.show(self.ledger.add)
        if isinstance(result, list):
            return show_evidence(self.take(result)) or "Nothing new. Write from what you have."
        if isinstance(result, Calculation):
            name = f"C{self._first_calculation + len(self.calculations)}"
            self.calculations.append(result.model_copy(update={"id": name}))
            return f"[{name}] {result.expression} = {result.result}"
        return result.isoformat()

    def tell_cited(self, ids: Iterable[str]) -> None:
        self._help.on_cited([item.passage for item in self.known.evidence(ids)])

    def take(self, passages: Sequence[Passage]) -> list[Evidence]:
        room = min(_PASSAGES_A_CALL, self._most - len(self.ledger))
        # What a researcher put first and the editor has already is an answer too, and no news.
        new = [each for each in passages[: 2 * _PASSAGES_A_CALL] if each not in self.ledger]
        return [self.ledger.add(passage) for passage in new[:room]]


def _holding(words: str, snapshot: Snapshot) -> list[Passage]:
    passages = usable(snapshot)
    index = KeywordIndex([bag(" ".join((*it.headings[-1:], it.with_heads()))) for it in passages])
    scores = index.scores(index.weighed(sought(words)))
    return [passages[at] for at in best(scores, _FOUND) if scores[at] > 0]


def name_of(request: FollowUp) -> str:
    """Return a name for its assignment that does not depend on who asked first."""
    return f"more-{digest(request.question, request.query)[:4]}"
