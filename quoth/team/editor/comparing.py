"""The editor's tool for a comparison of many things: a researcher and a checked row for each."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from quoth.concurrency import all_of
from quoth.handoffs import Cell, FollowUp
from quoth.library.snapshots import Snapshots
from quoth.prompts import cited, show_evidence
from quoth.records import Record, digest
from quoth.records.documents import Evidence, Passage
from quoth.team.cells import Filler, Row, pages_behind

MOST_THINGS = 15
MOST_ASPECTS = 6


class AskResearcher(Protocol):
    async def __call__(
        self, assignment: str, request: FollowUp, *, private: bool
    ) -> list[Passage]: ...


class Comparison(Record):
    rows: dict[str, dict[str, Cell]]

    def show(self, number: Callable[[Passage], Evidence]) -> str:
        """Return the cells and what they cite, under the ids that `number` gives."""
        cells = [cell for row in self.rows.values() for cell in row.values()]
        evidence = dict.fromkeys(number(it.passage) for cell in cells for it in cell.evidence)
        lines = (
            f"{thing}, {aspect}: {cited(cell.cited_from(number)) if cell.sentence else 'not found'}"
            for thing, row in self.rows.items()
            for aspect, cell in row.items()
        )
        return "\n\n".join(filter(None, (show_evidence(evidence), "\n".join(lines))))


@dataclass(frozen=True)
class Comparer:
    subject: str
    filler: Filler
    snapshots: Snapshots
    ask_researcher: AskResearcher

    async def compare(
        self, things: Sequence[str], aspects: Sequence[str], *, private: bool
    ) -> Comparison:
        """If the editor has seen `private` text, the things are looked up in the files alone."""
        rows = await all_of(self._row(thing, aspects, private) for thing in things)
        return Comparison(rows=dict(zip(things, rows, strict=True)))

    async def _row(self, thing: str, aspects: Sequence[str], private: bool) -> dict[str, Cell]:
        request = FollowUp(
            question=f"{thing}: {', '.join(aspects)}", query=" ".join((thing, *aspects))
        )
        name = f"row-{digest(request.question)[:6]}"
        passages = await self.ask_researcher(name, request, private=private)
        snapshots = await asyncio.to_thread(self.snapshots.get_all, pages_behind(passages))
        cells = await self.filler.fill(Row(name, self.subject, thing, snapshots), aspects)
        return dict(zip(aspects, cells, strict=True))
