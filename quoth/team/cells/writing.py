"""With a chat model, the editor writes a row's cells, and only what the checker supports stays."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from quoth.agent.messages import Call
from quoth.agent.policy import Task
from quoth.agent.tools import Tool
from quoth.checking.review.checked import Checked
from quoth.checking.review.gate import Gate
from quoth.checking.review.known import Known
from quoth.checking.review.reviewer import Reviewer
from quoth.document.blocks import Table
from quoth.document.report import Removed
from quoth.document.sentence import Sentence, plain
from quoth.errors import ToolError
from quoth.handoffs import Cell
from quoth.prompts import show_evidence, within
from quoth.records import Record
from quoth.records.documents import Evidence, Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.selection import in_turn
from quoth.team.cells.entries import Entry, entries_in, passages_labelled
from quoth.team.cells.row import Row
from quoth.team.roles import Team
from quoth.text.language import language_name
from quoth.text.markup import one_line

_MAX_CELL_CHARACTERS = 300
_TOKENS_A_CELL = 150
_SPARE_TOKENS = 300
_PASSAGES_A_COLUMN = 7
_PASSAGES_A_SEARCH = 5
_WORDINGS = 4
_SHARE_OF_WINDOW = 0.5


class Written(Record):
    column: Annotated[int, Field(description="Its number")]
    text: Annotated[str, Field(min_length=1, max_length=_MAX_CELL_CHARACTERS)]
    evidence: Annotated[list[str], Field(min_length=1, description="Such as E3")]


async def other_wordings(subject: str, columns: Sequence[str], team: Team) -> dict[str, list[str]]:
    """Return the words in which sources may state each column: "net sales" for "Revenue"."""

    def submit_wordings(wordings: list[list[str]]) -> dict[str, list[str]]:
        """Hand in one list of wordings for each column, in their order."""
        if len(wordings) != len(columns):
            raise ToolError(f"Give {len(columns)} lists: one for each column.")
        return {name: own[:_WORDINGS] for name, own in zip(columns, wordings, strict=True)}

    task = Task(
        *("editor", "columns", f"Table: {subject}\n{_numbered(columns)}"),
        [Tool.of(submit_wordings, final=True)],
        part="columns",
        writing=True,
        max_output=_SPARE_TOKENS + _TOKENS_A_CELL * len(columns),
    )
    return (await team.work(task)).handoff or {}


@dataclass(frozen=True)
class RowWriter:
    row: Row
    columns: Sequence[str]
    team: Team
    _ledger: Ledger = field(default_factory=Ledger, init=False)

    async def write(self, wordings: dict[str, list[str]], language: str) -> list[Cell] | None:
        """Return a cell for each column, or None if the model gave out."""
        row, team = self.row, self.team
        passages = await team.step(
            *("researcher", row.name, "find_passages", row.describe(self.columns), list[Passage]),
            lambda: asyncio.to_thread(self._likeliest, wordings),
        )
        room = int(await team.context_tokens("editor") * _SHARE_OF_WINDOW)
        fitting = within((Evidence(id="", passage=each) for each in passages), room)
        shown = show_evidence([self._ledger.add(item.passage) for item in fitting])
        asking = f"Write in {language_name(language)}.\n{_numbered(self.columns)}"
        task = Task(
            *("editor", row.name, f"{self._request}\n\n{shown}\n\n{asking}"),
            [Tool.of(self.look), Tool.of(self.submit_cells, final=True, replay=False)],
            part="row",
            observe=self._observe,
            writing=True,
            max_output=_SPARE_TOKENS + _TOKENS_A_CELL * len(self.columns),
        )
        written: dict[str, Sentence] | None = (await team.work(task)).handoff
        if written is None:
            return None
        cells = await self._check(written) if written else {}
        return [cells.get(column, Cell()) for column in self.columns]

    def look(self, find: Annotated[str, Field(min_length=1)]) -> list[Passage]:
        """Search all of this row's sources for keywords."""
        return self.row.holding(find)[: 3 * _PASSAGES_A_SEARCH]

    def submit_cells(self, cells: list[Written]) -> dict[str, Sentence]:
        """Hand in the cells that the passages answer. Leave the others out."""
        for cell in cells:
            if not 1 <= cell.column <= len(self.columns):
                raise ToolError(f"There is no column {cell.column}.")
            if not all(map(self._ledger.get, cell.evidence)):
                raise ToolError(f"Column {cell.column} cites a passage that you were not shown.")
        return {
            self.columns[cell.column - 1]: Sentence(
                text=text, evidence=self._known.ids(cell.evidence)
            )
            for cell in sorted(cells, key=lambda each: each.column)
            if (text := one_line(cell.text))
        }

    @property
    def _request(self) -> str:
        scope = ", for the period that it reports on unless a column names another"
        own = f"this document{scope}" if self.row.is_document else "this, and nothing like it"
        return f"Table: {self.row.subject}\nRow: {self.row.label}\nEach cell answers for {own}."

    @property
    def _known(self) -> Known:
        return Known(self._ledger, self._request)

    def _likeliest(self, wordings: dict[str, list[str]]) -> list[Passage]:
        """Return each column's best in turn, so that a small window holds something on each."""
        if self.row.is_short:
            return self.row.passages
        entries = entries_in(self.row)
        shares = (self._share(it, wordings.get(it, []), entries) for it in self.columns)
        return list(dict.fromkeys(in_turn(*shares)))

    def _share(
        self, column: str, wordings: Sequence[str], entries: Sequence[Entry]
    ) -> list[Passage]:
        labelled = passages_labelled(entries, (column, *wordings))[:2]
        found = in_turn(self.row.best(column), *map(self.row.holding, wordings))
        return list(dict.fromkeys((*labelled, *found)))[:_PASSAGES_A_COLUMN]

    def _observe(self, call: Call, passages: list[Passage]) -> str:
        new = [each for each in passages if each not in self._ledger][:_PASSAGES_A_SEARCH]
        return show_evidence(map(self._ledger.add, new)) or "Nothing new."

    async def _check(self, written: dict[str, Sentence]) -> dict[str, Cell]:
        header = ((), *map(plain, written))
        row = ((Sentence(text=self.row.label),), *((each,) for each in written.values()))
        async with Reviewer(self.team, self._known, self.row.name) as reviewer:
            cases = await reviewer.cases([Table(header, (row,))])
        return dict(zip(written, self._settled(cases[-len(written) :]), strict=True))

    def _settled(self, cases: Sequence[Checked]) -> Iterator[Cell]:
        """A doubtful cell would be read, sorted and summed like any other, so none is kept."""
        known = self._known
        for case in cases:
            sentence, gate = case.sentence, Gate(known)
            cited = tuple(known.evidence(sentence.evidence))
            if case.passed and sentence.is_grounded:
                yield Cell(sentence=gate.sentence(sentence)[0], evidence=cited)
            else:
                lost = Removed(text=case.claim.statement, evidence=(), reason=sentence.reason)
                yield Cell(removed=gate.removed(lost))


def _numbered(columns: Sequence[str]) -> str:
    return "\n".join(("Columns:", *(f"{at}. {name}" for at, name in enumerate(columns, start=1))))
