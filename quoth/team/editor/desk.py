"""One section's evidence, and the tools with which the editor adds to it."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Protocol

from pydantic import Field

from quoth.agent.messages import Call
from quoth.agent.tools import Tool
from quoth.checking.calculator import calculate
from quoth.document.report import Calculation
from quoth.errors import ToolError
from quoth.handoffs import FollowUp
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.usable import usable
from quoth.team.editor.material import Material
from quoth.team.showing import show_evidence

_PASSAGES_A_CALL = 5
# Sections are written at once, so each numbers its additions in a range of its own.
_IDS_A_SECTION = 100
_RESEARCH_SECONDS = 1800.0


class AskResearcher(Protocol):
    async def __call__(
        self, assignment: str, request: FollowUp, *, private: bool
    ) -> list[Passage]: ...


@dataclass(frozen=True)
class Help:
    """Where the editor can get more evidence."""

    snapshots: Snapshots
    ask_researcher: AskResearcher | None = None
    calculates: bool = True


class Desk:
    def __init__(self, material: Material, number: int, help: Help):
        self.name = f"s{number + 1}"
        self.evidence = list(material.shares[number])
        self.calculations: list[Calculation] = []
        highest = max((int(item.id[1:]) for item in material.evidence), default=0)
        first = (highest // _IDS_A_SECTION + number + 1) * _IDS_A_SECTION
        self.ledger = Ledger(material.evidence, first=first + 1)
        self._first_calculation = number * _IDS_A_SECTION + 1
        self._room = len(self.evidence) + _IDS_A_SECTION - _PASSAGES_A_CALL
        self._today = material.today
        self._help = help
        self._follow_ups_left = {"quick": 0, "standard": 1, "deep": 2}[material.brief.depth]

    def tools(self) -> list[Tool]:
        tools = [Tool.of(self.look), Tool.of(self.today)]
        if self._help.calculates:
            tools.append(Tool.of(calculate))
        if self._follow_ups_left and self._help.ask_researcher:
            # The researcher's own steps are read back, and the count of requests must be too.
            tools.append(Tool.of(self.request_research, timeout=_RESEARCH_SECONDS, replay=False))
        return tools

    def look(self, id: str) -> list[Passage]:
        """Read the text around a passage."""
        item = self.ledger.get(id)
        if item not in self.evidence or item is None:
            raise ToolError(f"{id} is not one of your passages. Give an id that you were shown.")
        snapshot = self._help.snapshots.get(item.passage.source.id)
        others = usable(snapshot) if snapshot else []
        after = [other for other in others if other.start >= item.passage.end]
        return after[:2] + [other for other in others if other.end <= item.passage.start][-1:]

    async def request_research(
        self, question: str, query: Annotated[str, Field(min_length=1)]
    ) -> list[Passage]:
        """Send a researcher for a missing fact."""
        if not (self._follow_ups_left and self._help.ask_researcher):
            raise ToolError("There is no time for more research. Write from what you have.")
        self._follow_ups_left -= 1
        private = any(item.passage.source.private for item in self.evidence)
        request = FollowUp(question=question, query=query)
        name = f"{self.name}-more{self._follow_ups_left or ''}"
        return await self._help.ask_researcher(name, request, private=private)

    def today(self) -> date:
        """Get today's date."""
        return self._today

    def observe(self, call: Call, result: list[Passage] | Calculation | date) -> str:
        """Number what a tool brought, and return what the model sees of it."""
        if isinstance(result, list):
            return show_evidence(self._take(result)) or "Nothing new. Write from what you have."
        if isinstance(result, Calculation):
            name = f"C{self._first_calculation + len(self.calculations)}"
            self.calculations.append(result.model_copy(update={"id": name}))
            return f"[{name}] {result.expression} = {result.result}"
        return result.isoformat()

    def _take(self, passages: list[Passage]) -> list[Evidence]:
        if len(self.evidence) >= self._room:
            return []
        known = {item.passage.key for item in self.evidence}
        new = [passage for passage in passages if passage.key not in known]
        taken = [self.ledger.add(passage) for passage in new[:_PASSAGES_A_CALL]]
        self.evidence += taken
        return taken
