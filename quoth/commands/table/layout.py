"""Finished rows as a report whose body is one table."""

from collections.abc import Sequence
from typing import NamedTuple

from quoth.document.blocks import Table
from quoth.document.claims import claims_of
from quoth.document.report import Change, Report
from quoth.document.sentence import Line, Sentence, Span, Verdict, from_spans, plain
from quoth.handoffs import Cell
from quoth.labels import Labels
from quoth.retrieval.ledger import Ledger


class FilledRow(NamedTuple):
    label: str
    cells: dict[str, Cell]
    """By column. One that is left out was not looked for, which is not to say that it is absent."""


def as_table(
    columns: Sequence[str], rows: Sequence[FilledRow], ledger: Ledger, words: Labels
) -> Table:
    """Return the table, and put what it cites in the ledger."""

    def line(cell: Cell | None) -> Line:
        if cell and cell.sentence:
            return (cell.cited_from(ledger.add),)
        return (_uncited(words.not_found if cell else words.not_read, "missing"),)

    body = (
        ((_uncited(row.label, "transition"),), *(line(row.cells.get(name)) for name in columns))
        for row in rows
    )
    return Table(tuple(map(plain, (words.name, *columns))), tuple(body))


def _uncited(text: str, nature: str) -> Sentence:
    return from_spans([Span(text)], nature=nature, verdict=Verdict.SUPPORTED)


def changed_cells(old: Report, new: Report) -> tuple[Change, ...]:
    """Return how the answers differ, each under its row and column."""
    before, after = _answers(old), _answers(new)
    sides = ((before.get(heads), after.get(heads)) for heads in before | after)
    return tuple(
        Change(
            kind="changed" if was and now else "added" if now else "removed", before=was, after=now
        )
        for was, now in sides
        if (was and was.text) != (now and now.text)
    )


def _answers(report: Report) -> dict[tuple[str, ...], Sentence]:
    cited = (claim for claim in claims_of(report.body) if claim.sentence.evidence)
    return {it.heads: it.sentence.changed(text=it.statement, styled=()) for it in cited}
