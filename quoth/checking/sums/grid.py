"""A document's tables as records, without the rows that would be counted wrongly."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quoth.checking.sums.columns import Column, read_columns, some_of
from quoth.checking.sums.totals import names_a_total, totals_among
from quoth.records.documents import Block, Passage, Snapshot, TableHeads
from quoth.retrieval.passages import cut
from quoth.retrieval.table_heads import is_next_row

_SECTION = "Section"
_CUT_SHORT = "Rows with no heads follow the table, and are left out."


@dataclass(frozen=True)
class Grid:
    """One table. Its cells are read only when they are asked for."""

    snapshot: Snapshot
    blocks: Sequence[Block]
    """Its heads, and then its rows."""

    def has(self, passage: Passage) -> bool:
        """Whether the passage's rows are of this table, or its query was on it."""
        last = passage.start if passage.query else passage.end - 1
        return self.blocks[0].start <= last < self.blocks[-1].end

    @cached_property
    def opening(self) -> Passage:
        """The passage that holds its heads."""
        start = self.blocks[0].start
        above = tuple(block for block in self.snapshot.blocks if block.start <= start)
        passage = cut(self.snapshot.model_copy(update={"blocks": above}))[-1]
        return passage.model_copy(update={"start": start})

    @property
    def heads(self) -> TableHeads:
        return (self.opening.table or TableHeads()).model_copy(
            update={"columns": tuple(self._cells(self.blocks[0]))}
        )

    @property
    def cells(self) -> str:
        """The range of a spreadsheet that it was read from, if any."""
        ends = (self.blocks[0], self.blocks[-1])
        return self.opening.model_copy(update={"blocks": ends}).cells

    @property
    def ocr(self) -> bool:
        return any(block.ocr for block in self.blocks)

    @property
    def columns(self) -> list[Column]:
        return self._read[0]

    @property
    def size(self) -> int:
        return len(self.columns[0].values)

    @property
    def remarks(self) -> list[str]:
        after = next((it for it in self.snapshot.blocks if it.start > self.blocks[-1].start), None)
        cut_short = _CUT_SHORT if after and after.kind == "row" and not after.head else ""
        return [*filter(None, [self.snapshot.omission, cut_short]), *self._read[1]]

    @cached_property
    def _read(self) -> tuple[list[Column], list[str]]:
        heads, *lines = map(self._cells, self.blocks)
        width = max(map(len, (heads, *lines)))
        rows: list[list[str]] = []
        labels, units = [""], list[str]()
        for line in (line for line in lines if line != heads):
            if len(line) == 1 < width:
                labels.append(line[0])
            elif not (rows or line[0] or any(map(str.isdigit, "".join(line)))):
                units += filter(None, line)
            else:
                rows.append([*line, *[""] * (width - len(line)), labels[-1]])
        names = [*heads, *[""] * (width - len(heads)), *[_SECTION] * any(it[-1] for it in rows)]
        is_stored = bool(self.blocks[0].cells)
        columns = read_columns(names, rows, is_stored=is_stored)
        totals = dict.fromkeys(totals_among([row[:-1] for row in rows], columns[:width]))
        named = [next(filter(None, rows[at])) for at in totals]
        kept = [row for at, row in enumerate(rows) if at not in totals]
        columns = read_columns(names, kept, is_stored=is_stored) if totals else columns
        told = {
            "Rows that total others are left out": named,
            "Rows of one cell are left out": labels[1:],
            "Words under the heads are left out": units,
            "Rows that total no others are counted": [it[0] for it in kept if names_a_total(it[0])],
        }
        return columns, [f"{what}: {some_of(texts)}." for what, texts in told.items() if texts]

    def _cells(self, block: Block) -> list[str]:
        return self.snapshot.text[block.start : block.end].split("\t")


def grids_of(snapshot: Snapshot) -> list[Grid]:
    """Return the tables that have heads. One that goes on overleaf under its heads is one."""
    tables: list[list[Block]] = []

    def goes_on(before: Block, block: Block) -> bool:
        if not tables or tables[-1][-1] is not before or block.kind != "row":
            return False
        first, text = tables[-1][0], snapshot.text
        pages = {bisect.bisect_right(snapshot.page_starts, it.start) for it in (before, block)}
        repeats = len(pages) > 1 and text[block.start : block.end] == text[first.start : first.end]
        return repeats or is_next_row(before, block)

    for at, block in enumerate(snapshot.blocks):
        if at and goes_on(snapshot.blocks[at - 1], block):
            tables[-1].append(block)
        elif block.kind == "row" and block.head:
            tables.append([block])
    return [Grid(snapshot, blocks) for blocks in tables if len(blocks) > 1]
