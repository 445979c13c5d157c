"""Laying a part of a stored source out for reading, with some of its words marked."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from quoth.records.documents import Block
from quoth.records.sources import SourcePart

Spans = Sequence[tuple[int, int]]


class Piece(NamedTuple):
    text: str
    is_marked: bool
    is_first: bool
    """Whether the page opens at it."""


class Row(NamedTuple):
    """A block's text. Only a table's row has more than one cell."""

    block: Block
    cells: list[list[Piece]]


class Run(NamedTuple):
    """Blocks of one kind that follow each other on one page."""

    page: int | None
    kind: str
    rows: list[Row]


def runs_of(part: SourcePart, marks: Spans) -> list[Run]:
    pieces = _Pieces(part, marks)
    blocks = part.blocks or (Block("paragraph", part.start, part.end),)
    return [
        Run(page, kind, [Row(block, pieces.cells(block)) for block in own])
        for (page, kind), own in groupby(blocks, lambda it: (part.page_at(it.start), it.kind))
    ]


class _Pieces:
    def __init__(self, part: SourcePart, marks: Spans):
        self._part = part
        self._marks = marks
        self._has_marked = False

    def cells(self, block: Block) -> list[list[Piece]]:
        text, cells, at = self._part.between(block.start, block.end), [], block.start
        for cell in text.split("\t") if block.kind == "row" else [text]:
            cells.append(list(self._between(at, at + len(cell))))
            at += len(cell) + 1
        return cells

    def _between(self, start: int, end: int) -> Iterator[Piece]:
        cuts = {start, end, *(cut for mark in self._marks for cut in mark if start < cut < end)}
        for left, right in pairwise(sorted(cuts)):
            is_marked = any(first <= left < last for first, last in self._marks)
            yield Piece(
                self._part.between(left, right), is_marked, is_marked and not self._has_marked
            )
            self._has_marked |= is_marked
