"""The table that `quoth table` made, as programs get it."""

from quoth.document.blocks import Table, leaves_of
from quoth.document.report import Report
from quoth.document.sentence import Line, Verdict, text_of
from quoth.records import Record


class GridCell(Record):
    text: str
    evidence: tuple[str, ...]
    verdict: Verdict | None
    """None if it has no answer."""


class GridRow(Record):
    label: str
    cells: tuple[GridCell, ...]


class Grid(Record):
    columns: tuple[str, ...]
    rows: tuple[GridRow, ...]


def grid_of(report: Report) -> Grid | None:
    tables = (block for block in leaves_of(report.body) if isinstance(block, Table))
    if not (report.columns and (table := next(tables, None))):
        return None
    rows = (
        GridRow(label=text_of(name), cells=tuple(map(_cell, cells))) for name, *cells in table.rows
    )
    return Grid(columns=tuple(map(text_of, table.header[1:])), rows=tuple(rows))


def _cell(line: Line) -> GridCell:
    evidence = tuple(dict.fromkeys(name for sentence in line for name in sentence.evidence))
    return GridCell(
        text=text_of(line), evidence=evidence, verdict=line[0].verdict if evidence else None
    )
